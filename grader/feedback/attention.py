"""What an assistant should hear of first, and the commands that deal with it."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.checks.model import CheckResult, Result
from grader.feedback.standing import why_not_run
from grader.gradebook.questions import Question, questions
from grader.language import Message


@dataclass(frozen=True)
class Alarm:
    question: Question
    command: str  # gives its points to all who have the question
    also: list[CheckResult] = field(default_factory=list)  # other checks that are open for the same reason


def alarms(results: Sequence[Result], out: Path) -> list[Alarm]:
    """The questions that much of the class shares. Those about running the code come first."""
    raised = (question for question in questions(results) if question.is_alarm)
    by_reason: dict[tuple[str, str], Alarm] = {}
    for question in sorted(raised, key=lambda question: question.check.group != "execution"):
        reason = question.assignment, _reason(question)
        if reason in by_reason:
            by_reason[reason].also.append(question.check)
        else:
            by_reason[reason] = Alarm(question, _waiving(question, out))
    return list(by_reason.values())


def _reason(question: Question) -> str:
    """A key that is equal for open checks that only say where the same trouble began."""
    check = question.check
    is_shared = check.points is None and check.message.values.keys() <= {"place"}
    return check.message.key if is_shared else question.name


def not_run(results: Sequence[Result]) -> list[tuple[Result, Message]]:
    return [(result, why) for result in results if (why := why_not_run(result))]


def _waiving(question: Question, out: Path) -> str:
    which = "--assignment", question.assignment, "--question", question.name
    return command("marks", "waive", question.check.id, *which, "--out", str(out))


def command(*words: str) -> str:
    """A `grade` command line, quoted for this machine's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(["grade", *words])

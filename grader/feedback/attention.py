"""What an assistant should hear of first, and the commands that deal with it."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from grader.checks.model import Result
from grader.feedback.standing import why_not_run
from grader.gradebook.questions import Question, questions
from grader.language import Message


def alarms(results: Sequence[Result]) -> list[Question]:
    return [question for question in questions(results) if question.is_alarm]


def not_run(results: Sequence[Result]) -> list[tuple[Result, Message]]:
    return [(result, why) for result in results if (why := why_not_run(result))]


def deciding_command(alarm: Question, out: Path) -> str:
    return command("marks", "waive", alarm.check.id, "--assignment", alarm.assignment, "--out", str(out))


def command(*words: str) -> str:
    """Quoted for this machine's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(["grade", *words])

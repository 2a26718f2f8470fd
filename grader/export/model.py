"""What an export gives, and when a grade may be part of one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.checks.model import Result
from grader.language import Message, Translator, say


@dataclass(frozen=True)
class Remark:
    student: str
    assignment: str | None
    text: Message


@dataclass
class Export:
    content: bytes = b""
    count: int = 0  # of the grades or pages in it
    held: list[Remark] = field(default_factory=list)  # what was left out, and why
    notes: list[Remark] = field(default_factory=list)
    advice: list[Message] = field(default_factory=list)  # on the file as a whole

    def hold(self, result: Result, why: Message) -> None:
        self.held.append(Remark(result.student.label, result.assignment, why))

    def note(self, result: Result, text: Message) -> None:
        self.notes.append(Remark(result.student.label, result.assignment, text))

    def final(self, results: Sequence[Result]) -> Result | None:
        """The one final result among those of a student for an assignment. Otherwise they are held."""
        first = results[0]
        if len(results) > 1:
            self.hold(first, say("export.several", files=[each.source for each in results]))
        elif first.assignment is None:
            self.hold(first, say("export.no_assignment", file=first.source))
        elif first.has_unmatched_marks:
            self.hold(first, say("export.unmatched_marks"))
        elif first.awaits_person:
            self.hold(first, say("export.in_review", count=len(first.open_checks)))
        else:
            return first
        return None


def scaled(result: Result, maximum: float | None) -> float:
    """The score on another scale. With a bonus it may pass `maximum`."""
    if maximum is None or not result.max_score:
        return result.score
    return round(result.score / result.max_score * maximum, 2)


def comments(result: Result, translate: Translator) -> list[str]:
    """What a person wrote, each with its subject."""
    written = [(say("export.comment"), result.comment)]
    written += [(check.title, check.mark.comment) for check in result.checks if check.mark]
    written += [(say("export.adjustment", points=each.points), each.reason) for each in result.adjustments]
    return [f"{translate(subject)}: {text.strip()}" for subject, text in written if text.strip()]

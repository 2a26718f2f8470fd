"""A person's marks, and which of them stand."""

import math
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

from grader.checks.model import Finding, MarkingItem
from grader.document.model import Place
from grader.gradebook.records import digest

# Targets that are not a rubric's checks.
WHOLE = ":whole"  # the one check of a submission that could not be checked
COMMENT = ":comment"  # a comment on the whole work
FINDING, ANNOTATION, ADJUSTMENT = ":finding:", ":annotation:", ":adjustment:"  # each before a name of its own
WHOLE_POINTS = 100

Verdict = Literal["", "accepted", "rejected"]


@dataclass(frozen=True)
class Mark:
    """One decision, never changed or deleted: a later mark names it in `replaces`.

    So histories merge in any order, and two marks made without sight of each other both stand.
    """

    assignment: str  # empty when it was not recognised
    student: str  # `Student.key`, as it is now
    target: str  # a check's id, or one of the targets above
    content_hash: str  # of the work that the person saw
    by: str
    source: str = ""  # of that work
    points: float | None = None  # None leaves the automatic result
    max_points: float = 0  # what the check was worth then
    comment: str = ""
    dismissed: bool = False  # of a finding
    replaces: tuple[str, ...] = ()
    at: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    work: str = ""  # the id of the work that it belongs to for good; the gradebook fills it in
    evidence: str = ""  # the check's, when the person saw it
    items: tuple[MarkingItem, ...] = ()  # as they were then; the points follow later edits of them
    verdict: Verdict = ""  # on the grader's suggestion
    confirmed: tuple[str, ...] = ()  # the targets of the suggested findings that the person saw and upheld
    from_model: bool = False  # taken from a proposal in bulk, so it says nothing of the model's worth
    adjustment: float = 0
    place: Place = field(default_factory=Place)  # of an annotation
    quote: str = ""

    def validate(self) -> None:
        """Raises ValueError for what no desk could have recorded."""
        datetime.fromisoformat(self.at)
        amounts = [self.adjustment, self.max_points, *(item.points for item in self.items)]
        if not (0 <= (self.points or 0) <= self.max_points and all(map(math.isfinite, amounts))):
            raise ValueError(f"{self.points} of {self.max_points} points")

    def points_of(self, max_points: float) -> float | None:
        """The same share of what the check is worth now."""
        if self.points is None or max_points == self.max_points:
            return self.points
        if self.points == self.max_points:
            return max_points if self.points else None
        return round(self.points / self.max_points * max_points, 2)

    def again(self) -> "Mark":
        """The same decision, as a new mark."""
        return replace(self, id=uuid.uuid4().hex, replaces=())


def finding_target(finding: Finding) -> str:
    """A name for a finding that outlives a renamed file and an edited tolerance."""
    place, message = finding.place, finding.message
    words = [value for value in message.values.values() if not isinstance(value, float)]
    return FINDING + digest(finding.kind, place.cell, place.line, finding.quote, message.key, words)


def standing(history: Sequence[Mark]) -> dict[str, list[Mark]]:
    """One submission's marks that nothing replaces, by target, oldest first."""
    replaced = {earlier for mark in history for earlier in mark.replaces}
    marks = defaultdict(list)
    for mark in sorted(history, key=lambda mark: (mark.at, mark.id)):
        if mark.id not in replaced:
            marks[mark.target].append(mark)
    return dict(marks)


def in_conflict(marks: Sequence[Mark]) -> bool:
    worth = marks[-1].max_points if marks else 0
    return len({mark.points_of(worth) for mark in marks} - {None}) > 1


def joined_comments(marks: Iterable[Mark]) -> str:
    return "\n".join(dict.fromkeys(mark.comment for mark in marks if mark.comment))

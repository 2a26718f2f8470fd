"""The types that checking produces, from one observed item up to a submission's result."""

from dataclasses import dataclass, field
from typing import Literal

from grader.document.model import Place
from grader.intake.model import Student
from grader.language import Message
from grader.terms import Basis

Group = Literal["execution", "data", "method", "results", "figures", "report"]
Status = Literal["passed", "partial", "failed", "review"]
ItemKind = Literal["level", "deduction"]
Scope = Literal["models", "values", "plots"]


@dataclass(frozen=True)
class Finding:
    kind: str
    message: Message
    place: Place = field(default_factory=Place)
    quote: str = ""
    certain: bool = True  # false while it is a suggestion that nobody has confirmed; it then takes no points


@dataclass(frozen=True)
class Item:
    """One thing that a check asked for, and what was observed of it. `met` is None when that is not known.

    The gate sets `met` to None where the observation is no proof, and keeps it as `likely`.
    """

    label: Message
    met: bool | None
    shown: str = ""  # the student's value, as written
    expected: Message | None = None
    place: Place | None = None
    why: Message | None = None  # when it is not met, or not known
    cause: str = ""  # names the mistake, so that one made in several checks costs points in the first only
    kind: str = ""  # of the finding that it gives
    quote: str = ""  # the student's own text there
    basis: Basis = "observed"
    absent: Scope | None = None  # it rests on finding nothing among these, so all of them must have been seen
    likely: bool | None = None  # the suggestion, while `met` is None

    def finding(self, *, certain: bool) -> Finding:
        return Finding(self.kind, self.why or self.label, self.place or Place(), self.quote, certain)


@dataclass(frozen=True)
class Outcome:
    """What a rule returns. Points are shared evenly among the items."""

    items: tuple[Item, ...]
    findings: tuple[Finding, ...] = ()  # beyond the items' own; they are certain only if an item is lost


@dataclass(frozen=True)
class MarkingItem:
    """A ready-made mark for a check. A level gives its points; a deduction takes them off."""

    id: str
    text: str
    points: float  # never negative
    kind: ItemKind = "level"
    position: str = ""  # in the rubric, by which a reworded item is known


@dataclass(frozen=True)
class Passage:
    """A part of the work that may answer a manual check."""

    text: str
    place: Place
    is_code: bool = False


@dataclass(frozen=True)
class Annotation:
    """A person's remark on a cell, a line or a sentence."""

    text: str
    place: Place
    quote: str = ""  # the line or sentence; empty for the whole cell or paragraph
    by: str = ""
    stale: bool = False  # made on an earlier version of the work, so `place` may have moved


@dataclass(frozen=True)
class Adjustment:
    """A person's bonus, or with negative points a deduction, on the whole work."""

    points: float
    reason: str
    by: str = ""


@dataclass(frozen=True)
class Marked:
    """What a person said about a check. The gradebook adds it; checking never does."""

    by: str
    at: str  # ISO 8601
    comment: str = ""
    decides: bool = True  # the check's points are this person's
    stale: bool = False  # its evidence changed in a resubmission, so to be looked at again
    items: tuple[MarkingItem, ...] = ()  # those that were applied


@dataclass(frozen=True)
class CheckResult:
    id: str
    title: Message
    group: Group
    status: Status
    points: float | None  # None while in review
    max_points: float
    message: Message
    items: tuple[Item, ...] = ()
    findings: tuple[Finding, ...] = ()  # those that this check made
    hint: Message | None = None
    manual: bool = False
    hidden: bool = False  # left out of the students' kit
    mark: Marked | None = None
    suggested_points: float | None = None  # while in review
    partial: bool = True  # with false, it gives all of its points or none
    criterion: str = ""  # what a manual check asks a person to look for
    marking_items: tuple[MarkingItem, ...] = ()  # those on offer
    passages: tuple[Passage, ...] = ()  # for a manual check, the likeliest first
    evidence: str = ""  # a digest of what a person would judge it by; empty stands for the whole work

    @property
    def is_open(self) -> bool:
        """Whether a person has yet to decide this check, or to look at it again."""
        return self.status == "review" or (self.mark is not None and self.mark.stale)


@dataclass(frozen=True)
class Result:
    source: str
    student: Student
    assignment: str | None  # None when it could not be recognised; there are then no checks
    content_hash: str  # of what was handed in, so that a resubmission can be told from a re-grade
    # `run`: re-run here. `saved`: graded from the outputs handed in, so provisional. `prose`: has no code.
    basis: Literal["run", "saved", "prose", "nothing"]
    checks: tuple[CheckResult, ...] = ()
    remarks: tuple[Finding, ...] = ()  # findings that belong to no check and cost nothing
    notes: tuple[Message, ...] = ()  # accommodations, which file was graded, why it was not re-run
    late_penalty: float = 0  # the share of the points that is taken off, from 0 to 1
    comment: str = ""  # a person's, on the whole work
    dismissed: tuple[Finding, ...] = ()  # findings that a person withdrew
    title: Message | None = None  # the rubric's, for the pages
    annotations: tuple[Annotation, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    has_unmatched_marks: bool = False  # marks on other work may be this student's, and a person has to say

    @property
    def open_checks(self) -> list[CheckResult]:
        return [check for check in self.checks if check.is_open]

    @property
    def awaits_person(self) -> bool:
        return not self.checks or bool(self.open_checks) or self.has_unmatched_marks

    @property
    def is_provisional(self) -> bool:
        """Whether the result rests on saved outputs, and no person has finished marking it."""
        is_marked = any(check.mark and check.mark.decides for check in self.checks)
        return self.basis == "saved" and (self.awaits_person or not is_marked)

    @property
    def findings(self) -> list[Finding]:
        return [finding for check in self.checks for finding in check.findings] + list(self.remarks)

    @property
    def score(self) -> float:
        """The points decided so far. Adjustments count after the late penalty, and may pass `max_score`."""
        earned = sum(check.points or 0 for check in self.checks) * (1 - self.late_penalty)
        return round(max(earned + sum(each.points for each in self.adjustments), 0.0), 2)

    @property
    def max_score(self) -> float:
        return sum(check.max_points for check in self.checks)

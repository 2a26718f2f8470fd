"""What a language model proposes for a manual check. A proposal moves no point until a person accepts it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from grader.checks.model import CheckResult
from grader.document.model import Place
from grader.gradebook.items import points_of_items

FEWEST_COMPARED = 10
LEAST_AGREEMENT = 0.9


@dataclass(frozen=True)
class Proposal:
    assignment: str
    content_hash: str  # of the work that the model read
    check: str  # the check's id
    model: str
    items: tuple[str, ...] = ()  # ids among the check's `marking_items`: one level at most, and deductions
    comment: str = ""
    quote: str = ""  # the student's own words that it rests on
    place: Place = field(default_factory=Place)  # of the quote

    def points(self, check: CheckResult) -> float | None:
        """What its items give in the final result's check. None if it has none, or one was retired."""
        items = [item for item in check.marking_items if item.id in self.items]
        return points_of_items(items, check.max_points) if 0 < len(items) == len(set(self.items)) else None


@dataclass(frozen=True)
class Agreement:
    """How a model's proposals for one check compare with one assistant's marks."""

    agreed: int
    compared: int

    @classmethod
    def of(cls, comparisons: Collection[bool]) -> "Agreement":
        return cls(sum(comparisons), len(comparisons))

    @property
    def allows_bulk(self) -> bool:
        return self.compared >= FEWEST_COMPARED and self.agreed >= LEAST_AGREEMENT * self.compared

"""What a language model proposes for a manual check. A proposal moves no point until a person accepts it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from grader.document.model import Place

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

"""What the desk keeps of one assistant from one start to the next."""

from dataclasses import dataclass, field

from grader.gradebook.book import Gradebook
from grader.gradebook.items import ItemEdit
from grader.gradebook.works import Doubt
from grader.review.spots import Spot

MOST_STEPS = 100


@dataclass(frozen=True)
class Step:
    """One change, with what it takes to undo it."""

    spot: Spot
    marks: tuple[tuple[str, str], ...] = ()  # the ids of the work and of the new mark
    item_before: ItemEdit | None = None
    doubts: tuple[Doubt, ...] = ()


@dataclass
class Session:
    spot: Spot = field(default_factory=Spot)
    hides_names: bool = False
    drafts: dict[str, str] = field(default_factory=dict)  # by work, field and target, with a space between
    steps: list[Step] = field(default_factory=list)

    @classmethod
    def of(cls, book: Gradebook, by: str) -> "Session":
        return book.recalled(cls, f"desk of {by}")

    def keep(self, book: Gradebook, by: str) -> None:
        del self.steps[:-MOST_STEPS]
        book.remember(f"desk of {by}", self)

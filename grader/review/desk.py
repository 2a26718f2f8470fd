"""What the review page shows. A card is one check of one student, in either view."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from grader.checks.model import CheckResult, Finding, Result
from grader.document.model import Place
from grader.gradebook.final import apply_marks, is_dismissed, markable_checks
from grader.gradebook.identity import Key, key_of
from grader.gradebook.marks import (
    COMMENT,
    Mark,
    finding_target,
    in_conflict,
    joined_comments,
    standing,
)
from grader.language import Message, say, verbatim

MOST_REUSED = 9


@dataclass(frozen=True)
class Card:
    result: Result  # automatic
    automatic: CheckResult | None  # None on the card for the work as a whole
    final: CheckResult | None
    all_marks: Sequence[Mark]  # of this submission
    files = ()  # links name no file here

    @property
    def key(self) -> Key:
        return key_of(self.result)

    @property
    def target(self) -> str:
        return self.automatic.id if self.automatic else COMMENT

    @property
    def title(self) -> Message:
        return self.automatic.title if self.automatic else say("review.overall")

    @property
    def is_open(self) -> bool:
        return self.final is not None and self.final.is_open

    def address(self, place: Place, quote: str = "") -> str:
        """A link to a place in the work, which the page shows beside the card."""
        where = {name: value for name, value in vars(place).items() if value}
        return "place?" + urlencode(
            {"assignment": self.key[0], "student": self.key[1], **where, "quote": quote[:200]}
        )

    @property
    def evidence(self) -> str:
        """Where to open the work: at what is in doubt, or else at what was found."""
        items = sorted(self.automatic.items if self.automatic else (), key=lambda item: item.met is True)
        places = [item.place for item in items] + [finding.place for finding, _, _ in self.findings]
        return self.address(next((place for place in places if place and place != Place()), Place()))

    @property
    def history(self) -> list[Mark]:
        return [mark for mark in self.all_marks if mark.target == self.target]

    @cached_property
    def marks(self) -> list[Mark]:
        return standing(self.history).get(self.target, [])

    @property
    def in_conflict(self) -> bool:
        return in_conflict(self.marks)

    @property
    def comment(self) -> str:
        return joined_comments(self.marks)

    @property
    def findings(self) -> list[tuple[Finding, str, bool]]:
        """Each with its target, and whether it is dismissed."""
        marks = standing(self.all_marks)
        found = self.automatic.findings if self.automatic else self.result.remarks
        return [(finding, finding_target(finding), is_dismissed(finding, marks)) for finding in found]


@dataclass(frozen=True)
class Pile:
    """The cards of one student, or of one check across the class."""

    assignment: str
    name: str  # the student's key or the check's id
    title: Message
    cards: list[Card]

    @property
    def assignment_title(self) -> Message:
        name = verbatim(self.assignment) if self.assignment else say("page.unrecognised")
        return self.cards[0].result.title or name

    @property
    def open_count(self) -> int:
        return sum(card.is_open for card in self.cards)


def cards_of(result: Result, history: Sequence[Mark]) -> list[Card]:
    checks = zip(markable_checks(result), apply_marks(result, history).checks, strict=True)
    return [*(Card(result, *pair, history) for pair in checks), Card(result, None, None, history)]


def piles(results: dict[Key, Result], marks: dict[Key, list[Mark]], by_check: bool) -> list[Pile]:
    found: dict[tuple[str, str], Pile] = {}
    for key in sorted(results, key=lambda key: (key[0], results[key].student.label.casefold(), key[1])):
        for card in cards_of(results[key], marks.get(key, [])):
            name, title = (
                (card.target, card.title) if by_check else (key[1], verbatim(card.result.student.label))
            )
            found.setdefault((key[0], name), Pile(key[0], name, title, [])).cards.append(card)
    return list(found.values())


def reusable(marks: dict[Key, list[Mark]], assignment: str) -> dict[str, list[Mark]]:
    """By target, the comments that stand most often in this assignment, each with its latest points."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    latest: dict[tuple[str, str], Mark] = {}
    histories = [history for key, history in marks.items() if key[0] == assignment]
    current = [mark for history in histories for heads in standing(history).values() for mark in heads]
    for mark in sorted(current, key=lambda mark: mark.at):
        if mark.comment:
            uses[mark.target][mark.comment] += 1
            latest[mark.target, mark.comment] = mark
    return {
        target: [latest[target, comment] for comment, _ in counts.most_common(MOST_REUSED)]
        for target, counts in uses.items()
    }

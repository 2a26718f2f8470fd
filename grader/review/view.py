"""Everything that the desk shows at one spot."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Literal

from grader.feedback.wording import Wording
from grader.gradebook.book import Gradebook
from grader.gradebook.final import points_if_rejected
from grader.gradebook.marks import COMMENT, Mark
from grader.gradebook.proposals import Agreement
from grader.gradebook.works import Doubt
from grader.intake.words import fold
from grader.language import Message, say
from grader.review import spots
from grader.review.board import CHECK, Assignment, Board, Paper, Queue
from grader.review.card import Card, Row
from grader.review.decisions import Action
from grader.review.marking import undecided
from grader.review.session import Session
from grader.review.spots import EXPORT, TIES, Spot

MOST_ROWS = 30
ROWS_BEFORE = 4
MOST_REUSED = 6
MOST_FOUND = 12


@dataclass(frozen=True)
class View:
    book: Gradebook
    board: Board
    session: Session

    @property
    def spot(self) -> Spot:
        return self.session.spot

    @property
    def assignment(self) -> Assignment:
        return self.board.assignments[self.spot.assignment]

    @property
    def queue(self) -> Queue | None:
        return self.assignment.queues.get(self.spot.queue)

    @property
    def open_count(self) -> int:
        return sum(len(queue.waiting) for queue in self.assignment.checks) + len(self.assignment.doubts)

    @cached_property
    def doubt(self) -> Doubt | None:
        doubts = self.assignment.doubts if self.spot.queue == TIES else []
        return min(doubts, key=lambda doubt: doubt.current.id != self.spot.work, default=None)

    @property
    def held_marks(self) -> list[Mark]:
        return self.book.marks_on(self.doubt.held.id) if self.doubt else []

    @property
    def plain_doubts(self) -> list[tuple[str, str]]:
        """The pairs of works that may be one student's, where neither has another candidate."""
        pairs = [(doubt.held.id, doubt.current.id) for doubt in self.assignment.doubts]
        counts = Counter(work for pair in pairs for work in pair)
        return [pair for pair in pairs if counts[pair[0]] == counts[pair[1]] == 1]

    @cached_property
    def card(self) -> Card | None:
        if self.spot.queue == EXPORT:
            return None
        work, target = (self.doubt.current.id, COMMENT) if self.doubt else (self.spot.work, self.spot.target)
        return Card(self.board.papers[work], target, self.session.hides_names, self.book)

    @property
    def first_row(self) -> int:
        if self.queue is None:
            return 0
        return max(
            min(self.queue.positions[self.spot.work] - ROWS_BEFORE, len(self.queue.papers) - MOST_ROWS), 0
        )

    @cached_property
    def rows(self) -> list[tuple[Row, Spot]]:
        """A student's checks, or the part of the queue around the current student."""
        if self.queue is None:
            paper = self.board.papers[self.spot.work]
            pairs = [(paper, target) for target in spots.targets_of(paper)]
        else:
            papers = self.queue.papers[self.first_row : self.first_row + MOST_ROWS]
            pairs = [(paper, self.queue.target) for paper in papers]
        return [
            (Row(paper, target, self.session.hides_names), replace(self.spot, work=paper.id, target=target))
            for paper, target in pairs
        ]

    def count_for(self, action: Action = "") -> int:
        return len(undecided(self.queue, action)) if self.queue else 0

    def points_for_all(self, action: Literal["accept", "reject"]) -> float | Message:
        """What each student of the queue would get: one number, or the least and the most."""
        papers = undecided(self.queue, action) if self.queue else []
        checks = filter(None, (paper.automatic_check(self.spot.target) for paper in papers))
        points = {
            (it.suggested_points or 0) if action == "accept" else points_if_rejected(it) for it in checks
        }
        least, most = min(points), max(points)
        return least if least == most else say("review.points_between", least=least, most=most)

    @property
    def agreement(self) -> Agreement:
        queue = self.assignment.queues[CHECK + self.spot.target]
        return Agreement.of(queue.agreements.values())

    @property
    def used_comments(self) -> list[str]:
        return list(islice(reversed(self.assignment.comments[self.spot.target]), MOST_REUSED))

    @cached_property
    def drafts(self) -> list[tuple[Row, Spot]]:
        """The rows where something was typed and not saved."""
        places = dict.fromkeys(tuple(name.split(" ", 2)[::2]) for name in self.session.drafts)
        papers = [(self.board.papers[work], target) for work, target in places if work in self.board.papers]
        return [(Row(paper, target, False), spots.of_student(paper, target)) for paper, target in papers]

    def link(self, queue: Queue | str, work: str = "") -> str:
        return Spot(self.spot.assignment, queue if isinstance(queue, str) else queue.name, work).address

    def in_student_view(self, target: str) -> str:
        return spots.of_student(self.board.papers[self.spot.work], target).address

    def title_of(self, row: Row) -> Message:
        assignment = self.board.assignments[row.paper.key[0]]
        return assignment.title_of(row.target) if row.automatic else say("review.overall")

    def step(self, rows: int) -> str:
        return spots.stepped(self.board, self.spot, rows).address

    def neighbour(self, step: int) -> str:
        return spots.neighbour(self.board, self.spot, step).address

    @property
    def other_view(self) -> str:
        return spots.other_view(self.spot).address


def search(
    board: Board, assignment: str, text: str, t: Wording, *, hides_names: bool
) -> list[tuple[Paper, Spot]]:
    """Find students by name, number or file. This assignment's come first."""

    def fits(paper: Paper) -> bool:
        student = paper.automatic.student
        known = [] if hides_names else [student.signed, student.number or "", paper.automatic.source]
        names = fold(" ".join([t(paper.label), *known]))
        return all(word in names for word in fold(text).split())

    papers = sorted(board.papers.values(), key=lambda paper: paper.key[0] != assignment)
    return [(paper, spots.of_student(paper)) for paper in islice(filter(fits, papers), MOST_FOUND)]

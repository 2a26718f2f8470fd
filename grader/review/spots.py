"""Where the assistant is at the desk, and where each move leads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from grader.gradebook.marks import COMMENT
from grader.review.board import CHECK, Assignment, Board, Paper, Queue

STUDENT, TIES, EXPORT = "student", "ties", "export"  # what the desk shows besides the board's queues


@dataclass(frozen=True)
class Spot:
    assignment: str = ""
    queue: str = ""
    work: str = ""
    target: str = ""

    @property
    def address(self) -> str:
        return "?" + urlencode(vars(self))

    @property
    def is_by_student(self) -> bool:
        return self.queue == STUDENT


def in_queue(assignment: Assignment, queue: Queue, paper: Paper | None = None) -> Spot:
    """The spot of a paper in a queue; by default, of the first that waits."""
    paper = paper or next((each for each in queue.papers if each.id in queue.waiting), queue.papers[0])
    return Spot(assignment.name, queue.name, paper.id, queue.target)


def of_student(paper: Paper, target: str = "") -> Spot:
    """The spot of one of a student's checks; by default, of the first open one."""
    first = next((check.id for check in paper.final.open_checks), COMMENT)
    return Spot(paper.key[0], STUDENT, paper.id, target or first)


def targets_of(paper: Paper) -> list[str]:
    return [*(check.id for check in paper.final.checks), COMMENT]


def next_to_do(assignment: Assignment) -> Spot:
    if assignment.doubts:
        return Spot(assignment.name, TIES)
    queues = assignment.to_do()
    return in_queue(assignment, queues[0]) if queues else Spot(assignment.name, EXPORT)


def opening(board: Board, last: Spot) -> Spot:
    """Where the assistant left off if that still waits, and otherwise what is to be done next."""
    candidates = board.unfinished or board.assignments.values()
    assignment = min(candidates, key=lambda each: each.name != last.assignment)
    paper = board.papers.get(last.work)
    check = paper and paper.final_check(last.target)
    is_waiting = check and check.is_open and last.assignment == assignment.name and not assignment.doubts
    return found(board, last) if is_waiting else next_to_do(assignment)


def found(board: Board, spot: Spot) -> Spot:
    """The nearest spot that exists: the class may have been graded again since the link was made."""
    assignment, paper = board.assignments.get(spot.assignment), board.papers.get(spot.work)
    if assignment is None:
        return opening(board, Spot())
    if spot.queue == EXPORT or (spot.queue == TIES and assignment.doubts):
        return spot
    if spot.is_by_student and paper:
        return of_student(paper, spot.target if spot.target in targets_of(paper) else "")
    if queue := assignment.queues.get(spot.queue):
        return in_queue(assignment, queue, paper if spot.work in queue.positions else None)
    return next_to_do(assignment)


def onward(board: Board, spot: Spot) -> Spot:
    """The next spot that waits. A student's checks end at the overall comment."""
    assignment, paper = board.assignments[spot.assignment], board.papers.get(spot.work)
    if paper is None:
        return next_to_do(assignment)
    if spot.is_by_student and spot.target != COMMENT:
        later = targets_of(paper)[targets_of(paper).index(spot.target) + 1 :]
        return of_student(paper, next((c.id for c in paper.final.open_checks if c.id in later), COMMENT))
    queue = assignment.students if spot.is_by_student else assignment.queues[spot.queue]
    after = queue.positions[paper.id] + 1
    others = (
        each for each in _rotated(queue.papers, after) if each.id in queue.waiting and each is not paper
    )
    if other := next(others, None):
        return of_student(other) if spot.is_by_student else in_queue(assignment, queue, other)
    return _after_queue(assignment, queue)


def stepped(board: Board, spot: Spot, step: int) -> Spot:
    """The spot `step` rows below, or above if `step` is negative."""
    paper = board.papers[spot.work]
    if spot.is_by_student:
        targets = targets_of(paper)
        return replace(spot, target=targets[_within(targets, targets.index(spot.target) + step)])
    queue = board.assignments[spot.assignment].queues[spot.queue]
    return replace(spot, work=queue.papers[_within(queue.papers, queue.positions[paper.id] + step)].id)


def neighbour(board: Board, spot: Spot, step: int) -> Spot:
    """The next or previous student, or queue."""
    assignment = board.assignments[spot.assignment]
    if spot.is_by_student:
        papers = assignment.students.papers
        return of_student(papers[(assignment.students.positions[spot.work] + step) % len(papers)])
    names = [queue.name for queue in assignment.to_do() if not queue.name.startswith(CHECK)]
    names += [queue.name for queue in assignment.checks]
    at = names.index(spot.queue) + step if spot.queue in names else 0
    return in_queue(assignment, assignment.queues[names[at % len(names)]])


def other_view(spot: Spot) -> Spot:
    """The same mark, among the student's other checks or among the other students."""
    return replace(spot, queue=CHECK + spot.target if spot.is_by_student else STUDENT)


def _after_queue(assignment: Assignment, queue: Queue) -> Spot:
    """The next spot when a queue ends. Its skipped papers come back only after the other queues."""
    others = [each for each in assignment.to_do() if each is not queue]
    return in_queue(assignment, others[0]) if others and not assignment.doubts else next_to_do(assignment)


def _rotated(papers: list[Paper], start: int) -> list[Paper]:
    return papers[start:] + papers[:start]


def _within(rows: Sequence[object], index: int) -> int:
    return min(max(index, 0), len(rows) - 1)

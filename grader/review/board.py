"""The class in memory, sorted into queues, so that a request costs the same however large the class is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.checks.model import CheckResult, Passage, Result
from grader.gradebook.book import Gradebook
from grader.gradebook.final import Marks, apply_marks, counting_marks, markable_checks
from grader.gradebook.identity import Key
from grader.gradebook.items import ItemEdit
from grader.gradebook.marks import COMMENT, Mark, standing
from grader.gradebook.proposals import Proposal
from grader.gradebook.questions import is_alarming, name_of
from grader.gradebook.works import Doubt
from grader.language import Message, say, verbatim
from grader.review.alike import alike_together

QUESTION, CHECK = "question:", "check:"  # in a queue's name, before a question's code or a check's id
SEVERAL = "several"  # the queue of those with several open automatic checks
FEWEST_FOR_SEVERAL = 3
FEWEST_FOR_GIVEN = 3  # a passage that so many have word for word is probably the task's own text


@dataclass
class Paper:
    """One student's work, as graded and as marked."""

    id: str  # the work's
    key: Key
    automatic: Result
    label: Message
    proposals: dict[str, Proposal]  # by check
    history: Sequence[Mark] = ()
    marks: Marks = field(default_factory=dict)
    given: set[str] = field(default_factory=set)  # the texts of its passages that several classmates have
    final: Result = field(init=False)

    def automatic_check(self, target: str) -> CheckResult | None:
        return next((check for check in markable_checks(self.automatic) if check.id == target), None)

    def final_check(self, target: str) -> CheckResult | None:
        return next((check for check in self.final.checks if check.id == target), None)

    @property
    def open_automatic(self) -> list[CheckResult]:
        """The open automatic checks that no person has given points."""
        checks = (check for check in self.final.checks if not check.manual and check.points is None)
        return [check for check in checks if all(m.points is None for m in self.marks.get(check.id, ()))]

    def passages(self, target: str) -> list[Passage]:
        """The passages for a manual check, with the student's own before those that classmates share."""
        check = self.automatic_check(target)
        return sorted(check.passages if check else (), key=lambda passage: passage.text in self.given)

    def standing_ids(self, target: str) -> list[str]:
        return [mark.id for mark in standing(self.history).get(target, [])]


@dataclass
class Queue:
    """One check across several students."""

    name: str
    check: CheckResult | None  # as the first of them has it; None for the work as a whole
    papers: list[Paper] = field(default_factory=list)
    waiting: set[str] = field(default_factory=set)  # the papers' ids
    like_the_last: set[str] = field(default_factory=set)
    agreements: dict[str, bool] = field(default_factory=dict)  # of the model's proposals with the marks
    is_alarm: bool = False
    title: Message = field(default_factory=lambda: say("review.students"))

    @property
    def target(self) -> str:
        return self.check.id if self.check else COMMENT

    @property
    def is_question(self) -> bool:
        return self.name.startswith(QUESTION)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {paper.id: position for position, paper in enumerate(self.papers)}

    def update(self, paper: Paper, by: str) -> None:
        check = paper.final_check(self.target)
        self.waiting.discard(paper.id)
        if self._waits(paper, check):
            self.waiting.add(paper.id)
        self.agreements.pop(paper.id, None)
        proposal, marks = paper.proposals.get(self.target), paper.marks.get(self.target, [])
        for mark in marks:
            if proposal and mark.by == by and mark.points is not None and not mark.from_model:
                self.agreements[paper.id] = _agrees(proposal, mark, check)

    def _waits(self, paper: Paper, check: CheckResult | None) -> bool:
        if check is None:
            return len(paper.open_automatic) > 1 if self.name == SEVERAL else paper.final.awaits_person
        return check.is_open or (self.is_alarm and not (check.mark and check.mark.decides))


@dataclass
class Assignment:
    name: str
    title: Message
    queues: dict[str, Queue] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    comments: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))  # oldest first

    @property
    def students(self) -> Queue:
        return self.queues[CHECK + COMMENT]

    @property
    def checks(self) -> list[Queue]:
        return [queue for queue in self.queues.values() if queue.check and not queue.is_question]

    def title_of(self, target: str) -> Message:
        return self.queues[CHECK + target].title

    def to_do(self) -> list[Queue]:
        """Alarms, students with several questions, the most widely shared questions, then all the rest."""
        first = [q for q in self.queues.values() if q.waiting and (q.is_question or q.name == SEVERAL)]
        first.sort(key=lambda queue: (not queue.is_alarm, queue.is_question, -len(queue.papers)))
        asked = {queue.target for queue in first}
        return first + [queue for queue in self.checks if queue.waiting and queue.target not in asked]


class Board:
    def __init__(self, by: str) -> None:
        self._by = by
        self._seen: tuple[bytes | None, int, int, bool] | None = None
        self.papers: dict[str, Paper] = {}  # by id
        self.by_key: dict[Key, Paper] = {}
        self.assignments: dict[str, Assignment] = {}

    @property
    def unfinished(self) -> list[Assignment]:
        return [each for each in self.assignments.values() if each.doubts or each.to_do()]

    def catch_up(self, book: Gradebook, *, hides_names: bool) -> None:
        """Take in whatever this desk, another desk or a command has written since the last call."""
        with book.transaction(writes=False):
            revision, marks, edits = book.state()
            seen = self._seen
            if seen is None or (seen[0], seen[3]) != (revision, hides_names) or marks < seen[1]:
                self._read(book, hides_names)
            elif edits != seen[2]:
                self._mark_all(book)
            elif marks != seen[1]:
                self._mark_some(book, book.all_marks(after=seen[1]))
            self._seen = revision, marks, edits, hides_names

    def _read(self, book: Gradebook, hides_names: bool) -> None:
        doubts, works, results = book.works.doubts(), book.works.current(), book.automatic_results()
        in_doubt = {doubt.current.key for doubt in doubts}
        proposals: dict[tuple[str, str], dict[str, Proposal]] = defaultdict(dict)
        for proposal in book.proposals():
            proposals[proposal.assignment, proposal.content_hash][proposal.check] = proposal

        def order(key: Key) -> tuple[str, str, str]:
            return key[0], works[key].id if hides_names else results[key].student.label.casefold(), key[1]

        self.papers, self.by_key, self.assignments = {}, {}, {}
        for number, key in enumerate(sorted(results, key=order), 1):
            result = replace(results[key], has_unmatched_marks=key in in_doubt)
            label = say("review.anonymous", number=number) if hides_names else verbatim(result.student.label)
            paper = Paper(works[key].id, key, result, label, proposals[key[0], result.content_hash])
            self.papers[paper.id] = self.by_key[key] = paper
            self._enqueue(paper)
        for doubt in doubts:
            self.assignments[doubt.current.assignment].doubts.append(doubt)
        for assignment in self.assignments.values():
            _arrange(assignment)
        self._mark_all(book)

    def _enqueue(self, paper: Paper) -> None:
        name = paper.key[0]
        title = paper.automatic.title or (verbatim(name) if name else say("page.unrecognised"))
        queues = self.assignments.setdefault(name, Assignment(name, title)).queues
        for queue, check in _queues_of(paper):
            queues.setdefault(queue, Queue(queue, check)).papers.append(paper)

    def _mark_all(self, book: Gradebook) -> None:
        marks, edits = book.marks(), {name: book.item_edits(name) for name in self.assignments}
        for paper in self.papers.values():
            self._mark(paper, marks.get(paper.key, ()), edits[paper.key[0]])
        self._note_comments(sorted((m for history in marks.values() for m in history), key=lambda m: m.at))

    def _mark_some(self, book: Gradebook, new: Sequence[Mark]) -> None:
        keys = {(mark.assignment, mark.student) for mark in new}
        for key in keys & self.by_key.keys():
            self._mark(self.by_key[key], book.history(key), book.item_edits(key[0]))
        self._note_comments(new)

    def _mark(self, paper: Paper, history: Sequence[Mark], edits: Sequence[ItemEdit]) -> None:
        paper.history, paper.marks = history, counting_marks(paper.automatic, history, edits)
        paper.final = apply_marks(paper.automatic, history, edits)
        for name, _ in _queues_of(paper):
            self.assignments[paper.key[0]].queues[name].update(paper, self._by)

    def _note_comments(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            if mark.comment and mark.assignment in self.assignments:
                used = self.assignments[mark.assignment].comments[mark.target]
                used[mark.comment] = used.pop(mark.comment, None)


def _queues_of(paper: Paper) -> list[tuple[str, CheckResult | None]]:
    checks = markable_checks(paper.automatic)
    short = (check for check in checks if not check.manual and check.status != "passed")
    questions = [(QUESTION + name_of(check), check) for check in short]
    doubts = sum(check.points is None and not check.manual for check in checks)
    several = [(SEVERAL, None)] if doubts >= FEWEST_FOR_SEVERAL else []
    return [*several, *questions, *((CHECK + check.id, check) for check in checks), (CHECK + COMMENT, None)]


def _arrange(assignment: Assignment) -> None:
    titles = [queue.check.title for queue in assignment.checks if queue.check]
    for queue in assignment.queues.values():
        if check := queue.check:
            is_unique = titles.count(check.title) == 1
            queue.title = (
                check.title if is_unique else say("review.title_and_id", title=check.title, id=check.id)
            )
        elif queue.name == SEVERAL:
            queue.title = say("review.several")
        queue.is_alarm = queue.is_question and is_alarming(len(queue.papers), len(assignment.students.papers))
        if queue.check and queue.check.manual:
            _put_like_answers_together(queue)


def _put_like_answers_together(queue: Queue) -> None:
    texts = [[each.text for each in paper.passages(queue.target)] for paper in queue.papers]
    holders = Counter(text for own in texts for text in own)
    for paper, own in zip(queue.papers, texts, strict=True):
        paper.given.update(text for text in own if holders[text] >= FEWEST_FOR_GIVEN)
    order = alike_together(
        [" ".join(text for text in own if holders[text] < FEWEST_FOR_GIVEN) for own in texts]
    )
    queue.like_the_last = {queue.papers[index].id for index, is_alike in order if is_alike}
    queue.papers = [queue.papers[index] for index, _ in order]


def _agrees(proposal: Proposal, mark: Mark, check: CheckResult | None) -> bool:
    """Whether a mark has the proposal's items or, if the person typed the points, its points."""
    if mark.items or check is None:
        return set(proposal.items) == {item.id for item in mark.items}
    return proposal.points(check) == mark.points_of(check.max_points)

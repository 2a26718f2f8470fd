"""The changes that the desk makes to the gradebook. Each gives a step that `undo` takes back."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.checks.model import ItemKind, MarkingItem
from grader.gradebook.book import Gradebook
from grader.gradebook.items import ItemEdit, latest_items
from grader.gradebook.marks import Mark, standing
from grader.gradebook.proposals import Agreement
from grader.gradebook.ties import ask_again, keep_apart, tie
from grader.language import say
from grader.review.board import Board, Paper, Queue
from grader.review.decisions import Action, Decision, RefusedError, as_mark, read_points, unchanged
from grader.review.session import Step
from grader.review.spots import Spot


@dataclass(frozen=True)
class ForAll:
    count: int  # how many the page said that it is for
    action: Action = ""
    points: str | None = None
    comment: str | None = None


@dataclass(frozen=True)
class ItemChange:
    text: str
    points: str
    kind: ItemKind
    id: str = ""  # empty for a new item
    seen: str = ""  # the id of the edit that the page showed
    is_retired: bool = False


@dataclass(frozen=True)
class Answer:
    pairs: tuple[tuple[str, str], ...]  # the ids of a held work and a current one
    are_one: bool


@dataclass(frozen=True)
class Marking:
    book: Gradebook
    board: Board
    by: str
    spot: Spot

    def decide(self, decisions: Sequence[Decision]) -> Step:
        papers = [self.board.by_key.get((each.assignment, each.student)) for each in decisions]
        return self._record(
            [as_mark(each, paper, self.by) for each, paper in zip(decisions, papers, strict=True)]
        )

    def decide_for_all(self, wish: ForAll) -> Step:
        assignment = self.board.assignments.get(self.spot.assignment)
        queue = assignment.queues.get(self.spot.queue) if assignment else None
        papers = undecided(queue, wish.action) if queue else []
        if not queue or len(papers) != wish.count:
            raise RefusedError(say("review.outdated"))
        if not (wish.action or (wish.points or "").strip()):
            raise RefusedError(say("review.needs_points"))
        decisions = [
            replace(
                unchanged(paper, queue.target), action=wish.action, points=wish.points, comment=wish.comment
            )
            for paper in papers
        ]
        marks = [as_mark(each, paper, self.by) for each, paper in zip(decisions, papers, strict=True)]
        return self._record([replace(mark, from_model=wish.action == "follow") for mark in marks])

    def change_item(self, change: ItemChange) -> Step:
        paper = self.board.papers.get(self.spot.work)
        check = paper.automatic_check(self.spot.target) if paper else None
        before = (
            latest_items(check, self.book.item_edits(self.spot.assignment)).get(change.id) if check else None
        )
        if check is None or (change.id and (before is None or before.id != change.seen)):
            raise RefusedError(say("review.outdated"))
        if not change.text.strip():
            raise RefusedError(say("review.needs_words"))
        typed = change.points.strip().lstrip("-−") if change.kind == "deduction" else change.points
        points = read_points(typed, 0, check.max_points)
        item = before.item if before else MarkingItem(uuid.uuid4().hex[:12], "", 0, change.kind)
        item = replace(item, text=change.text.strip(), points=points)
        rubrics = next((each for each in check.marking_items if each.id == item.id), None)
        edit = ItemEdit(self.spot.assignment, check.id, item, check.max_points, rubrics, change.is_retired)
        self.book.edit_items([edit])
        was = replace(edit, item=before.item, is_retired=before.is_retired) if before else None
        return Step(self.spot, item_before=was or replace(edit, is_retired=True))

    def answer(self, answer: Answer) -> Step:
        asked = {(doubt.held.id, doubt.current.id): doubt for doubt in self.book.works.doubts()}
        if not asked.keys() >= set(answer.pairs):
            raise RefusedError(say("review.outdated"))
        doubts = tuple(asked[pair] for pair in answer.pairs)
        for doubt in doubts:
            (tie if answer.are_one else keep_apart)(self.book, doubt.held, doubt.current)
        return Step(self.spot, doubts=doubts)

    def undo(self, step: Step) -> None:
        if (
            not {work for work, _ in step.marks} | {d.current.id for d in step.doubts}
            <= self.board.papers.keys()
        ):
            raise RefusedError(say("review.cannot_undo"))
        self.book.add_marks(
            [mark for work, name in step.marks for mark in _marks_that_undo(self.board.papers[work], name)]
        )
        if edit := step.item_before:
            self.book.edit_items([edit.again()])
        for doubt in reversed(step.doubts):
            ask_again(self.book, doubt.held, doubt.current)

    def _record(self, marks: Sequence[Mark]) -> Step:
        self.book.decide(marks)
        return Step(self.spot, tuple((self.board.by_key[m.assignment, m.student].id, m.id) for m in marks))


def undecided(queue: Queue, action: Action = "") -> list[Paper]:
    """The papers that an action for all reaches. Any that has points from a person is passed over."""
    if action == "follow" and not Agreement.of(queue.agreements.values()).allows_bulk:
        return []
    waiting = (queue.papers[queue.positions[name]] for name in queue.waiting)
    return [paper for paper in waiting if _can_take(paper, queue.target, action)]


def _can_take(paper: Paper, target: str, action: Action) -> bool:
    if paper.marks and any(mark.points is not None for mark in paper.marks.get(target, ())):
        return False
    if action == "follow":
        proposal, check = paper.proposals.get(target), paper.final_check(target)
        return bool(proposal and check and proposal.points(check) is not None)
    if action in ("accept", "reject"):
        return (check := paper.final_check(target)) is not None and check.suggested_points is not None
    return True


def _marks_that_undo(paper: Paper, name: str) -> list[Mark]:
    """New marks that restore what stood before this one. Refused if something was decided since."""
    history = {mark.id: mark for mark in paper.history}
    undone = history.get(name)
    now = standing(paper.history)[undone.target] if undone else []
    if undone is None or [replace(mark, id=name, replaces=undone.replaces) for mark in now] != [undone]:
        raise RefusedError(say("review.cannot_undo"))
    blank = Mark(*paper.key, undone.target, undone.content_hash, undone.by, undone.source, work=undone.work)
    earlier = [history[each] for each in undone.replaces if each in history] or [blank]
    return [replace(mark.again(), replaces=(now[0].id,)) for mark in earlier]

"""Puts newly graded results among the known works, and says what became of the earlier ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.checks.model import Result
from grader.gradebook.identity import Work, grouped, replaced_works, sure_ties, with_free_key, withdrawn_works
from grader.gradebook.records import dump, load
from grader.gradebook.works import Works
from grader.language import Message, say


@dataclass(frozen=True)
class Plan:
    origin: str
    arrivals: list[tuple[Work, Result]]
    tied: dict[str, Work]  # by a new work's id, the head of the family that it joins
    predecessors: dict[str, Work]  # by a new work's id, the current work whose place it takes
    dropped: list[Work]
    kept_for_marks: list[Work]


def plan(works: Works, results: Sequence[Result], origin: str) -> Plan:
    # A file's name may hold bytes that are not text; compare names as they will be read back.
    new = [load(Work, dump(Work.of(result, origin))) for result in results]
    known = works.all()
    marked = works.marked_families(known)
    current = [work for work in known.values() if work.is_current]
    tied = {name: known[old.family] for name, old in sure_ties(new, list(known.values()), marked).items()}
    predecessors = {name: old for name, old in tied.items() if old.is_current}
    taken = {old.id for old in predecessors.values()}
    predecessors |= replaced_works(
        [work for work in new if work.id not in predecessors],
        [old for old in current if old.id not in taken],
        {origin} | {old.origin for old in predecessors.values()},
    )
    taken = {old.id for old in predecessors.values()}
    withdrawn = [old for old in withdrawn_works(new, current, origin) if old.id not in taken]
    return Plan(
        origin, list(zip(new, results, strict=True)), tied, predecessors,
        dropped=[old for old in withdrawn if old.id not in marked],
        kept_for_marks=[old for old in withdrawn if old.id in marked],
    )  # fmt: skip


def carry_out(works: Works, plan: Plan) -> dict[str, str]:
    """Returns, by a new work's id, the id under which it is stored."""
    for old in *plan.predecessors.values(), *plan.dropped:
        works.set_aside(old)
    taken, stored = set(works.current()), {}
    # Those that had a key choose first.
    for new, result in sorted(
        plan.arrivals, key=lambda it: (it[0].id not in plan.predecessors, it[0].source)
    ):
        work, head = with_free_key(new, taken, plan.predecessors.get(new.id)), plan.tied.get(new.id)
        if head and (head.source, head.content_hash) == (work.source, work.content_hash):
            work = replace(work, id=head.id)
        elif head:
            works.tie(head.id, work.id)
        works.make_current(work, replace(result, source=work.source))
        taken.add(work.key)
        stored[new.id] = work.id
    works.settle()
    return stored


def notes(works: Works, plan: Plan) -> Iterator[Message]:
    for group in grouped(works.current().values(), lambda work: (work.assignment, work.guessed_key)).values():
        if len(group) > 1 and any(work.origin == plan.origin for work in group):
            files = [str(work.file) for work in group]
            yield say("gradebook.namesakes", student=group[0].guessed_key.rpartition(":")[2], files=files)
    for old in plan.kept_for_marks:
        yield say("gradebook.kept_for_marks", file=old.source)
    for doubt in works.doubts():
        yield say("gradebook.unmatched", old=doubt.held.source, new=doubt.current.source)

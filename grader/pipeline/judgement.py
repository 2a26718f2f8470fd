"""All that the checks find in one submission, before any points are given.

It is kept beside the runs, so that an edit to points, titles or hints is scored without judging again.
"""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from grader.checks.check_type import CheckType
from grader.checks.judging import Outcomes, judge
from grader.checks.observing import unsure
from grader.course.course import Course
from grader.course.rubric import Rubric
from grader.document.model import Document
from grader.execution.environment import PACKAGE
from grader.execution.model import Run
from grader.facts.events import AccommodationEvent, RandomEvent
from grader.facts.trouble import Trouble
from grader.files import write_whole
from grader.gradebook.records import digest, dump, load
from grader.language import Message, say, verbatim
from grader.linking.claim import Claim
from grader.linking.evidence import Evidence
from grader.pipeline.patience import OutOfPatience, at_most
from grader.pipeline.views import views_of
from grader.similarity.chance import results_by_chance

MOST_ACCOMMODATIONS = 20
MOST_SECONDS = 30  # of CPU time; usual work takes a fraction of one


@dataclass(frozen=True)
class Judgement:
    basis: Literal["run", "saved", "prose"]
    outcomes: Outcomes
    notes: list[Message]
    documents: list[Document]
    claims: list[Claim]
    seeds: list[int]
    by_chance: list[str]


@dataclass
class Judge:
    course: Course
    types: Mapping[str, CheckType]
    store: Path | None
    reuse: bool

    def judgement(
        self, source: str, documents: Sequence[Document], run: Run | None, rubric: Rubric
    ) -> Judgement:
        """`documents` is the work, then any other reports."""
        if self.store is None:
            return self._judge(documents, run, rubric)
        asked = [
            (check.entry.id, check.type, repr(check.spec), check.entry.tolerance) for check in rubric.checks
        ]
        seen = run and (run.cells, run.stops, run.unavailable, hashlib.sha256(run.record).hexdigest())
        key = digest(self._version, rubric.name, asked, documents, seen)
        path = self.store / "judgements" / digest(source)
        with suppress(OSError, ValueError):  # absent or damaged
            stored_key, _, content = path.read_bytes().partition(b"\n")
            if self.reuse and stored_key == key.encode():
                return load(Judgement, content)
        made = self._judge(documents, run, rubric)
        with suppress(OSError):  # it will only be judged again
            write_whole(path, key.encode() + b"\n" + dump(made))
        return made

    @cached_property
    def _version(self) -> str:
        """Changes with the grader, and with every part of the course that a check may read."""
        folders = [
            PACKAGE,
            *(self.course.folder / name for name in ("checks", "handouts", "reference", "words")),
        ]
        paths = (path for folder in folders for path in sorted(folder.rglob("*.*")) if path.suffix != ".pyc")
        return digest([(str(path), (stat := path.stat()).st_size, stat.st_mtime_ns) for path in paths])

    def _judge(self, documents: Sequence[Document], run: Run | None, rubric: Rubric) -> Judgement:
        try:
            with at_most(MOST_SECONDS):
                return self._in_full(documents, run, rubric)
        except OutOfPatience:
            why = say("checks.too_large")
            left_open = {check.entry.id: unsure(verbatim(check.entry.id), why) for check in rubric.checks}
            basis: Literal["run", "saved"] = "run" if run else "saved"
            return Judgement(basis, Outcomes(left_open, []), [why], list(documents), [], [], [])

    def _in_full(self, documents: Sequence[Document], run: Run | None, rubric: Rubric) -> Judgement:
        views = views_of(documents[0], documents[1:], run, rubric, self.course)
        case = views.case
        notes = [*_obstacles(case.trouble), *_accommodations(case.evidence)]
        return Judgement(
            views.basis,
            judge(case, views.witness, self.types, views.source),
            notes,
            views.documents,
            list(case.claims),
            sorted({draw.seed for draw in case.evidence.record.of(RandomEvent) if draw.seed is not None}),
            results_by_chance(case.evidence, case.handed_in),
        )


def _obstacles(trouble: Trouble) -> list[Message]:
    """Each missing package, and the first of any other kind."""
    first: dict[tuple[str, str], Message] = {}
    for why in (failure.why for failure in trouble.obstacles):
        first.setdefault((why.key, why.values["name"] if why.key == "obstacles.package" else ""), why)
    return list(first.values())[:MOST_ACCOMMODATIONS]


def _accommodations(evidence: Evidence) -> Iterator[Message]:
    first: dict[tuple[str, str, str], int] = {}
    for event in evidence.record.of(AccommodationEvent):
        first.setdefault((event.kind, event.asked[:200], event.used[:200]), event.cell)
    for (kind, asked, used), cell in list(first.items())[:MOST_ACCOMMODATIONS]:
        yield say(
            f"grading.stood_in_{kind}", place=evidence.code.place(cell).message(), asked=asked, used=used
        )

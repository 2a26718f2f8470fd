"""What the desk shows of one mark: the evidence, the suggestion and the ways to decide."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from grader.checks.model import CheckResult, Finding, MarkingItem
from grader.document.model import Place
from grader.feedback.annotated import AnnotatedWork
from grader.feedback.work import load_work
from grader.gradebook.book import Gradebook
from grader.gradebook.final import additions, is_dismissed, points_if_rejected
from grader.gradebook.items import ItemEdit, latest_items
from grader.gradebook.marks import ADJUSTMENT, ANNOTATION, Mark, finding_target, in_conflict, joined_comments
from grader.gradebook.proposals import Proposal
from grader.gradebook.records import digest
from grader.language import Translator
from grader.review.board import Paper
from grader.review.decisions import unchanged
from grader.review.differences import Difference, differences, text_of
from grader.review.hiding import without_names

_SUBJECT = ("assignment", "student", "target", "content_hash", "max_points", "seen", "replaces")


@dataclass(frozen=True)
class Row:
    """One check of one student, or with no check the work as a whole."""

    paper: Paper
    target: str
    hides_names: bool

    @cached_property
    def automatic(self) -> CheckResult | None:
        return self.paper.automatic_check(self.target)

    @cached_property
    def final(self) -> CheckResult | None:
        return self.paper.final_check(self.target)

    def gist(self, t: Translator) -> str:
        """A line that is enough to answer a shared question without opening the card."""
        check = self.automatic
        if check is None or check.status == "passed":
            return ""
        if check.manual:
            return "".join(each.text for each in self.paper.passages(self.target)[:1])
        return " ".join([t(check.message), *[f"“{each.quote}”" for each in check.findings if each.quote][:1]])

    def subject(self, target: str = "") -> dict[str, Any]:
        """The fields that the page sends back with a save, to say which mark it replaces."""
        decision = unchanged(self.paper, target or self.target)
        return {name: getattr(decision, name) for name in _SUBJECT}

    def hidden(self, html: str) -> Markup:
        return without_names(html, self.paper.automatic.student) if self.hides_names else Markup(html)


@dataclass(frozen=True)
class Card(Row):
    book: Gradebook

    @cached_property
    def work(self) -> AnnotatedWork:
        return annotated_work(self.book.path.parent, self.paper)

    @property
    def work_address(self) -> str:
        """The work's address. It changes only with the work's look, so a save keeps the scroll position."""
        final = self.paper.final
        looks = digest(final.findings, final.annotations, self.hides_names)[:8]
        return "work?" + urlencode({"work": self.paper.id, "looks": looks}) + self._anchor()

    @property
    def marks(self) -> list[Mark]:
        return self.paper.marks.get(self.target, [])

    @property
    def history(self) -> list[Mark]:
        return [mark for mark in self.paper.history if mark.target == self.target]

    @property
    def in_conflict(self) -> bool:
        return in_conflict(self.marks)

    @property
    def is_decided(self) -> bool:
        return bool(self.final and self.final.mark and self.final.mark.decides)

    @property
    def is_stale(self) -> bool:
        return bool(self.final and self.final.mark and self.final.mark.stale)

    @property
    def comment(self) -> str:
        return joined_comments(self.marks)

    @property
    def points_if_rejected(self) -> float | None:
        return points_if_rejected(self.automatic) if self.automatic else None

    @staticmethod
    def points_if_all_rejected(checks: Sequence[CheckResult]) -> float:
        return sum(map(points_if_rejected, checks))

    @property
    def findings(self) -> list[tuple[Finding, str, bool]]:
        """Each finding as it now stands, doubts first, with its target and whether it was dismissed."""
        found = self.automatic.findings if self.automatic else self.paper.automatic.remarks
        now = {finding_target(finding): finding for finding in self.paper.final.findings}
        return [
            (now.get(target := finding_target(each), each), target, is_dismissed(each, self.paper.marks))
            for each in sorted(found, key=lambda finding: finding.certain)
        ]

    @property
    def applied(self) -> Sequence[MarkingItem]:
        return self.final.mark.items if self.final and self.final.mark else ()

    @cached_property
    def items(self) -> list[ItemEdit]:
        """The marking items on offer, and any other that this student has."""
        if self.automatic is None:
            return []
        latest = latest_items(self.automatic, self.book.item_edits(self.paper.key[0]))
        applied = {item.id: item for item in self.applied}
        gone = [item for name, item in applied.items() if name not in latest]
        return [each for name, each in latest.items() if not each.is_retired or name in applied] + [
            ItemEdit("", self.target, item, 0, is_retired=True) for item in gone
        ]

    def toggled(self, item: MarkingItem) -> list[str]:
        """The ids of the items after a click on this one. A level takes the place of another."""
        others = [each for each in self.applied if each.id != item.id]
        if len(others) < len(self.applied):
            return [each.id for each in others]
        return [each.id for each in others if not each.kind == item.kind == "level"] + [item.id]

    @property
    def proposal(self) -> Proposal | None:
        return self.paper.proposals.get(self.target)

    @property
    def annotations(self) -> list[Mark]:
        return additions(self.paper.marks, ANNOTATION)

    @property
    def adjustments(self) -> list[Mark]:
        return additions(self.paper.marks, ADJUSTMENT)

    def decisions(self, checks: Sequence[CheckResult], **changes: str) -> list[dict[str, Any]]:
        return [self.subject(check.id) | changes for check in checks]

    def new_annotation(self) -> dict[str, Any]:
        return self.subject(ANNOTATION + uuid.uuid4().hex)

    def new_adjustment(self) -> dict[str, Any]:
        return self.subject(ADJUSTMENT + uuid.uuid4().hex)

    @property
    def places(self) -> list[dict[str, Any]]:
        """The place of each piece of the work."""
        return [vars(piece.place) | {"file": piece.file} for piece in self.work.pieces]

    def differences_from(self, work: str) -> list[Difference] | None:
        """What changed since an earlier work, or None if that was not graded here."""
        old = self.book.works.text(work)
        return differences(old, text_of(self.book.path.parent, self.paper.automatic)) if old else None

    @property
    def earlier_check(self) -> CheckResult | None:
        """The check as it was when it was last marked."""
        result = self.book.works.last_result(self.marks[-1].work)
        return next((check for check in result.checks if check.id == self.target), None) if result else None

    def _anchor(self) -> str:
        """Where the work opens: at what was found, or else at what is in doubt."""
        spots: list[tuple[Place | None, str]] = [(each.place, each.quote) for each, _, _ in self.findings]
        if check := self.automatic:
            spots += [(each.place, each.text) for each in self.paper.passages(self.target)]
            spots += [(each.place, each.quote) for each in sorted(check.items, key=lambda it: it.met is True)]
        else:
            causes = (each for each in self.paper.final.findings if self.paper.open_automatic)
            spots = [(each.place, each.quote) for each in causes] + spots
        is_about_prose = check.group == "report" if check else not self.paper.open_automatic
        fallback = self.work.discussion() if is_about_prose else ""
        return next(filter(None, (self.work.address(*spot) for spot in spots)), fallback or "#top")


def annotated_work(out: Path, paper: Paper) -> AnnotatedWork:
    final = paper.final
    return AnnotatedWork(load_work(out, final), final.findings, final.dismissed, final.annotations)

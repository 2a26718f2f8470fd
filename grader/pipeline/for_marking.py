"""Adds to a check what a person needs to mark it: its marking items, its passages and its evidence."""

from collections.abc import Sequence
from dataclasses import replace

from grader.checks.model import CheckResult, ItemKind, MarkingItem
from grader.checks.passages import LONGEST_PASSAGE, passages_for
from grader.checks.rules.manual import RubricItem, criterion_of
from grader.course.rubric import Rubric
from grader.course.spec import Wording
from grader.document.model import Block, Document, Place
from grader.gradebook.records import digest
from grader.reading.handout import Handout


def for_marking(
    checks: Sequence[CheckResult], rubric: Rubric, documents: Sequence[Document], handout: Handout,
    language: str,
) -> tuple[CheckResult, ...]:  # fmt: skip
    in_rubric = {check.entry.id: check for check in rubric.checks}
    blocks = [block for document in documents for block in document.blocks]

    def prepared(check: CheckResult) -> CheckResult:
        check = replace(check, partial=in_rubric[check.id].entry.partial)
        if not check.manual:
            return replace(check, evidence=_evidence(check, blocks))
        spec = criterion_of(in_rubric[check.id].spec)
        in_every_language = spec.text if isinstance(spec.text, str) else " ".join(spec.text.values())
        passages = passages_for(in_every_language, documents, handout)
        return replace(
            check,
            criterion=_in(language, spec.text),
            marking_items=(
                *_marking_items(spec.levels, "level", language),
                *_marking_items(spec.deductions, "deduction", language),
            ),
            passages=tuple(replace(each, text=each.text[:LONGEST_PASSAGE]) for each in passages),
            evidence=_passage_evidence([each.text for each in passages], blocks),
        )

    return tuple(map(prepared, checks))


def _marking_items(items: Sequence[RubricItem], kind: ItemKind, language: str) -> list[MarkingItem]:
    return [
        MarkingItem(
            it.id or digest(kind, it.text)[:12],
            _in(language, it.text),
            it.points,
            kind,
            f"{at} of {len(items)}",
        )
        for at, it in enumerate(items, 1)
    ]


def _evidence(check: CheckResult, blocks: Sequence[Block]) -> str:
    """What was observed, and the text at its places. What is missing could turn up anywhere."""
    observed = [(item.label, item.met, item.likely, item.shown, item.quote) for item in check.items]
    places = [item.place for item in check.items] + [finding.place for finding in check.findings]
    is_anywhere = any(not item.met and (item.absent or not item.place) for item in check.items)
    is_about_code = check.group != "report"
    texts = [
        block.text
        for block in blocks
        if (is_anywhere and (block.kind == "code") == is_about_code)
        or any(place and _holds(block, place) for place in places)
    ]
    return digest(observed, [(finding.kind, finding.quote) for finding in check.findings], texts)


def _holds(block: Block, place: Place) -> bool:
    if place.file not in ("", block.place.file):
        return False
    if place.line and block.place.line:
        return 0 <= place.line - block.place.line <= block.text.count("\n")
    return (place.cell or place.page) is not None and (place.cell, place.page) == (
        block.place.cell,
        block.place.page,
    )


def _passage_evidence(passages: Sequence[str], blocks: Sequence[Block]) -> str:
    """The passages, and how many blocks there are of their kind, since a new one may add to the answer."""
    kinds = {block.kind for block in blocks if block.text in passages}
    return digest(sorted(passages), sum(block.kind in kinds for block in blocks)) if passages else ""


def _in(language: str, text: Wording) -> str:
    return text if isinstance(text, str) else text.get(language) or next(iter(text.values()), "")

"""Checks of what the report's prose says."""

from collections.abc import Sequence
from typing import Literal

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Finding, Item, Outcome
from grader.course.spec import Yes
from grader.course.specs import Best
from grader.document.model import INLINE_VALUE, Block, Document
from grader.language import Message, say
from grader.linking.claim import Claim
from grader.reading.numbers import read_numbers
from grader.reading.outline import section_of

_QUOTED = 200  # characters of a conclusion


def check_claims(claims: Sequence[Claim]) -> Outcome:
    """Unverified claims cost nothing, but a report with no other kind goes to a person."""
    judged = [claim for claim in claims if claim.verdict != "unverified"]
    numbers = [claim for claim in judged if not _ranks(claim)]
    rankings = [claim for claim in judged if _ranks(claim)]
    groups = [(say("claims.numbers_agree"), numbers), (say("claims.winners_agree"), rankings)]
    items = tuple(_item(label, group) for label, group in groups if group)
    findings = [
        Finding(
            "wrong_best_model" if _ranks(claim) else "number_mismatch",
            claim.reason,
            claim.place,
            claim.sentence,
        )
        for claim in judged
        if claim.verdict == "contradicted" and claim.reason
    ]
    unknown = Item(say("claims.numbers_agree"), None, why=say("claims.nothing_verified"))
    return Outcome(items or (unknown,), tuple(findings))


def check_conclusion(report: Document, claims: Sequence[Claim]) -> Outcome:
    """Without a section of that name, the prose after the last code is the conclusion."""
    label = say("claims.conclusion_quotes")
    named = conclusion_blocks(report)
    blocks = named or _closing_prose(report)
    text = "\n".join(block.text for block in blocks if block.kind != "code")
    results = [claim for claim in claims if _is_result(claim)]
    cells = {(block.place.file, block.place.cell) for block in blocks if block.kind == "table"}
    for claim in results:
        if claim.sentence in text or ((claim.place.file, claim.place.cell) in cells and claim.text in text):
            return Outcome((Item(label, True, claim.text, place=claim.place),))
    if not blocks:
        why = say("claims.no_conclusion")
        if results:
            return Outcome((Item(label, None, why=why),))
        return Outcome((Item(label, False, why=why),), (Finding("conclusion_without_result", why),))
    prose = next((block for block in blocks if block.kind == "prose"), blocks[0])
    is_printed = any(block.kind in ("code", "figure") for block in blocks)
    has_decimals = any(number.digits >= 3 and number.step < 0.1 for number in read_numbers(text, prose=True))
    if INLINE_VALUE in text or is_printed or has_decimals or (results and not named):
        why = say("claims.conclusion_unfilled" if INLINE_VALUE in text else "claims.conclusion_unclear")
        return Outcome((Item(label, None, place=prose.place, why=why),))
    why = say("claims.conclusion_without_result")
    finding = Finding("conclusion_without_result", why, prose.place, prose.text[:_QUOTED])
    return Outcome((Item(label, False, place=prose.place, why=why),), (finding,))


def conclusion_blocks(report: Document) -> list[Block]:
    sections = zip(report.blocks, section_of(report), strict=True)
    return [block for block, section in sections if section == "conclusion" and block.kind != "heading"]


def _closing_prose(report: Document) -> list[Block]:
    closing: list[Block] = []
    for block, section in zip(report.blocks, section_of(report), strict=True):
        if block.kind == "code" and block.text.strip() and not block.options.inline:
            closing = []
        elif block.kind in ("prose", "table") and section not in ("bibliography", "contents", "appendix"):
            closing.append(block)
    return closing


def _ranks(claim: Claim) -> bool:
    return claim.kind in ("winner", "ranking")


def _is_result(claim: Claim) -> bool:
    is_fraction = any(mark in claim.text for mark in ".,%")
    return claim.kind == "number" and (claim.subject.metric is not None or is_fraction)


def _item(label: Message, claims: list[Claim]) -> Item:
    wrong = next((claim for claim in claims if claim.verdict == "contradicted"), None)
    if wrong:
        return Item(label, False, wrong.text, place=wrong.place, why=wrong.reason)
    return Item(label, True, place=claims[0].place)


def _claims(spec: Literal[True], case: Case) -> Outcome:
    """A wrong winner costs the points of the `best` check, where there is one."""
    judged_apart = "winner" if case.rubric.specs(Best) else None
    return check_claims([claim for claim in case.claims if claim.kind != judged_apart])


def _conclusion(spec: Literal[True], case: Case) -> Outcome:
    return check_conclusion(case.report, case.claims)


CLAIMS = CheckType("claims", Yes, "report", _claims, "The numbers in the prose agree with the outputs.")
CONCLUSION = CheckType("conclusion", Yes, "report", _conclusion, "The conclusion quotes a result.")

"""Checks of what the report's prose says. They rest on reading, so they only pass or ask."""

from collections.abc import Sequence
from typing import Literal

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Finding, Outcome
from grader.checks.observing import best_of, fault, joined, met, unsure
from grader.checks.written import faults, forms_of_report, own_prose
from grader.course.report_specs import Claims, ClaimsSpec
from grader.course.spec import Yes
from grader.course.specs import Best
from grader.document.model import INLINE_VALUE, Block, Document, Place
from grader.language import Message, say
from grader.linking.claim import Claim
from grader.reading.outline import section_of

_QUOTED = 200  # characters of a conclusion
_FINDINGS = {"winner": "wrong_best_model", "ranking": "wrong_best_model", "inference": "wrong_conclusion"}
_OF_WINNERS = ("winner", "ranking")
_OF_RESULTS = ("number", "inference", *_OF_WINNERS)


def claim_findings(claims: Sequence[Claim]) -> list[Finding]:
    """A slip that is repeated, or written in two parts as `80% and 20%` is, is one finding."""
    found: dict[object, Finding] = {}
    for claim in claims:
        if claim.verdict == "contradicted" and claim.reason:
            is_split = claim.reason.key == "claims.split_differs"
            key = (claim.reason.key, claim.sentence if is_split else claim.text, claim.evidence)
            kind = _FINDINGS.get(claim.kind, "number_mismatch")
            found.setdefault(key, Finding(kind, claim.reason, claim.place, claim.sentence, certain=False))
    return list(found.values())


def check_claims(claims: Sequence[Claim], *, silence_is_charged: bool = False) -> Outcome:
    """It passes when every score is tied to an output, never on a setting, a count or a winner alone."""
    label = say("claims.numbers_agree")
    results = [claim for claim in claims if claim.kind in _OF_RESULTS]
    supported = [claim for claim in results if claim.verdict == "supported" and not _is_a_level(claim)]
    untied = next(filter(_is_an_untied_score, results), None)
    if findings := claim_findings(claims):
        return _with_the_rest(claims, findings)
    if blocked := next((claim for claim in results if claim.verdict == "unverified" and claim.reason), None):
        return unsure(label, blocked.reason or label, blocked.place, likely=True)
    if supported and not untied:
        if all(claim.kind in _OF_WINNERS for claim in supported):
            return unsure(label, say("claims.only_winners"), supported[0].place, likely=True)
        checked = sum(claim.verdict != "unverified" for claim in claims)
        return met(label, f"{checked}/{len(claims)}", supported[0].place)
    if untied:
        why = say("claims.untied", stated=untied.text) if supported else say("claims.nothing_verified")
        return unsure(label, why, untied.place, likely=bool(supported))
    return unsure(label, say("claims.no_result"), likely=silence_is_charged)


def _is_a_level(claim: Claim) -> bool:
    """`Keep those with a p-value of 0.05` states the level of a test, and no result."""
    is_round = claim.text.replace(",", ".").strip("0") in (".1", ".05", ".01")
    return claim.kind == "number" and claim.subject.metric == "p_value" and is_round


def _is_an_untied_score(claim: Claim) -> bool:
    """A single digit is mostly the end of a scale."""
    is_a_score = claim.kind == "number" and claim.subject.metric and len(claim.text) > 1
    return bool(is_a_score) and claim.verdict == "unverified"


def _with_the_rest(claims: Sequence[Claim], findings: list[Finding]) -> Outcome:
    """The numbers and the winners each have their share of the points."""
    parts = []
    for label, is_of_winners in ((say("claims.numbers_agree"), False), (say("claims.winners_agree"), True)):
        own = [each for each in findings if (each.kind == "wrong_best_model") == is_of_winners]
        kinds = _OF_WINNERS if is_of_winners else ("number",)
        true = next((c for c in claims if c.kind in kinds and c.verdict == "supported"), None)
        parts += [faults(label, own, "read")] if own else [met(label, place=true.place)] if true else []
    return joined(parts)


def check_conclusion(report: Document, claims: Sequence[Claim]) -> Outcome:
    """Without a section of that name, the prose after the last code is the conclusion."""
    label, named = say("claims.conclusion_quotes"), conclusion_blocks(report)
    blocks = named or _closing_prose(report)
    text = "\n".join(block.text for block in blocks if block.kind != "code")
    results = [claim for claim in claims if claim.kind == "number"]
    own = _quoted_in_conclusion(results, "" if named else text)
    prose = next((block for block in blocks if block.kind == "prose"), None)
    place = prose.place if prose else None
    # Whether a quoted result is right is for the `claims` check to say.
    if tied := next((claim for claim in own if claim.verdict != "unverified"), None):
        if not named and _only_reads_a_test(own):
            return unsure(label, say("claims.conclusion_unclear"), place, likely=False)
        return met(label, tied.text, tied.place)
    if INLINE_VALUE in text:
        return unsure(label, say("claims.conclusion_unfilled"), place, likely=True)
    likely = _likely_quotes(named, own, results)
    if likely is None:
        return _without_a_result(label, prose)
    return unsure(label, say("claims.conclusion_unclear"), place, likely=likely)


def _quoted_in_conclusion(results: Sequence[Claim], closing_prose: str) -> list[Claim]:
    return [claim for claim in results if claim.section == "conclusion" or claim.sentence in closing_prose]


def _likely_quotes(named: Sequence[Block], own: Sequence[Claim], results: Sequence[Claim]) -> bool | None:
    """For a conclusion with no tied result. None if nothing suggests that it has one."""
    is_told_elsewhere = not named and any(claim.verdict == "supported" for claim in results)
    if is_told_elsewhere or any(claim.subject.metric for claim in own):
        return True
    return False if own or any(block.outputs for block in named) else None


def _only_reads_a_test(results: Sequence[Claim]) -> bool:
    """A lone p-value under the last chunk comments on that test, and does not sum up the work."""
    return [claim.subject.metric for claim in results] == ["p_value"]


def _without_a_result(label: Message, prose: Block | None) -> Outcome:
    if prose is None:
        return fault(label, "conclusion_without_result", say("claims.no_conclusion"), basis="read")
    why = say("claims.conclusion_without_result")
    return fault(label, "conclusion_without_result", why, prose.place, prose.text[:_QUOTED], basis="read")


def conclusion_blocks(report: Document) -> list[Block]:
    sections = zip(report.blocks, section_of(report), strict=True)
    return [block for block, section in sections if section == "conclusion" and block.kind != "heading"]


def _closing_prose(report: Document) -> list[Block]:
    closing: list[Block] = []
    for block, section in zip(report.blocks, section_of(report), strict=True):
        if section in ("bibliography", "contents", "appendix"):
            continue
        if block.kind == "code" and block.text.strip() and not block.options.inline:
            closing = []
        elif block.kind in ("prose", "table"):
            closing.append(block)
    return closing


def _closing_table(case: Case) -> Place | None:
    """Where the work ends in a table of its models' scores that code built, in place of a typed one."""
    evidence = case.handed_in or case.evidence
    last = [each for each in evidence.printed if each.output == evidence.printed[-1].output]
    scores = [each.own for each in last if each.own.metric and each.own.family]
    compares = len({each.family for each in scores}) > 1 and len({each.metric for each in scores}) > 1
    has_prose = any(
        block.kind == "prose" for block in _closing_prose(own_prose(evidence.document, case.handout))
    )
    return last[0].place if compares and not has_prose else None


def _claims(spec: Literal[True] | Claims, case: Case) -> Outcome:
    """A wrong winner is left to a `best` check, and a report with no result to a `conclusion` check."""
    claims = [claim for claim in case.claims if claim.kind != "winner" or not case.rubric.specs(Best)]
    is_silent = not any(claim.subject.metric or claim.verdict == "contradicted" for claim in claims)
    if is_silent and (place := _closing_table(case)):
        return met(say("claims.numbers_agree"), place=place)
    states_nothing = is_silent and all(
        claim.verdict == "supported" for claim in claims if claim.kind in _OF_RESULTS
    )
    if states_nothing and spec is not True and spec.optional:
        return met(say("claims.numbers_agree"))
    has_conclusion = case.rubric.has_check(CONCLUSION.name)
    return check_claims(claims, silence_is_charged=has_conclusion)


def _conclusion(spec: Literal[True], case: Case) -> Outcome:
    return best_of(
        check_conclusion(own_prose(form, case.handout), case.claims) for form in forms_of_report(case)
    )


CLAIMS = CheckType(
    "claims", ClaimsSpec, "report", _claims, "The numbers in the prose agree with the outputs."
)
CONCLUSION = CheckType("conclusion", Yes, "report", _conclusion, "The conclusion quotes a result.")

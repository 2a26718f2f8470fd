"""Turns proposals into a commented rubric that the solution passes."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from grader.authoring.overlap import drop_repeated_figures
from grader.authoring.proposals.proposal import TOKEN, Proposal
from grader.authoring.schema import SCHEMA_COMMENT
from grader.authoring.steps import text_of
from grader.authoring.uncovered import Uncovered
from grader.authoring.workshop import Workshop
from grader.authoring.yaml_text import yaml_line
from grader.checks.model import CheckResult
from grader.course.rubric import FORMAT
from grader.errors import UserError
from grader.execution.model import Limits
from grader.language import LANGUAGES, Message, Translator, say

TOTAL, MANUAL_POINTS = 100, 15
TIME_TO_SPARE = 5  # times the solution's own: a student's code is slower, and so is a busy machine
COMMENT_WIDTH = 106
_LEVELS = {"full": MANUAL_POINTS, "partial": 8, "none": 0}
_COVERED = "The checks above are taken to cover these sentences of the handout too:"
_PASSED_OVER = "The rest of the handout, taken for background, options, repeats or about handing in:"
_NEEDS = {
    "show": "fit",
    "best": "fit",
    "choose": "fit",
    "no_leak": "fit",
    "true_metrics": "fit",
    "rules": "data",
}


def settle(proposals: Sequence[Proposal], workshop: Workshop) -> None:
    """Loosen, then leave out, each check that the solution does not pass. That can undo another check."""
    strictest = {proposal: proposal.specs[0] for proposal in proposals}
    while failed := _failures(_without_orphans(proposals), workshop):
        # What the others stand on is settled first.
        for proposal in [each for each in failed if each.type in ("data", "fit")] or failed:
            if len(proposal.specs) > 1:
                del proposal.specs[0]
                is_looser = proposal.specs[0] != strictest[proposal]
                proposal.loosened = (proposal.loosened or failed[proposal]) if is_looser else ""
            else:
                proposal.left_out = f"the solution does not pass it: {failed[proposal]}"
    drop_repeated_figures(proposals, workshop.case_under(_checks_text(_without_orphans(proposals))))


def _without_orphans(proposals: Sequence[Proposal]) -> list[Proposal]:
    types = {proposal.type for proposal in proposals if not proposal.left_out}
    for proposal in (each for each in proposals if not each.left_out):
        if (needs := _NEEDS.get(proposal.type)) and needs not in types:
            proposal.left_out = f"it needs a `{needs}` check"
    return [proposal for proposal in proposals if not proposal.left_out]


def _failures(kept: Sequence[Proposal], workshop: Workshop) -> dict[Proposal, str]:
    """Each with the reason."""
    try:
        results = workshop.results(_checks_text(kept))
    except UserError:
        return _first_unreadable(kept, workshop)
    failed = (each for each in kept if _falls_short(each, results[each.id]))
    return {each: " ".join(Translator("en")(results[each.id].message).split()) for each in failed}


def _falls_short(proposal: Proposal, result: CheckResult) -> bool:
    if proposal.always:
        return len(proposal.specs) > 1 and result.status != "passed" and bool(result.findings)
    return result.status != "passed"


def _first_unreadable(kept: Sequence[Proposal], workshop: Workshop) -> dict[Proposal, str]:
    for count, proposal in enumerate(kept, 1):
        try:
            workshop.case_under(_checks_text(kept[:count]))
        except UserError as error:
            return {proposal: str(error).splitlines()[0].partition(": ")[2]}
    return {}


def _checks_text(proposals: Sequence[Proposal]) -> str:
    return "\n".join(["checks:", *(line for each in proposals for line in _keys_lines(each, 1))])


def rubric_text(name: str, proposals: Sequence[Proposal], left: Uncovered, workshop: Workshop) -> str:
    kept = [proposal for proposal in proposals if not proposal.left_out]
    is_marked = left.asks_for_prose or bool(left.work)
    for claims in (each for each in kept if each.type == "claims" and not left.asks_for_prose):
        claims.specs, claims.weight = [{"optional": True}], TOKEN
    weights = [each.weight for each in kept]
    points = dict(zip(kept, _shares(weights, TOTAL - MANUAL_POINTS * is_marked), strict=True))
    seconds = 60 * math.ceil(TIME_TO_SPARE * workshop.seconds / 60)
    sources = " and ".join(repr(path.name) for path in [workshop.solution, *workshop.handouts.values()])
    lines = [
        f"# Drafted from {sources}. After an edit, run `grade lint`.",
        "# A check with `confirm: true` may not have been asked for, so a person confirms each loss.",
        f"format: {FORMAT}",
        yaml_line("title", name),
        f"total: {TOTAL}  # `grade lint` checks that the points add up to this",
        *([yaml_line("limits", {"seconds": seconds})] if seconds > Limits().seconds else []),
        "# deadline: {due: 2030-03-15 23:59, timezone: WIB, per_day: 10%}",
        "",
        "checks:",
    ]
    for proposal in kept:
        lines += [*_check_lines(proposal, points[proposal]), ""]
    if is_marked:
        lines += _discussion_lines(left)
    else:
        lines += _comment("Left out, as the handout asks for no prose and no other work.")
        lines += (f"  # {line[2:]}" for line in _manual_lines("text"))
    for proposal in (each for each in proposals if each.left_out):
        lines += ["", *_check_lines(proposal, round(proposal.weight) or 1)]
    for lead, texts in {_COVERED: left.covered, _PASSED_OVER: left.passed_over}.items():
        lines += ["", *_listed(lead, texts)] if texts else []
    return SCHEMA_COMMENT + "\n".join([*lines, ""])


def _discussion_lines(left: Uncovered) -> Iterator[str]:
    yield "  # A person marks this, in `grade review`."
    yield from _listed("Work that no check covers:", left.work)
    yield from _listed("What to write:", left.writing)
    yield from _manual_lines("text" if left.asks_for_prose else "work")


def _listed(lead: str, texts: Sequence[str]) -> Iterator[str]:
    yield from _comment(lead * bool(texts))
    yield from (line for text in dict.fromkeys(texts) for line in _comment(f"- {text}", most_lines=None))


def _manual_lines(criterion: str) -> Iterator[str]:
    yield from ("  - id: discussion", "    manual:")
    yield f"      {yaml_line('text', _worded(say(f'discussion.{criterion}')))}"
    yield "      levels:"
    for level, points in _LEVELS.items():
        yield f"        - {{points: {points}, {yaml_line('text', _worded(say(f'discussion.{level}')))}}}"
    yield f"    points: {MANUAL_POINTS}"


def _check_lines(proposal: Proposal, points: int) -> Iterator[str]:
    if proposal.terms:
        yield from _comment(f'The handout: "{text_of(proposal.terms[0].step.sentence)}"', most_lines=None)
    yield from _comment(proposal.comment)
    if proposal.left_out:
        yield from _comment(f"Left out, as {proposal.left_out}")
    for line in _keys_lines(proposal, points):
        yield f"  # {line[2:]}" if proposal.left_out else line


def _keys_lines(proposal: Proposal, points: int) -> Iterator[str]:
    keys: dict[str, Any] = {"id": proposal.id} | (
        {"title": _worded(proposal.title)} if proposal.title else {}
    )
    keys[proposal.type] = proposal.specs[0]
    tolerance = {"absolute": proposal.rounding} if proposal.rounding else "0.1%"
    keys |= {"tolerance": tolerance} if proposal.type in ("show", "value") else {}
    keys |= {"hidden": True} if proposal.type == "value" else {}  # it holds the answer
    keys |= {"confirm": True} if proposal.confirm else {}
    for index, (key, value) in enumerate((keys | {"points": points}).items()):
        yield f"  {'  ' if index else '- '}{yaml_line(key, value)}"


def _comment(text: str, most_lines: int | None = 3) -> list[str]:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return [f"  # {line}" for line in textwrap.wrap(printable, COMMENT_WIDTH, max_lines=most_lines)]


def _worded(message: Message) -> str | dict[str, str]:
    texts = {language: Translator(language)(message) for language in LANGUAGES}
    texts = {key: text if text[1:2].isupper() else text[:1].upper() + text[1:] for key, text in texts.items()}
    return texts if len(set(texts.values())) > 1 else texts["en"]


def _shares(weights: Sequence[float], total: int) -> list[int]:
    """Whole points, at least one each, that add up to `total`."""
    exact = [1 + weight * (total - len(weights)) / sum(weights) for weight in weights]
    shares = [max(int(share), 1) for share in exact]
    by_remainder = sorted(range(len(exact)), key=lambda index: shares[index] - exact[index])
    for index in by_remainder[: max(total - sum(shares), 0)]:
        shares[index] += 1
    return shares

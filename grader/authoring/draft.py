"""Turns proposals into a commented rubric that the solution passes."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from grader.authoring.proposals import Proposal
from grader.authoring.schema import SCHEMA_COMMENT
from grader.authoring.workshop import Workshop
from grader.authoring.yaml_text import yaml_line
from grader.course.rubric import FORMAT
from grader.execution.model import Limits
from grader.language import Translator

TOTAL, MANUAL_POINTS = 100, 15
TIME_TO_SPARE = 5  # times the solution's own: a student's code is slower, and so is a busy machine
_DISCUSSION = {
    "en": "Explains the method, and what the results mean",
    "id": "Menjelaskan metode dan makna hasilnya",
}


def settle(proposals: Sequence[Proposal], workshop: Workshop) -> None:
    """Loosen, then leave out, each check that the solution does not pass. That can undo another check."""
    while True:
        _leave_out_orphans(proposals)
        results = workshop.results(rubric_text("draft", proposals, workshop))
        failed = [
            p for p in proposals if not p.left_out and p.type != "runs" and results[p.id].status != "passed"
        ]
        if not failed:
            return
        # What the others stand on is settled first.
        for proposal in [p for p in failed if p.type in ("data", "fit")] or failed:
            if len(proposal.specs) > 1:
                del proposal.specs[0]
            else:
                why = Translator("en")(results[proposal.id].message)
                proposal.left_out = f"the solution does not pass it: {' '.join(why.split())}"


def _leave_out_orphans(proposals: Sequence[Proposal]) -> None:
    kept = {proposal.type for proposal in proposals if not proposal.left_out}
    for proposal in proposals:
        needs = {"show": "fit", "best": "fit", "rules": "data"}.get(proposal.type)
        if needs and needs not in kept and not proposal.left_out:
            proposal.left_out = f"it needs a `{needs}` check"


def rubric_text(name: str, proposals: Sequence[Proposal], workshop: Workshop) -> str:
    kept = [proposal for proposal in proposals if not proposal.left_out]
    points = dict(
        zip((p.id for p in kept), _shares([p.weight for p in kept], TOTAL - MANUAL_POINTS), strict=True)
    )
    seconds = 60 * math.ceil(TIME_TO_SPARE * workshop.seconds / 60)
    lines = [
        f"# Drafted from {workshop.solution.name!r}. It asks for all that the solution does,",
        "# so remove what your handout does not ask for. Then run `grade lint`.",
        f"format: {FORMAT}",
        yaml_line("title", name),
        f"total: {TOTAL}  # `grade lint` checks that the points add up to this",
        *([yaml_line("limits", {"seconds": seconds})] if seconds > Limits().seconds else []),
        "# deadline: {due: 2030-03-15 23:59, timezone: WIB, per_day: 10%}",
        "",
        "checks:",
    ]
    for proposal in proposals:
        lines += [*_check_lines(proposal, points.get(proposal.id, round(proposal.weight) or 1)), ""]
    manual = Proposal("discussion", "manual", [_DISCUSSION], 0, "A person marks this, in `grade review`.")
    return SCHEMA_COMMENT + "\n".join([*lines, *_check_lines(manual, MANUAL_POINTS), ""])


def _check_lines(proposal: Proposal, points: int) -> Iterator[str]:
    title = {key: value for key, value in proposal.keys.items() if key == "title"}
    keys: dict[str, Any] = {"id": proposal.id, **title, proposal.type: proposal.specs[0], **proposal.keys}
    keys["points"] = points
    yield from (f"  # {line}" for line in proposal.comment.splitlines())
    if proposal.left_out:
        yield f"  # Left out, as {proposal.left_out}"
    for index, (key, value) in enumerate(keys.items()):
        yield f"  {'# ' if proposal.left_out else ''}{'  ' if index else '- '}{yaml_line(key, value)}"


def _shares(weights: Sequence[float], total: int) -> list[int]:
    """Whole points, at least one each, that add up to `total`."""
    exact = [1 + weight * (total - len(weights)) / sum(weights) for weight in weights]
    shares = [max(int(share), 1) for share in exact]
    by_remainder = sorted(range(len(exact)), key=lambda index: shares[index] - exact[index])
    for index in by_remainder[: max(total - sum(shares), 0)]:
        shares[index] += 1
    return shares

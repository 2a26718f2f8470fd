"""The checks that a handout asks for and a solution bears out, or that a solution alone suggests.

`grader.authoring.draft` keeps those that the solution passes.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from grader.authoring.proposals import (
    baskets,
    coefficients,
    data,
    evaluation,
    figures,
    models,
    preparation,
    report,
    results,
    searches,
    splits,
    statistics,
    values,
)
from grader.authoring.proposals.proposal import TOKEN, Proposal
from grader.authoring.proposals.required import Required, models_of
from grader.authoring.request import Request
from grader.authoring.survey import Survey
from grader.catalog.metrics import is_result

NOT_ASKED = "the handout does not ask for it"
_SHORTCUTS = ("scaling", "filling", "choosing", "duplicates", "selecting", "cutting")


def propose(found: Survey, request: Request | None, *, is_follow_along: bool = False) -> list[Proposal]:
    """With a handout, what only the solution does is left out. Without one, a person confirms its loss.

    In a follow-along the handout's code asks for it too, and a fault that is found may be that code's own.
    """
    suggested = _suggested(found)
    if request is None:
        proposals = suggested
    else:
        required = models.required_by(request, found)
        proposals = _asked(found, request, models.as_coded(required, found) if is_follow_along else required)
        # Given code leaves no metric open.
        proposals = [each for each in proposals if not (is_follow_along and each.id == "evaluation")]
        asked = {topic for proposal in proposals for topic in proposal.topics}
        for proposal in suggested:
            if not asked.issuperset(proposal.topics):
                is_asked = is_follow_along and asked.isdisjoint(proposal.topics) and not proposal.always
                proposal.left_out = "" if is_asked else NOT_ASKED
                proposals.append(proposal)
        for proposal in proposals:
            proposal.confirm |= is_follow_along and proposal.type in ("no_leak", "true_metrics")
    runs = Proposal(
        "runs", "runs", [True], 5, "Every cell runs, and the saved outputs are current.", always=True
    )
    seen = Counter[str]()
    for proposal in proposals:
        seen[proposal.id] += 1
        proposal.id += f"-{seen[proposal.id]}" if seen[proposal.id] > 1 else ""
    return [runs, *proposals]


def _asked(found: Survey, request: Request, required: list[Required]) -> list[Proposal]:
    inference = [*statistics.asked(request, found), *coefficients.asked(request, required, found)]
    shown = results.asked(request, required, found, {topic for each in inference for topic in each.topics})
    of_data = list(data.asked(request, required, found))
    proposals = [
        *of_data,
        *splits.asked(request, required, found),
        *models.fits(required, found),
        *preparation.asked(request, required, found),
        *searches.asked(request, required),
        *_honesty(required, request, of_data, found),
        *shown,
        *evaluation.asked(request, required, found, shown),
        *inference,
        *baskets.asked(request, found),
    ]
    proposals += values.asked(request, models_of(required), found)
    return [*proposals, *figures.asked(request, found), *report.asked(request, required)]


def _suggested(found: Survey) -> list[Proposal]:
    required = models.reported_by(found)
    doubtful = [
        *splits.suggested(required),
        *models.fits(required, found),
        *preparation.suggested(required, found),
        *searches.suggested(required),
        *results.suggested(required, found),
        *statistics.suggested(found),
        *baskets.suggested(found),
        *values.suggested(found),
        *figures.suggested(found),
    ]
    for proposal in doubtful:
        proposal.confirm = True
    of_data = list(data.asked(Request(), required, found))
    return [*of_data, *_honesty(required, Request(), of_data, found), *doubtful, *report.suggested()]


def _honesty(
    required: list[Required], request: Request, of_data: list[Proposal], found: Survey
) -> Iterator[Proposal]:
    """These are about models, so a lab of tests alone has neither.

    A shortcut that the solution takes is allowed, unless the handout warns of leaks. One that the
    handout's own order invites is for a person to confirm.
    """
    if fitted := models_of(required):
        only = (term for term in request.cues("only") if "train" in (t.name("rows") for t in term.step.terms))
        warnings = [*only, *(term for term in request.terms if term.cues("leak"))]
        fewest_first = (own for count in (1, 2, len(_SHORTCUTS)) for own in combinations(_SHORTCUTS, count))
        specs = [True] if warnings else [True, *({"allow": own} for own in fewest_first), True]
        leak = "The answer is not among the features, and nothing learns from the test rows."
        true = "Every metric that is shown, asked for or not, is what the student's own model gives."
        is_held_out = any(model.on("test") or model.validation for model in fitted)
        is_invited = is_held_out and not warnings and preparation.comes_before_any_split(request)
        leak += " The handout prepares the data before any split, so students may do so too." * is_invited
        has_label = any("response" in each.specs[0] for each in of_data)
        can_leak = is_held_out or has_label or any(model.task != "unsupervised" for model in fitted)
        weight = 8 if can_leak else TOKEN
        yield Proposal("no-leak", "no_leak", specs, weight, leak, confirm=is_invited, always=True)
        has_scores = is_held_out or any(is_result(each.metric) for each in found.labelled(fitted))
        weight = 8 if any(is_result(each.metric) for each in found.shown(fitted)) else TOKEN
        left_out = "" if has_scores else "the solution shows no score"
        yield Proposal("true-metrics", "true_metrics", [True], weight, true, always=True, left_out=left_out)

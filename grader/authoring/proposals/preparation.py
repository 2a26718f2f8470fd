"""Whether to ask for scaled features and for balanced classes."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.proposals.required import Required, models_of
from grader.authoring.request import Request, firmest
from grader.authoring.steps import Force, Step, Term
from grader.authoring.survey import FORECASTS, Survey
from grader.facts.lineage.scaling import scaling_of

WEIGHT = 7
# The scale of a feature does not matter to these, or to some of them.
SCALE_FREE = {
    "tree", "forest", "bagging", "boosting", "naive_bayes", "linear", "classifier", "regressor", *FORECASTS,
}  # fmt: skip


def _sensitive(required: Sequence[Required]) -> list[Required]:
    return [e for e in required if e.models and SCALE_FREE.isdisjoint([*e.kinds, e.models[0].family])]


def asked(request: Request, required: Sequence[Required], found: Survey) -> Iterator[Proposal]:
    yield from _scaling(request, required)
    resampling = request.cues("resample")
    has_others = any(term.step.cues("or", "free") for term in resampling)
    may_weigh = has_others and any(term.cues("weights") for term in request.terms)
    if resampling and found.of_kind("classifier") and not may_weigh:
        also = request.cues("balance")
        yield Proposal("balance", "balance", [True], WEIGHT, "", resampling, also=also, topics=["balance"])


def comes_before_any_split(request: Request) -> bool:
    """The handout has the data scaled, filled or resampled before it speaks of training or test rows."""
    earlier = takewhile(lambda step: not (step.is_instruction and _speaks_of_parts(step)), request.steps)
    orders = (step for step in earlier if step.is_instruction)
    return any(_scaling_words(step) or step.cues("resample", "gaps") for step in orders)


def _speaks_of_parts(step: Step) -> bool:
    return bool(step.cues("split")) or any(term.name("rows") == "train" for term in step.terms[1:])


def _scaling_words(step: Step) -> list[Term]:
    """`Scale` is also a noun."""
    return [t for t in step.cues("standardise", "scale") if t.word.key != "scale" or step.verb == "prepare"]


def _kinds_to_scale(terms: Sequence[Term], required: Sequence[Required]) -> list[str]:
    """The models that their steps name, or else all that a feature's scale matters to."""
    named = {each for term in terms for each in term.step.terms if each.name("family")}
    meant = [each for each in _sensitive(required) if not named or named & set(each.terms)]
    is_firm = terms[0].force == Force.ASKED  # unlike `where it is needed`, as it hardly is for this one
    return [kind for each in meant for kind in each.kinds if is_firm or kind != "logistic"]


def _scaling(request: Request, required: Sequence[Required]) -> Iterator[Proposal]:
    terms = firmest(term for step in request.steps for term in _scaling_words(step))
    if terms and (kinds := _kinds_to_scale(terms, required)):
        is_z_score = all(t.cues("standardise") for t in request.terms if t.cues("standardise", "scale"))
        is_z_score = is_z_score and not any(term.step.cues("free", "or") for term in terms)
        specs = [kinds, *([kind] for kind in kinds if kinds[1:])]
        yield Proposal(
            "scaled", "standardise" if is_z_score else "scale", specs, WEIGHT, "", terms, topics=["scale"]
        )


def suggested(required: Sequence[Required], found: Survey) -> Iterator[Proposal]:
    sources = found.case.evidence.sources
    scaled = [
        each.kinds[0]
        for each in _sensitive(required)
        if any(scaling_of(model, sources) in ("standardised", "rescaled") for model in each.models)
    ]
    if scaled:
        yield Proposal("scaled", "scale", [scaled], WEIGHT, "Any scaling will do.", topics=["scale"])
    for model in (model for model in models_of(required) if model.task == "classification"):
        takes = model.trace.takes if model.trace else ()
        if (
            "resample" in model.steps
            or model.is_bootstrapped
            or any(step.kind == "resample" for step in takes)
        ):
            yield Proposal("balance", "balance", [True], WEIGHT, topics=["balance"])
            return

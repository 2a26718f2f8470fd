"""The `standardise` and `scale` checks."""

import numpy as np

from grader import metrics
from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.each_model import fault_at, judged
from grader.checks.model import Outcome
from grader.checks.observing import best_of, joined, met, unsure, worst_of
from grader.checks.wording import term
from grader.course.spec import AtLeastOne
from grader.course.specs import ModelName
from grader.facts.events import TransformEvent
from grader.facts.lineage.scaling import Scaling, scaling_of
from grader.facts.lineage.sites import Site, site_of
from grader.facts.lineage.tracing import SCALINGS
from grader.facts.measuring import working_features
from grader.facts.models import Model
from grader.language import Message, say

SAME_VARIANCE = 0.02  # a scaling divides by n, or by n - 1


def check_standardised(kinds: tuple[str, ...], case: Case) -> Outcome:
    return _check(kinds, "data.standardised_label", {"standardised"}, case)


def check_scaled(kinds: tuple[str, ...], case: Case) -> Outcome:
    return _check(kinds, "data.scaled_label", {"standardised", "rescaled"}, case)


def _check(kinds: tuple[str, ...], words: str, enough: set[Scaling], case: Case) -> Outcome:
    outcomes = []
    for kind in kinds:
        label = say(words, model=term(kind))
        asked = [wanted for wanted in case.rubric.wanted if kind in wanted.families]
        if not case.observed:
            same = asked and all(case.reproduces(case.candidates(wanted)) for wanted in asked)
            outcomes.append(met(label) if same else unsure(label, case.why_not_run, likely=True))
        elif groups := [
            alike for group in judged(case) if (alike := [m for m in group if case.is_of(m, kind)])
        ]:
            verdicts = (best_of(_check_one(m, kind, enough, label, case) for m in group) for group in groups)
            outcomes.append(worst_of(verdicts))
        elif doubt := case.blind() or next(filter(None, map(case.doubt, asked)), None):
            outcomes.append(unsure(label, doubt, likely=True))
    nothing = unsure(say("terms.standardising"), say("checks.no_model"), likely=False)
    return joined(outcomes) if outcomes else nothing


def _check_one(model: Model, kind: str, enough: set[Scaling], label: Message, case: Case) -> Outcome:
    scaling, place = scaling_of(model, case.evidence.sources), case.place_of(model)
    if scaling == "unknown" and (projection := _projection_behind(model, case)):
        scaling = scaling_of(projection, case.evidence.sources)
    if scaling in enough:
        return met(label, place=place)
    if scaling == "seems_raw":
        why = say("data.scaling_raw", model=term(kind))
        return fault_at(site_of(model), case, label, "missing_scaling", why, basis="read")
    why = say(f"data.scaling_{scaling}", model=term(kind))
    if scaling == "test_raw":
        test = model.on("test")[0]
        return fault_at(Site(test.cell, test.line), case, label, "missing_scaling", why)
    if scaling == "raw":
        unused = _unused_scaler(model, case)
        why = say("data.scaling_not_kept", model=term(kind)) if unused else why
        return fault_at(unused or site_of(model), case, label, "missing_scaling", why)
    return unsure(label, why, place, likely=True)


def _projection_behind(model: Model, case: Case) -> Model | None:
    """The PCA whose first components the features are: they have the same variances."""
    own = model.x.numbers.var(axis=0) if model.x else np.empty(0)
    for other in (each for each in case.all_models if each.family == "pca" and each is not model):
        x = working_features(other)
        if x is not None and np.isfinite(x).all() and 1 < len(own) <= min(x.shape):
            variances = metrics.variance_shares(x)[: len(own)] * x.var(axis=0).sum()
            if np.allclose(own, variances, rtol=SAME_VARIANCE):
                return other
    return None


def _unused_scaler(model: Model, case: Case) -> Site | None:
    """Find a scaler whose result was thrown away: no variable held it."""
    record, held = case.evidence.record, case.evidence.sources.held
    scalers = [s for s in record.of(TransformEvent) if s.kind in SCALINGS and s.cell <= model.cell]
    outputs = {record.seen(scaler.output) for scaler in scalers}
    is_kept = any(table in outputs for table, _ in held.variables)
    return site_of(scalers[-1]) if scalers and not is_kept else None


STANDARDISE = CheckType(
    "standardise",
    AtLeastOne[ModelName],
    "method",
    check_standardised,
    "These models got standardised features.",
)
SCALE = CheckType(
    "scale", AtLeastOne[ModelName], "method", check_scaled, "These models got features scaled in any way."
)

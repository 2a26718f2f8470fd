"""Things worth telling a student that cost no points."""

from collections.abc import Iterator

import numpy as np

from grader.checks.case import Case
from grader.checks.model import Finding
from grader.checks.printed import printed_remarks
from grader.checks.wording import model_name
from grader.course.data_specs import Leaks
from grader.facts.lineage.reuse import count_forms, picked_among, rivals_on
from grader.facts.measuring import numeric_pairs, predicted_labels
from grader.facts.models import Model
from grader.facts.validation import stage_errors
from grader.language import say

NEAR_CAP = 0.99
SEEN_IN_A_RUN = ("not_reproducible", "degenerate_model", "optimum_at_search_limit")


def remarks(case: Case) -> list[Finding]:
    """The work's remarks. What a run shows about seeds, constant models and caps replaces what is read."""
    evidence = case.evidence
    printed = printed_remarks(evidence.document, evidence.printed, evidence.vocabulary)
    if not case.observed:
        return printed
    observed = {finding.kind: finding for finding in reversed(list(_observed(case)))}
    return [*observed.values(), *(finding for finding in printed if finding.kind not in SEEN_IN_A_RUN)]


def _observed(case: Case) -> Iterator[Finding]:
    place = case.evidence.code.place
    if draw := case.evidence.first_unseeded:
        yield Finding(
            "not_reproducible", say("checks.not_reproducible", source=draw.source), place(draw.cell)
        )
    for model in (versions[0] for versions in case.graded):
        if model.family != "naive" and _is_degenerate(model):
            name = model_name(model)
            yield Finding("degenerate_model", say("checks.degenerate", model=name), place(model.cell))
    for model, best, cap in _searches(case):
        if best >= NEAR_CAP * cap:
            why = say("checks.at_the_cap", model=model_name(model), best=best, cap=cap)
            yield Finding("optimum_at_search_limit", why, place(model.cell))
    if rivals := _unasked_rivals(case):
        why = say("checks.test_reused", count=count_forms(rivals))
        yield Finding("test_rows_reused", why, place(rivals[-1].cell))


def _unasked_rivals(case: Case) -> list[Model]:
    """Models that share their test rows, in a lab that minds leaks and asks for no comparison."""
    specs = case.rubric.specs(Leaks)
    minds = case.rubric.has_check("no_leak")
    if not minds or case.asks_to_compare or any("choosing" in spec.allow for spec in specs):
        return []
    test = case.test_rows(case.graded[0][0]) if case.graded else None
    rivals = rivals_on(test, case.all_models) if test else []
    is_a_question = test and picked_among(rivals, test)
    return rivals if count_forms(rivals) > 1 and not is_a_question else []


def _searches(case: Case) -> Iterator[tuple[Model, float, int]]:
    """The best number of trees and its cap: by validation or, where there was none, on the test rows."""
    validated = any(model.validation for model in case.all_models)
    for model in case.all_models:
        best = model.settings.get("trees")
        if model.validation and model.validation.cap and isinstance(best, float):
            yield model, best, model.validation.cap
        for curve in (stage_errors(p) for p in model.on("test") if p.kind == "stages" and not validated):
            if curve is not None:
                yield model, float(curve.argmin() + 1), len(curve)


def _is_degenerate(model: Model) -> bool:
    for prediction in (prediction for prediction in model.on("test") if prediction.kind != "stages"):
        if model.task == "regression":
            return any(
                np.mean((a - p) ** 2) >= np.var(a) > 0 for a, p in numeric_pairs(model, prediction)[:1]
            )
        return any(len(set(labels)) == 1 for labels in predicted_labels(model, prediction)[:1])
    return False

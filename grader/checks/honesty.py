"""The `true_metrics` check, for work with no list of required values: whatever is shown must be so."""

from typing import Literal

from grader.checks.case import Case
from grader.checks.diagnosis import Diagnosis, explain, typed_in
from grader.checks.matching import ERRORS, RATES, can_follow, conflict, names_other_model
from grader.checks.model import Outcome
from grader.checks.wording import fault, joined, met, unsure, value_name, worst_of
from grader.evidence.events import MetricEvent
from grader.evidence.models import Quantity
from grader.evidence.numbers import agrees
from grader.evidence.statements import Shown
from grader.language import Message, say
from grader.terms import Metric

MOST_DIAGNOSED = 20


def check_true_metrics(spec: Literal[True], case: Case) -> Outcome:
    if not case.observed:
        return unsure(say("checks.true_metrics_label"), say("checks.not_run"))
    by_metric: dict[Metric, list[Shown]] = {}
    for shown in case.evidence.shown:
        metric = shown.subject.metric
        if (
            metric
            and metric in ERRORS | RATES | {"silhouette", "variance_share", "wss"}
            and not shown.is_setting
        ):
            by_metric.setdefault(metric, []).append(shown)
    if not by_metric:
        label = say("checks.true_metrics_label")
        reported = any(case.is_reported(model) for versions in case.graded for model in versions)
        return met(label) if reported else unsure(label, case.blind() or say("checks.no_metrics"))
    return joined(_all_true(metric, numbers, case) for metric, numbers in by_metric.items())


def _all_true(metric: Metric, numbers: list[Shown], case: Case) -> Outcome:
    label, outcomes = value_name(metric, None), []
    for shown in numbers:
        truth = next((q for q in explain(case, shown) if not conflict(shown, q)), None)
        if typed := typed_in(case, (shown,), truth):
            outcomes.append(fault(label, "hardcoded_result", typed.why, shown.place, shown.quote))
        elif truth is None and len(outcomes) < MOST_DIAGNOSED:
            outcomes.append(_unexplained(metric, shown, label, case))
    return worst_of([met(label, numbers[0].number.text, numbers[0].place), *outcomes])


def _unexplained(metric: Metric, shown: Shown, label: Message, case: Case) -> Outcome:
    from_library = _is_library_value(metric, shown, case)
    models = [m for m in case.all_models if can_follow(shown, m) and not names_other_model(shown.subject, m)]
    rows = shown.subject.rows or ("test" if any(model.on("test") for model in models) else "train")
    truths = [
        q for model in models for q in case.quantities(model) if q.metric == metric and q.rows in (rows, None)
    ]
    if models:
        wanted = Quantity(models[-1], metric, (), truths[0].rows if truths else rows)
        verdict = Diagnosis(case, case.matcher, wanted, truths, models).cause_of([shown])
        # A library's own value may equal another metric's, as a micro average equals the accuracy.
        if verdict and verdict.kind and not (from_library and verdict.is_by_likeness):
            return fault(label, verdict.kind, verdict.why, verdict.shown[0].place, verdict.shown[0].quote)
    if from_library:
        return met(label)
    return unsure(
        label,
        say("checks.metric_unexplained", place=shown.place.message(), shown=shown.number.text),
        shown.place,
    )


def _is_library_value(metric: Metric, shown: Shown, case: Case) -> bool:
    """What the library's own function for this metric returned."""
    calls = case.evidence.record.of(MetricEvent)
    values = [value for call in calls if call.metric == metric for value in call.values]
    values += [
        abs(value) ** 0.5
        for call in calls
        if (call.metric, metric) == ("mse", "rmse")
        for value in call.values
    ]
    return any(agrees(shown.number, value * factor) for value in values for factor in (1, 100))

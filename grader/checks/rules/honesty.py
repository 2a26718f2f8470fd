"""The `true_metrics` check, for work with no list of required values: whatever is shown must be so."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Literal

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.diagnosis import Diagnosis
from grader.checks.literals import typed_in
from grader.checks.matching import ERRORS, RATES, can_follow, conflict, names_other_model
from grader.checks.model import Outcome
from grader.checks.observing import fault, joined, met, unsure, worst_of
from grader.checks.wording import value_name
from grader.course.spec import Yes
from grader.facts.events import MetricEvent
from grader.facts.measurement import Measurement
from grader.language import Message, say
from grader.reading.mention import Mention
from grader.reading.numbers import agrees
from grader.terms import Metric

MOST_DIAGNOSED = 20
CHECKED = ERRORS | RATES | {"silhouette", "variance_share", "wss"}


def check_true_metrics(spec: Literal[True], case: Case) -> Outcome:
    if not case.observed:
        return unsure(say("checks.true_metrics_label"), case.why_not_run)
    by_metric: dict[Metric, list[Mention]] = {}
    for shown in case.evidence.shown:
        metric = shown.subject.metric
        if metric and metric in CHECKED and not shown.is_setting:
            by_metric.setdefault(metric, []).append(shown)
    unread = list(_unread_metrics(case))[:1]
    if not (by_metric or unread):
        label = say("checks.true_metrics_label")
        reported = any(case.is_reported(model) for versions in case.graded for model in versions)
        return met(label) if reported else unsure(label, case.blind() or say("checks.no_metrics"))
    return joined([*(_all_true(metric, numbers, case) for metric, numbers in by_metric.items()), *unread])


def _unread_metrics(case: Case) -> Iterator[Outcome]:
    """The middle of a long output is passed over only if it names no metric."""
    for block, text in case.evidence.unread:
        labels = set(re.findall(r"[^\W\d][^\d\n:=]{0,40}2?", text))
        if any(case.evidence.vocabulary.subject(label).metric in CHECKED for label in labels):
            why = say("checks.too_long", place=block.place.message())
            yield unsure(say("checks.true_metrics_label"), why, block.place)


def _all_true(metric: Metric, numbers: list[Mention], case: Case) -> Outcome:
    label, outcomes, library = value_name(metric, None), [], _library_values(metric, case)
    for shown in numbers:
        truth = next((q for q in case.explanations.get(id(shown), ()) if not conflict(shown, q)), None)
        if typed := typed_in(case, (shown,), truth):
            outcomes.append(fault(label, "hardcoded_result", typed, shown.place, shown.quote))
        elif truth is None:
            from_library = _is_among(shown, library)
            cause = len(outcomes) < MOST_DIAGNOSED and _known_slip(metric, shown, label, from_library, case)
            outcomes.append(cause or (met(label) if from_library else _unexplained(shown, label)))
    return worst_of([met(label, numbers[0].number.text, numbers[0].place), *outcomes])


def _known_slip(
    metric: Metric, shown: Mention, label: Message, from_library: bool, case: Case
) -> Outcome | None:
    models = [m for m in case.all_models if can_follow(shown, m) and not names_other_model(shown.subject, m)]
    rows = shown.subject.rows or ("test" if any(model.on("test") for model in models) else "train")
    truths = [
        q for model in models for q in case.quantities(model) if q.metric == metric and q.rows in (rows, None)
    ]
    if models:
        wanted = Measurement(models[-1], metric, (), truths[0].rows if truths else rows)
        verdict = Diagnosis(case, case.matcher, wanted, truths, models).cause_of([shown])
        # A library's own value may equal another metric's, as a micro average equals the accuracy.
        if verdict and verdict.kind and not (from_library and verdict.is_by_likeness):
            return fault(label, verdict.kind, verdict.why, verdict.shown[0].place, verdict.shown[0].quote)
    return None


def _unexplained(shown: Mention, label: Message) -> Outcome:
    return unsure(
        label,
        say("checks.metric_unexplained", place=shown.place.message(), shown=shown.number.text),
        shown.place,
    )


def _library_values(metric: Metric, case: Case) -> list[float]:
    """What the library's own function for this metric returned, and those as percentages, in order."""
    calls = case.evidence.record.of(MetricEvent)
    values = [value for call in calls if call.metric == metric for value in call.values]
    values += [
        abs(value) ** 0.5
        for call in calls
        if (call.metric, metric) == ("mse", "rmse")
        for value in call.values
    ]
    return sorted(value * factor for value in values if math.isfinite(value) for factor in (1, 100))


def _is_among(shown: Mention, values: list[float]) -> bool:
    """If any of the sorted values agrees, then the nearest on one side does."""
    readings = {shown.number.value, shown.number.grouped or shown.number.value}
    places = (bisect_left(values, reading) for reading in readings)
    return any(agrees(shown.number, value) for at in places for value in values[max(at - 1, 0) : at + 1])


TRUE_METRICS = CheckType(
    "true_metrics", Yes, "results", check_true_metrics, "Every metric that is shown is a model's own."
)

"""How a metric is to be taken: at which threshold, and in which units."""

from collections.abc import Iterator, Sequence
from typing import Any

from grader.authoring.steps import Term
from grader.authoring.survey import Survey
from grader.catalog.metrics import metric_type
from grader.checks.rules.data import fits_a_logarithm
from grader.facts.measurement import Measurement
from grader.facts.measuring import measurements_of
from grader.facts.thresholds import cut_at


def asked(term: Term, shown: Sequence[Measurement], found: Survey) -> dict[str, Any]:
    """The keys of a `show` check. `shown` are the solution's values of the metric that `term` names."""
    kind, item = metric_type(str(term.name("metric"))), [each for each in term.step.item if each.force]
    if kind.takes in ("labels", "matrix"):
        used = (value for value in _thresholds(item) if _is_shown_at(value, shown, found))
        return next(({"threshold": value} for value in used), {})
    is_undone = any(fits_a_logarithm(each.model) and each.of != "logarithm" for each in shown)
    is_said = any(each.cues("money", "undone") for each in item) and not term.step.cues("or", "free")
    return {"original_units": True} if kind.better == "lower" and is_undone and is_said else {}


def _thresholds(item: Sequence[Term]) -> Iterator[float]:
    """The shares that an item on thresholds states, but for the usual half."""
    stated = item if any(term.cues("threshold") for term in item) else ()
    shares = (value / 100 if term.is_percent else value for term in stated for value in sorted(term.values))
    return (share for share in shares if 0 < share < 1 and share != 0.5)


def _is_shown_at(threshold: float, shown: Sequence[Measurement], found: Survey) -> bool:
    """By every model that shows the metric at all."""
    return bool(shown) and all(
        any(
            each.metric == shown[0].metric and found.case.linker.is_plainly_shown(each)
            for cut in cut_at(model, threshold)
            for each in measurements_of(model, cut)
        )
        for model in {each.model for each in shown}
    )

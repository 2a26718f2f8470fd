"""Test rows that were used again and again, to choose a model's settings."""

from collections.abc import Sequence

from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model

FEWEST_TRIED = 3  # fewer are a comparison, not a search


def tried_on_test(model: Model, test: Trace, models: Sequence[Model]) -> list[Model]:
    """The search whose scores came from the test rows, if one of its settings was then fitted anew."""
    alike = [other for other in models if (other.name, other.family) == (model.name, model.family)]
    tested = [other for other in alike if _was_tested_on(other, test)]
    *earlier, last = tested or [model]
    validated = [other for other in alike if other.validation and other.cell <= last.cell]
    if any(other.trace is None or not test.share_in(other.trace) for other in validated):
        return []
    tried = validated or [other for other in earlier if other.line != last.line]
    settings = [_settings(other) for other in tried]
    was_chosen = any(each <= _settings(last) for each in settings)
    return tried if len(set(settings)) >= FEWEST_TRIED and was_chosen else []


def _was_tested_on(model: Model, test: Trace) -> bool:
    return any(each.trace and each.trace.same_rows(test) for each in model.on("test"))


def _settings(model: Model) -> frozenset[tuple[str, float | str]]:
    return frozenset((model.parameters | model.settings).items())

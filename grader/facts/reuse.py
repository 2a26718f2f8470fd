"""Test rows that were used again and again, to choose a model's settings."""

from collections.abc import Sequence

from grader.facts.models import Model

FEWEST_TRIED = 3  # fewer are a comparison, not a search


def chosen_on_test(model: Model, models: Sequence[Model]) -> list[Model]:
    """The settings that were tried on the test rows, if one of them was then fitted anew and none validated."""
    alike = [other for other in models if (other.name, other.family) == (model.name, model.family)]
    test = next((prediction.trace for prediction in model.on("test") if prediction.trace), None)
    if test is None or any(other.validation for other in alike):
        return []
    tested = [m for m in alike if any(p.trace and p.trace.same_rows(test) for p in m.on("test"))]
    *earlier, last = tested or [model]
    tried = [other for other in earlier if other.line != last.line]
    settings = [_settings(other) for other in tried]
    is_a_search = len(set(settings)) >= FEWEST_TRIED and _settings(last) in settings
    return tried if is_a_search else []


def _settings(model: Model) -> frozenset[tuple[str, float | str]]:
    return frozenset((model.parameters | model.settings).items())

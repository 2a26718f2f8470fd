"""Test rows that were used to choose a model, its settings or its last round."""

from collections import Counter
from collections.abc import Sequence

from grader.facts.lineage.sources import Sources
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model, Prediction, settings_of

FEWEST_TRIED = 3  # fewer are a comparison, not a search

Form = frozenset[tuple[str, float | str]]


def searched_with_test(model: Model, test: Trace, models: Sequence[Model]) -> list[Model]:
    """The candidates of a validation that was given the test rows too, if one of them was then fitted."""
    validated = [
        other
        for other in models
        if other.validation and other.cell <= model.cell and other.name == model.name
    ]
    sound = [other for other in validated if other.trace is None or not test.share_in(other.trace)]
    if count_forms(sound) > 1:  # one that scored a single candidate chose nothing
        return []
    given_the_test = [other for other in validated if other not in sound]
    forms = set(map(_form, given_the_test))
    return (
        given_the_test if len(forms) >= FEWEST_TRIED and any(each <= _form(model) for each in forms) else []
    )


def rivals_on(test: Trace, models: Sequence[Model]) -> list[Model]:
    """The models scored on these rows, but for baselines. Empty if a validation could have chosen."""
    tested = [model for model in models if _tests(model, test) and not model.name.startswith("Dummy")]
    validated = {m.name for m in models if m.validation and not (m.trace and test.share_in(m.trace))}
    validated |= {model.name for model in models if model.on("validation")}
    return [] if validated.issuperset(model.name for model in tested) else tested


def count_forms(models: Sequence[Model]) -> int:
    """A model that is fitted again with the same settings counts once."""
    return len(set(map(_form, models)))


def picked_among(rivals: Sequence[Model], test: Trace) -> list[Model]:
    """The rivals of a search, if one of them was then fitted anew or was the only one to be used again."""
    if not rivals:
        return []
    *earlier, last = rivals
    fits = Counter((model.cell, model.line) for model in rivals)
    alone = [model for model in rivals if fits[model.cell, model.line] == 1]  # not fitted in a loop
    for final in (last, *alone[-1:]):
        tried = [each for each in rivals[: rivals.index(final)] if final in alone or each.line != final.line]
        if count_forms(tried) >= FEWEST_TRIED and _form(final) in map(_form, tried):
            return tried
    used_again = [model for model in earlier if model.last_used > _tests(last, test)[0].order]
    is_picked = len(used_again) == 1 and last.last_used < used_again[0].last_used
    return list(rivals) if is_picked and count_forms(rivals) >= FEWEST_TRIED else []


def was_stopped_on(model: Model, test: Trace, sources: Sources) -> bool:
    return model.stopped_on is not None and test.share_in(sources.follow(model.stopped_on)) > 0.5


def _tests(model: Model, test: Trace) -> list[Prediction]:
    return [each for each in model.on("test") if each.trace and each.trace.same_rows(test)]


def _form(model: Model) -> Form:
    return frozenset(({"name": model.name} | settings_of(model)).items())

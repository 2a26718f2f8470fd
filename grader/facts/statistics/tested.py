"""What a statistical test was run on: columns of the data, or a model's residuals."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from grader.facts.measuring import numeric_pairs
from grader.facts.models import Model
from grader.facts.statistics.summary_measurements import StatisticalTest, feature_names
from grader.facts.statistics.variables import MOST_LEVELS, Names, Variables, key
from grader.facts.tables import Floats, Table

RESIDUALS = "residuals"
SAME = 1 - 1e-7  # the correlation of a vector with a shifted, scaled or finely rounded copy
ALIKE = 0.95  # that of residuals with their studentised form
MOST_VARIABLES = 6
_OF_TERMS = ("anova", "post_hoc")  # given a model, these test its terms, and the others its residuals
_OF_PAIRS = ("paired", "pearson", "spearman", "kendall", "independence", "fisher", "mcnemar", "wilcoxon")


@dataclass(frozen=True)
class Tested:
    inputs: tuple[Names, ...]
    is_guess: bool = False  # it rests on a vector's name, or on a likeness

    @property
    def is_known(self) -> bool:
        return bool(self.inputs) and all(self.inputs)

    @property
    def names(self) -> list[str]:
        return [min(names) for names in self.inputs if names]

    def is_of(self, wanted: Sequence[str]) -> bool:
        """Whether the inputs are exactly the wanted variables, in any order."""
        if len(wanted) != len(self.inputs) or len(wanted) > MOST_VARIABLES:
            return False
        keys = [set(map(key, names)) for names in self.inputs]
        return any(all(map(set.__contains__, keys, order)) for order in permutations(map(key, wanted)))


_OF_RESIDUALS = Tested((frozenset({RESIDUALS}),))


def what_was_tested(test: StatisticalTest, variables: Variables, models: Sequence[Model]) -> Tested:
    if test.of_model and (test.family in _OF_TERMS or test.settings["method"] == "levene"):
        return Tested((response_names(test.of_model, variables), *_terms(test.of_model, variables)))
    if test.of_model:
        return _OF_RESIDUALS
    if test.counts or (test.settings["method"] == "goodness_of_fit" and test.samples):
        return Tested(tuple(variables.crossed_in(test.counts or test.samples[0])))
    if not test.samples:
        return Tested(())
    earlier = [model for model in models if model.cell <= test.cell]
    if residuals_behind(test.samples[0].vector, earlier, SAME):
        return _OF_RESIDUALS
    is_guess = not all(_by_values(sample, variables) for sample in test.samples if sample.width == 1)
    if is_guess and residuals_behind(test.samples[0].vector, earlier, ALIKE):
        return replace(_OF_RESIDUALS, is_guess=True)
    return Tested(tuple(_columns(test, variables)), is_guess)


def residuals_behind(values: Floats, models: Iterable[Model], likeness: float) -> Model | None:
    """The model whose residuals correlate best with these values, if by at least `likeness`."""
    values = values[np.isfinite(values)]
    scores = (
        (abs(np.corrcoef(values, errors)[0, 1]), model)
        for model in models
        for errors in residuals(model)
        if len(errors) == len(values) > 2 and np.ptp(errors) > 0 and np.ptp(values) > 0
    )
    best, model = max(scores, key=lambda pair: pair[0], default=(0, None))
    return model if best >= likeness else None


def residuals(model: Model) -> Iterator[Floats]:
    """The residuals of each prediction, and of the training rows on the scale that was fitted."""
    for prediction in (p for p in model.predictions if p.kind == "value" and model.task == "regression"):
        pairs = numeric_pairs(model, prediction)
        y, output = model.y, prediction.output
        if prediction.role == "train" and y and output and len(y) == len(output):
            pairs.append((y.vector, output.vector))
        for actual, predicted in pairs:
            errors = actual - predicted
            yield errors[np.isfinite(errors)]


def response_names(model: Model, variables: Variables) -> Names:
    """The columns that a model's response may be: as its rows were traced, or else by its values."""
    column = model.response.column if model.response else None
    if model.trace and column is not None and (name := model.trace.source.table.name(column)):
        return frozenset({name})
    return _column(model.y, variables) if model.y else frozenset()


def _terms(model: Model, variables: Variables) -> list[Names]:
    """A model's variables, each once, however many dummies and interactions it gave."""
    found: list[Names] = []
    for position, feature in enumerate(feature_names(model)):
        named = variables.named_in(feature)
        found += [frozenset({name}) for name in sorted(named)] if named else [frozenset()]
        if model.x and model.y and len(named) < 2 and not any(map(variables.is_original, named)):
            found[-1] |= _grouping(model.y, Table(model.x.values[:, [position]]), variables)
    return list(dict.fromkeys(found))


def _column(sample: Table, variables: Variables) -> Names:
    return _by_values(sample, variables) or variables.named_in("".join(sample.columns))


def _by_values(sample: Table, variables: Variables) -> Names:
    """The columns that hold a sample's values. A standardised copy stands for its column."""
    held = variables.holding(sample)
    return held if any(map(variables.is_original, held)) else variables.rescaled_in(sample) or held


def _columns(test: StatisticalTest, variables: Variables) -> list[Names]:
    samples = [sample for sample in test.samples if sample.width == 1]
    columns = [_column(sample, variables) for sample in samples]
    if test.groups and samples:
        return [columns[0], *_groupings(samples[0], test.groups, variables)]
    if len(samples) < 2 or (test.settings["method"] in _OF_PAIRS and len(set(columns)) > 1):
        return columns
    shared = frozenset.intersection(*columns)
    if not shared:
        return columns
    by_one = variables.parting(samples, shared)
    by_two = [] if by_one else variables.parting_by_two(samples, shared)
    return [shared, *(by_two or [by_one])]


def _groupings(sample: Table, groups: Table, variables: Variables) -> Iterator[Names]:
    """Each factor of `y ~ a * b`, and of `y ~ interaction(a, b)`."""
    for k in range(groups.width):
        named = variables.named_in(groups.name(k).replace(",", ":"))
        if len(named) > 1 and all(map(variables.is_original, named)):
            yield from (frozenset({name}) for name in sorted(named))
        else:
            yield from _behind(sample, Table(groups.values[:, [k]], groups.columns[k : k + 1]), variables)


def _behind(sample: Table, groups: Table, variables: Variables) -> list[Names]:
    """The data's column that one vector of groups is, or else the two whose cells it holds."""
    by_one = _grouping(sample, groups, variables)
    if any(map(variables.is_original, by_one)):
        return [by_one]
    return variables.parting_by_two(_parts(sample, groups), _column(sample, variables)) or [by_one]


def _grouping(sample: Table, groups: Table, variables: Variables) -> Names:
    """The columns that `groups` may be, by name and by how it parts the sample. It may be relabelled."""
    named = variables.named_in("".join(groups.columns))
    parts = _parts(sample, groups)
    return named | variables.parting(parts, _column(sample, variables)) if parts else named


def _parts(sample: Table, groups: Table) -> list[Table]:
    levels = np.unique(groups.vector[np.isfinite(groups.vector)])
    if len(groups) != len(sample) or len(levels) > MOST_LEVELS:
        return []
    return [Table(sample.values[groups.vector == level], levels=sample.levels) for level in levels]

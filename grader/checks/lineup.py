"""Lines the student's models up with those that a rubric asks for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from grader.catalog.methods import METHODS, TASKS, name_key
from grader.course.data_specs import Data, Split
from grader.course.datasets import DataSets
from grader.course.expected import Expected, Value
from grader.course.rubric import Rubric
from grader.course.specs import Grid, Wanted
from grader.facts.lineage.tracing import trace
from grader.facts.measurement import Measurement
from grader.facts.models import Model, settings_of
from grader.facts.problem import Problem, course_problem, fitted_problem, simulated_problem
from grader.linking.by_hand import recognise
from grader.linking.by_hand.workings import Workings
from grader.linking.evidence import MOST_MEASURED, Evidence
from grader.linking.labels import AVERAGES
from grader.linking.links import Linker, factors
from grader.reading.mention import Mention
from grader.terms import Family, Metric


@dataclass
class Lineup:
    evidence: Evidence
    rubric: Rubric
    data: DataSets
    expected: Expected

    def __post_init__(self) -> None:
        self._candidates: dict[Wanted, list[Model]] = {}
        self._of_reference: dict[Model, list[Measurement]] = {}
        self._reported: dict[Model, bool] = {}
        self._follows_a_loading = cache(self._depends_on_a_loading)  # the models of a loop share a cell

    @property
    def observed(self) -> bool:
        return self.evidence.run is not None

    def candidates(self, wanted: Wanted) -> list[Model]:
        """Every model of the wanted kind, with the exact settings."""
        if wanted not in self._candidates:
            self._candidates[wanted] = self._find(wanted) if self.observed else self._reference_models(wanted)
        return self._candidates[wanted]

    def _find(self, wanted: Wanted) -> list[Model]:
        """Search for hand-written work only if no library fitted the family, as their values often agree."""
        alike = self.of_kind(wanted)
        found = [model for model in alike if wanted.has_exact(settings_of(model))]
        fitted = any(not m.validation and wanted.settings.keys() <= settings_of(m).keys() for m in alike)
        if self._workings and not fitted:
            for family in (family for family in wanted.families if family in METHODS):
                found += self.evidence.complete(recognise(self._workings, family, wanted.settings))
        return found

    def of_kind(self, wanted: Wanted) -> list[Model]:
        """The models of the wanted kind. Those on other data count only if there are no others."""
        alike = [m for m in self.whole_models if any(self.is_of(m, family) for family in wanted.families)]
        return [model for model in alike if not self.is_on_other_data(model)] or alike

    def is_on_other_data(self, model: Model) -> bool:
        """Whether it was fitted on another course file, on an unrelated table, or on typed numbers."""
        names, sources = self.data_spec.set, self.evidence.sources
        asked = list(filter(None, map(self.data.table, names)))
        if "any" in names or not (asked and model.trace):
            return False
        if not sources.is_loaded(source := model.trace.source):
            return bool(sources.names_loaded) and not self._follows_a_loading(model.cell)
        if name := sources.name_of(source):
            return name not in names
        columns = set(source.table.columns)
        return all(len(table) != len(source) and columns.isdisjoint(table.columns) for table in asked)

    @cached_property
    def may_have_left_out_the_task(self) -> bool:
        """Whether a model was left out that only seems to be on other data. It may be the final one."""
        others = list(filter(self.is_on_other_data, self.whole_models))
        is_unnamed = any(m.trace and not self.evidence.sources.name_of(m.trace.source) for m in others)
        return is_unnamed and len(others) < len(self.whole_models)

    def _depends_on_a_loading(self, cell: int) -> bool:
        """Whether a cell loads any data, or depends on one that does."""
        program, loadings = self.evidence.code.program, self.evidence.sources.held.loaded.values()
        statements = program.at(cell)
        cells = {cell, *(each.cell for statement in statements for each in program.sources_of(statement))}
        return not statements or any(loading.cell in cells for loading in loadings)

    def models(self, wanted: Wanted) -> list[Model]:
        """The candidates or, to follow through after a wrong setting, the models fitted in their place."""
        found = self.candidates(wanted)
        if any(model.is_final for model in found) or wanted not in self.rubric.wanted:
            return found
        taken = {model for other in self.rubric.wanted if other != wanted for model in self.candidates(other)}
        alike = Wanted("bagging", or_else=("forest",)) if wanted.family in ("bagging", "forest") else wanted
        spare = [model for model in self.of_kind(alike) if model not in taken and model.is_final]
        return found + [model for model in spare if self.is_reported(model)]

    def reported(self, wanted: Wanted) -> list[Model]:
        """The models whose results the student shows; a model tried on the side is not held against them."""
        fitted = [model for model in self.models(wanted) if model.is_final]
        tested = [model for model in fitted if model.on("test")] or fitted
        return [model for model in tested if self.is_reported(model)] or tested

    @cached_property
    def graded(self) -> list[list[Model]]:
        """For each model that the rubric wants, the student's versions of it. One sound version is enough."""
        if self.rubric.wanted:
            found = [(wanted, models) for wanted in self.rubric.wanted if (models := self.reported(wanted))]
            return [
                group for w, models in found for group in (by_method(models) if w.count > 1 else [models])
            ]
        fitted = [model for model in self.whole_models if model.is_final and model.family != "rules"]
        shown = [model for model in fitted[:MOST_MEASURED] if self.is_reported(model)] or fitted
        return by_method([model for model in shown if model.on("test")] or shown)

    def is_reported(self, model: Model) -> bool:
        if model not in self._reported:
            results = [each for each in self.measurements(model) if each.metric != "trees"]
            tested = [each for each in results if each.rows == "test"]
            # A hand-written model may hold its twin's predictions, and only titles tell them apart.
            is_shown = (
                self.linker.is_shown_as_itself if model.known_by == "hand" else self.linker.is_plainly_shown
            )
            self._reported[model] = any(map(is_shown, tested or results))
        return self._reported[model]

    def measurements(self, model: Model) -> list[Measurement]:
        return self._of_reference.get(model) or self.evidence.measurements_of(model)

    def values_of(self, models: Iterable[Model], metric: Metric | None = None) -> Iterator[Measurement]:
        """The measurements of several models, or only those of one metric."""
        return (each for m in models for each in self.measurements(m) if metric in (None, each.metric))

    @cached_property
    def all_models(self) -> list[Model]:
        grids = (check.spec for check in self.rubric.checks if isinstance(check.spec, Grid))
        found = [m for grid in grids for wanted in self.rubric.select(grid) for m in self.candidates(wanted)]
        return list(dict.fromkeys(found + self.whole_models[:MOST_MEASURED]))

    def explanations_of(self, mention: Mention) -> list[Measurement]:
        """The true values that a shown number could be, whatever its label."""
        return self.explanations.get(id(mention), [])

    @cached_property
    def explanations(self) -> dict[int, list[Measurement]]:
        found = defaultdict(list)
        of_models = self.values_of(self.all_models)
        for each in dict.fromkeys([*of_models, *self.evidence.measurements, *self.evidence.untied]):
            is_list = len(each.numbers) > 1
            for factor in factors(each.metric, each.numbers):
                for number in set(each.numbers):
                    for mention in self.linker.showing(number * factor, each.metric, factor, is_list):
                        found[id(mention)].append(each)
        return found

    @cached_property
    def unexplained(self) -> list[Mention]:
        """The shown fractions that are no known value."""
        fractions = (each for each in self.evidence.mentions if each.number.step < 1 and not each.is_setting)
        return [mention for mention in fractions if not self.explanations_of(mention)]

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.evidence)

    @property
    def whole_models(self) -> list[Model]:
        return self.evidence.whole_models

    def _reference_models(self, wanted: Wanted) -> list[Model]:
        """With no run, a stand-in model that has the reference's values, to compare the outputs with."""
        model = Model(wanted.family, wanted.settings, 0, "unsupervised", "reference")
        self._of_reference[model] = [
            Measurement(model, value.metric, value.numbers, value.rows, _class_of(value), spread=value.spread)
            for value in self.expected.values
            if value.model in wanted.families and wanted.has_exact(wanted.settings | value.settings)
        ]
        return [model] if self._of_reference[model] else []

    @cached_property
    def data_spec(self) -> Data:
        return next(iter(self.rubric.specs(Data)), Data())

    @cached_property
    def problem(self) -> Problem | None:
        spec, sources, fitted = self.data_spec, self.evidence.sources, fitted_problem(self.evidence.models)
        for source in sorted(
            (s for s in sources.course if s.name in spec.set), key=lambda s: s not in sources.used
        ):
            columns = source.table.columns
            problem = course_problem(source, *_names_in(columns, spec))
            # Of data that is split, only the parts may be held.
            fewest = len(source) / 2 if self.rubric.specs(Split) else len(source)
            alike = (
                t
                for t in sources.own
                if len(t) == len(source) or (t.width > 1 and fewest < len(t) < len(source))
            )
            if source in sources.used or any(trace(t.values, source, solve=False) for t in alike):
                return problem
        simulation = next((self.data.simulations[n] for n in spec.set if n in self.data.simulations), None)
        if simulation and not (fitted and fitted.response and self.evidence.test_rows):
            return simulated_problem(sources, simulation) or fitted
        return fitted

    @cached_property
    def _workings(self) -> Workings | None:
        sizes = tuple(size for w in self.rubric.wanted if isinstance(size := w.settings.get("trees"), float))
        return Workings(self.evidence, self.problem, sizes) if self.problem else None

    @staticmethod
    def is_of(model: Model, kind: Family) -> bool:
        """Whether a model is of `kind`: a family, a task or a library's name. A forest may be bagging."""
        if kind in TASKS:
            is_alike = model.task == TASKS[kind] and model.is_reduction == (kind == "reducer")
            return is_alike and model.family != "rules"
        if kind not in METHODS:
            return kind == "any" or name_key(kind) == name_key(model.name)
        if (kind, model.family) == ("bagging", "forest"):
            return _tries_every_feature(model)
        return kind == model.family or (kind == "forest" and name_key(model.name) == "randomforest")


def by_method(models: Sequence[Model]) -> list[list[Model]]:
    groups = defaultdict(list)
    for model in models:
        groups[name_key(model.name) if model.family == "other" else model.family].append(model)
    return list(groups.values())


def _tries_every_feature(forest: Model) -> bool:
    """Whether a forest is bagging. scikit-learn's 1.0 means all features, and arrives here as 1."""
    tried = forest.parameters.get("max_features")
    is_all = tried in ("none", 1) or (forest.x is not None and tried == forest.x.width)
    return is_all and forest.parameters.get("bootstrap") == "true"


def _class_of(value: Value) -> str:
    if len(value.numbers) > 1:
        return "each"
    return value.of if value.of in ("", "average", *AVERAGES) else f"class {value.of}"


def _names_in(columns: Sequence[str], spec: Data) -> tuple[str | None, list[str]]:
    return spec.response if spec.response in columns else None, [n for n in spec.features if n in columns]

"""Lines the student's models up with those that a rubric asks for."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.checks.matching import (
    AS_PERCENT,
    Matcher,
)
from grader.course.data_specs import Data, Split
from grader.course.datasets import DataSets
from grader.course.expected import Expected
from grader.course.rubric import Rubric
from grader.course.specs import Grid, Tolerance, Wanted
from grader.facts.events import FitEvent
from grader.facts.measurement import Measurement
from grader.facts.measuring import true_quantities
from grader.facts.models import Model
from grader.facts.problem import Problem, course_problem, fitted_problem, simulated_problem
from grader.facts.tracing import trace
from grader.linking.by_hand import recognise
from grader.linking.by_hand.workings import Workings
from grader.linking.evidence import Evidence
from grader.terms import Family

MOST_BYSTANDERS = 200  # models that the rubric does not ask for, kept to explain other shown values
MOST_OF_A_FAMILY = 60  # more trees than this are the parts of an ensemble


@dataclass
class Lineup:
    evidence: Evidence
    rubric: Rubric
    data: DataSets
    expected: Expected

    def __post_init__(self) -> None:
        self._candidates: dict[Wanted, list[Model]] = {}
        self._quantities: dict[Model, list[Measurement]] = {}

    @property
    def observed(self) -> bool:
        return self.evidence.run is not None

    def candidates(self, wanted: Wanted) -> list[Model]:
        """Every model with the wanted family and exact settings."""
        if wanted not in self._candidates:
            self._candidates[wanted] = self._find(wanted) if self.observed else self._reference_models(wanted)
        return self._candidates[wanted]

    def _find(self, wanted: Wanted) -> list[Model]:
        """Work by hand is looked for only where no library fitted the family, as their values often agree."""
        of_family = [model for model in self.whole_models if self.is_of(model, wanted.family)]
        found = [model for model in of_family if wanted.has_exact(model.settings)]
        fitted = any(not m.validation and wanted.settings.keys() <= m.settings.keys() for m in of_family)
        if self._workings and not fitted:
            found += self.evidence.complete(recognise(self._workings, wanted.family, wanted.settings))
        return found

    def models(self, wanted: Wanted) -> list[Model]:
        """The candidates or, to follow through after a wrong setting, the models fitted in their place."""
        found = self.candidates(wanted)
        if any(model.is_final for model in found) or wanted not in self.rubric.wanted:
            return found
        others = [other for other in self.rubric.wanted if other != wanted and other.family == wanted.family]
        taken = {model for other in others for model in self.candidates(other)}
        families = ("bagging", "forest") if wanted.family in ("bagging", "forest") else (wanted.family,)
        spare = [m for m in self.whole_models if m.family in families and m not in taken and m.is_final]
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
            return [models for wanted in self.rubric.wanted if (models := self.reported(wanted))]
        fitted = [model for model in self.whole_models if model.is_final and model.family != "rules"]
        shown = [model for model in fitted[:MOST_BYSTANDERS] if self.is_reported(model)] or fitted
        shown = [model for model in shown if model.on("test")] or shown
        return [
            [model for model in shown if model.family == f] for f in dict.fromkeys(m.family for m in shown)
        ]

    def is_reported(self, model: Model) -> bool:
        results = [quantity for quantity in self.quantities(model) if quantity.metric != "trees"]
        tested = [quantity for quantity in results if quantity.rows == "test"]
        return any(self.matcher.is_plainly_shown(quantity) for quantity in tested or results)

    def quantities(self, model: Model) -> list[Measurement]:
        if model not in self._quantities:
            self._quantities[model] = true_quantities(model)
        return self._quantities[model]

    @cached_property
    def all_models(self) -> list[Model]:
        asked = [
            wanted
            for check in self.rubric.checks
            if isinstance(check.spec, Grid)
            for wanted in self.rubric.select(check.spec)
        ]
        found = [model for wanted in asked for model in self.candidates(wanted)]
        return list(dict.fromkeys(found + self.whole_models[:MOST_BYSTANDERS]))

    @cached_property
    def explanations(self) -> dict[int, list[Measurement]]:
        """For the `id` of each shown number, the true values that it could be."""
        found = defaultdict(list)
        for quantity in (quantity for model in self.all_models for quantity in self.quantities(model)):
            for factor in (1, 100) if quantity.metric in AS_PERCENT else (1,):
                for number in set(quantity.numbers):
                    for shown in self.matcher.showing(
                        number * factor, quantity.metric, factor, len(quantity.numbers) > 1
                    ):
                        found[id(shown)].append(quantity)
        return found

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.evidence, Tolerance())

    @cached_property
    def whole_models(self) -> list[Model]:
        """What libraries fitted, without the trees that are parts of a hand-written ensemble."""
        models = self.evidence.models
        trees = Counter(model.cell for model in models if model.family == "tree")
        in_crowd = {cell for cell, count in trees.items() if count > MOST_OF_A_FAMILY}
        return [m for m in models if m.family != "tree" or not _is_part(m, m.cell in in_crowd)]

    def _reference_models(self, wanted: Wanted) -> list[Model]:
        """With no run, the reference's model stands in, if the printed values show it to be the student's."""
        values = [v for v in self.expected.values if v.model == wanted.family and _agree(v.settings, wanted)]
        model = Model(wanted.family, wanted.settings, 0, "unsupervised", "reference")
        self._quantities[model] = [
            Measurement(
                model, v.metric, v.numbers, v.rows, "each" if len(v.numbers) > 1 else v.of, spread=v.spread
            )
            for v in values
        ]
        return [model] if values else []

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

    def is_of(self, model: Model, family: Family) -> bool:
        """A forest that tries every feature is bagging. As scikit-learn's default, it is a forest too."""
        if (model.family, family) != ("bagging", "forest"):
            return model.family == family
        fits = (fit for fit in self.evidence.record.of(FitEvent) if fit.id == model.fit or model.validation)
        return any("forest" in fit.name.lower() for fit in fits)


def _names_in(columns: Sequence[str], spec: Data) -> tuple[str | None, list[str]]:
    return spec.response if spec.response in columns else None, [n for n in spec.features if n in columns]


def _is_part(tree: Model, in_crowd: bool) -> bool:
    """Fitted to a bootstrap sample or, among very many, to something other than the response."""
    response = tree.response
    return tree.is_bootstrapped or (
        in_crowd and not (response and (not response.scaling or response.scaling.raw))
    )


def _agree(settings: dict[str, float | str], wanted: Wanted) -> bool:
    return wanted.has_exact({**wanted.settings, **settings})

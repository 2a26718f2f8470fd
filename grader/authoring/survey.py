"""What a solution does: its models and tests, the settings that it searches, and the values that it shows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.authoring.from_scratch import with_scratch_models
from grader.authoring.workshop import Workshop
from grader.catalog.methods import name_key
from grader.catalog.metrics import metric_type
from grader.checks.case import Case
from grader.checks.rules.importance import check_importance
from grader.document.code import without_text
from grader.facts.measurement import Measurement
from grader.facts.models import Model, settings_of
from grader.facts.statistics.summary_measurements import StatisticalTest
from grader.facts.statistics.tested import RESIDUALS, what_was_tested
from grader.facts.statistics.variables import Variables, key
from grader.language import verbatim
from grader.terms import Setting

FORECASTS = ("arima", "smoothing", "naive")
FEWEST_INITIALS = 3  # for a class to be known by them, as `LDA` is
_HOLDERS = ("bagging", "boosting", "other")
_IN_A_SUMMARY = ("omni_normtest", "jarque_bera", "durbin_watson")


@dataclass(frozen=True)
class RunTest:
    kind: str
    method: str
    columns: tuple[str, ...]  # empty unless they came with the data
    is_incidental: bool = False  # a model's summary ran it unasked
    null_value: Setting | None = None  # of a test of one sample


@dataclass
class Survey:
    case: Case
    models: list[Model]
    code: str
    literals: set[float]  # the numbers in the code

    def of_kind(self, *kinds: str) -> list[Model]:
        """By family, task or library's name."""
        return [model for model in self.models if any(self.case.is_of(model, kind) for kind in kinds)]

    def holds_within(self, kind: str) -> bool:
        """The code makes such a model, and fits one that can hold it, as stacking does its last learner."""
        made = set(re.findall(r"(\w+)\(", without_text(self.code)))
        families = self.case.evidence.vocabulary.families
        is_made = any(kind in families(name) or name_key(kind) == name_key(name) for name in made)
        return is_made and any(model.family in _HOLDERS or "select" in model.steps for model in self.models)

    def shown(self, models: Sequence[Model]) -> list[Measurement]:
        return [each for model in models for each in self._shown[model]]

    def labelled(self, models: Sequence[Model]) -> list[Measurement]:
        """Those that are shown on purpose, and do not merely equal a printed number."""
        return [each for each in self.shown(models) if self._is_labelled(each)]

    @cached_property
    def _shown(self) -> dict[Model, list[Measurement]]:
        found: dict[Model, list[Measurement]] = {}
        for model in self.models:
            own = (each for each in self.case.measurements(model) if each.metric != "importance")
            found[model] = list(filter(self.case.linker.is_plainly_shown, own))
            if model.learned.importance and check_importance(verbatim(""), [model], self.case).items[0].met:
                found[model].append(Measurement(model, "importance", ()))
        return found

    def _is_labelled(self, measurement: Measurement) -> bool:
        if len(measurement.numbers) != 1 and metric_type(measurement.metric).takes != "matrix":
            return True
        links = self.case.linker.links([measurement])
        return any(
            link.mentions[0].subject.metric == measurement.metric
            or (
                link.mentions[0].subject.metric is None
                and self.case.linker.is_named_in_code(measurement.metric, link.mentions[0])
            )
            for link in links
        )

    @cached_property
    def variables(self) -> Variables:
        evidence = self.case.evidence
        return Variables(evidence.record, (table for _, table in evidence.course_data))

    @cached_property
    def identifiers(self) -> set[str]:
        """The keys of the columns that only name or number the rows."""
        found = set()
        for table in self.variables.original:
            for at, name in enumerate(table.columns):
                values = np.unique(table.numbers[:, at])
                if len(values) == len(table) and (at in table.texts or (np.diff(values) == 1).all()):
                    found.add(key(name))
        return found

    @cached_property
    def tests(self) -> list[RunTest]:
        evidence = self.case.evidence
        run = {each.model: None for each in evidence.measurements}
        found = []
        for test in (model for model in run if isinstance(model, StatisticalTest)):
            tested = what_was_tested(test, self.variables, evidence.models)
            is_plain = all(name == RESIDUALS or self.variables.is_original(name) for name in tested.names)
            columns = tuple(tested.names) if tested.is_known and is_plain else ()
            method = str(test.settings["method"])
            null_value = test.settings.get("null_value") if method == "one_sample" else None
            found.append(RunTest(test.family, method, columns, test.name in _IN_A_SUMMARY, null_value))
        return list(dict.fromkeys(found))

    def names(self) -> Iterator[tuple[str, str, str]]:
        """Its own names that a handout may use, each with its kind and its spelling."""
        yield from (("set", name, name) for name in self.case.evidence.sources.names_loaded)
        for table in self.variables.tables:
            yield from (("column", name, name) for name in table.columns if any(map(str.isalpha, name)))
        for model in self.models:
            yield from (("parameter", name, name) for name in model.parameters)
            yield from (("metric", each.metric, each.metric) for each in self._shown[model] if each.called_in)
            if model.name:
                yield "family", kind_of(model), model.name
            if model.family == "naive":
                yield "family", "naive", "baseline"
            if model.family == "other":
                yield "class", kind_of(model), name_key(model.name)
                initials = "".join(filter(str.isupper, kind_of(model)))
                yield from [("class", kind_of(model), initials)] if len(initials) >= FEWEST_INITIALS else ()


def survey(workshop: Workshop) -> Survey:
    case, from_scratch = with_scratch_models(workshop)
    baselines = [model for model in case.all_models if model.family == "naive" and case.is_reported(model)]
    fitted = [model for model in case.all_models if model.known_by == "library" or model in baselines]
    models = [m for m in dict.fromkeys([*fitted, *from_scratch]) if m.family != "rules" and m.name != "aov"]
    return Survey(case, models, workshop.code, workshop.literals)


def kind_of(model: Model) -> str:
    """What a rubric calls it: its family or, where it has none, its library's name."""
    return model.name.removesuffix("CV") if model.family == "other" and model.name else model.family


def values_of(models: Sequence[Model], name: str) -> set[Setting]:
    return {settings_of(model)[name] for model in models if name in settings_of(model)}


def searched_settings(models: Sequence[Model]) -> list[str]:
    """Those that were chosen by validation or, with no response, tried at several values."""
    tried = [model for model in models if model.validation or model.task == "unsupervised"]
    values = defaultdict(set)
    for model in tried:
        for name, value in model.settings.items():
            values[name].add(value)
    varied = [name for name in values if len(values[name]) > 1]
    capped = ["trees"] if any(model.validation and model.validation.cap for model in tried) else []
    return list(dict.fromkeys(capped + varied))

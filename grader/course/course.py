"""A course: one folder with `rubrics/`, `reference/`, `templates/` and an optional `course.yaml`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.course.data_specs import Data
from grader.course.datasets import DataSets, load_datasets, set_name
from grader.course.expected import Expected
from grader.course.references import load_expected
from grader.course.rubric import Check, Entry, Rubric, entry_model, load_rubric
from grader.course.settings import CourseSettings, load_settings
from grader.course.specs import Best, Grid, Rules, Show
from grader.course.typed_yaml import suggestion
from grader.document.model import UnreadableError
from grader.document.read import read_document
from grader.errors import UserError
from grader.facts.tables import class_name
from grader.files import BUNDLED_COURSE
from grader.language import Translator
from grader.linking.baskets import course_baskets
from grader.reading.handout import Handout
from grader.reading.vocabulary import Vocabulary, load_vocabulary

GENERAL = "general"  # the bundled rubric for any lab, which every course has unless it has its own


class Course:
    """A course's settings, rubrics and data, each read once, when it is first needed."""

    def __init__(self, folder: Path, spec_types: Mapping[str, Any]) -> None:
        self.folder, self._spec_types = folder, spec_types
        paths = (
            path
            for path in sorted((folder / "rubrics").iterdir())
            if path.suffix.lower() in (".yaml", ".yml")
        )
        self.own_rubrics = {path.stem: path for path in paths if not path.name.startswith(".")}
        self.rubric_files = dict(self.own_rubrics)
        if GENERAL not in map(str.lower, self.own_rubrics):
            self.rubric_files[GENERAL] = BUNDLED_COURSE / "rubrics" / f"{GENERAL}.yaml"
        self._rubrics: dict[str, Rubric] = {}
        self._handouts: dict[str, Handout] = {}
        self._expected: dict[str, Expected] = {}

    @cached_property
    def settings(self) -> CourseSettings:
        return load_settings(self.folder)

    @cached_property
    def data(self) -> DataSets:
        return load_datasets(self.folder / "reference" / "data")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return load_vocabulary(self.folder / "words")

    @cached_property
    def entry(self) -> type[Entry]:
        return entry_model(self._spec_types)

    def assignment(self, name: str) -> str:
        """The assignment that a user means, in any letter case."""
        for known in self.rubric_files:
            if known.lower() == name.lower():
                return known
        raise UserError(f"There is no assignment `{name}`; {suggestion(name, self.rubric_files)}")

    def rubric(self, name: str) -> Rubric:
        if name not in self._rubrics:
            rubric = load_rubric(self.rubric_files[name], self.entry)
            if faults := [fault for check in rubric.checks for fault in self._loose_ends(check, rubric)]:
                raise UserError("\n".join(faults))
            self._rubrics[name] = rubric
        return self._rubrics[name]

    def expected(self, name: str) -> Expected:
        if name not in self._expected:
            self._expected[name] = load_expected(self.folder, name)
        return self._expected[name]

    def handout(self, name: str) -> Handout:
        if name not in self._handouts:
            paths = sorted(path for path in (self.folder / "handouts").glob("*.*") if set_name(path) == name)
            try:
                self._handouts[name] = Handout([read_document(path) for path in paths])
            except UnreadableError as error:
                raise UserError(f"The handout of {name}: {Translator('en')(error.reason)}") from None
        return self._handouts[name]

    def _loose_ends(self, check: Check, rubric: Rubric) -> Iterator[str]:
        """Report each data set, column, item or model that a check names and the course lacks."""
        spec = check.spec
        if isinstance(spec, Data):
            yield from self._unknown_data(spec, check)
        if isinstance(spec, Show | Best) and not (spec.model or rubric.wanted):
            yield check.fault("this check names no model; add `model`, or a `fit` check", check.type)
        elif isinstance(spec, Grid) and spec.has_settings and not spec.model:
            yield check.fault("these settings belong to no model; add `model`", check.type)
        if isinstance(spec, Show) and spec.positive:
            for data in rubric.specs(Data)[:1]:
                yield from self._unknown_values([spec.positive], data.response or "", data, check)
        if isinstance(spec, Rules):
            yield from self._unknown_items(spec, check, rubric)

    def _unknown_data(self, spec: Data, check: Check) -> Iterator[str]:
        names = {*self.data.names, "any"}
        if unknown := [name for name in spec.set if name not in names]:
            advice = suggestion(unknown[0], names)
            yield check.fault(f"there is no data set `{unknown[0]}`; {advice}", "data", "set")
            return
        tables = [table for name in spec.set if (table := self.data.table(name))]
        columns = {column for table in tables for column in table.columns}
        is_unread = not tables and set(spec.set).isdisjoint(["any", *self.data.simulations])  # such as .Rdata
        for column in () if is_unread else spec.columns:
            if column not in columns:
                advice = suggestion(column, columns) if columns else "name a data file under `set`"
                yield check.fault(f"the data has no column `{column}`; {advice}", "data")
        for column, kept in spec.only.items():
            yield from self._unknown_values(kept if isinstance(kept, tuple) else (), column, spec, check)

    def _unknown_values(self, values: Sequence[str], column: str, data: Data, check: Check) -> Iterator[str]:
        tables = [t for name in data.set if (t := self.data.table(name)) and column in t.columns]
        known = {label for table in tables for label in table.labels(table.columns.index(column)).tolist()}
        for value in (value for value in values if known and class_name(value) not in known):
            yield check.fault(f"`{column}` has no value `{value}`; {suggestion(value, known)}", check.type)

    def _unknown_items(self, spec: Rules, check: Check, rubric: Rubric) -> Iterator[str]:
        tables = [
            table for data in rubric.specs(Data) for name in data.set if (table := self.data.table(name))
        ]
        if not tables:
            yield check.fault("rules need baskets; add a `data` check that names their CSV file", "rules")
        elif spec.rule:
            items = course_baskets(tables[0]).items
            known = "|".join(map(re.escape, sorted(items, key=len, reverse=True)))
            rest = re.sub(rf"(?i)\b(?:{known}|and|dan)\b", "", spec.rule)
            if unknown := re.search(r"\w+", rest):
                advice = suggestion(unknown[0], items) if items else "its columns must hold 0 and 1"
                yield check.fault(f"the baskets have no item `{unknown[0]}`; {advice}", "rules", "rule")
            elif course_baskets(tables[0]).rule_in(spec.rule) is None:
                yield check.fault("a rule needs other items on each side of `->`", "rules", "rule")

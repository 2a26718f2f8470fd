"""One submission's evidence beside one rubric: what every check is given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grader.catalog.methods import METHODS, TASKS, name_key
from grader.catalog.metrics import is_result, metric_type
from grader.checks.lineup import Lineup
from grader.checks.model import Outcome
from grader.checks.observing import unsure
from grader.checks.sight import why_not_run, why_unseen
from grader.checks.wording import wanted_name
from grader.course.specs import Best, Choose, Show, Wanted
from grader.document.code import without_comments
from grader.document.model import Document, Place
from grader.facts.events import ValuesEvent
from grader.facts.lineage.tracing import Trace
from grader.facts.measurement import Measurement
from grader.facts.models import Model, settings_of
from grader.facts.statistics.variables import Variables
from grader.facts.trouble import Trouble
from grader.language import Message, say
from grader.linking.claim import Claim
from grader.linking.evidence import Evidence
from grader.linking.labels import names_other_model
from grader.linking.links import TELLING_DIGITS, Linker, factors, telling_digits
from grader.linking.literals import typed_in
from grader.reading.handout import Handout
from grader.reading.mention import Mention, Number
from grader.reading.numbers import agrees, read_numbers
from grader.terms import Metric, Rows

REPRODUCING_DIGITS = 6
_LINEAR_ALGEBRA = re.compile(r"\b(eigh?|eigen|eigvalsh?|svds?|lstsq|p?inv|solve|minimize|optim)\(")
_IMPORT = re.compile(r"(?m)^[ \t]*(from \S+ )?import +(\([^)]*\)|.*)")


@dataclass
class Case(Lineup):
    report: Document  # where the prose is
    claims: Sequence[Claim] = ()
    handout: Handout = field(default_factory=Handout)
    trouble: Trouble = field(default_factory=Trouble)
    handed_in: Evidence | None = None  # the saved outputs, when `evidence` is a re-run
    seen_by_student: Evidence | None = None  # those outputs, or a knitted report's
    has_pictures: bool = False  # in a report beside the work. They may be screenshots of outputs
    _given: dict[int | None, bool] = field(default_factory=dict, init=False)

    @property
    def why_not_run(self) -> Message:
        return why_not_run(self.evidence)

    def blind(self, missed: str = "models") -> Message | None:
        """Why finding nothing proves nothing in this run, or None if enough of it was seen."""
        return why_unseen(self.evidence, self.trouble, missed)

    def linker_for(self, spec: object) -> Linker:
        """A fresh linker with the tolerance of the check that holds `spec`."""
        tolerance = next(check.entry.tolerance for check in self.rubric.checks if check.spec is spec)
        return Linker(self.evidence, tolerance.absolute, tolerance.relative)

    def place_of(self, model: Model) -> Place | None:
        return self.evidence.code.place(model.cell) if model.cell else None

    def is_given(self, cell: int | None) -> bool:
        """Whether the handout gave all of this cell's code."""
        if cell not in self._given:
            self._given[cell] = self.handout.gave_code(self.evidence.code.source(cell))
        return self._given[cell]

    def only_given(self, label: Message, place: Place | None) -> Outcome:
        """Ask about a requirement that the handout's code met. The student's earlier code may count."""
        earlier = (cell for cell in self.evidence.code.cells if place and cell < (place.cell or 0))
        has_own = any(
            without_comments(self.evidence.code.source(c)).strip() and not self.is_given(c) for c in earlier
        )
        return unsure(label, say("checks.only_given"), place, likely=has_own)

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.evidence.record, (table for _, table in self.evidence.course_data))

    @cached_property
    def metrics_asked(self) -> set[Metric]:
        return {metric for spec in self.rubric.specs(Show) if not spec.is_open for metric in spec.metrics}

    @cached_property
    def asks_to_compare(self) -> bool:
        return sum(wanted.count for wanted in self.rubric.wanted) > 1 or bool(self.rubric.specs(Best))

    def is_stated(self, measurement: Measurement) -> bool:
        """Whether the prose quotes this value, even if no output shows it."""
        numbers = measurement.numbers
        values = [number * factor for number in numbers for factor in factors(measurement.metric, numbers)]
        fractions = (each for each in self.stated if each.digits >= 2 and (each.step < 1 or each.percent))
        return any(agrees(number, value) for number in fractions for value in values)

    @cached_property
    def stated(self) -> list[Number]:
        prose = (block.text for block in self.report.blocks if block.kind in ("prose", "table"))
        return [number for text in prose for number in read_numbers(text, prose=True)]

    def may_differ(self, model: Model) -> bool:
        """Whether the model may score otherwise on the student's machine, through chance or ties."""
        if not self.evidence.repeats_exactly:
            return True
        has_ties = model.family in METHODS and METHODS[model.family].has_ties
        return self.handed_in is not None and (has_ties or not self._prints_as_saved)

    @cached_property
    def _prints_as_saved(self) -> bool:
        saved = {mention.number.text for mention in self.handed_in.printed} if self.handed_in else set()
        return all(each.number.text in saved for each in self.evidence.printed if self.explanations_of(each))

    @cached_property
    def may_have_other_columns(self) -> bool:
        """The run read the course's file, and did not give most of the results that the student saw.

        Their own copy may have had its columns in another order.
        """
        if not (
            self.seen_by_student
            and any("course_file" in e.scalars for e in self.evidence.record.of(ValuesEvent))
        ):
            return False
        saved = {mention.number.text for mention in self.seen_by_student.printed}
        long = (each for each in self.evidence.printed if telling_digits(each) >= TELLING_DIGITS)
        scores = [each for each in long if any(is_result(m.metric) for m in self.explanations_of(each))]
        return 2 * sum(each.number.text in saved for each in scores) < len(scores)

    def doubt(self, wanted: Wanted, rows: Rows | None = None) -> Message | None:
        """Why a wanted model that was not found may exist all the same, or None if it surely does not."""
        alike = [model for model in self.all_models if any(self.is_of(model, f) for f in wanted.families)]
        is_unidentified = (
            self._has_unread_settings(wanted, alike, rows) if alike else self._may_be_another(wanted)
        )
        if is_unidentified or self._has_stray_results(wanted, unnamed_too=not alike or rows is not None):
            return say("checks.not_identified", model=wanted_name(wanted))
        return None

    def _has_unread_settings(self, wanted: Wanted, alike: list[Model], rows: Rows | None) -> bool:
        if rows and any(model.known_by == "hand" for model in alike):
            return True
        in_use = [model for model in alike if model.predictions or model.clusters is not None] or alike
        return any(not wanted.settings.keys() <= settings_of(model).keys() for model in in_use)

    def _may_be_another(self, wanted: Wanted) -> bool:
        """Whether the wanted model may be an unidentified one, or one that the student wrote."""
        claimed = {model for other in self.rubric.wanted for model in self.candidates(other)}
        others = [model for model in self.whole_models if model not in claimed]
        if wanted.family in TASKS:  # a task is observed
            return False
        if classes := [kind for kind in wanted.families if kind not in METHODS]:
            # Another library has other names, and few such methods are recognised when written by hand.
            is_all_by_hand = self.evidence.defines_functions and not self.whole_models
            if others or is_all_by_hand or any(map(self.speaks_of, classes)):
                return True
            if len(classes) == len(wanted.families):
                return False
        if wanted.family == "pca" and any(map(_has_an_unknown_step, self.all_models)):
            return True
        code = self.evidence.code
        if any(_LINEAR_ALGEBRA.search(without_comments(code.source(cell))) for cell in code.cells):
            return True
        is_named = any(map(self.evidence.names_family, wanted.families)) and not self.models(wanted)
        is_unknown = any(m.family == "other" and m.is_reduction == (wanted.family == "pca") for m in others)
        return is_unknown or (is_named and self.evidence.defines_functions)

    def speaks_of(self, kind: str) -> bool:
        """Whether the code or a comment has a library's name for a method, which may be written by hand."""
        code = self.evidence.code
        return any(name_key(kind) in _IMPORT.sub("", code.source(cell)).lower() for cell in code.cells)

    def _has_stray_results(self, wanted: Wanted, unnamed_too: bool) -> bool:
        """Whether some computed number looks like this model's result, and no known model gives it."""
        stand_in = Model(wanted.family, wanted.settings, 0, "unsupervised")
        for mention in self.evidence.mentions:
            said = mention.subject
            if mention.is_setting or names_other_model(said, stand_in) or self._comes_from_a_model(mention):
                continue
            is_named = unnamed_too or said.family or said.settings
            if said.metric and is_result(said.metric) and is_named and not typed_in(self.linker, (mention,)):
                return True
            is_bare = not (mention.label or mention.row or said.metric) and mention.number.step < 1
            is_about_it = unnamed_too or wanted.family in self.evidence.names_in(mention.place.cell)
            if is_bare and is_about_it and telling_digits(mention) >= TELLING_DIGITS:
                return True
        return False

    def _comes_from_a_model(self, mention: Mention) -> bool:
        """Whether a known model gives this number. For a hand-written one the label must agree too."""
        models = (each.model for each in self.explanations_of(mention))
        return any(
            m.name or (m.known_by == "hand" and not names_other_model(mention.subject, m)) for m in models
        )

    def is_charged(self, wanted: Wanted) -> bool:
        """Whether a `fit` or `choose` check takes points when this model is missing."""
        return wanted in self.rubric.wanted or any(
            wanted in spec.wanted() for spec in self.rubric.specs(Choose)
        )

    def chose_on_test(self, wanted: Wanted) -> bool:
        """Whether several settings of this model were scored on the test rows, and none was validated."""
        rivals = [
            w for choice in self.rubric.specs(Choose) if wanted in choice.wanted() for w in choice.wanted()
        ]
        models = [self.candidates(rival) for rival in rivals]
        tested = sum(any(model.on("test") for model in versions) for versions in models)
        return tested > 1 and not any(model.validation for versions in models for model in versions)

    def test_rows(self, model: Model) -> Trace | None:
        """The test rows of the data that a model was fitted on. A split that was redone leaves several."""
        own = model.trace
        tests = [
            (other.family != model.family, p.trace)
            for versions in self.graded
            for other in versions
            for p in other.on("test")
            if p.trace and own and p.trace.source is own.source
        ]
        return min(tests, key=lambda test: (test[0], test[1].share_in(own)))[1] if tests and own else None

    def reproduces(self, models: Sequence[Model]) -> bool:
        """Whether the outputs show these models' values in too many digits for chance."""
        measurements = (each for each in self.values_of(models) if not _is_counted(each.metric))
        found = filter(None, (self.linker.find([measurement]) for measurement in measurements))
        return sum(telling_digits(mention) for _, match in found for mention in match) >= REPRODUCING_DIGITS

    @cached_property
    def reproduces_reference(self) -> bool:
        return bool(self.rubric.wanted) and all(
            self.reproduces(self.candidates(w)) for w in self.rubric.wanted
        )


def _has_an_unknown_step(model: Model) -> bool:
    """As caret's `preProcess` is, whatever it does beyond scaling and filling."""
    before = model.trace.steps if model.trace else []
    return any(kind in ("other", "own") for kind in [*model.steps, *(step.kind for step in before)])


def _is_counted(metric: Metric) -> bool:
    """Whether the metric comes from counts, which another split may give by chance."""
    return metric_type(metric).takes in ("labels", "matrix") or metric in ("trees", "importance")

"""One submission's evidence beside one rubric: what every check is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grader.checks.lineup import Lineup
from grader.checks.literals import typed_in
from grader.checks.matching import (
    ERRORS,
    RATES,
    TELLING_DIGITS,
    Matcher,
    names_other_model,
    telling_digits,
)
from grader.checks.sight import why_not_run, why_unseen
from grader.checks.wording import wanted_name
from grader.course.specs import Choose, Wanted
from grader.document.model import Document, Place
from grader.facts.models import Model
from grader.facts.scaling import holds_label
from grader.facts.tracing import Trace
from grader.facts.trouble import Trouble
from grader.language import Message, say
from grader.linking.claim import Claim
from grader.linking.evidence import Evidence
from grader.reading.handout import Handout
from grader.reading.mention import Mention
from grader.terms import Rows

RESULTS = ERRORS | RATES | {"silhouette", "variance_share", "wss"}
# Another split gives the same by chance, so these do not show that the reference was reproduced.
COUNTED = RATES - {"auc"} | {"confusion_matrix", "trees", "importance"}
REPRODUCING_DIGITS = 6


@dataclass
class Case(Lineup):
    report: Document  # where the prose is
    claims: Sequence[Claim] = ()
    handout: Handout = field(default_factory=Handout)
    trouble: Trouble = field(default_factory=Trouble)
    handed_in: Evidence | None = None  # the saved outputs, when `evidence` is a re-run

    @property
    def why_not_run(self) -> Message:
        return why_not_run(self.evidence)

    def blind(self, missed: str = "models") -> Message | None:
        """Why the absence of something proves nothing here, if it does not."""
        return why_unseen(self.evidence, self.trouble, missed)

    def matcher_for(self, spec: object) -> Matcher:
        """A fresh matcher with the tolerance of the check that holds `spec`."""
        return Matcher(self.evidence, next(c.entry.tolerance for c in self.rubric.checks if c.spec is spec))

    def place_of(self, model: Model) -> Place | None:
        return self.evidence.code.place(model.cell) if model.cell else None

    def doubt(self, wanted: Wanted, rows: Rows | None = None) -> Message | None:
        """Why a model that was not found may have been fitted all the same, if it may."""
        if blind := self.blind():
            return blind
        of_family = [model for model in self.all_models if model.family == wanted.family]
        if of_family:
            has_cut = any(model.clusters is not None for model in of_family)
            in_use = [
                m
                for m in of_family
                if m.predictions or m.clusters is not None or (m.task == "unsupervised" and not has_cut)
            ]
            unread = any(not wanted.settings.keys() <= model.settings.keys() for model in in_use)
            unread = unread or (rows is not None and any(model.known_by == "hand" for model in of_family))
        else:
            unread = any(model.family == "other" for model in self.whole_models)
            by_hand = self.evidence.mentions(wanted.family) and self.evidence.defines_functions
            unread = unread or (by_hand and not self.models(wanted))  # else it is another model's name
        if unread or self._has_stray_results(wanted, unnamed_too=not of_family or rows is not None):
            return say("checks.not_identified", model=wanted_name(wanted))
        return None

    def _has_stray_results(self, wanted: Wanted, unnamed_too: bool) -> bool:
        """Numbers that look like this model's results, and that no known model gives."""
        stand_in = Model(wanted.family, wanted.settings, 0, "unsupervised")
        for shown in self.evidence.shown:
            if (
                shown.is_setting
                or self._is_accounted_for(shown)
                or names_other_model(shown.subject, stand_in)
            ):
                continue
            if (
                shown.subject.metric in RESULTS
                and (shown.subject.family or shown.subject.settings or unnamed_too)
                and not typed_in(self, (shown,))
            ):
                return True
            is_bare = not (shown.label or shown.row or shown.subject.metric) and shown.number.step < 1
            about_it = unnamed_too or wanted.family in self.evidence.names_in(shown.place.cell)
            if is_bare and about_it and telling_digits(shown) >= TELLING_DIGITS:
                return True
        return False

    def _is_accounted_for(self, shown: Mention) -> bool:
        """A hand-written model may have been given its twin's predictions, so there the label must agree."""
        models = (quantity.model for quantity in self.explanations.get(id(shown), ()))
        return any(m.known_by != "hand" or not names_other_model(shown.subject, m) for m in models)

    def is_charged(self, wanted: Wanted) -> bool:
        """Its absence costs the points of a `fit` or a `choose` check."""
        return wanted in self.rubric.wanted or any(
            wanted in spec.wanted() for spec in self.rubric.specs(Choose)
        )

    def chose_on_test(self, wanted: Wanted) -> bool:
        """Several settings of this model were scored on the test rows, and none was validated."""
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

    def label_among_features(self, model: Model) -> bool:
        label = model.y.vector if model.y else None
        rows, name = model.trace, self.data_spec.response
        if model.task == "unsupervised" and rows and name in rows.source.table.columns:
            label = rows.source.values[rows.rows, rows.source.table.columns.index(name)]
        return label is not None and model.x is not None and holds_label(model.x, label)

    def reproduces(self, models: Sequence[Model]) -> bool:
        """The printed values are the reference's, in too many digits for chance or for another method."""
        quantities = (q for model in models for q in self.quantities(model) if q.metric not in COUNTED)
        found = filter(None, (self.matcher.find([quantity]) for quantity in quantities))
        return sum(telling_digits(shown) for _, match in found for shown in match) >= REPRODUCING_DIGITS

    @cached_property
    def reproduces_reference(self) -> bool:
        return bool(self.rubric.wanted) and all(
            self.reproduces(self.candidates(w)) for w in self.rubric.wanted
        )

"""Decides what to say when a wanted value is not shown: typed in, wrong and why, missing, or unclear."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.checks.case import Case
from grader.checks.literals import typed_in
from grader.checks.matching import (
    AS_PERCENT,
    COUNTS,
    ERRORS,
    TELLING_DIGITS,
    Match,
    Matcher,
    binding,
    can_follow,
    conflict,
    names_other_model,
    telling_digits,
)
from grader.checks.wording import model_name, value_name
from grader.facts.events import MetricEvent
from grader.facts.measurement import Measurement
from grader.facts.mistakes import mistaken_quantities
from grader.facts.models import Model
from grader.facts.tables import Floats
from grader.language import Message, say
from grader.reading.mention import Mention

OTHER_THAN_OUT_OF_BAG = 0.25  # of the true error


@dataclass(frozen=True)
class Verdict:
    """`kind` is the finding, or None when a person must decide."""

    kind: str | None
    why: Message
    shown: Match = ()
    cause: str = ""
    is_by_likeness: bool = False  # the cause is only that the number equals another true value


@dataclass
class Diagnosis:
    case: Case
    matcher: Matcher
    wanted: Measurement  # stands for the slot to fill: its model, metric and rows
    truths: Sequence[Measurement]
    models: Sequence[Model]
    slips: Sequence[Measurement] = ()

    def verdict(self) -> Verdict:
        suspects = self._near_the_truth(self.suspects)
        return (
            next(filter(None, (hardcoded(self.case, (shown,)) for shown in suspects)), None)
            or self.cause_of(suspects)
            or self._under_another_name()
            or self._unexplained(suspects)
            or self._absent()
        )

    def _near_the_truth(self, suspects: list[Mention]) -> list[Mention]:
        """Where the right value is shown under some label, that label may have been misread.

        Only a number in the same cell can then have changed places with it, and on the same line it may
        just as well be the labels that were counted from the wrong side.
        """
        found = [
            match[0]
            for truth in self.truths
            for match in self.matcher.matches(truth, any_label=True)
            if telling_digits(match[0]) >= TELLING_DIGITS and not self._is_rightly_shown(match[0])
        ]
        by_model = [s for s in found if names_other_model(s.subject, self.wanted.model)]
        return [
            shown
            for shown in suspects
            if not found or any(shown.place.cell == other.place.cell for other in found)
            if not any(shown.line == other.line and shown.quote == other.quote for other in by_model)
        ]

    def cause_of(self, suspects: list[Mention]) -> Verdict | None:
        if slip := self._known_slip(suspects):
            return slip
        other = self._misplaced(suspects)
        return other and replace(other, is_by_likeness=other.kind == "wrong_metric")

    @cached_property
    def _labelled(self) -> list[Mention]:
        """Numbers whose labels fit the wanted value, and that serve no other."""
        slots = [replace(self.wanted, model=model) for model in self.models]
        return [
            shown
            for shown in self.case.evidence.shown
            if shown.subject.metric == self.wanted.metric
            and not (shown.is_setting or id(shown) in self.matcher.used)
            and any(can_follow(shown, slot.model) and not conflict(shown, slot) for slot in slots)
        ]

    @cached_property
    def suspects(self) -> list[Mention]:
        """Those of them that are not rightly some other value."""
        labelled = self._labelled
        unexplained = [shown for shown in labelled if not self._is_rightly_shown(shown)]
        if self.truths and len(self.truths[0].numbers) > 1:  # a lone number is no attempt at a list
            cells = Counter(shown.place.cell for shown in labelled)
            unexplained = [shown for shown in unexplained if cells[shown.place.cell] > 1]
        return sorted(unexplained, key=lambda shown: -binding(shown, self.wanted))

    def _is_rightly_shown(self, shown: Mention) -> bool:
        others = [other for other in explain(self.case, shown) if not conflict(shown, other)]
        return any(
            not (self._is_of_other_class(other) or self._is_left_over(other, shown)) for other in others
        )

    def _is_of_other_class(self, other: Measurement) -> bool:
        """Such a rate is right by itself, but not beside this class's rates."""
        same = other.model in self.models and (other.metric, other.rows) == (
            self.wanted.metric,
            self.wanted.rows,
        )
        return same and self.wanted.of.startswith("class ") and other.of not in (self.wanted.of, "average")

    def _is_left_over(self, other: Measurement, shown: Mention) -> bool:
        """An earlier model's value, under no model's name, in the cell that fits this one."""
        unnamed = not (shown.subject.family or shown.subject.settings)
        return (
            unnamed
            and other.model not in self.models
            and other.model.cell < self.wanted.model.cell == shown.place.cell
        )

    def _known_slip(self, suspects: list[Mention]) -> Verdict | None:
        slips = [*self.slips, *(slip for model in self.models for slip in mistaken_quantities(model))]
        length = max((len(truth.numbers) for truth in self.truths), default=1)
        for slip in slips:
            if (slip.metric, slip.rows, len(slip.numbers)) != (self.wanted.metric, self.wanted.rows, length):
                continue
            for match in self.matcher.matches(slip):
                accused = any(shown is suspect for shown in match for suspect in suspects)
                bare = not match[0].subject.metric and sum(map(telling_digits, match)) > TELLING_DIGITS
                named = length > 1 or self.matcher.is_named_in_code(slip.metric, match[0])
                if accused or (bare and named and not explain(self.case, match[0])):
                    return self._wrong(match, say(f"mistakes.{slip.mistake}"), slip.mistake)
        return None

    def _misplaced(self, suspects: list[Mention]) -> Verdict | None:
        """A true value of other rows, another metric or another model."""
        for shown in suspects:
            others = sorted(
                explain(self.case, shown, any_metric=True), key=lambda q: q.model not in self.models
            )
            for other in (other for other in others if telling_digits(shown) > 1 and self._is_sure):
                own, same_metric = other.model in self.models, other.metric == self.wanted.metric
                if own and same_metric and self.wanted.rows == "test" and other.rows in ("train", "mixed"):
                    verdict = self._wrong((shown,), say(f"mistakes.on_{other.rows}"), "training_rows")
                    return replace(verdict, kind="train_test_overlap")
                if not (own and same_metric) and (not self.truths or telling_digits(shown) < TELLING_DIGITS):
                    continue
                if own and same_metric and other.rows == self.wanted.rows:
                    return self._wrong((shown,), say("mistakes.other_class"), "other_class")
                if own:
                    name = value_name(other.metric, other.rows)
                    return self._wrong((shown,), say("mistakes.other_value", other=name), other.metric)
                if same_metric and other.rows == self.wanted.rows and not self._is_under_another_title():
                    name = model_name(other.model.family, other.model.settings)
                    return self._wrong((shown,), say("mistakes.other_model", other=name))
        return None

    def _is_under_another_title(self) -> bool:
        """The right value is there too, and only a title, perhaps of the lines above, says otherwise."""
        return any(
            telling_digits(match[0]) > TELLING_DIGITS and not self.matcher.own_words_conflict(match[0], truth)
            for truth in self.truths
            for match in self.matcher.matches(truth, any_label=True)
        )

    def _under_another_name(self) -> Verdict | None:
        for truth in self.truths:
            for match in self.matcher.matches(truth, any_label=True):
                shown = match[0]
                explained = any(not conflict(shown, other) for other in explain(self.case, shown))
                if (
                    conflict(shown, truth)
                    and sum(map(telling_digits, match)) > TELLING_DIGITS
                    and not explained
                ):
                    return Verdict(None, say("checks.other_label", **self._values(match)), match)
        return None

    def _unexplained(self, suspects: list[Mention]) -> Verdict | None:
        if not suspects:
            return None
        match = (suspects[0],)
        if (
            self._is_sure
            and not self._is_under_another_title()
            and self._predictions_are_confirmed()
            and len(self.truths[0].numbers) == 1
        ):
            return self._wrong(match, say("mistakes.unknown", right=list(self.truths[0].numbers)))
        spread = self.truths[0].spread if self.truths else None
        if (
            spread
            and not spread[0] <= suspects[0].number.value <= spread[1]
            and not suspects[0].number.percent
        ):
            return Verdict(
                None, say("checks.outside_range", **self._values(match), range=list(spread)), match
            )
        return Verdict(None, say("checks.cannot_confirm", **self._values(match)), match)

    def _absent(self) -> Verdict:
        name, model = self._names["name"], self._names["model"]
        reproduced = any(m.known_by == "reference" and self.case.is_reported(m) for m in self.models)
        if (reason := self.case.blind()) and not (reproduced and self.case.evidence.document.code):
            return Verdict(None, reason)
        followed = all(m.trace and not (m.task != "unsupervised" and not m.response) for m in self.models)
        lost_sight = not self.truths and not (
            self._is_sure and followed and not any(m.perturbed or _has_lost_output(m) for m in self.models)
        )
        has_strays = any(
            not (shown.is_setting or shown.number.step >= 1 or explain(self.case, shown))
            for shown in self.case.evidence.shown
        )
        is_a_score = self.wanted.metric in ERRORS  # other values may be whole, or equal another by chance
        is_guess = any(t.prediction and not t.prediction.certain for t in self.truths) and self._labelled
        if (lost_sight and (has_strays or not is_a_score)) or is_guess or self._might_be_shown():
            return Verdict(None, say("checks.not_found", name=name, model=model))
        return Verdict("missing_metric", say("checks.missing_metric", name=name, model=model))

    def _might_be_shown(self) -> bool:
        """A number under its very name, its value under any name, or a stray where the code names it."""
        if self.wanted.of != "each" and any(
            shown.subject.rows == self.wanted.rows and (shown.subject.family or shown.subject.settings)
            for shown in self._labelled
        ):
            return True
        if any(map(self._is_somewhere, self.truths)):
            return True
        strays = Counter(
            shown.place.cell
            for shown in self.case.evidence.shown
            if not (shown.subject.metric or shown.is_setting or shown.number.step >= 1)
            and self.matcher.is_named_in_code(self.wanted.metric, shown)
            and any(can_follow(shown, model) for model in self.models)
            and not any(shown.place.cell in model.perturbed for model in self.case.all_models)
            and not (id(shown) in self.matcher.used or explain(self.case, shown))
        )
        return max(strays.values(), default=0) >= min(2, len(self.truths[0].numbers) if self.truths else 1)

    def _is_somewhere(self, truth: Measurement) -> bool:
        """Each of its numbers stands in some output, and not as another value's. Labels can be misread."""
        forms = [np.abs(truth.numbers)]
        if truth.metric == "confusion_matrix":
            matrix = forms[0].reshape(round(len(truth.numbers) ** 0.5), -1)
            forms.append((matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)).ravel())
        free = [
            shown
            for shown in self.case.evidence.shown
            if can_follow(shown, truth.model) and not (shown.is_setting and truth.metric in COUNTS)
            if self._is_free(shown, lone=len(truth.numbers) == 1)
        ]
        cells = defaultdict(list)
        for shown in free:
            cells[shown.place.cell].append((abs(shown.number.value), shown.number.step))
        if len(truth.numbers) > 1 and truth.metric not in COUNTS:  # a list may be spread over cells
            cells[None] = [number for numbers in list(cells.values()) for number in numbers]
        factors = (1, 100) if truth.metric in AS_PERCENT else (1,)
        wanted = [form[form > 0] * factor for form in forms for factor in factors]
        return any(
            _all_among(values, *np.array(cell).T) for cell in cells.values() if cell for values in wanted
        )

    def _is_free(self, shown: Mention, lone: bool) -> bool:
        """An unlabelled number serves whichever value asks first, so one that is taken may be this one."""
        if not shown.subject.metric and lone:
            return shown.number.step < 1 or shown.number.percent or self.wanted.metric in COUNTS
        rightly = shown.subject.metric and any(not conflict(shown, q) for q in explain(self.case, shown))
        return not rightly and id(shown) not in self.matcher.used

    @property
    def _is_sure(self) -> bool:
        """The true values come from predictions that were seen, not guessed."""
        certain = all(truth.prediction is None or truth.prediction.certain for truth in self.truths)
        by_hand = any(model.known_by == "hand" for model in self.models)
        if by_hand and (not self.truths or self.wanted.rows == "validation"):
            return False  # some of the work may not have been seen
        return certain and all(model.known_by != "reference" for model in self.models)

    def _predictions_are_confirmed(self) -> bool:
        """The student scored these very predictions: another value is right, or a library got them."""
        if not self.truths or self.wanted.rows == "validation":
            return False
        if self.wanted.rows == "oob":  # ways to treat a row that every tree saw differ by far less
            gaps = [abs(s.number.value / t.numbers[0] - 1) for s in self.suspects[:1] for t in self.truths]
            if min(gaps, default=0) > OTHER_THAN_OUT_OF_BAG and self.case.is_reported(self.wanted.model):
                return True
        record, outputs = (
            self.case.evidence.record,
            [t.prediction.output for t in self.truths if t.prediction],
        )
        scored = any(
            record.table(call.predicted) in outputs for call in record.of(MetricEvent) if call.predicted
        )
        siblings = (
            q for model in self.models for q in self.case.quantities(model) if q.rows == self.wanted.rows
        )
        return scored or any(q.metric != "trees" and self.case.matcher.is_plainly_shown(q) for q in siblings)

    @property
    def _names(self) -> dict[str, Message]:
        model = model_name(self.wanted.model.family, self.wanted.model.settings)
        return {"name": value_name(self.wanted.metric, self.wanted.rows), "model": model}

    def _values(self, match: Match) -> dict[str, object]:
        return {**self._names, "place": match[0].place.message(), "shown": written(match)}

    def _wrong(self, match: Match, cause: Message, slip: str = "") -> Verdict:
        why = say("checks.wrong_metric", **self._values(match), cause=cause)
        return Verdict("wrong_metric", why, match, slip and f"{self.wanted.metric}:{slip}")


def _has_lost_output(model: Model) -> bool:
    return any(prediction.output is None for prediction in model.predictions)


def _all_among(wanted: Floats, values: Floats, steps: Floats) -> bool:
    """Each is a rounding of some shown value, which is fine enough beside the greatest of them."""
    gaps = np.abs(values - wanted[:, None])
    is_fine = (steps <= wanted.max(initial=0) / 10) | (gaps < 1e-9)
    return bool(len(wanted)) and bool(((gaps <= steps / 2 + 1e-9) & is_fine).any(axis=1).all())


def written(match: Match) -> str:
    return "; ".join(shown.number.text for shown in match[:4]) + ("; …" if len(match) > 4 else "")


def explain(case: Case, shown: Mention, *, any_metric: bool = False) -> list[Measurement]:
    """The true values, of any of the student's models, that a shown number could be."""
    label = None if any_metric else shown.subject.metric
    return [
        q for q in case.explanations.get(id(shown), ()) if label in (None, q.metric) or not conflict(shown, q)
    ]


def hardcoded(case: Case, match: Match, truth: Measurement | None = None) -> Verdict | None:
    why = typed_in(case, match, truth)
    return Verdict("hardcoded_result", why, match) if why else None

"""What stands in the outputs in place of a wanted value that is not there.

It is called absent only if no output holds it under any label, and no number that is unaccounted for could
be it. The number that stands in its place then names the mistake, but the loss does not rest on its label.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from grader.catalog.metrics import metric_type
from grader.checks.case import Case
from grader.checks.model import Item
from grader.checks.wording import model_name, value_name
from grader.facts.measurement import Measurement
from grader.facts.mistakes import mistaken_measurements
from grader.facts.models import Model
from grader.language import Message, say
from grader.linking.labels import AVERAGES, agreement, disagreement, gainsays
from grader.linking.links import (
    TELLING_DIGITS,
    Link,
    Linker,
    Mentions,
    can_follow,
    factors,
    telling_digits,
    written,
)
from grader.linking.literals import typed_in
from grader.reading.mention import Mention
from grader.reading.numbers import agrees
from grader.terms import Basis


@dataclass
class Shortfall:
    case: Case
    linker: Linker
    label: Message
    wanted: Measurement  # with no numbers: its model, metric and rows
    truths: Sequence[Measurement]  # any of which would have done
    models: Sequence[Model]
    slips: Sequence[Measurement] = ()  # beyond those that the catalog knows

    def item(self) -> Item:
        found = self._typed() or self._slip() or self._misplaced() or self._relative() or self._unexplained()
        if found and found.likely:
            return found
        if elsewhere := self._elsewhere():
            return replace(found, basis="read") if found else elsewhere
        item = found or self._absent()
        if item.met is False and item.basis == "derived" and (doubt := self._doubt()):
            return replace(item, basis="read", why=item.why if found else doubt)
        return item

    @cached_property
    def _suspects(self) -> list[Mention]:
        """Numbers that are labelled as the wanted value and are not rightly another, the likeliest first."""
        slots = [replace(self.wanted, model=model) for model in self.models]
        labelled = [
            mention
            for mention in self.case.evidence.mentions
            if mention.subject.metric == self.wanted.metric
            if not (mention.is_setting or id(mention) in self.linker.taken or self._is_rightly_shown(mention))
            if any(can_follow(mention, s.model) and not disagreement(mention.subject, s) for s in slots)
        ]
        return sorted(labelled, key=lambda mention: -agreement(mention, self.wanted))

    def _is_rightly_shown(self, mention: Mention) -> bool:
        """Whether a number is another true value that fits its words. This model's must name its rows."""
        for other in self.case.explanations_of(mention):
            is_own = other.model in self.models and other.metric == self.wanted.metric
            is_named = mention.subject.rows or (other.rows == self.wanted.rows and other.of == "each")
            if not disagreement(mention.subject, other) and (is_named or not is_own):
                return is_own or not self._is_left_over(other, mention)
        return False

    def _is_left_over(self, other: Measurement, mention: Mention) -> bool:
        """Whether an earlier model's value stands, with no model named, in this model's cell."""
        is_unnamed = not (mention.subject.family or mention.subject.settings)
        return is_unnamed and other.model.cell < self.wanted.model.cell == mention.place.cell

    def _typed(self) -> Item | None:
        for mention in self._suspects:
            if why := typed_in(self.linker, (mention,)):
                return self._instead((mention,), "hardcoded_result", why)
        return None

    def _slip(self) -> Item | None:
        """Find the result of a usual mistake, as a library returned it or under the wanted value's name."""
        return next(map(self._slipped, filter(self._is_offered, self._slips_shown())), None)

    def slip_at(self, mention: Mention) -> Item | None:
        here = (link for link in self._slips_shown() if link.mentions[0] is mention)
        return next(map(self._slipped, here), None)

    def _slips_shown(self) -> Iterator[Link]:
        metric, length = self.wanted.metric, max((len(truth.numbers) for truth in self.truths), default=1)
        called = [slip for model in self.models for slip in self.case.evidence.mistaken_calls(model)]
        known = [slip for model in self.models for slip in mistaken_measurements(model, metric)]
        for slip in [*called, *self.slips, *known]:
            if (slip.metric, slip.rows, len(slip.numbers)) == (metric, self.wanted.rows, length):
                yield from self.linker.links([slip])

    def _is_offered(self, link: Link) -> bool:
        slip, mentions = link
        if slip.called_in or any(mention is suspect for mention in mentions for suspect in self._suspects):
            return True
        first = mentions[0]
        if slip in self.slips and first.subject.metric == slip.metric:
            return True
        is_bare = not (first.subject.metric or self.case.explanations_of(first))
        return is_bare and (len(mentions) > 1 or self.linker.is_named_in_code(slip.metric, first))

    def _slipped(self, link: Link) -> Item:
        slip, mentions = link
        item = self._wrong(mentions, say(f"mistakes.{slip.mistake}"), slip.mistake, slip.model)
        metric = metric_type(slip.metric)
        may_be_symmetric = metric.is_symmetric or not metric.formula
        is_slight = slip.mistake == "swapped_arguments" and may_be_symmetric
        is_slight = is_slight or (slip.mistake == "other_scale" and slip.called_in is not None)
        basis: Basis = (
            "read" if is_slight or self._relative() else "observed" if slip.called_in else "derived"
        )
        place, quote = self.case.evidence.computing(slip.metric, mentions[0]) or (item.place, item.quote)
        return replace(item, basis=basis, place=place, quote=quote)

    def _misplaced(self) -> Item | None:
        """Find a true value of other rows, another metric or another model, under the wanted name."""
        for mention in (each for each in self._suspects if telling_digits(each) > 1):
            others = self.case.explanations_of(mention)
            for other in sorted(others, key=lambda each: each.model not in self.models):
                if item := self._as_other(mention, other):
                    return item
        return None

    def _as_other(self, mention: Mention, other: Measurement) -> Item | None:
        is_own, same_metric = other.model in self.models, other.metric == self.wanted.metric
        if is_own and same_metric and self.wanted.rows == "test" and other.rows in ("train", "mixed"):
            item = self._wrong((mention,), say(f"mistakes.on_{other.rows}"), "training_rows")
            # For a model that was fitted on every row, the split's check has named that mistake.
            is_unsplit = other.model.trace is not None and other.model.trace.mask.all()
            cause = "train_test_overlap" if is_unsplit else item.cause
            return replace(item, kind="train_test_overlap", cause=cause)
        if is_own and same_metric and other.rows == self.wanted.rows and other.of:
            return replace(self._wrong((mention,), _other_way(other), "other_way"), basis="read")
        if telling_digits(mention) < TELLING_DIGITS:
            return None
        if is_own:
            name = value_name(other.metric, other.rows)
            item = self._wrong((mention,), say("mistakes.other_value", other=name), other.metric)
            return replace(item, basis="read") if same_metric else item
        if same_metric and other.rows == self.wanted.rows and other.model.name:
            return self._wrong((mention,), say("mistakes.other_model", other=model_name(other.model)))
        return None

    def _relative(self) -> Item | None:
        """Find a near relative that the rubric does not also ask for: adjusted R² for R², RMSE for MSE."""
        names = set(metric_type(self.wanted.metric).relatives.split()) - self.case.metrics_asked
        values = self.case.values_of(self.models)
        near = [each for each in values if each.metric in names and self.wanted.rows in (each.rows, None)]
        links = (Link(each, found) for each in near for found in self.linker.matches(each, any_label=True))
        if not (link := next(filter(self.linker.is_telling, links), None)):
            return None
        other = value_name(link.measurement.metric, None)
        why = say("checks.near_relative", **self._values(link.mentions), other=other)
        return self._question(link.mentions, why, likely=not gainsays(link.mentions[0], link.measurement))

    def _unexplained(self) -> Item | None:
        if not self._suspects:
            return None
        mentions, truth = (self._suspects[0],), next(iter(self.truths), None)
        if truth and self._was_all_seen:
            return replace(
                self._wrong(mentions, say("mistakes.unknown", right=[*truth.numbers[:4]])), basis="read"
            )
        number, spread = mentions[0].number, truth.spread if truth else None
        if spread and not number.percent and not spread[0] <= number.value <= spread[1]:
            why = say("checks.outside_range", **self._values(mentions), range=list(spread))
            return self._question(mentions, why, likely=False)
        return self._question(mentions, say("checks.cannot_confirm", **self._values(mentions)), likely=True)

    def _elsewhere(self) -> Item | None:
        """Find the value, or a telling part of it, under some other label. Labels can be misread."""
        for truth in self.truths:
            for mentions in self.linker.matches(truth, any_label=True):
                if id(mentions[0]) in self.linker.taken and not gainsays(mentions[0], truth):
                    question = self._question(mentions, say("checks.not_found", **self._names), likely=False)
                    return replace(question, kind="missing_metric")
                if not self._is_other_value(mentions[0], truth):
                    why = say("checks.other_label", **self._values(mentions))
                    return self._question(mentions, why, likely=not gainsays(mentions[0], truth))
        for part in filter(None, map(self._part_of, self.truths)):
            if id(part[0]) not in self.linker.taken:
                return self._question(part, say("checks.partly_shown", **self._values(part)), likely=True)
        return None

    def _is_other_value(self, mention: Mention, truth: Measurement) -> bool:
        """Whether the number's words name another metric or model, for which the run gave it too."""
        calls = (slip for model in self.case.all_models for slip in self.case.evidence.mistaken_calls(model))
        others = [
            *self.case.explanations_of(mention),
            *(s for s in calls if agrees(mention.number, s.numbers[0])),
        ]
        return bool(gainsays(mention, truth)) and any(not gainsays(mention, other) for other in others)

    def _part_of(self, truth: Measurement) -> Mentions | None:
        numbers = truth.numbers
        if truth.metric == "confusion_matrix":  # it may be shown as shares of each class
            counts = np.reshape(numbers, (round(len(numbers) ** 0.5), -1))
            shares = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).ravel().tolist()
            found = self.linker.matches(replace(truth, metric="share", numbers=tuple(shares)), any_label=True)
            return next(found, None)
        parts = (replace(truth, numbers=(number,)) for number in numbers if len(numbers) > 1)
        for mentions in (match for part in parts for match in self.linker.matches(part, any_label=True)):
            if telling_digits(mentions[0]) > TELLING_DIGITS and not self._is_other_value(mentions[0], truth):
                return mentions
        return None

    def _absent(self) -> Item:
        why = say("checks.missing_metric", **self._names)
        return Item(self.label, False, why=why, kind="missing_metric", absent="values", basis="derived")

    def _doubt(self) -> Message | None:
        """Why the value may be there after all, in a form that was not identified."""
        metric = self.wanted.metric
        strays = [
            mention
            for mention in self.case.unexplained
            if not mention.subject.metric and id(mention) not in self.linker.taken
            if self.linker.is_named_in_code(metric, mention) or self._may_be_rounded(mention)
            if any(can_follow(mention, model) for model in self.models)
        ]
        untied = (each for each in self.case.evidence.untied if each.metric == metric and each.called_in)
        is_stated = any(self.case.is_stated(truth) or self._is_implied(truth) for truth in self.truths)
        if strays or is_stated or not self._was_all_seen or self.linker.links(untied):
            return say("checks.not_found", **self._names)
        return None

    def _may_be_rounded(self, mention: Mention) -> bool:
        """`round(0.6997, 2)` prints as 0.7, which is too short to be tied to anything."""
        values = (truth.numbers[0] for truth in self.truths if len(truth.numbers) == 1)
        return any(abs(value - mention.number.value) <= mention.number.step / 20 for value in values)

    def _is_implied(self, truth: Measurement) -> bool:
        """Whether the value is a bar's height, or the ratio of two counts on a line: `162 of 171`."""
        evidence = self.case.evidence
        counts = (each for each in evidence.mentions if each.number.step >= 1 and each.number.value > 0)
        ratios = [
            part.number.value / whole.number.value
            for part, whole in pairwise(counts)
            if (part.output, part.line) == (whole.output, whole.line)
            and part.number.value < whole.number.value
        ]
        values = np.concatenate([ratios, *(heights for _, heights in evidence.bars)])
        return any(
            all(np.isclose(values, number * factor, rtol=1e-6, atol=0).any() for number in truth.numbers)
            for factor in factors(truth.metric, truth.numbers)
        )

    @property
    def _was_all_seen(self) -> bool:
        """Whether all predictions of these models were seen, with the true values for their rows."""
        if any(model.known_by != "library" for model in self.models):
            return bool(self.truths) and all(_is_seen(truth) for truth in self.truths)
        predictions = [prediction for model in self.models for prediction in model.predictions]
        if self.truths:
            return all(map(_is_seen, self.truths)) and all(p.role and p.output for p in predictions)
        is_recomputed = metric_type(self.wanted.metric).task is not None
        are_seen = all(p.certain and p.output and p.role and p.actual is not None for p in predictions)
        has_other_rows = any(model.perturbed or model.on("validation") for model in self.models)
        return is_recomputed and are_seen and not has_other_rows

    @property
    def _names(self) -> dict[str, Message]:
        name = value_name(self.wanted.metric, self.wanted.rows, self.wanted.of)
        return {"name": name, "model": model_name(self.wanted.model)}

    def _values(self, mentions: Mentions) -> dict[str, object]:
        return {**self._names, "place": mentions[0].place.message(), "shown": written(mentions)}

    def _wrong(self, mentions: Mentions, cause: Message, slip: str = "", of: Model | None = None) -> Item:
        values = self._values(mentions) | ({"model": model_name(of)} if of else {})
        why = say("checks.wrong_metric", **values, cause=cause)
        return replace(
            self._instead(mentions, "wrong_metric", why), cause=slip and f"{self.wanted.metric}:{slip}"
        )

    def _instead(self, mentions: Mentions, kind: str, why: Message) -> Item:
        self.linker.take(mentions)
        return replace(self._question(mentions, why), met=False, kind=kind, basis="derived")

    def _question(self, mentions: Mentions, why: Message, likely: bool | None = None) -> Item:
        first = mentions[0]
        return Item(
            self.label, None, written(mentions), None, first.place, why, quote=first.quote, likely=likely
        )


def _is_seen(truth: Measurement) -> bool:
    return truth.model.known_by != "reference" and (truth.prediction is None or truth.prediction.certain)


def _other_way(other: Measurement) -> Message:
    if other.of in AVERAGES:
        return say("mistakes.other_average", other=say(f"terms.average_{other.of}"))
    return say("mistakes.other_class")

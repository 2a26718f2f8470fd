"""The `true_metrics` check: whatever is shown as a metric is one that a model really gave."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from grader.catalog.metrics import is_result, metric_type
from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import clear, fault, joined, met, suspected, unsure, worst_of
from grader.checks.shortfall import Shortfall
from grader.checks.wording import model_name, value_name
from grader.course.spec import Yes
from grader.facts.events import PlotEvent
from grader.facts.measurement import Measurement
from grader.facts.measuring import as_numbers, constant_scores
from grader.facts.tables import Floats
from grader.language import Message, say
from grader.linking.labels import agreement, disagreement, gainsays, names_other_model
from grader.linking.links import TELLING_DIGITS, Link, Linker, can_follow, factors, telling_digits
from grader.linking.literals import typed_in
from grader.reading.mention import Mention
from grader.reading.numbers import agrees
from grader.terms import Metric

MOST_DOUBTS = 20  # of one metric; no more are looked into
FEWEST_POINTS = 3  # different values, for a curve to be told by them


def check_true_metrics(spec: Literal[True], case: Case) -> Outcome:
    label = say("checks.true_metrics_label")
    if not case.observed:
        return unsure(label, case.why_not_run)
    by_metric: dict[Metric, list[Mention]] = defaultdict(list)
    for mention in case.evidence.mentions:
        metric = mention.subject.metric
        if metric and is_result(metric) and not (mention.is_setting or case.is_given(mention.place.cell)):
            by_metric[metric].append(mention)
    outcomes = [_all_true(metric, mentions, case) for metric, mentions in by_metric.items()]
    outcomes += [*_mistaken_calls(case), *_mislabelled_curves(case), *_unread_metrics(case)][:1]
    if outcomes:
        return joined(outcomes)
    if any(map(case.is_reported, case.all_models)):
        return clear(label)
    return unsure(label, case.blind() or say("checks.no_metrics"), likely=False)


def _mistaken_calls(case: Case) -> Iterator[Outcome]:
    """Find library calls with wrong arguments, whose result has no metric's name or is a whole column.

    Each number of such a column alone is the true score of some class.
    """
    for slip in (slip for model in case.all_models for slip in case.evidence.mistaken_calls(model)):
        link = case.linker.find([slip])
        if link and not link.mentions[0].subject.metric:
            yield _slip(slip.metric, link.mentions[0], case) or met(value_name(slip.metric, None))
        elif link and slip.of == "each" and _differs_as_shown(link, case):
            why = say(f"mistakes.{slip.mistake}")
            yield suspected(value_name(slip.metric, None), "wrong_metric", why, link.mentions[0])


def _differs_as_shown(link: Link, case: Case) -> bool:
    slip, mentions = link
    truths = (
        each for each in case.measurements(slip.model) if (each.metric, each.of) == (slip.metric, slip.of)
    )
    is_right = any(mentions in case.linker.matches(truth) for truth in truths)
    return mentions[0].place.cell == slip.called_in and not is_right


def _mislabelled_curves(case: Case) -> Iterator[Outcome]:
    """Suspect a curve whose legend names the test rows and that shows training scores, or the reverse."""
    evidence = case.evidence
    for plot, layer in ((one, each) for one in evidence.record.of(PlotEvent) for each in one.layers):
        said, y = (
            layer.label and evidence.vocabulary.subject(layer.label).rows,
            evidence.record.table(layer.y),
        )
        if said in ("train", "test") and y and len(set(y.vector)) >= FEWEST_POINTS:
            other = "train" if said == "test" else "test"
            if _are_scores(y.vector, other, case) and not _are_scores(y.vector, said, case):
                why = say(f"checks.curve_of_{other}", label=layer.label)
                place = evidence.code.place(plot.cell)
                yield fault(say("checks.true_metrics_label"), "wrong_metric", why, place, basis="read")


def _are_scores(values: Floats, rows: str, case: Case) -> bool:
    own = (each for each in case.evidence.measurements if each.rows == rows and is_result(each.metric))
    scores = np.array([each.numbers[0] for each in own])
    forms = np.concatenate([scores, 1 - scores, 100 * scores])
    return bool(np.isin(values.round(9), forms.round(9)).all())


def _unread_metrics(case: Case) -> Iterator[Outcome]:
    """Ask about each long output whose unread middle names a metric."""
    for block, text in case.evidence.unread:
        labels = set(re.findall(r"[^\W\d][^\d\n:=]{0,40}2?", text))
        if any(is_result(case.evidence.vocabulary.subject(label).metric or "") for label in labels):
            why = say("checks.too_long", place=block.place.message())
            yield unsure(say("checks.true_metrics_label"), why, block.place, likely=True)


def _all_true(metric: Metric, mentions: list[Mention], case: Case) -> Outcome:
    label, doubts = value_name(metric, None), list[Outcome]()
    for mention in mentions:
        if len(doubts) < MOST_DOUBTS and (doubt := _doubt(metric, mention, label, case)):
            doubts.append(doubt)
    (true,) = clear(label, mentions[0].place).items
    return worst_of([*doubts, Outcome((replace(true, shown=mentions[0].number.text),))])


def _doubt(metric: Metric, mention: Mention, label: Message, case: Case) -> Outcome | None:
    values = sorted(case.explanations_of(mention), key=lambda each: -agreement(mention, each))
    truth = next((each for each in values if not gainsays(mention, each)), None)
    if why := typed_in(case.linker, (mention,), truth):
        is_a_target = telling_digits(mention) < TELLING_DIGITS and _true_ones_beside(mention, case)
        return None if is_a_target else suspected(label, "hardcoded_result", why, mention)
    if truth:
        return _left_over(mention, truth, label, case) or _on_logarithms(mention, truth, label, case)
    if _is_no_score(metric, mention, case):
        return None
    if slip := _slip(metric, mention, case):
        return slip
    made = values[0].prediction if values and values[0].metric == metric else None
    if values and ((made and made.cell == mention.place.cell) or telling_digits(mention) >= TELLING_DIGITS):
        return _mislabelled(mention, values[0], label)
    if _is_a_baseline(metric, mention, case):
        return None
    why = say("checks.metric_unexplained", place=mention.place.message(), shown=mention.number.text)
    return unsure(label, why, mention.place, likely=True)


def _is_no_score(metric: Metric, mention: Mention, case: Case) -> bool:
    """Whether a number only looks like a score: too large for a rate, or a count in a ratio or by a score."""
    number = mention.number
    if metric_type(metric).task == "classification" and metric_type(metric).is_share and number.value > 100:
        return True
    is_whole = number.step >= 1 and not number.percent
    if is_whole and any(number.text in ratio for ratio in re.findall(r"(\d+)[:/](\d+)", mention.quote)):
        return True
    return is_whole and any(other.line == mention.line for other in _true_ones_beside(mention, case))


def _is_a_baseline(metric: Metric, mention: Mention, case: Case) -> bool:
    """Whether it is the score of a constant guess, worked out by hand, and is not given as a model's."""
    models = [] if mention.own.family else [versions[0] for versions in case.graded]
    scores = (value for model in models for name, value, _ in constant_scores(model) if name == metric)
    numbers = (
        number * factor
        for value in scores
        for number in as_numbers(value)
        for factor in factors(metric, [number])
    )
    return any(agrees(mention.number, number) for number in numbers if math.isfinite(number))


def _true_ones_beside(mention: Mention, case: Case) -> list[Mention]:
    """The other numbers of its cell that are true values of the metric that it is labelled as."""
    others = (each for each in case.evidence.mentions if each.place.cell == mention.place.cell)
    return [
        other
        for other in others
        if other is not mention and other.number.step < 1
        if any(each.metric == mention.subject.metric for each in case.explanations_of(other))
    ]


def _slip(metric: Metric, mention: Mention, case: Case) -> Outcome | None:
    """Find a usual mistake that gives this number. It is proved only if a library call made it."""
    models = [m for m in case.all_models if can_follow(mention, m) and not names_other_model(mention.own, m)]
    label = value_name(metric, None)
    for rows in ("test", "train", "validation", "oob", None) if models else ():
        wanted = Measurement(models[-1], metric, (), rows)
        if found := Shortfall(case, Linker(case.evidence), label, wanted, (), models).slip_at(mention):
            # A score of predicted classes, where probabilities were wanted, is still the model's own.
            is_proved = found.basis == "observed" and not found.cause.endswith("from_labels")
            return Outcome((found if is_proved else replace(found, basis="read"),))
    return None


def _mislabelled(mention: Mention, truth: Measurement, label: Message) -> Outcome:
    is_trained_on = gainsays(mention, truth) == "rows" and mention.own.rows in ("test", "validation")
    kind = "train_test_overlap" if is_trained_on and truth.rows in ("train", "mixed") else "wrong_metric"
    return suspected(label, kind, _named_otherwise(mention, truth), mention)


def _named_otherwise(mention: Mention, truth: Measurement) -> Message:
    name = value_name(truth.metric, truth.rows, truth.of)
    values = {"place": mention.place.message(), "shown": mention.number.text}
    return say("checks.named_otherwise", **values, name=name, model=model_name(truth.model))


def _left_over(mention: Mention, truth: Measurement, label: Message, case: Case) -> Outcome | None:
    """Suspect an earlier model's score under the latest model's name, if the latest's own is not shown."""
    before = [model for model in case.all_models if can_follow(mention, model) and model.is_final]
    last = max(before, key=lambda model: (model.cell, model.fit or 0), default=None)
    if last is None or last.family != mention.subject.family or not disagreement(mention.subject, truth):
        return None
    is_own = any(each.model is last for each in case.explanations_of(mention))
    if is_own or truth.model.family == last.family or not truth.model.name or case.is_reported(last):
        return None
    return suspected(label, "wrong_metric", _named_otherwise(mention, truth), mention)


def _on_logarithms(mention: Mention, truth: Measurement, label: Message, case: Case) -> Outcome | None:
    """Suspect an error that was measured on logarithms, and is shown as money or as a percentage."""
    kind, words = metric_type(truth.metric), case.evidence.vocabulary.read(f"{mention.label} {mention.quote}")
    if truth.of != "logarithm" or kind.better != "lower" or words.cues("logarithm"):
        return None
    values = {"place": mention.place.message(), "shown": mention.number.text, "name": label}
    if kind.is_share:
        return suspected(label, "wrong_metric", say("checks.share_of_logarithms", **values), mention)
    why = say("checks.other_scale", **values)
    return suspected(label, "wrong_metric", why, mention) if words.cues("money") else None


TRUE_METRICS = CheckType(
    "true_metrics", Yes, "results", check_true_metrics, "Every metric that is shown is a model's own."
)

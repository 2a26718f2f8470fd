"""Finds a saved result that the code as it stands does not give.

Only numbers that the run accounts for are compared, which leaves out times, dates and addresses.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from math import inf

import numpy as np

from grader.catalog.metrics import metric_type
from grader.checks.case import Case
from grader.facts.events import RandomEvent, TransformEvent
from grader.facts.measurement import Measurement
from grader.facts.models import Model
from grader.language import Message, say
from grader.linking.links import TELLING_DIGITS, telling_digits
from grader.reading.mention import Mention
from grader.reading.numbers import agrees

# How far a result may move between versions of a library, as a share of its value.
ROUNDING = 2e-3
ITERATED = 0.05  # a solver stops elsewhere, another round is the best, or a tied row changes sides
CLOSED_FORM = {"linear", "naive_bayes", "pca", "hierarchical", "Ridge", "LinearDiscriminantAnalysis"}
ERRATIC = {"knn", "network"}  # tied neighbours, and training that magnifies the last digit
REDRAWN = {"forest", "bagging"}  # another version may draw other rows from the same seed
BY_GRADIENT = {"logistic", "svm"}
UNLIKE_SCALES = 1e3
WELL_POSED = 1e8  # the greatest condition number at which solvers agree
DIGITS_OF_DATA = 4
MOST_COMPARED = 500  # numbers in a cell
MOST_RESULTS = 12  # unnamed numbers in a cell. More are rows of data, whose order may differ
_CLOCK = re.compile(r"(?i)time|date|tqdm|version|memory|sizeof")


def stale_output(case: Case) -> tuple[Mention, Message] | None:
    """The first saved number that the code no longer gives, with the message about it."""
    if case.handed_in is None or not case.observed:
        return None
    then, now = _by_cell(case.handed_in.printed), _by_cell(case.evidence.printed)
    repeatable = _repeatable_cells(case)
    blocks = case.evidence.document.code
    printing = {block.place.cell for block in blocks if any(each.kind == "text" for each in block.outputs)}
    for cell in sorted(then.keys() - case.trouble.incomplete - case.trouble.spoiled):
        if cell not in now and (old := _no_longer_shown(then[cell], is_silent=cell not in printing)):
            return old, say("running.no_longer_shown", place=old.place.message(), saved=old.number.text)
        for old, new in _changes(then[cell], now[cell]) if cell in repeatable else ():
            if _gap(old, new) > _leeway(new, case):
                values = {"saved": old.number.text, "now": new.number.text}
                return old, say("running.stale", place=old.place.message(), **values)
    return None


def _no_longer_shown(then: list[Mention], *, is_silent: bool) -> Mention | None:
    """Find a saved result that is gone. Old libraries printed settings, so mostly scores count."""
    named = ((old, metric_type(old.subject.metric)) for old in then if old.subject.metric)
    return next((old for old, metric in named if metric.better or (is_silent and old.number.step < 1)), None)


def _by_cell(printed: list[Mention]) -> dict[int, list[Mention]]:
    cells = defaultdict(list)
    for mention in printed:
        if mention.place.cell and not mention.is_setting:
            cells[mention.place.cell].append(mention)
    return cells


def _repeatable_cells(case: Case) -> set[int]:
    """The cells with no unseeded draw, up to the first decisive such draw or the first unseen fit."""
    unseeded = [draw for draw in case.evidence.record.of(RandomEvent) if not draw.seeded]
    lost = case.trouble.hidden.get("models")
    end = min([*(draw.cell for draw in unseeded if draw.decisive), (lost and lost.cell) or inf])
    return {cell for cell in case.evidence.code.cells if cell < end} - {draw.cell for draw in unseeded}


def _changes(then: list[Mention], now: list[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Each new number that the saved output lacks, with the one that stands at its place under its label."""
    then, now = then[:MOST_COMPARED], now[:MOST_COMPARED]
    if [each.number.text for each in then] == [each.number.text for each in now]:
        return
    for label in dict.fromkeys(each.label for each in now):
        olds, news = ([each for each in side if each.label == label] for side in (then, now))
        for old, new in zip(olds, news, strict=True) if len(olds) == len(news) else ():
            if not (_same(old, new) or _is_among(new, then) or _is_among(old, now)):
                yield old, new


def _is_among(mention: Mention, others: list[Mention]) -> bool:
    """Whether `others` hold the same number. Another line's 0.8, or 1, is no rounding of a 0.83."""
    alike = (each for each in others if (each.number.step < 1) == (mention.number.step < 1))
    return any(
        _same(mention, each)
        if min(each.number.digits, mention.number.digits) > 1
        else _gap(mention, each) == 0
        for each in alike
    )


def _same(old: Mention, new: Mention) -> bool:
    is_rounded = agrees(old.number, new.number.value) or agrees(new.number, old.number.value)
    return is_rounded or _gap(old, new) <= ROUNDING


def _gap(old: Mention, new: Mention) -> float:
    a, b = abs(old.number.value), abs(new.number.value)  # a component's sign is arbitrary
    return abs(a - b) / max(a, b, 1e-12)


def _leeway(mention: Mention, case: Case) -> float:
    """How far a number may move between runs. If several models give it, the least steady decides."""
    explained = (each for each in case.explanations_of(mention) if _is_more_than_chance(mention, each))
    if measurements := [each for each in explained if (each.model.cell or 0) <= (mention.place.cell or inf)]:
        return max(_drift(each, case) for each in measurements)
    if _is_seeded_data(mention, case):
        return ROUNDING
    return ITERATED if _is_plain_arithmetic(mention, case) else inf


def _is_plain_arithmetic(mention: Mention, case: Case) -> bool:
    """A long fraction, in work that has so far fitted nothing, read no clock, and given the saved results."""
    cell, code = mention.place.cell or 0, case.evidence.code
    if not case.handed_in or mention.number.step >= 1 or telling_digits(mention) < TELLING_DIGITS:
        return False
    if not mention.subject.metric and len(_by_cell(case.evidence.printed)[cell]) > MOST_RESULTS:
        return False
    is_fitted = any(model.cell <= cell and model.family != "rules" for model in case.evidence.models)
    if is_fitted or any(_CLOCK.search(code.source(each)) for each in code.cells if each <= cell):
        return False
    saved, given = (
        {each.number.text for each in printed if (each.place.cell or 0) < cell and each.number.step < 1}
        for printed in (case.handed_in.printed, case.evidence.printed)
    )
    return bool(saved or mention.subject.metric) and saved == given


def _is_more_than_chance(mention: Mention, measurement: Measurement) -> bool:
    """Among the many numbers of a table, a short one equals some score by chance."""
    is_named = mention.subject.metric == measurement.metric or measurement.called_in == mention.place.cell
    return is_named or telling_digits(mention) > TELLING_DIGITS


def _drift(measurement: Measurement, case: Case) -> float:
    model, metric = measurement.model, metric_type(measurement.metric)
    if model.family in ERRATIC or not metric.better or case.evidence.breaks_ties_by_chance(model):
        return inf
    if model.family in REDRAWN and metric.task == "classification":
        return max(ITERATED, _two_standard_errors(measurement))
    if CLOSED_FORM.isdisjoint([model.family, model.name]):
        return inf if _stops_anywhere(model) else ITERATED
    if any(e.kind == "select" and e.cell <= model.cell for e in case.evidence.record.of(TransformEvent)):
        return ITERATED  # features that tie may be picked otherwise
    names = [name for name, _ in case.data.tables]
    if any(names.count(source.name) > 1 for source in case.evidence.sources.used):
        return ITERATED  # the student may have had another edition of the data
    x = model.x.values if model.x else None
    is_posed = x is not None and np.isfinite(x).all() and np.linalg.cond(x - x.mean(axis=0)) < WELL_POSED
    return ROUNDING if is_posed else ITERATED


def _two_standard_errors(rate: Measurement) -> float:
    """As a share of the rate. That of one class may rest on a handful of rows, and has no such bound."""
    actual, share = rate.prediction.actual if rate.prediction else None, rate.numbers[0]
    if actual is None or rate.of not in ("", "macro", "weighted") or not 0 < share <= 1:
        return inf
    return float(2 * np.sqrt((1 - share) / (share * len(actual))))


def _stops_anywhere(model: Model) -> bool:
    """A gradient solver ends far from the optimum where scales differ much. The intercept's scale is 1."""
    if model.family not in BY_GRADIENT or model.x is None or model.steps:
        return False
    spreads = np.append(np.nanstd(model.x.numbers, axis=0), 1)
    return bool(spreads.max() > UNLIKE_SCALES * spreads[spreads > 0].min())


def _is_seeded_data(mention: Mention, case: Case) -> bool:
    """Whether a long number is one of the first values of simulated data, or a column's summary."""
    draws = case.evidence.record.of(RandomEvent)
    if mention.number.digits < DIGITS_OF_DATA or not any(d.cell <= (mention.place.cell or 0) for d in draws):
        return False
    for values in (source.values for source in case.evidence.sources.used if not source.name):
        summaries = [values.mean(axis=0), values.std(axis=0, ddof=1), values.min(axis=0), values.max(axis=0)]
        known = np.concatenate([*summaries, *values[:6]])
        if np.abs(known - mention.number.value).min() <= mention.number.step / 2:
            return True
    return False

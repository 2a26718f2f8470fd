"""Calls that were given the test rows too, and whose answer the student's own code may have used on the data.

Nothing here is a proof: the features show what such a call is used for, but not that this call did it.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from grader.facts.events import AverageEvent, FitEvent, RankingEvent, SpreadEvent, TransformEvent
from grader.facts.lineage.leaks import How, Leak, holds_test_rows
from grader.facts.lineage.sites import site_of
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model
from grader.facts.record import Record

Call = AverageEvent | SpreadEvent | RankingEvent | TransformEvent | FitEvent


def calls_on_test(model: Model, train: Trace, test: Trace, record: Record) -> Iterator[Leak]:
    if model.x is None or not train.source.is_whole:
        return
    rankings = [call for call in record.of(RankingEvent) if call.width > model.x.width]
    if test.source is not train.source:
        joined = len(train.source) + len(test.source)
        yield from _suspected("ranking", (call for call in rankings if call.rows == joined))
        return

    def on_test(calls: Iterable[Call]) -> list[Call]:
        given = ((c, record.seen(c.x) if isinstance(c, TransformEvent | FitEvent) else c) for c in calls)
        return [
            c for c, x in given if x and x.rows <= len(train.source) and holds_test_rows(x.rows, train, test)
        ]

    spreads = on_test(record.of(SpreadEvent))
    scores = on_test(call for call in record.of(TransformEvent) if call.kind == "standardise" and call.fitted)
    modes = on_test(call for call in record.of(AverageEvent) if not call.values)
    fits = on_test(call for call in record.of(FitEvent) if call.task == "unsupervised")

    is_cut = bool(spreads or scores or fits) and _lost_its_extremes(train, test)
    if is_cut or _has_a_feature_by_hand(train):
        yield from _suspected("spread", spreads)
        yield from _suspected("step", fits)
    if is_cut:
        yield from _suspected("spread", scores)
    if modes and _had_text_gaps(train):
        yield from _suspected("filling", modes)
    yield from _suspected("ranking", on_test(rankings))


def _suspected(how: How, calls: Iterable[Call]) -> Iterator[Leak]:
    return (Leak(how, site_of(call), call.name, "read") for call in calls)


def _lost_its_extremes(train: Trace, test: Trace) -> bool:
    """The least or the greatest value of some column is in neither part."""
    data, kept = train.source.table, train.mask | test.mask
    numbers = np.delete(data.numbers, list(data.texts), axis=1)
    ends = np.hstack([numbers, -numbers])
    return bool((np.fmax.reduce(ends) > np.fmax.reduce(ends[kept])).any())


def _has_a_feature_by_hand(train: Trace) -> bool:
    """One that the student's own code made, and that is no copy of a numeric column or coding of a text."""
    texts = train.source.table.texts
    return any(
        not (origin.raw or history.steps)
        if origin
        else not (history.made_from and history.made_from <= texts)
        for origin, history in zip(train.origins, train.history, strict=False)
    )


def _had_text_gaps(train: Trace) -> bool:
    data = train.source.table
    return bool(np.isnan(data.numbers[train.rows][:, list(data.texts & train.made_from)]).any())


def steps_on_both(model: Model, record: Record) -> Iterator[Leak]:
    """Where rows were not followed: steps fitted on as many as the training and test rows together."""
    x = model.x or model.outline
    sizes = {x.rows + made.x.rows for made in model.on("test") if x and made.x}
    for step in (each for each in record.of(TransformEvent) if each.fitted and each.kind != "encode"):
        if (given := record.seen(step.x)) and given.rows in sizes:
            yield Leak("step", site_of(step), step.name, "read", step.kind)

"""Calls that were given the test rows too, and whose answer the student's own code may have used on the data.

Nothing here is a proof: the features show what such a call is used for, but not that this call did it.
"""

from collections.abc import Iterator

import numpy as np

from grader.facts.events import AverageEvent, FitEvent, RankingEvent, SpreadEvent, TransformEvent
from grader.facts.lineage.leaks import Leak, most_rows_apart
from grader.facts.lineage.sites import site_of
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model
from grader.facts.record import Record
from grader.facts.tables import Table


def calls_on_test(model: Model, train: Trace, test: Trace, record: Record) -> Iterator[Leak]:
    if model.x is None or test.source is not train.source or not train.source.is_whole:
        return
    sizes = range(most_rows_apart(train, test) + 1, len(train.source) + 1)

    def rows_of(call: TransformEvent | FitEvent) -> int:
        return table.rows if (table := record.seen(call.x)) else 0

    spreads = [call for call in record.of(SpreadEvent) if call.rows in sizes]
    scores = [call for call in record.of(TransformEvent) if call.kind == "standardise" and call.fitted]
    modes = [call for call in record.of(AverageEvent) if call.rows in sizes and not call.values]
    rankings = [call for call in record.of(RankingEvent) if call.rows in sizes and call.width > model.x.width]
    fits = [call for call in record.of(FitEvent) if call.task == "unsupervised" and rows_of(call) in sizes]
    cuts: list[SpreadEvent | TransformEvent] = [
        *spreads,
        *(each for each in scores if rows_of(each) in sizes),
    ]

    if cuts and _lost_its_extremes(train, test):
        yield from (Leak("cutting", site_of(call), call.name, "read") for call in cuts)
    if spreads and _is_capped_or_binned(model.x, train):
        yield from (Leak("cutting", site_of(call), call.name, "read") for call in spreads)
    if modes and _had_text_gaps(train):
        yield from (Leak("filling", site_of(call), call.name, "read") for call in modes)
    if fits and (_lost_its_extremes(train, test) or _has_a_new_feature(train)):
        yield from (Leak("step", site_of(call), call.name, "read") for call in fits)
    yield from (Leak("ranking", site_of(call), call.name, "read") for call in rankings)


def _lost_its_extremes(train: Trace, test: Trace) -> bool:
    """The least or the greatest value of some column is in neither part."""
    data, kept = train.source.table, train.mask | test.mask
    numbers = np.delete(data.numbers, list(data.texts), axis=1)
    ends = np.hstack([numbers, -numbers])
    return bool((np.fmax.reduce(ends) > np.fmax.reduce(ends[kept])).any())


def _is_capped_or_binned(x: Table, train: Trace) -> bool:
    """Some feature is made from a numeric column, and has fewer values than that."""
    data = train.source.table
    for j, (origin, history) in enumerate(zip(train.origins, train.history, strict=False)):
        if origin is None and len(history.made_from) == 1 and (k := min(history.made_from)) not in data.texts:
            known = np.isfinite(original := data.numbers[train.rows, k])
            if len(np.unique(x.numbers[known, j])) < len(np.unique(original[known])):
                return True
    return False


def _has_a_new_feature(train: Trace) -> bool:
    """One that is no copy of a numeric column and no coding of a text, as a cluster's number is."""
    texts = train.source.table.texts
    columns = zip(train.origins, train.history, strict=False)
    return any(not (origin or (each.made_from and each.made_from <= texts)) for origin, each in columns)


def _had_text_gaps(train: Trace) -> bool:
    data = train.source.table
    return bool(np.isnan(data.numbers[train.rows][:, list(data.texts & train.made_from)]).any())

"""Variable importance, which may be printed or plotted, raw or rescaled, in any order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from grader.checks.case import Case
from grader.checks.model import Outcome
from grader.checks.wording import fault, met, model_name, unsure
from grader.document.model import Place
from grader.evidence.events import PlotEvent, ValuesEvent
from grader.evidence.models import Model
from grader.evidence.tables import Floats
from grader.language import Message, say

TOP = 5  # showing the most important few is enough
MOST_NUMBERS = 2000


def check_importance(label: Message, models: Sequence[Model], case: Case) -> Outcome:
    for model in models:
        if place := _where_shown(_known(model, case), model, case):
            return met(label, place=place)
    for model in models:
        # Permutation by hand, or a hand-written model's measure, cannot be replayed, only seen.
        if (model.perturbed or model.known_by == "hand") and (
            place := _where_shown(_held(model, case), model, case)
        ):
            return met(label, place=place)
    if place := next(filter(None, (_permuted_and_listed(model, case) for model in models)), None):
        return met(label, place=place)
    best = model_name(models[0].family, models[0].settings)
    for other in (model for model in case.all_models if model not in models):
        if place := _where_shown(_known(other, case), other, case):
            name = model_name(other.family, other.settings)
            why = say("checks.importance_of_other", place=place.message(), other=name, model=best)
            return fault(label, "wrong_metric", why, place) if name != best else unsure(label, why, place)
    name = say("terms.importance")
    if (blind := case.blind("values")) or _might_be_displayed(models[0], case):
        return unsure(label, blind or say("checks.not_found", name=name, model=best))
    return fault(label, "missing_metric", say("checks.missing_metric", name=name, model=best))


def _permuted_and_listed(model: Model, case: Case) -> Place | None:
    """A cell that predicts with each feature altered, and prints a number of its own for each."""
    width = model.x.width if model.x else 0
    strays = Counter(
        shown.place.cell
        for shown in case.evidence.shown
        if shown.number.step < 1 and not shown.is_setting and id(shown) not in case.explanations
    )
    cells = [cell for cell, count in model.perturbed.items() if min(count, strays[cell] + 1) >= width > 0]
    return case.evidence.code.place(cells[0]) if cells else None


def _known(model: Model, case: Case) -> list[Floats]:
    return [np.array(q.numbers) for q in case.quantities(model) if q.metric == "importance"]


def _held(model: Model, case: Case) -> list[Floats]:
    """Vectors with a value for each feature, from the cells that are about importance."""
    record, width = case.evidence.record, model.x.width if model.x else 0
    about = model.perturbed.keys() | {
        c for c in case.evidence.code.cells if "importance" in case.evidence.names_in(c)
    }
    events = [
        e
        for e in record.of(ValuesEvent)
        if e.cell >= model.cell and (e.cell in about or model.known_by == "hand")
    ]
    tables = {table for event in events for array in event.arrays.values() if (table := record.table(array))}
    columns = [column for table in tables if len(table) == width for column in table.values.T]
    bars = [values for cell, values in _bars(case) if cell in about and len(values) == width]
    moments = [model.x.values.mean(axis=0), model.x.values.std(axis=0)] if model.x else []
    return [
        vector
        for vector in columns + bars
        if (vector != vector.round()).any()
        and not any(np.allclose(vector, other, atol=0.05) for other in moments)
    ]


def _bars(case: Case) -> Iterator[tuple[int, Floats]]:
    for plot in case.evidence.record.of(PlotEvent):
        layers = [(layer, case.evidence.record.table(layer.y)) for layer in plot.layers]
        if bars := [table.vector for layer, table in layers if table and layer.kind == "bars"]:
            yield plot.cell, np.concatenate(bars)


def _displays(case: Case) -> Iterator[tuple[int | None, Floats, Floats]]:
    """Each cell's numbers with their precision, then each plot's."""
    cells = defaultdict(list)
    for shown in case.evidence.shown:
        cells[shown.place.cell].append(shown.number)
    for cell, numbers in cells.items():
        yield cell, np.array([n.value for n in numbers]), np.array([n.step for n in numbers])
    record = case.evidence.record
    dots = [
        (plot.cell, table.vector)
        for plot in record.of(PlotEvent)
        for layer in plot.layers
        for table in map(record.table, (layer.x, layer.y))
        if table and layer.kind in ("points", "line") and len(table) <= 50
    ]
    for cell, values in [*_bars(case), *dots]:
        yield cell, values, 1e-6 * np.abs(values)


def _where_shown(vectors: Sequence[Floats], model: Model, case: Case) -> Place | None:
    tops = [
        np.sort(np.abs(form))[::-1][:TOP] for vector in vectors if vector.any() for form in _forms(vector)
    ]
    for cell, values, steps in _displays(case) if tops else ():
        if (cell is None or cell >= model.cell) and len(values) <= MOST_NUMBERS:
            for top in tops:
                close = (np.abs(np.abs(values) - top[:, None]) <= steps * 0.5001) & (steps <= top[0] / 20)
                if close.any(axis=1).all() and close.any(axis=0).sum() >= len(top):
                    return case.evidence.code.place(cell)
    return None


def _forms(vector: Floats) -> list[Floats]:
    size = np.abs(vector)
    shares = [
        vector,
        size / size.sum(),
        size / size.max(),
        (vector - vector.min()) / max(np.ptp(vector), 1e-300),
    ]
    positive = (
        [np.maximum(vector, 0) / np.maximum(vector, 0).sum(), vector / vector.sum()]
        if vector.sum() > 0
        else []
    )
    return [form * factor for form in shares + positive for factor in (1, 100)]


def _might_be_displayed(model: Model, case: Case) -> bool:
    """A cell about importance prints or plots something, or any cell has a value for each feature."""
    width, cell = model.x.width if model.x else 0, model.cell
    lists = Counter(
        (s.place.cell, s.output)
        for s in case.evidence.shown
        if id(s) not in case.explanations and not s.is_setting
    )
    displays = [(at, count) for (at, _), count in lists.items()] + [
        (at, len(bars)) for at, bars in _bars(case)
    ]
    displays += [(plot.cell, 0) for plot in case.evidence.record.of(PlotEvent)]
    return any(
        "importance" in case.evidence.names_in(at) or (count == width and (at or cell) >= cell)
        for at, count in displays
    )

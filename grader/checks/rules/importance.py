"""Variable importance, which may be printed or plotted, raw or rescaled, in any order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from grader.checks.case import Case
from grader.checks.model import Outcome
from grader.checks.observing import met, missing, unsure
from grader.checks.wording import model_name
from grader.document.model import Place
from grader.facts.events import PlotEvent, ValuesEvent
from grader.facts.models import Model
from grader.facts.tables import Floats
from grader.language import Message, say

TOP = 5  # showing the most important few is enough
MOST_NUMBERS = 2000
MANY_TRIALS = 100
LEAST_LIKENESS = 0.95  # as a correlation


def check_importance(label: Message, models: Sequence[Model], case: Case) -> Outcome:
    for model in models:
        if place := _where_shown(_known(model, case), model, case):
            return met(label, place=place)
    best = model_name(models[0])
    for other in (model for model in case.all_models if model not in models):
        if place := _where_shown(_known(other, case), other, case):
            name = model_name(other)
            why = say("checks.importance_of_other", place=place.message(), other=name, model=best)
            if name == best or any(model.perturbed for model in models):  # its own may be shown as well
                return unsure(label, why, place, likely=True)
            return missing(label, "wrong_metric", why, place, among="values")
    for model in models:
        if place := _where_shown(_alike(model, case), model, case):
            return met(label, place=place)
    name = say("terms.importance")
    if _might_be_displayed(models[0], case):
        is_named = any("importance" in case.evidence.names_in(cell) for cell in case.evidence.code.cells)
        return unsure(label, say("checks.not_found", name=name, model=best), likely=is_named)
    return missing(
        label, "missing_metric", say("checks.missing_metric", name=name, model=best), among="values"
    )


def _known(model: Model, case: Case) -> list[Floats]:
    return [np.array(each.numbers) for each in case.values_of([model], "importance")]


def _alike(model: Model, case: Case) -> list[Floats]:
    """The student's own vectors that follow a recomputed importance, such as the median of the repeats.

    A function that is called hundreds of times is not seen to the end. Then a vector counts if it comes from
    the cell that shuffled the features.
    """
    known = [vector for vector in _known(model, case) if np.ptp(vector)]
    width = model.x.width if model.x else 0
    cut_short = {
        c for c, trials in model.perturbed.items() if model.known_by == "hand" and trials > MANY_TRIALS
    }
    about = set(case.evidence.code.cells) if model.known_by == "hand" else _about(model, case)
    return [
        vector
        for cell, vector in _vectors(case, width)
        if cell >= model.cell and (vector != vector.round()).any()
        if cell in cut_short or (cell in about and any(_follows(vector, k) for k in known))
    ]


def _about(model: Model, case: Case) -> set[int]:
    named = {cell for cell in case.evidence.code.cells if "importance" in case.evidence.names_in(cell)}
    return named | model.perturbed.keys()


def _follows(vector: Floats, known: Floats) -> bool:
    return len(vector) == len(known) and np.corrcoef(abs(vector), abs(known))[0, 1] > LEAST_LIKENESS


def _vectors(case: Case, length: int) -> Iterator[tuple[int, Floats]]:
    record = case.evidence.record
    held = ((e.cell, record.table(array)) for e in record.of(ValuesEvent) for array in e.arrays.values())
    for cell, table in dict.fromkeys(held):
        if table and len(table) == length:
            yield from ((cell, column) for column in table.values.T)
    yield from ((cell, values) for cell, values in case.evidence.bars if len(values) == length)


def _displays(case: Case) -> Iterator[tuple[int | None, Floats, Floats]]:
    """Each cell's numbers with their precision, then each plot's."""
    cells = defaultdict(list)
    for mention in case.evidence.mentions:
        cells[mention.place.cell].append(mention.number)
    for cell, numbers in cells.items():
        values = np.array([number.value for number in numbers])
        yield cell, values, np.maximum([number.unpadded_step for number in numbers], _grain(values))
    record = case.evidence.record
    dots = [
        (plot.cell, table.vector)
        for plot in record.of(PlotEvent)
        for layer in plot.layers
        for table in map(record.table, (layer.x, layer.y))
        if table and layer.kind in ("points", "line") and len(table) <= 50
    ]
    for cell, values in [*case.evidence.bars, *dots]:
        yield cell, values, 1e-6 * np.abs(values)


def _grain(values: Floats) -> float:
    """The step that all the values were rounded to, which a form such as `2.460e-01` hides."""
    for step in (0.1, 0.01, 0.001, 1e-4):
        if np.allclose(values / step, (values / step).round(), 0, 1e-6):
            return step
    return 0


def _where_shown(vectors: Sequence[Floats], model: Model, case: Case) -> Place | None:
    tops = [_greatest(form) for vector in vectors if vector.any() for form in _forms(vector)]
    for cell, values, steps in _displays(case) if tops else ():
        if (cell is None or cell >= model.cell) and len(values) <= MOST_NUMBERS:
            for top in tops:
                close = (np.abs(np.abs(values) - top[:, None]) <= steps * 0.5001) & (steps <= top[0] / 20)
                if close.any(axis=1).all() and close.any(axis=0).sum() >= len(top):
                    return case.evidence.code.place(cell)
    return None


def _greatest(vector: Floats) -> Floats:
    """A shallow tree leaves most features at 0, and those need not be shown."""
    top = np.sort(np.abs(vector))[::-1][:TOP]
    return top[: max(np.count_nonzero(top), 2)]


def _forms(vector: Floats) -> list[Floats]:
    """The usual ways to rescale importances before they are shown."""
    size, positive = np.abs(vector), np.maximum(vector, 0)
    from_zero_to_one = (vector - vector.min()) / max(np.ptp(vector), 1e-300)
    forms = [vector, size / size.sum(), size / size.max(), from_zero_to_one]
    if vector.sum() > 0:
        forms += [positive / positive.sum(), vector / vector.sum()]
    return [form * factor for form in forms for factor in (1, 100)]


def _might_be_displayed(model: Model, case: Case) -> bool:
    """Whether a cell about importance shows something, or any cell shows a value for each feature."""
    width, cell = model.x.width if model.x else 0, model.cell
    unknown = (s for s in case.evidence.mentions if id(s) not in case.explanations and not s.is_setting)
    lists = Counter((mention.place.cell, mention.output) for mention in unknown)
    displays = [(at, count) for (at, _), count in lists.items()]
    displays += [(at, len(bars)) for at, bars in case.evidence.bars]
    displays += [(plot.cell, 0) for plot in case.evidence.record.of(PlotEvent)]
    held = [v for at, v in _vectors(case, width) if at >= cell and (v != v.round()).any()]
    return bool(model.perturbed or _where_shown(held, model, case)) or any(
        "importance" in case.evidence.names_in(at) or (count == width and (at or cell) >= cell)
        for at, count in displays
    )

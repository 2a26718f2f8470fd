"""The `runs` check: the code runs to its end, and the saved outputs are its own."""

from collections import defaultdict
from statistics import median
from typing import Literal

import numpy as np

from grader.checks.case import RESULTS, Case
from grader.checks.check_type import CheckType
from grader.checks.diagnosis import explain
from grader.checks.matching import COUNTS, RATES
from grader.checks.model import Outcome
from grader.checks.observing import fault, joined, met, unsure
from grader.course.spec import Yes
from grader.facts.events import RandomEvent
from grader.language import Message, say
from grader.reading.mention import Mention
from grader.reading.numbers import agrees
from grader.terms import Family

DRIFT = 2e-3  # of a value; library versions differ by less
UNSTEADY_DRIFT = 0.05  # for the other methods; another seed moves them further
FOREST_DRIFT = 0.01  # seeded, they differ only between some versions of a library
FORESTS = {"bagging", "forest"}
STEADY_STARTS = 20  # with this many, k-means finds the same partition whatever its random numbers
MANY_VALUES = 4
ITERATIVE = {"boosting", "logistic"}
# With a seed, these give the same result on every machine.
STEADY = {"linear", "logistic", "knn", "svm", "naive_bayes", "tree", "hierarchical", "dbscan", "pca"}


def check_runs(spec: Literal[True], case: Case) -> Outcome:
    label = say("checks.runs_label")
    ran, current = _to_the_end(label, case), _is_current(case)
    # Current outputs earn nothing where the code fails, but stale ones are still named.
    return joined([ran, current]) if current and (ran.items[0].met or current.items[0].kind) else ran


def _to_the_end(label: Message, case: Case) -> Outcome:
    trouble, code = case.trouble, case.evidence.code
    if trouble.error:
        cell, error = trouble.error
        place = code.place(cell)
        why = say("checks.cell_error", place=place.message(), name=error.name, text=error.text.strip()[:300])
        return joined([fault(label, "cell_error", why, place, code.source(cell)[:300]), *_stops(label, case)])
    if trouble.obstacle:
        return unsure(label, trouble.obstacle[1], code.place(trouble.obstacle[0]))
    if not case.observed:
        return unsure(label, case.why_not_run)
    return joined(_stops(label, case)) if trouble.stops else met(label)


def _stops(label: Message, case: Case) -> list[Outcome]:
    outcomes = []
    for stop in case.trouble.stops:
        place = case.evidence.code.place(stop.cell)
        why = say(f"checks.stop_{stop.reason}", place=place.message())
        if stop.reason == "died":  # the student's doing or the machine's: a person decides, and is told
            outcomes.append(fault(label, "cell_error", why, place, basis="read"))
        else:
            outcomes.append(fault(label, stop.reason, why, place))
    return outcomes


def _is_current(case: Case) -> Outcome | None:
    """Results that differ on a re-run are stale only if the work is seeded and the method is steady."""
    saved, evidence = case.handed_in, case.evidence
    if saved is None or not case.observed:
        return None
    ends = [case.trouble.first_cell, evidence.first_unseeded.cell if evidence.first_unseeded else None]
    end = min(filter(None, ends), default=None)
    then, now = _by_cell(saved.printed), _by_cell(evidence.printed)
    cells = [cell for cell in now if cell in then and (end is None or cell < end)]
    silent = (
        old for cell in sorted(then.keys() - now.keys()) if end is None or cell < end for old in then[cell]
    )
    if old := next((old for old in silent if old.subject.metric in RESULTS), None):
        why = say("checks.no_longer_shown", place=old.place.message(), saved=old.number.text)
        return fault(say("checks.current_label"), "stale_output", why, old.place, old.quote)
    changed = [
        (old, new)
        for cell in cells
        for old, new in _changes(then[cell], now[cell], case)
        if not any(evidence.breaks_ties_by_chance(quantity.model) for quantity in explain(case, new))
    ]
    label = say("checks.current_label")
    steady = [
        (old, new) for old, new in changed if _is_steady(new, case) and _gap(old, new) > _leeway(new, case)
    ]
    gaps = [_gap(old, new) for old, new in changed]
    families = {quantity.model.family for _, new in changed for quantity in explain(case, new)}
    is_close = not gaps or median(gaps) <= (
        FOREST_DRIFT if families and families <= FORESTS else UNSTEADY_DRIFT
    )
    if not steady and (is_close or _is_chaos(families, changed, cells, case)):
        return met(label) if cells else None
    old, new = (steady or changed)[0]
    values = {"place": old.place.message(), "saved": old.number.text, "now": new.number.text}
    if steady:
        return fault(label, "stale_output", say("checks.stale", **values), old.place, old.quote)
    return unsure(label, say("checks.differs_here", **values), old.place)


def _is_chaos(
    families: set[Family], changed: list[tuple[Mention, Mention]], cells: list[int], case: Case
) -> bool:
    """Networks alone moved, in many values at once, while another result shows that the data is the same."""
    saved = {shown.number.text for shown in case.handed_in.printed} if case.handed_in else set()
    kept = (s for s in case.evidence.printed if s.place.cell in cells and s.number.text in saved)
    same_data = any(shown.number.digits >= 4 and _is_result(shown, case) for shown in kept)
    return families == {"network"} and len(changed) >= MANY_VALUES and same_data


def _gap(old: Mention, new: Mention) -> float:
    return abs(old.number.value - new.number.value) / max(abs(old.number.value), abs(new.number.value), 1e-12)


def _leeway(shown: Mention, case: Case) -> float:
    """Results move a little with the edition of the data, and iterative fits with the library's version."""
    names, quantities = [name for name, _ in case.data.tables], explain(case, shown)
    has_editions = any(names.count(source.name) > 1 for source in case.evidence.sources.used)
    counted = any(quantity.metric in RATES | COUNTS for quantity in quantities)
    is_iterative = any(quantity.model.family in ITERATIVE for quantity in quantities)
    return UNSTEADY_DRIFT if is_iterative or (has_editions and not counted) else DRIFT


def _by_cell(printed: list[Mention]) -> dict[int, list[Mention]]:
    cells = defaultdict(list)
    for shown in printed:
        if shown.place.cell and not shown.is_setting:
            cells[shown.place.cell].append(shown)
    return cells


def _changes(then: list[Mention], now: list[Mention], case: Case) -> list[tuple[Mention, Mention]]:
    """Results and data of the re-run that the saved output lacks, each with what stands there instead.

    Only numbers that the run accounts for are compared, which leaves out times, dates and addresses.
    """
    if [shown.number.text for shown in then] == [shown.number.text for shown in now]:
        return []
    then, now = then[:500], now[:500]
    gone = [old for old in then if not any(_same(old, new) for new in now)]
    changes = []
    for new in now:
        if (_is_result(new, case) or _is_data(new, case)) and not any(_same(old, new) for old in then):
            alike = [old for old in gone if old.label == new.label]
            changes += [(min(alike, key=lambda old: old.row != new.row), new)] if alike else []
    return changes


def _same(old: Mention, new: Mention) -> bool:
    a, b = abs(old.number.value), abs(new.number.value)  # a component's sign is arbitrary
    return (
        abs(a - b) <= DRIFT * b
        or agrees(old.number, new.number.value)
        or agrees(new.number, old.number.value)
    )


def _is_result(shown: Mention, case: Case) -> bool:
    found = case.matcher.options(explain(case, shown))
    return any(shown is member for _, match in found for member in match)


def _is_data(shown: Mention, case: Case) -> bool:
    """One of the first values of seeded data, or a column's summary, in too many digits for chance."""
    draws = case.evidence.record.of(RandomEvent)
    if shown.number.digits < 4 or not any(draw.cell <= (shown.place.cell or 0) for draw in draws):
        return False
    for values in (source.values for source in case.evidence.sources.used):
        summaries = [values.mean(axis=0), values.std(axis=0, ddof=1), values.min(axis=0), values.max(axis=0)]
        known = np.concatenate([*summaries, *values[:6]])
        if np.abs(known - shown.number.value).min() <= shown.number.step / 2:
            return True
    return False


def _is_steady(shown: Mention, case: Case) -> bool:
    """R's boosting draws its folds in worker processes, whose random numbers differ from ours."""
    steady = STEADY | ({"boosting"} if case.evidence.language == "python" else set())
    models = {quantity.model for quantity in explain(case, shown)}
    return all(m.family in steady or float(m.settings.get("starts", 0)) >= STEADY_STARTS for m in models)


RUNS = CheckType(
    "runs", Yes, "execution", check_runs, "The code runs to its end, and its saved outputs are current."
)

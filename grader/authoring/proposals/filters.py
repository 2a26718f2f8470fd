"""Which rows a handout keeps: a condition on columns that it names, which gives just the solution's rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.authoring.request import Request
from grader.authoring.steps import Force, Term, text_of
from grader.authoring.survey import FORECASTS
from grader.checks.rules.data.rows import rows_outside, surely_among
from grader.course.data_specs import Range
from grader.facts.lineage.overlap import repeated_rows
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model
from grader.facts.statistics.variables import key
from grader.facts.tables import Table

_SIDES = (("at_least", "above"), ("at_most", "below"))


@dataclass
class Filter:
    only: dict[str, Any] = field(default_factory=dict)  # as in the `data` check
    terms: list[Term] = field(default_factory=list)
    is_sure: bool = True


def asked(request: Request, models: Sequence[Model]) -> Filter:
    found, sides = Filter(), _rows_used(models)
    if not sides:
        return found
    table = sides[0].source.table
    columns, outside = {key(name): name for name in table.columns}, np.zeros(len(table), dtype=bool)
    for term in request.terms:
        name = columns.get(key(term.name("column") or ""))
        if not name or _is_offered(term):
            continue
        conditions = _classes if table.columns.index(name) in table.texts else _limits
        for kept, stating in conditions(term, name, sides):
            if ((left_out := _outside(table, name, kept)) & ~outside).any():
                outside |= left_out
                found.only[name] = found.only.get(name, {}) | kept if isinstance(kept, dict) else kept
                found.terms += [term, *stating]
                found.is_sure &= _is_ordered(term)
    return found if _are_all_used(~outside, sides) else Filter()


def _rows_used(models: Sequence[Model]) -> list[Trace]:
    """Empty unless all are known: rows that seem left out may be those that were tested on."""
    own = [model.trace for model in models]
    if not (own[0] and own[0].source.is_whole) or any(model.family in FORECASTS for model in models):
        return []
    every = [*own, *(each.trace for model in models for each in model.predictions if each.role)]
    sides = [rows for rows in dict.fromkeys(every) if rows and rows.source is own[0].source]
    return sides if all(every) else []


def _is_offered(column: Term) -> bool:
    hedges = (term for term in column.step.sentence if term.cues("optional", "may", "example"))
    return column.step.is_optional or any(term.bracket in (None, column.bracket) for term in hedges)


def _is_ordered(column: Term) -> bool:
    """Unlike `handle any age above 100` and `drop or cap it`, after which a student may keep the rows."""
    sentence = column.step.sentence
    is_told = any(
        t.cues("only") or (t.cues("removed", "filter") and t.force == Force.ASKED) for t in sentence
    )
    return is_told and not any(term.cues("if", "or") for term in sentence)


def _limits(column: Term, name: str, sides: list[Trace]) -> Iterator[tuple[dict[str, float], list[Term]]]:
    """On each side, the tightest that a number of the sentence gives and the solution keeps to."""
    table = sides[0].source.table
    for words in _SIDES:
        stated = (({w: v}, [t]) for t in column.step.sentence for v in sorted(t.values) for w in words)
        held = [each for each in stated if not surely_among(sides, _outside(table, name, each[0]))]
        yield from sorted(held, key=lambda each: -_outside(table, name, each[0]).sum())[:1]


def _classes(column: Term, name: str, sides: list[Trace]) -> Iterator[tuple[list[str], list[Term]]]:
    """Those that the solution keeps, if the sentence names them all, or all the others."""
    table = sides[0].source.table
    index = table.columns.index(name)
    labels = table.labels(index)
    every = set(labels[np.isfinite(table.numbers[:, index])].tolist())
    said = {each for each in every if key(each) and key(each) in key(text_of(column.step.sentence))}
    kept = {each for each in said if surely_among(sides, labels == each)}
    for classes in (kept, every - (said - kept)) if said else ():
        if classes and not surely_among(sides, _outside(table, name, sorted(classes))):
            yield sorted(classes), []
            return


def _outside(table: Table, name: str, kept: dict[str, float] | list[str]) -> NDArray[np.bool_]:
    return rows_outside(table, name, Range(**kept) if isinstance(kept, dict) else tuple(kept))


def _are_all_used(kept: NDArray[np.bool_], sides: list[Trace]) -> bool:
    """But for duplicates and rows with gaps, which may have been dropped."""
    is_complete = np.isfinite(sides[0].source.table.numbers).all(axis=1)
    fewest = len(np.unique(repeated_rows(sides[0])[kept & is_complete]))
    return bool(fewest <= np.any([rows.mask for rows in sides], axis=0).sum())

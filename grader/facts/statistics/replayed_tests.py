"""Runs the common tests again, so that one which a student worked out by hand is known by its values."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from types import SimpleNamespace
from typing import Any

import numpy as np

from grader.facts.measurement import Measurement
from grader.facts.statistics.summary_measurements import StatisticalTest
from grader.facts.statistics.variables import MOST_LEVELS, key
from grader.facts.tables import Floats, Table

Replay = tuple[str, Any]  # the method, and scipy's result


def replayed_tests(
    kind: str, names: Sequence[str], tables: Sequence[Table], null_value: float | None
) -> list[list[Measurement]]:
    """The values of each usual form of the test, on each table that holds the named columns."""
    found = []
    for table in tables if kind in _REPLAYS and names else ():
        headers = list(map(key, table.columns))
        if set(map(key, names)) <= set(headers):
            rows = table.values[:, [headers.index(key(name)) for name in names]]
            rows = rows[np.isfinite(rows).all(axis=1)]
            with warnings.catch_warnings(action="ignore"):
                replays = list(_REPLAYS[kind](rows, null_value)) if len(rows) > 2 else []
            found += [_measurements(kind, method, result) for method, result in replays]
    return found


def _measurements(kind: str, method: str, result: Any) -> list[Measurement]:
    test = StatisticalTest(kind, {"method": method}, 0, "test", "hand")
    values = [("statistic", result.statistic), ("p_value", result.pvalue)]
    if kind in ("t_test", "correlation"):
        values.append(("p_value", result.pvalue / 2))  # one-sided
    return [Measurement(test, metric, (float(value),)) for metric, value in values if np.isfinite(value)]


def _stats() -> Any:
    from scipy import stats  # it takes a second to load, and few rubrics need it

    return stats


def _groups(rows: Floats) -> list[Floats]:
    levels = np.unique(rows[:, -1])
    is_grouped = rows.shape[1] == 2 and 1 < len(levels) <= MOST_LEVELS
    return [rows[rows[:, 1] == level, 0] for level in levels] if is_grouped else []


def _t_tests(rows: Floats, null_value: float | None) -> Iterator[Replay]:
    if rows.shape[1] == 1 and null_value is not None:
        yield "one_sample", _stats().ttest_1samp(rows[:, 0], null_value)
    if rows.shape[1] == 2:
        groups = _groups(rows) if len(_groups(rows)) == 2 else rows.T  # or a column for each group
        yield from (("two_sample", _stats().ttest_ind(*groups, equal_var=pooled)) for pooled in (True, False))
        yield "paired", _stats().ttest_rel(*rows.T)


def _anova(rows: Floats, _: float | None) -> Iterator[Replay]:
    if rows.shape[1] > 1:
        yield "f", _stats().f_oneway(*(_groups(rows) or rows.T))


def _rank_tests(rows: Floats, _: float | None) -> Iterator[Replay]:
    """Either sample may come first, and the p-value may be exact, or normal with or without a correction."""
    stats, groups = _stats(), _groups(rows)
    if groups:
        yield "kruskal", stats.kruskal(*groups)
    for method, corrected in ("auto", True), ("asymptotic", True), ("asymptotic", False):
        for first, second in permutations(groups) if len(groups) == 2 else ():
            yield "mann_whitney", stats.mannwhitneyu(first, second, corrected, method=method)
        for first, second in permutations(rows.T) if rows.shape[1] == 2 else ():
            gains = first - second
            positive = stats.rankdata(np.abs(gains[gains != 0]))[gains[gains != 0] > 0].sum()
            p = stats.wilcoxon(gains, correction=corrected, method=method).pvalue if gains.any() else np.nan
            yield "wilcoxon", SimpleNamespace(statistic=positive, pvalue=p)


def _chi_square(rows: Floats, _: float | None) -> Iterator[Replay]:
    if _groups(rows) and _groups(rows[:, ::-1]):
        counts = _stats().contingency.crosstab(*rows.T).count
        yield from (("independence", _stats().chi2_contingency(counts, yates)) for yates in (True, False))


def _correlation(rows: Floats, _: float | None) -> Iterator[Replay]:
    if rows.shape[1] == 2:
        yield "pearson", _stats().pearsonr(*rows.T)
        yield "spearman", _stats().spearmanr(*rows.T)


_REPLAYS: dict[str, Callable[[Floats, float | None], Iterator[Replay]]] = {
    "t_test": _t_tests,
    "anova": _anova,
    "rank_test": _rank_tests,
    "chi_square": _chi_square,
    "correlation": _correlation,
}

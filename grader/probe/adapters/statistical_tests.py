"""The statistical tests of scipy and statsmodels.

A test counts whoever calls it, since `frame.apply(shapiro)` and a model's `summary()` do so for the student.
"""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from .. import summaries
from ..kit import Call, watch, when_imported
from ..summaries import Values, term_values, values
from ..tables import is_pandas

# Besides every function of `scipy.stats` that has "test" in its name.
_SCIPY = (
    "f_oneway kruskal friedmanchisquare alexandergovern mannwhitneyu ranksums wilcoxon brunnermunzel "
    "chisquare power_divergence pearsonr spearmanr kendalltau pointbiserialr shapiro anderson jarque_bera "
    "ks_1samp ks_2samp cramervonmises levene bartlett fligner ansari mood dunnett"
)
_SCIPY_OF_TABLES = "chi2_contingency fisher_exact barnard_exact boschloo_exact"
_RUN_STUDENTS_CODE = ("permutation_test", "monte_carlo_test")
_SAMPLE_ARGUMENTS = "a b x y x1 x2 rvs data data1 data2 sample resid resids endog f_obs"

# By module, the functions that return a tuple, with the metric that each of its places holds.
_USUAL = "statistic p_value"
_STATSMODELS = {
    "stats.weightstats": {"ttest_ind": "statistic p_value df", "ztest": _USUAL},
    "stats.proportion": {"proportions_ztest proportions_chisquare": _USUAL, "binom_test": "p_value"},
    "stats.stattools": {"jarque_bera omni_normtest durbin_watson": _USUAL},
    "stats._lilliefors": {"kstest_fit": _USUAL},
    "stats._adnorm": {"normal_ad": _USUAL},
    "stats.oneway": {"anova_oneway": _USUAL},
    "stats.diagnostic": {
        "het_breuschpagan het_white het_arch acorr_breusch_godfrey acorr_lm": f"{_USUAL} {_USUAL}",
        "het_goldfeldquandt linear_rainbow linear_harvey_collier linear_reset": _USUAL,
    },
    "tsa.stattools": {"adfuller kpss coint zivot_andrews": _USUAL},
}


def install() -> None:
    when_imported("scipy.stats", _patch_scipy)
    for module, functions in _STATSMODELS.items():
        for names, places in functions.items():
            _watch_statsmodels(module, names, _reporter(places.split()))
    _watch_statsmodels("stats.anova", "anova_lm", _analysed_variance)
    _watch_statsmodels("stats.diagnostic", "acorr_ljungbox", _tested_lags)
    _watch_statsmodels("stats.multicomp", "pairwise_tukeyhsd", _compared_pairs)
    _watch_statsmodels("stats.contingency_tables", "mcnemar", _tested_table)


def _watch(module: ModuleType, names: str, report: Callable[[Call], None]) -> None:
    watch(module, names, lambda call: report(call) if summaries.has_room() else None)


def _watch_statsmodels(module: str, names: str, report: Callable[[Call], None]) -> None:
    when_imported(f"statsmodels.{module}", lambda loaded: _watch(loaded, names, report))


def _patch_scipy(module: ModuleType) -> None:
    tests = [name for name in module.__all__ if "test" in name and name not in _RUN_STUDENTS_CODE]
    _watch(module, " ".join([_SCIPY, *tests]), _reporter(_USUAL.split()))
    masked = [name for name in [*_SCIPY.split(), *tests] if name in module.mstats.__all__]
    _watch(module.mstats, " ".join(masked), _reporter(_USUAL.split()))
    _watch(module, _SCIPY_OF_TABLES, _tested_table)
    _watch(module, "tukey_hsd", _compared_samples)


def _reporter(places: list[str]) -> Callable[[Call], None]:
    def tested(call: Call) -> None:
        model = getattr(call[0], "_results", None)
        reported = _values(call.result, places)
        summaries.test(call.name, reported, _samples(call), model=model, **_settings(call))

    return tested


def _samples(call: Call) -> list[Any]:
    return [*call.args, *(call.kwargs[name] for name in _SAMPLE_ARGUMENTS.split() if name in call.kwargs)]


def _settings(call: Call) -> dict[str, Any]:
    alternative = call["alternative"]
    pooled = call["equal_var"] if call["usevar"] is None else call["usevar"] == "pooled"
    sides = None if alternative is None else 2 if str(alternative).startswith("two") else 1
    return {"sides": sides, "equal_variances": pooled, "null_value": call["popmean"]}


def _values(result: Any, places: list[str]) -> Values:
    if not hasattr(result, "statistic"):
        parts = zip(places, result if np.iterable(result) else [result], strict=False)
        return [value for metric, part in parts for value in values(**{metric: part})]
    degrees = getattr(result, "df", getattr(result, "dof", None))
    found = values(statistic=result.statistic, p_value=getattr(result, "pvalue", None), df=degrees)
    if hasattr(result, "confidence_interval") and np.ndim(result.statistic) == 0:
        found += values(interval=result.confidence_interval())
    return found + values(estimate=getattr(result, "correlation", None))


def _tested_table(call: Call) -> None:
    table = call[0].to_numpy() if is_pandas(call[0], "DataFrame") else call[0]
    summaries.test(call.name, _values(call.result, _USUAL.split()), counts=table, **_settings(call))


def _analysed_variance(call: Call) -> None:
    table, results = call.result, call.args[-1]
    tested = table[table.iloc[:, -1].notna()]  # the last column holds the p-values
    reported = term_values(
        tested.index, statistic=tested.get("F"), p_value=tested.iloc[:, -1], df=tested.get("df")
    )
    method = "nested" if len(call.args) > 1 else None
    summaries.test(call.name, reported, model=getattr(results, "_results", results), method=method)


def _tested_lags(call: Call) -> None:
    table = call.result
    lags = [f"lag {lag}" for lag in table.index]
    summaries.test(
        call.name, term_values(lags, statistic=table["lb_stat"], p_value=table["lb_pvalue"]), [call[0]]
    )


def _compared_pairs(call: Call) -> None:
    result, names = call.result, call.result.groupsunique
    pairs = [f"{names[j]}-{names[i]}" for i, j in zip(*np.triu_indices(len(names), 1), strict=True)]
    reported = term_values(pairs, estimate=result.meandiffs, p_value=result.pvalues, interval=result.confint)
    summaries.test(call.name, reported, [call["endog"]], groups=call["groups"])


def _compared_samples(call: Call) -> None:
    above = np.triu_indices(len(call.args), 1)
    pairs = [f"{i}-{j}" for i, j in zip(*above, strict=True)]
    reported = term_values(pairs, estimate=call.result.statistic[above], p_value=call.result.pvalue[above])
    summaries.test(call.name, reported, call.args)

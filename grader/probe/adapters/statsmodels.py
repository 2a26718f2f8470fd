"""statsmodels: least squares, logistic regression and GLMs, from arrays or formulas."""

import copy
import warnings
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from .. import kit, summaries
from ..kit import Call, Notes, watch, when_imported
from ..summaries import Values, term_values, values
from .numpy import split_intercept

USUAL_ALPHA = 0.05
_OFFSETS = ("offset", "exposure")
# The attributes of a model's results, by metric.
_OF_THE_FIT = {"r2": "rsquared", "adjusted_r2": "rsquared_adj", "pseudo_r2": "prsquared"}
_OF_THE_MODEL = {
    "statistic": "fvalue", "p_value": "f_pvalue", "aic": "aic", "bic": "bic", "log_likelihood": "llf",
    "deviance": "deviance", "df": "df_resid",
}  # fmt: skip
_OF_A_TERM = {"coefficient": "params", "standard_error": "bse", "statistic": "tvalues", "p_value": "pvalues"}

_asked = Notes()  # of a prediction's results: the model that made it, and for which rows


def install() -> None:
    when_imported("statsmodels.base.model", _patch_results)
    when_imported("statsmodels.regression.linear_model", _patch_least_squares)
    when_imported("statsmodels.regression._prediction", _patch_intervals)
    when_imported("statsmodels.genmod.generalized_linear_model", lambda module: _patch_models(module.GLM))
    when_imported("statsmodels.discrete.discrete_model", _patch_discrete)
    when_imported("statsmodels.robust.robust_linear_model", lambda module: _patch_models(module.RLM))


def _patch_results(module: ModuleType) -> None:
    watch(module.Results, "predict", _predicted, direct=True, keep_inner=True)
    watch(module.LikelihoodModelResults, "conf_int", _limits_asked)


def _patch_models(*classes: type) -> None:
    for cls in classes:
        watch(cls, "fit fit_regularized", _fitted, direct=True)
        watch(cls, "predict", None)


def _patch_least_squares(module: ModuleType) -> None:
    _patch_models(module.RegressionModel)
    watch(module.RegressionResults, "conf_int", _limits_asked)
    watch(module.RegressionResults, "get_prediction", _prediction_made, direct=True, keep_inner=True)


def _patch_discrete(module: ModuleType) -> None:
    counts = module.Poisson, module.NegativeBinomial, module.NegativeBinomialP, module.GeneralizedPoisson
    for cls in (module.Logit, module.Probit, module.MNLogit, *counts):
        watch(cls, "fit", _fitted, direct=True)
    watch(module.BinaryModel, "fit_regularized", _fitted, direct=True)
    for cls in (module.BinaryModel, module.MultinomialModel, *counts):
        watch(cls, "predict", None)


def _patch_intervals(module: ModuleType) -> None:
    watch(module.PredictionResults, "conf_int summary_frame", _interval_made, direct=True)


def _kind(model: Any) -> tuple[str, str]:
    name, errors = type(model).__name__, type(getattr(model, "family", None)).__name__
    if name in ("Logit", "MNLogit", "Probit") or errors == "Binomial":
        return "other" if name == "Probit" else "logistic", "classification"
    gaussian = errors == "Gaussian" and type(model.family.link).__name__.lower() == "identity"
    return "linear" if name == "OLS" or gaussian else "other", "regression"


def _name(model: Any) -> str:
    """`GLM(family=Poisson())` and `Poisson` are one method."""
    return type(model.family if type(model).__name__ == "GLM" else model).__name__


def _fitted(call: Call) -> None:
    model, results = call[0], getattr(call.result, "_results", call.result)
    weights = np.asarray(results.params)
    single = weights.ndim == 1
    width = model.exog.shape[1]  # a dispersion may follow the terms
    terms = weights[:width] if single else weights[:, 0]
    x, coefficients = split_intercept(model.exog, terms, model.exog_names[:width])
    family, task = _kind(model)
    kit.fit(
        results,
        "other" if family == "linear" and call.name != "fit" else family,
        task,
        x,
        model.endog,
        name=_name(model) if family == "other" else type(model).__name__,
        parameters={"offset": str(any(getattr(model, each, None) is not None for each in _OFFSETS)).lower()},
        coefficients=coefficients if single else None,
        fitted=model.predict(weights) if task == "regression" else None,
    )
    if task == "classification":
        kit.predict(results, x, model.predict(weights), "score")
    if single:
        summarise(results, model.exog_names, is_logistic=family == "logistic")


def summarise(results: Any, terms: list[str], *, is_logistic: bool = False) -> None:
    """Report what `summary()` would print. The results work their values out lazily, so a copy is asked."""
    if not summaries.has_room():
        return
    own = copy.copy(results)
    own._cache = dict(getattr(results, "_cache", {}))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        reported = values(rows="train", **_attributes(own, _OF_THE_FIT))
        reported += values(**_attributes(own, _OF_THE_MODEL))
        columns = _attributes(own, _OF_A_TERM).items()
        reported += term_values(terms, **{name: it for name, it in columns if np.shape(it) == (len(terms),)})
        reported += _limits(terms, _if_any(lambda: own.conf_int()))
    if is_logistic:
        reported += term_values(terms, odds_ratio=np.exp(own.params))
    summaries.summary(results, reported)


def _attributes(results: Any, names: dict[str, str]) -> dict[str, Any]:
    return {metric: _if_any(partial(getattr, results, name)) for metric, name in names.items()}


def _if_any(ask: Callable[[], Any]) -> Any:
    """Which values a model has depends on how it was fitted."""
    try:
        return ask()
    except (AttributeError, NotImplementedError, ValueError, TypeError, np.linalg.LinAlgError):
        return None


def _limits(terms: list[str], limits: Any) -> Values:
    return term_values(terms, interval=limits) if np.shape(limits) == (len(terms), 2) else []


def _limits_asked(call: Call) -> None:
    if kit.fits.get(call[0]) and call["alpha"] != USUAL_ALPHA:
        summaries.summary(call[0], _limits(call[0].model.exog_names, call.result))


def _features(call: Call) -> Any:
    """The rows asked about, as the design matrix that the results passed on to their model."""
    model = call[0].model
    asked = next(inner["exog"] for inner in call.inner if inner.name == "predict")
    design = model.exog if asked is None else np.asarray(asked, dtype=float)
    design = design.reshape(-1, model.exog.shape[1])
    varying = ~(model.exog == 1).all(axis=0)
    return dict(zip(np.asarray(model.exog_names)[varying].tolist(), design[:, varying].T, strict=True))


def _predicted(call: Call) -> None:
    if note := kit.fits.get(call[0]):
        kind = "score" if note.task == "classification" else "value"
        kit.predict(call[0], _features(call), call.result, kind)


def _prediction_made(call: Call) -> None:
    if kit.fits.get(call[0]):
        x = _features(call)
        _asked[call.result] = call[0], x
        kit.predict(call[0], x, call.result.predicted_mean, "value")


def _interval_made(call: Call) -> None:
    """The prediction limits at the level asked for, whichever limits the student goes on to read."""
    if asked := _asked.get(call[0]):
        model, x = asked
        limits = call[0].conf_int(obs=True, alpha=call["alpha"])
        kit.predict(model, x, limits, "interval", settings={"level": 1 - call["alpha"]})

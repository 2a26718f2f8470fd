"""statsmodels' forecasting models; see `grader.facts.forecasting.forecasts`."""

import warnings
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from .. import kit
from ..kit import Call, Notes, watch, when_imported
from ..watching import Handler
from .statsmodels import summarise

# By module: the classes of its models, and those of their results.
_CLASSES = {
    "statespace.mlemodel": ("MLEModel", "MLEResults"),
    "arima.model": ("ARIMA", "ARIMAResults"),
    "statespace.sarimax": ("", "SARIMAXResults"),
    "holtwinters.model": ("ExponentialSmoothing SimpleExpSmoothing Holt", ""),
    "holtwinters.results": ("", "HoltWintersResults"),
    "exponential_smoothing.ets": ("ETSModel", "ETSResults"),
    "ar_model": ("AutoReg", "AutoRegResults"),
    "forecasting.theta": ("ThetaModel", "ThetaModelResults"),
}
_ARIMA = ("ARIMA", "SARIMAX", "AutoReg")
_SMOOTHING = ("ExponentialSmoothing", "SimpleExpSmoothing", "Holt", "ETSModel")
_PARAMETERS = ("trend", "seasonal", "damped_trend", "seasonal_periods", "error")

_carried_over = Notes()  # results that took another's parameters to new points


def install() -> None:
    for module, (models, results) in _CLASSES.items():
        when_imported(f"statsmodels.tsa.{module}", partial(_patch, models.split(), results.split()))


def _patch(models: list[str], results: list[str], module: ModuleType) -> None:
    for name in models:
        _watch_own(getattr(module, name), "fit", _fitted)
    for name in results:
        _watch_own(getattr(module, name), "forecast get_forecast", _forecast)
        _watch_own(getattr(module, name), "predict get_prediction", _predicted)
        _watch_own(getattr(module, name), "append extend apply", _carried)


def _watch_own(cls: type, names: str, report: Handler) -> None:
    """A method that it inherits is watched where it is defined."""
    watch(cls, " ".join(name for name in names.split() if name in vars(cls)), report)


def _bare(results: Any) -> Any:
    return getattr(results, "_results", results)


def _series(model: Any) -> Any:
    return np.squeeze(
        np.asarray(model.data.orig_endog if hasattr(model, "data") else model.endog_orig, float)
    )


def _settings(model: Any) -> dict[str, Any]:
    order = dict(zip("pdq", getattr(model, "order", ()), strict=False))
    *seasonal, period = getattr(model, "seasonal_order", None) or [getattr(model, "seasonal_periods", None)]
    seasonal_order = dict(zip(("seasonal_p", "seasonal_d", "seasonal_q"), seasonal, strict=False))
    return {**order, **seasonal_order, "period": period or None}


def _fitted(call: Call) -> None:
    model, results, name = call[0], _bare(call.result), type(call[0]).__name__
    if isinstance(results, np.ndarray) or (series := _series(model)).ndim != 1:  # only parameters, or a VAR
        return
    kit.fit(
        results,
        "arima" if name in _ARIMA else "smoothing" if name in _SMOOTHING else "other",
        "regression",
        None,
        series,
        name=name,
        settings=_settings(model),
        parameters={key: getattr(model, key, None) for key in _PARAMETERS},
        steps=["in_time"],
        fitted=getattr(results, "fittedvalues", None),
    )
    if hasattr(results, "aic"):
        summarise(results, getattr(model, "param_names", None) or getattr(model, "exog_names", None) or [])


def _carried(call: Call) -> None:
    if note := kit.fits.get(call[0]):
        results = _bare(call.result)
        kit.fits[results], _carried_over[results] = note, True
        _report(results, call.result.fittedvalues, 0)


def _report(results: Any, output: Any, start: int) -> None:
    series = _series(results.model) if _carried_over.get(results) else None
    kit.predict(
        results, series, getattr(output, "predicted_mean", output), "value", settings={"start": start}
    )


def _forecast(call: Call) -> None:
    _report(call[0], call.result, len(_series(call[0].model)))


def _predicted(call: Call) -> None:
    if kit.fits.get(call[0]):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            start = call[0].model._get_index_loc(0 if call["start"] is None else call["start"])[0]
        _report(call[0], call.result, start.start if isinstance(start, slice) else start)

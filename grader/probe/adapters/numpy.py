"""numpy's least squares and quantiles."""

from typing import Any

import numpy as np

from .. import kit
from ..kit import Call, watch


def install() -> None:
    watch(np, "polyfit", _polynomial, direct=True)
    watch(np, "polyval", _evaluated, direct=True)
    watch(np.poly1d, "__init__", _wrapped, direct=True)
    watch(np.poly1d, "__call__", _evaluated, direct=True)
    watch(np.linalg, "lstsq", least_squares, direct=True)
    watch(np, "percentile quantile nanpercentile nanquantile", kit.spread, missed="", direct=True)
    kit.when_imported("numpy.polynomial.polynomial", lambda it: watch(it, "polyfit", _rising, direct=True))


def report_linear(model: Any, name: str, design: Any, y: Any, weights: Any, columns: Any = None) -> None:
    design, weights = np.asarray(design, dtype=float), np.ravel(weights)
    if len(weights) == design.shape[1]:
        x, coefficients = split_intercept(design, weights, columns)
        kit.fit(
            model, "linear", "regression", x, y, name=name, coefficients=coefficients, fitted=design @ weights
        )


def split_intercept(design: Any, weights: Any, columns: Any = None) -> tuple[Any, list[float]]:
    """The features without the column of ones, and the coefficients with the intercept first."""
    ones = (design == 1).all(axis=0)
    x = design[:, ~ones]
    if columns is not None:
        x = dict(zip(np.asarray(columns)[~ones].tolist(), x.T, strict=True))
    return x, [float(weights[ones].sum()), *kit.numbers(weights[~ones])]


def _first(result: Any) -> Any:
    return result[0] if isinstance(result, tuple) else result


def _polynomial(call: Call, order: int = -1) -> None:
    """Like a pipeline, it is given the one feature, and makes the powers inside."""
    weights, x = np.ravel(_first(call.result)[::order]), np.asarray(call["x"], dtype=float)
    if np.ndim(call["y"]) == 1:
        kit.fit(
            _first(call.result), "linear", "regression", x[:, None], call["y"], name="polyfit",
            parameters={"degree": len(weights) - 1}, steps=["encode"] * (len(weights) > 2),
            coefficients=kit.numbers(weights), fitted=np.vander(x, len(weights), increasing=True) @ weights,
        )  # fmt: skip


def _wrapped(call: Call) -> None:
    if note := kit.fits.get(call[1]):
        kit.fits[call[0]] = note


def _evaluated(call: Call) -> None:
    if kit.fits.get(call[0]) and np.ndim(call[1]) == 1:
        kit.predict(call[0], np.asarray(call[1], dtype=float)[:, None], call.result)


def _rising(call: Call) -> None:
    _polynomial(call, order=1)


def least_squares(call: Call) -> None:
    report_linear(None, "lstsq", call[0], call[1], call.result[0])

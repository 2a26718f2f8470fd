"""numpy's least squares and quantiles."""

from typing import Any

import numpy as np

from .. import kit
from ..kit import Call, watch


def install() -> None:
    watch(np, "polyfit", _polynomial, direct=True)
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
    weights = _first(call.result)[::order]
    design = np.vander(np.asarray(call["x"], dtype=float), len(weights), increasing=True)
    report_linear(None, "polyfit", design, call["y"], weights)


def _rising(call: Call) -> None:
    _polynomial(call, order=1)


def least_squares(call: Call) -> None:
    report_linear(None, "lstsq", call[0], call[1], call.result[0])

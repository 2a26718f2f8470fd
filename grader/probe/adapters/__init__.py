"""One adapter a library. Each has an `install()` that patches its library once that is imported."""

from . import (
    boosters,
    keras,
    matplotlib,
    mlxtend,
    numpy,
    pandas,
    plotly,
    scipy,
    sklearn,
    sklearn_functions,
    statsmodels,
)


def install() -> None:
    for adapter in (
        numpy, pandas, scipy, sklearn, sklearn_functions, statsmodels, mlxtend, matplotlib, plotly, boosters, keras,
    ):  # fmt: skip
        adapter.install()

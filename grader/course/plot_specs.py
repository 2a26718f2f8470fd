"""The figures that a rubric may ask for."""

from typing import Literal

PlotKind = Literal[
    "actual_vs_predicted", "fitted_line", "residuals", "roc", "confusion_matrix", "tree", "importance",
    "loss_curve", "elbow", "dendrogram", "clusters", "forecast", "box", "qq", "histogram", "scatter", "any",
]  # fmt: skip

"""scikit-learn's metrics, each under its own name and with its options."""

from collections import Counter
from types import ModuleType

import numpy as np

from .. import kit
from ..kit import Call, record, watch, when_imported

_ENDINGS = ("_score", "_error", "_loss", "_deviance", "_corrcoef", "confusion_matrix")
_OTHERS = "classification_report precision_recall_fscore_support roc_curve precision_recall_curve auc"
_MOST_AT_A_PLACE = 200
_calls: Counter[tuple[int, int, int]] = Counter()


def install() -> None:
    when_imported("sklearn.metrics", _patch)


def _patch(module: ModuleType) -> None:
    names = [name for name in module.__all__ if name.endswith(_ENDINGS)]
    watch(module, " ".join([*names, _OTHERS, "silhouette_samples"]), report_metric)


def report_metric(call: Call) -> None:
    if call.caller:  # a metric for each of thousands of trees must not fill the record
        place = record.cell, id(call.caller.f_code), call.caller.f_lasti
        _calls[place] += 1
        if _calls[place] > _MOST_AT_A_PLACE:
            return
    name = "root_mean_squared_error" if call["squared"] is False else call.name
    values = call.result if isinstance(call.result, int | float | np.number | np.ndarray) else ()
    values = np.mean(values) if name == "silhouette_samples" else values
    kit.metric(name, call[0], call[1], values, average=call["average"], positive=call["pos_label"])

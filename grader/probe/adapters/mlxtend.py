"""mlxtend: baskets, frequent item sets and rules."""

from types import ModuleType

from .. import kit
from ..kit import Call, watch, when_imported
from ..patching import hidden, intercept
from ..recorder import DATA, record
from ..tables import baskets
from ..watching import safely


def install() -> None:
    when_imported("mlxtend.frequent_patterns", _patch_mining)
    when_imported("mlxtend.preprocessing", _patch_encoder)


def _patch_mining(module: ModuleType) -> None:
    watch(module, "apriori fpgrowth fpmax hmine", _mined)


def _mined(call: Call) -> None:
    kit.data(call.name, x=call[0])
    kit.fit(None, "rules", "unsupervised", call[0], name=call.name, settings={"support": call["min_support"]})


def _patch_encoder(module: ModuleType) -> None:
    """Not with `watch`: scikit-learn's adapter watches this method too, and only the outer one reports."""
    intercept(module.TransactionEncoder, "fit", _around_encoding)


@hidden
def _around_encoding(call: Call) -> object:
    result = call.run()
    safely("values", _report_baskets, call[1])
    return result


def _report_baskets(rows: object) -> None:
    table = baskets(rows, DATA.values, certain=True) if hasattr(rows, "__len__") else None
    if table and (number := record.table(table, DATA)):
        record.event("values", scope="data", function="TransactionEncoder", arrays={"x": number})

"""scipy's sparse matrices, when further columns are joined to vectorised text."""

from .. import kit
from ..kit import Call, watch
from ..tables import shape_of


def install() -> None:
    kit.when_imported("scipy.sparse", lambda module: watch(module, "hstack", _joined, direct=True))


def _joined(call: Call) -> None:
    widest = max(call[0], key=lambda block: shape_of(block)[1:])
    kit.transform(None, "encode", call.name, widest, call.result, fitted=False)

"""R inside the warm parent, so that an R kernel is forked and confined exactly as a Python one is.

Loading caret or the tidyverse takes longer than most work that uses them, and R cannot confine itself.
"""

from __future__ import annotations

import ctypes
import json
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from .request import Request

_ARGUMENTS = (b"R", b"--no-echo", b"--vanilla", b"--no-readline")
_PROBE = Path(__file__).resolve().parents[2] / "probe" / "r"


def warm_up(request: Request) -> None:
    _call(request, "warm_up", *request["libraries"])


def run(request: Request) -> None:
    _call(request, "serve", request["connection"], request["settings"])


def _call(request: Request, function: str, *arguments: str) -> None:
    in_probe = _start(**request["embedded_r"])
    in_probe(f"{function}({', '.join(map(_quoted, arguments))})")


@cache
def _start(library: str, **variables: str) -> Callable[[str], object]:
    """Starts R and loads the probe. Returns a way to run code in it; an error there ends this process."""
    for name, value in variables.items():
        os.putenv(name, value)  # not `os.environ`, which a kernel empties
    # An R built from source keeps its linear algebra beside it, where only its launch script would look.
    for path in (Path(library).with_name("libRblas.so"), library, Path(library).with_name("libRlapack.so")):
        if Path(path).exists():
            ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL)
    r = ctypes.CDLL(library)
    r.Rf_initialize_R(len(_ARGUMENTS), (ctypes.c_char_p * len(_ARGUMENTS))(*_ARGUMENTS))
    ctypes.c_int.in_dll(r, "R_Interactive").value = 0
    r.setup_Rmainloop()
    evaluate = r.R_ParseEvalString
    evaluate.argtypes, evaluate.restype = (ctypes.c_char_p, ctypes.c_void_p), ctypes.c_void_p
    load = f"source({_quoted(str(_PROBE / 'load.R'))}, local = new.env())$value({_quoted(str(_PROBE))})"
    probe = ctypes.c_void_p(evaluate(load.encode(), ctypes.c_void_p.in_dll(r, "R_BaseEnv")))
    r.R_PreserveObject(probe)
    return lambda code: evaluate(code.encode(), probe)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)

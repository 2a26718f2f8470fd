"""Stand-ins for what JupyterLite has in a browser. Each appears once a cell imports it."""

import io
import json
from types import SimpleNamespace
from typing import Any

from .files import accommodated, files, unreachable
from .modules import empty_module


def _content(address: str) -> bytes:
    found = files.to_read(address)
    if found is None:
        raise unreachable(address)
    return found.read_bytes()


class _Response:
    """Has the methods of both `pyfetch`'s response and the browser's own."""

    status, ok = 200, True

    def __init__(self, address: str) -> None:
        self._content = _content(address)

    async def bytes(self) -> bytes:
        return self._content

    async def text(self) -> str:
        return self._content.decode()

    string = text

    async def json(self) -> Any:
        return json.loads(self._content)

    async def arrayBuffer(self) -> Any:
        return SimpleNamespace(to_py=lambda: memoryview(self._content))


async def _fetch(url: str, *_: Any, **__: Any) -> _Response:
    return _Response(url)


def _open_url(url: str) -> io.StringIO:
    return io.StringIO(_content(url).decode())


async def _install(requirements: Any, *_: Any, **__: Any) -> None:
    accommodated("install", str(requirements))


def provide_jupyterlite(imported: set[str]) -> None:
    packages = {name.partition(".")[0] for name in imported}
    for name in packages & {"piplite", "micropip"}:
        vars(empty_module(name))["install"] = _install
    if "pyodide" in packages:
        empty_module("pyodide")
        vars(empty_module("pyodide.http")).update(pyfetch=_fetch, open_url=_open_url)
    if "js.fetch" in imported:
        vars(empty_module("js"))["fetch"] = _fetch

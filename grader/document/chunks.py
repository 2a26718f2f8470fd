"""The options of knitr and Quarto chunks, as far as their text tells. In a run, knitr resolves the rest."""

import re
from typing import Any

from grader.document.model import Block, ChunkOptions

Options = dict[str, str]  # by knitr's names, with values as written

_ARGUMENT = re.compile(
    r"""(?<![\w.])([\w.]++)\s*=\s*("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|(?:[^,()]|\((?:[^()]|\([^()]*+\))*+\))*+)"""
)
_PIPE_LINES = re.compile(r"(?:[ \t]*#\|.*\n?)+")
_GLOBAL = re.compile(
    r"^[^#\n]{0,40}opts_chunk\$set\(((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+)\)", re.MULTILINE
)
_STRING = re.compile(r"""(["'])((?:(?!\1)[^\\]|\\.)*+)\1""")


def from_arguments(text: str) -> Options:
    """Read options written as `echo = FALSE, fig.cap = "..."`."""
    return {name: value.strip() for name, value in _ARGUMENT.findall(text)}


def read_yaml(text: str, key: str | None = None) -> dict[str, Any]:
    """The mapping that `text` is, or that is under `key`. Empty if there is none."""
    import yaml

    try:
        found: Any = yaml.load(text, yaml.BaseLoader)  # every scalar stays text, and tags build nothing
    except (yaml.YAMLError, RecursionError):
        return {}
    found = found.get(key) if key and isinstance(found, dict) else found
    return found if isinstance(found, dict) else {}


def from_yaml(text: str, key: str | None = None) -> Options:
    """Read options written as Quarto's `echo: false`."""
    found = read_yaml(text, key).items()
    return {name.replace("-", "."): f'"{value}"' for name, value in found if isinstance(value, str)}


def from_comments(code: str) -> Options:
    """Read the options in the `#|` lines at the top of a chunk."""
    found = _PIPE_LINES.match(code)
    if not found:
        return {}
    text = re.sub(r"(?m)^[ \t]*#\| ?", "", found[0])
    return from_yaml(text) if re.match(r"\s*[\w.-]+:", text) else from_arguments(text)


def has_code_elsewhere(chunk: Block) -> bool:
    """Whether the chunk takes its code from another file or another chunk."""
    options = from_arguments(chunk.options.written or "") | from_comments(chunk.text)
    return not options.keys().isdisjoint(("child", "file", "code", "ref.label"))


def set_globally(code: str) -> Options:
    """What `opts_chunk$set()` sets for the chunks that follow."""
    return {name: value for call in _GLOBAL.findall(code) for name, value in from_arguments(call).items()}


def resolve(options: Options) -> ChunkOptions:
    """Work out what the options mean. One that is an R expression keeps its default."""

    def value(name: str) -> str:
        return options.get(name, "").strip("\"'").lower()

    def is_on(name: str) -> bool:
        return value(name) not in ("false", "f", "no", "0", "hide")

    included = is_on("include")
    return ChunkOptions(
        run=is_on("eval"),
        show_text=included and is_on("results") and is_on("output"),
        show_figures=included and is_on("fig.show") and is_on("output") and value("fig.keep") != "none",
        may_fail=value("error") in ("true", "t", "yes"),
    )


def captions(options: Options) -> list[str]:
    written = options.get("fig.cap", "")
    if written.startswith("c("):
        return [text for _, text in _STRING.findall(written)]
    return [written[1:-1]] if len(written) > 2 and written[0] in "\"'" else []

"""Code and prose as hashes of short runs of tokens, so that moving a passage changes little."""

import keyword
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grader.similarity.model import Channel, Piece

Hashes = NDArray[np.uint64]
Start = tuple[int, int]  # a piece, and a line in it

# In tokens. Runs of words are short, so that they outlast a change of every few words.
RUN_LENGTH: dict[Channel, int] = {"code": 8, "wording": 3, "prose": 3}

_TOKEN = re.compile(
    r"""(?P<wording>#.*|"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}')"""
    r"|(?P<number>\d[\d.]*)|(?P<name>[^\W\d]\w*)|<-|==|[^\s]"
)
_WORD = re.compile(r"[^\W\d_]+")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:import |from \S+ import |library\(|require\(|[!%]).*")
_DEFINED = re.compile(r"\bdef (\w+)|\b(\w+) ?(?:<-|=) ?(?:function|lambda)\b")
_DOT_IN_NAME = re.compile(r"(?<=\w)\.(?=[^\W\d])")
_KEYWORDS = {*keyword.kwlist, "function", "TRUE", "FALSE", "NULL", "NA"}
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Runs:
    """A channel's runs in the order of the text, and where each starts."""

    hashes: Hashes
    starts: list[Start]


def runs_of(pieces: Sequence[Piece]) -> dict[Channel, Runs]:
    code = {index: _plain_code(piece) for index, piece in enumerate(pieces) if piece.kind == "code"}
    own = {defined or assigned for text in code.values() for defined, assigned in _DEFINED.findall(text)}
    tokens: dict[Channel, list[int]] = {channel: [] for channel in RUN_LENGTH}
    starts: dict[Channel, list[Start]] = {channel: [] for channel in RUN_LENGTH}
    for index, piece in enumerate(pieces):
        for channel, line, token in _code(code[index], own) if index in code else _prose(piece.text):
            tokens[channel].append(zlib.crc32(token.encode(errors="replace")))
            starts[channel].append((index, line))
    hashes = {channel: _hashed(tokens[channel], size) for channel, size in RUN_LENGTH.items()}
    return {channel: Runs(each, starts[channel][: len(each)]) for channel, each in hashes.items()}


def _plain_code(piece: Piece) -> str:
    """Without imports, which everyone shares. In R, `fit.lm` is one name and no attribute."""
    text = _IMPORT.sub("", piece.text)
    return _DOT_IN_NAME.sub("_", text) if piece.language == "r" else text


def _prose(text: str) -> Iterator[tuple[Channel, int, str]]:
    for number, line in enumerate(text.split("\n")):
        for word in _WORD.findall(line.casefold()):
            yield "prose", number, word


def _code(text: str, own_functions: set[str]) -> Iterator[tuple[Channel, int, str]]:
    depth = 0
    for number, line in enumerate(text.split("\n")):
        for found in _TOKEN.finditer(line):
            token = found[0]
            if found.lastgroup == "wording":
                yield from (("wording", number, word) for word in _WORD.findall(token.casefold()))
                if token[0] == "#":
                    continue
                token = '""'
            elif found.lastgroup == "name" and not _is_the_librarys(found, depth, own_functions):
                token = "name"
            depth = max(0, depth + (token == "(") - (token == ")"))
            yield "code", number, "=" if token == "<-" else token


def _is_the_librarys(name: re.Match[str], depth: int, own_functions: set[str]) -> bool:
    """A keyword, an attribute, a function or the name of an argument: renaming one breaks the code."""
    after = name.string[name.end() : name.end() + 3].lstrip()
    return (
        name[0] in _KEYWORDS
        or name.string[name.start() - 1 : name.start()] == "."
        or (after[:1] == "(" and name[0] not in own_functions)
        or (depth > 0 and after[:1] == "=" and after[:2] != "==")
    )


def _hashed(tokens: list[int], size: int) -> Hashes:
    """One hash for each `size` tokens in a row."""
    values = np.array(tokens, dtype=np.uint64)
    count = max(0, len(values) - size + 1)
    hashes = np.zeros(count, dtype=np.uint64)
    for offset in range(size):
        hashes = (hashes + values[offset : offset + count]) * _MIX
        hashes ^= hashes >> np.uint64(29)
    return hashes

"""Code and prose as hashes of short runs of tokens, so that moving a passage changes little."""

import builtins
import keyword
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grader.similarity.model import Kind, Piece

Hashes = NDArray[np.uint64]

# Tokens in a run. `code` has the student's own names taken out. `wording` is what the code says in
# strings and comments. `prose` runs are short, so that they outlast a change of every few words.
RUN = {"code": 8, "wording": 3, "prose": 3}
KIND: dict[str, Kind] = {"code": "code", "wording": "code", "prose": "prose"}

_TOKEN = re.compile(
    r"""(?P<wording>#.*|"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}')"""
    r"|(?P<number>\d[\d.]*)|(?P<name>[^\W\d]\w*)|<-|==|[^\s]"
)
_WORD = re.compile(r"[^\W\d_]+")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:import |from \S+ import |library\(|require\(|[!%]).*")
_DEFINED = re.compile(r"\bdef (\w+)|\b(\w+) ?(?:<-|=) ?(?:function|lambda)\b")
_DOTTED = re.compile(r"(?<=\w)\.(?=[^\W\d])")
_KEYWORDS = {*keyword.kwlist, "function", "TRUE", "FALSE", "NULL", "NA"} - set(dir(builtins))
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Runs:
    """A channel's runs in the order of the text, with the piece and the line that each starts on."""

    hashes: Hashes
    starts: list[tuple[int, int]]


def runs_of(pieces: Sequence[Piece]) -> dict[str, Runs]:
    own = {a or b for piece in pieces if piece.kind != "prose" for a, b in _DEFINED.findall(piece.text)}
    tokens: dict[str, list[int]] = {channel: [] for channel in RUN}
    starts: dict[str, list[tuple[int, int]]] = {channel: [] for channel in RUN}
    for index, piece in enumerate(pieces):
        for channel, line, token in _prose(piece.text) if piece.kind == "prose" else _code(piece, own):
            tokens[channel].append(zlib.crc32(token.encode(errors="replace")))
            starts[channel].append((index, line))
    return {channel: Runs(_hashed(tokens[channel], size), starts[channel]) for channel, size in RUN.items()}


def _prose(text: str) -> Iterator[tuple[str, int, str]]:
    for number, line in enumerate(text.split("\n")):
        for word in _WORD.findall(line.casefold()):
            yield "prose", number, word


def _code(piece: Piece, own: set[str]) -> Iterator[tuple[str, int, str]]:
    depth = 0
    for number, line in enumerate(_IMPORT.sub("", piece.text).split("\n")):
        line = _DOTTED.sub("_", line) if piece.language == "r" else line
        for found in _TOKEN.finditer(line):
            token = found[0]
            if found.lastgroup == "wording":
                yield from (("wording", number, word) for word in _WORD.findall(token.casefold()))
                if token[0] == "#":
                    continue
                token = '""'
            elif found.lastgroup == "name" and not _is_the_librarys(found, depth, own):
                token = "name"
            depth = max(0, depth + (token == "(") - (token == ")"))
            yield "code", number, "=" if token == "<-" else token


def _is_the_librarys(name: re.Match[str], depth: int, own: set[str]) -> bool:
    """A keyword, an attribute, a function or the name of an argument: renaming one breaks the code."""
    after = name.string[name.end() : name.end() + 3].lstrip()
    return (
        name[0] in _KEYWORDS
        or name.string[name.start() - 1 : name.start()] == "."
        or (after[:1] == "(" and name[0] not in own)
        or (depth > 0 and after[:1] == "=" and after[:2] != "==")
    )


def _hashed(tokens: list[int], size: int) -> Hashes:
    values = np.array(tokens, dtype=np.uint64)
    count = max(0, len(values) - size + 1)
    hashes = np.zeros(count, dtype=np.uint64)
    for offset in range(size):
        hashes = (hashes + values[offset : offset + count]) * _MIX
        hashes ^= hashes >> np.uint64(29)
    return hashes

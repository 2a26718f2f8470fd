"""The values that the code gives to its names. The code is only read, in Python and R alike."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from grader.document.code import without_text
from grader.document.model import Block, Place
from grader.reading.prose.settings import THRESHOLDS
from grader.reading.vocabulary import Vocabulary

LONGEST_RANGE = 5_000
LONGEST_EXPRESSION = 300  # characters
DEEPEST_REFERENCE = 3

_NUMBER = r"(?<![\w.])(?:\d[\d_]*\.?\d*|\.\d+)(?:e-?\d+)?(?=L?\b|[^\w])"
_KEY = re.compile(r"""(['"])([\w.]{1,60})\1 ?:""")  # of a dict, which names the settings of a grid
_GIVEN = re.compile(
    r"""(?<![\w.])(?P<name>[A-Za-z_][\w.]{0,60})\s*(?:<-|=(?!=)|(?<=\s)in(?=[\s(\[]))\s*
    | (?P<call>(?:seed|default_rng|RandomState|KFold))\((?![\w.]+\s*=)""",
    re.VERBOSE,
)
_RANGE = re.compile(
    r"(?:list\()?(?P<kind>range|np\.arange|seq)\((?:[\d.,\s]+|[\d.,\s]+by\s*=\s*[\d.]+)\)\)?|\d+:\d+"
)
_REFERENCE = re.compile(
    r"[(\[\s]*(?:(?:int|c|as\.integer)\()?(?:[\w.]+\$)?([A-Za-z_][\w.]*)(?:\[+\w+\]+)?[\s,)\]]*"
)
_LIST = re.compile(r"[(\[][\d.L ]{1,12}(?:,[\d.L ]{1,12}){1,30}[)\]]")
_CALL = re.compile(r"([A-Za-z_][\w.]{0,60})\(([^()]{0,200})\)")
_DEFINED = re.compile(r"\bdef (\w+)|([\w.]{1,60})\s*(?:<-|=)\s*(?:function|lambda)")
_SHARE = re.compile(
    r"""(0?\.\d+)\s*\*\s*(?:n\b|N\b|n_|nrow|len|dim\(|\w+\.shape)
    | (?:nrow\(\w+\)|len\(\w+\)|dim\(\w+\)\[1\]|\.shape\[0\]|\bn)\s*\*\s*(0?\.\d+)
    | (?:sample|Partition|split)\([\s\S]{0,150}?\b(?:p|prop|prob|frac)\s?=\s?(?:c\()?(0?\.\d+)""",
    re.VERBOSE,
)
_SHARE_NAME = re.compile(r"(?i)(test|train|val)\w{0,7}?_?(?:size|frac|ratio|prop|split)|split_?ratio")
_PLOTS = re.compile(r"plot|geom_|\bax\w*[.\[]|plt\.|sns\.|theme|text\(|scatter|legend")


@dataclass(frozen=True)
class Given:
    """One `name = value` of the code."""

    values: frozenset[float] | None  # None when they cannot all be read
    place: Place


class Givens:
    def __init__(self, code: Iterable[Block], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._texts = [(without_text(_KEY.sub(r"\2=", block.text)), block.place) for block in code]
        self._written: dict[str, list[tuple[str, Place]]] = defaultdict(list)
        for text, place in self._texts:
            for name, expression in _assignments(text):
                self._written[name].append((expression, place))
        self._values = cache(self._read_values)
        self.of_setting = cache(self._of_setting)
        self.literals = {value for text, _ in self._texts for value in _numbers(text)}
        self.listed = {value for text, _ in self._texts for value in _numbers(" ".join(_LIST.findall(text)))}
        self.unnamed = self._unnamed()

    def named(self, name: str) -> list[Given]:
        return [Given(self._values(expression), place) for expression, place in self._written.get(name, ())]

    def _of_setting(self, setting: str) -> list[Given]:
        return [
            given for name in self._written if self._setting(name) == setting for given in self.named(name)
        ]

    def test_shares(self) -> dict[float, Place]:
        """The share of the rows that each split holds out. Where no name tells, it is the smaller one."""
        shares: dict[float, Place] = {}
        for text, place in self._texts:
            found = (float("".join(groups)) for groups in _SHARE.findall(text))
            shares |= {min(share, 1 - share): place for share in found}
        for name in self._written:
            for given in self.named(name) if (part := _SHARE_NAME.fullmatch(name)) else ():
                is_held_out = part and (part[1] or "").lower() in ("test", "val")
                fractions = (value for value in given.values or () if 0 < value < 1)
                shares |= {share if is_held_out else 1 - share: given.place for share in fractions}
        return shares

    def _setting(self, name: str) -> str | None:
        if name in ("cv", "number", "v"):
            return "folds"
        for word in self._vocabulary.prose.words(name):
            if word.name("setting") in ("folds", "seed") or word.name("metric") in THRESHOLDS:
                return word.name("setting") or word.name("metric")
        return self._vocabulary.setting_named(name)

    def _unnamed(self) -> set[float]:
        """What is passed by position to a model or to an own function, and so may be any setting."""
        code = "\n".join(text for text, _ in self._texts)
        defined = {found[1] or found[2] for found in _DEFINED.finditer(code)}
        calls = (
            c
            for c in _CALL.finditer(code)
            if c[1] in defined or c[1].rpartition(".")[2].istitle() or self._vocabulary.families(c[1])
        )
        return {
            value for c in calls for part in c[2].split(",") if "=" not in part for value in _numbers(part)
        }

    def _read_values(self, expression: str, depth: int = 0) -> frozenset[float] | None:
        if expression in ("NA", "NULL", "None"):
            return frozenset()
        values, name = _literals(expression), _referred_to(expression)
        if values is not None or not name or depth > DEEPEST_REFERENCE:
            return values
        sources = {source for source, _ in self._written.get(name, ()) if _referred_to(source) != name}
        found = [self._values(source, depth + 1) for source in sources]
        return frozenset().union(*filter(None, found)) if found and None not in found else None


def _assignments(code: str) -> Iterator[tuple[str, str]]:
    """Each name with its expression, without the sizes and colours of plots."""
    for found in _GIVEN.finditer(code):
        line = code[max(found.start() - LONGEST_EXPRESSION, 0) : found.start()].rpartition("\n")[2]
        if not _PLOTS.search(line):
            name = found["name"] or ("folds" if found["call"] == "KFold" else "seed")
            yield name, _expression(code[found.end() : found.end() + LONGEST_EXPRESSION])


def _expression(code: str) -> str:
    depth = 0
    for at, character in enumerate(code):
        depth += (character in "([{") - (character in ")]}")
        is_end = character in ",\n;" or (character == ":" and not code[at + 1 : at + 2].isdecimal())
        if depth < 0 or (depth == 0 and is_end):
            return code[:at].strip()
    return f"{code}..."


def _referred_to(expression: str) -> str | None:
    found = _REFERENCE.fullmatch(expression)
    return found[1] if found else None


def _numbers(text: str) -> set[float]:
    return {float(found.replace("_", "")) for found in re.findall(_NUMBER, text)}


def _literals(expression: str) -> frozenset[float] | None:
    if steps := _RANGE.fullmatch(expression):
        return frozenset(_stepped(steps)) or None
    rest = re.sub(rf"{_NUMBER}L?|\b(?:c|list|enumerate|np\.array)\(|[\s,()\[\]]", "", expression)
    return None if rest else frozenset(_numbers(expression)) or None


def _stepped(found: re.Match[str]) -> Iterator[float]:
    ends = [float(each.replace("_", "")) for each in re.findall(_NUMBER, found[0])]
    start, stop, step = ([0, *ends, 1] if len(ends) == 1 else [*ends, 1, 0, 0])[:3]
    count = (stop - start) / step if step else -1
    if 0 <= count <= LONGEST_RANGE:
        values = (round(start + step * index, 9) for index in range(int(count + 1e-9) + 1))
        yield from (value for value in values if found["kind"] in (None, "seq") or value < stop)

"""The values that the code gives to its names. The code is only read, in Python and R alike."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from grader.document.code import without_text
from grader.document.model import Document, Place
from grader.reading.mention import Number
from grader.reading.vocabulary import Vocabulary

LONGEST_RANGE = 5_000

_NUMBER = r"(?<![\w.])(?:\d[\d_]*\.?\d*|\.\d+)(?:e-?\d+)?(?=L?\b|[^\w])"
_KEY = re.compile(r"""(['"])([\w.]{1,60})\1 ?:""")  # of a dict, which names the settings of a grid
_GIVEN = re.compile(
    r"""(?<![\w.])(?P<name>[A-Za-z_][\w.]{0,60})\s*(?:<-|=(?!=)|(?<=\s)in(?=[\s(\[]))\s*
    | (?P<call>(?:seed|default_rng|RandomState|KFold))\((?![\w.]+\s*=)""",
    re.VERBOSE,
)
_RANGE = re.compile(
    r"(?:list\()?(?P<kind>range|np\.arange|seq)\((?P<ends>[\d.,\s]+|[\d.,\s]+by\s*=\s*[\d.]+)\)\)?|(\d+):(\d+)"
)
_REFERENCE = re.compile(
    r"[(\[\s]*(?:(?:int|c|as\.integer)\()?(?:[\w.]+\$)?([A-Za-z_][\w.]*)(?:\[+\w+\]+)?[\s,)\]]*"
)
_LIST = re.compile(r"[(\[][\d.L ]{1,12}(?:,[\d.L ]{1,12}){1,30}[)\]]")
_CALL = re.compile(r"([A-Za-z_][\w.]{0,60})\(([^()]{0,200})\)")
_DEFINED = re.compile(r"\bdef (\w+)|([\w.]{1,60})\s*(?:<-|=)\s*(?:function|lambda)")
_SHARE_OF_ROWS = re.compile(
    r"(0?\.\d+)\s*\*\s*(?:n\b|N\b|n_|nrow|len|length)|(?:nrow\(\w+\)|len\(\w+\)|\bn)\s*\*\s*(0?\.\d+)"
)
_SPLIT_NAME = re.compile(r"(?i)(?:test|train|val)_?(?:size|frac|ratio|prop)|split_?ratio")
_SAMPLED_SHARE = re.compile(
    r"(?:sample|Partition|split)\(.{0,150}?\b(?:p|prop|prob|frac) ?= ?(?:c\()?(0?\.\d+)"
)
_SIZE_NAME = re.compile(r"n|N|n_samples|n_obs|n_data")
_GENERATED = re.compile(r"(?:\bmake_\w+\(|\bmlbench\.\w+\(|\bsize ?= ?\(|\.(?:rand|random)\(\(?)(\d{2,7})\b")
_TUNES = re.compile(r"tuneLength|RandomizedSearch|optuna|tune_grid")  # over values that are not written down
_PLOTS = re.compile(r"plot|geom_|\bax\w*[.\[]|plt\.|sns\.|theme|text\(|scatter|legend|alpha")


@dataclass(frozen=True)
class Given:
    """One `name = value` of the code."""

    name: str
    expression: str
    place: Place
    block: int  # among the blocks of its document
    families: frozenset[str]  # that its piece of code names
    is_styling: bool


class Code:
    def __init__(self, documents: Iterable[Document], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.given: dict[str, list[Given]] = defaultdict(list)
        self.families: set[str] = set()
        self.literals: set[float] = set()
        self.listed: set[float] = set()  # those of them that stand in a list, as a grid's values do
        self.unnamed: set[float] = set()  # passed by position to a model or to the student's own function
        self.shares: dict[float, Place] = {}  # of the rows, in a split
        self.sizes: dict[float, Place] = {}  # the numbers of rows that it asks for
        self.names_split = False  # an argument such as `test_size` gives a share
        self.values = cache(self._values)
        texts = []
        for document in documents:
            for index, block in enumerate(document.blocks):
                if block.kind == "code":
                    texts.append(without_text(_KEY.sub(r"\2=", block.text)))
                    self._read(texts[-1], block.place, index)
        self._read_calls("\n".join(texts))
        self.tunes = any(
            _TUNES.search(text) or ("train(" in text and "tuneGrid" not in text) for text in texts
        )
        self.by_setting: dict[str, list[Given]] = defaultdict(list)
        for name, given in self.given.items():
            self.by_setting[self._setting(name)] += given
            self.names_split = self.names_split or bool(_SPLIT_NAME.fullmatch(name))
            for each in given if _SPLIT_NAME.fullmatch(name) else ():
                self.shares |= {
                    value: each.place for value in self.values(each.expression) or () if 0 < value < 1
                }
            for each in given if _SIZE_NAME.fullmatch(name) else ():
                is_one = each.expression.rstrip("L").isdigit()
                self.sizes |= {
                    value: each.place for value in _literals(each.expression) or () if is_one and value >= 20
                }
        self._read_split_counts()

    def _read_split_counts(self) -> None:
        """`test_size=40` is a share too, when there is just one data set."""
        given = [each for name in self.given if _SPLIT_NAME.fullmatch(name) for each in self.given[name]]
        for total in self.sizes if len(self.sizes) == 1 else ():
            for each in given:
                self.shares |= {
                    n / total: each.place for n in self.values(each.expression) or () if 1 < n < total
                }

    def setting_with(self, values: set[float]) -> str | None:
        """The setting that runs through just these values."""
        for setting, given in self.by_setting.items():
            if setting and any(self.values(each.expression) == frozenset(values) for each in given):
                return setting
        return None

    def mentions(self, number: Number) -> bool:
        scales = (1, 100) if number.percent else (1,)
        return any(abs(value * scale - number.value) < 1e-9 for value in self.literals for scale in scales)

    def is_only(self, setting: str, value: float | str) -> bool:
        """Whether the code gives the setting no other value."""
        return all(
            self.values(each.expression) == frozenset([value]) for each in self.by_setting.get(setting, ())
        )

    def _read(self, text: str, place: Place, block: int) -> None:
        families = self.vocabulary.families(text)
        self.families |= families
        self.literals |= _numbers(text)
        self.listed |= _numbers(" ".join(_LIST.findall(text)))
        for found in _GIVEN.finditer(text):
            is_styling = bool(
                _PLOTS.search(text[max(found.start() - 200, 0) : found.end()].rpartition("\n")[2])
            )
            name = found["name"] or ("folds" if found["call"] == "KFold" else "seed")
            given = Given(name, _expression(text, found.end()), place, block, families, is_styling)
            self.given[name].append(given)
        self.sizes |= {float(found[1]): place for found in _GENERATED.finditer(text)}
        self.shares |= {float(found[1]): place for found in _SAMPLED_SHARE.finditer(text)}
        for found in _SHARE_OF_ROWS.finditer(text):
            self.shares[float(found[1] or found[2])] = place

    def _read_calls(self, text: str) -> None:
        defined = {found[1] or found[2] for found in _DEFINED.finditer(text)}
        for call in _CALL.finditer(text):
            if call[1] in defined or self.vocabulary.read(call[1]).names("family"):
                self.unnamed |= {
                    value for part in call[2].split(",") if "=" not in part for value in _numbers(part)
                }

    def _setting(self, name: str) -> str:
        words = self.vocabulary.prose.words(name)
        extra = [word.name("setting") for word in words if word.name("setting") in ("folds", "seed")]
        is_folds = name in ("cv", "number", "v")
        return (extra[0] if extra else "folds" if is_folds else self.vocabulary.setting_named(name)) or ""

    def _values(self, expression: str, depth: int = 0) -> frozenset[float] | None:
        """None when they cannot all be read from the code."""
        if expression in ("NA", "NULL", "None"):
            return frozenset()
        values = _literals(expression)
        reference = _REFERENCE.fullmatch(expression)
        if values is not None or not reference or depth > 3:
            return values
        sources = {each.expression for each in self.given.get(reference[1], ())}
        found = [self.values(source, depth + 1) for source in sources if not _refers_to(source, reference[1])]
        return frozenset().union(*filter(None, found)) if found and None not in found else None


def _refers_to(expression: str, name: str) -> bool:
    reference = _REFERENCE.fullmatch(expression)
    return bool(reference and reference[1] == name)


def _expression(text: str, start: int) -> str:
    depth = 0
    for at in range(start, min(start + 300, len(text))):
        depth += (text[at] in "([{") - (text[at] in ")]}")
        is_end = text[at] in ",\n;" or (text[at] == ":" and not text[at + 1 : at + 2].isdigit())
        if depth < 0 or (depth == 0 and is_end):
            return text[start:at].strip()
    return text[start : start + 300].strip()


def _numbers(text: str) -> set[float]:
    return {float(found.replace("_", "")) for found in re.findall(_NUMBER, text)}


def _literals(expression: str) -> frozenset[float] | None:
    if steps := _RANGE.fullmatch(expression):
        return frozenset(_stepped(steps)) or None
    is_literal = len(expression) < 300 and not re.sub(
        rf"{_NUMBER}L?|\b(?:c|list|enumerate|np\.array)\(|[\s,()\[\]]", "", expression
    )
    return frozenset(_numbers(expression)) or None if is_literal else None


def _stepped(found: re.Match[str]) -> Iterator[float]:
    ends = [float(each) for each in re.findall(_NUMBER, found[0])]
    ends = [0, *ends] if len(ends) == 1 else ends
    start, stop, step = [*ends, 1][:3] if len(ends) >= 2 else (0, 0, 0)
    count = (stop - start) / step if step else -1
    is_inclusive = found["kind"] in (None, "seq")
    if 0 <= count <= LONGEST_RANGE:
        values = (round(start + step * index, 9) for index in range(int(count + 1e-9) + 1))
        yield from (value for value in values if is_inclusive or value < stop)

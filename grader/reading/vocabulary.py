"""What the words of a label, an identifier or a sentence mean, in every language at once."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

from grader.catalog.metrics import METRICS
from grader.errors import UserError
from grader.language import FOLDER
from grader.reading.mention import Number, Subject
from grader.reading.numbers import read_numbers
from grader.terms import Rows, Settings

KINDS = (
    "metric", "rows", "average", "family", "setting", "linkage", "kernel", "cue",
    "quantity", "number", "name",
)  # fmt: skip

_NAMES = {"rows": get_args(Rows)}

_TOKEN = re.compile(r"[0-9]+(?:(?:[.,]|\{,\})[0-9]+)?(?:e-[0-9]+)?|²|[A-Z]+(?![a-zï])|[^\W\d_²][^\W\d_A-Z²]*")
_NAME = re.compile(r"[^\W\d][\w.]*")
_WITHIN_PHRASE = re.compile(r"[ \n\u00a0_.\-‐‑–^{}$*']{0,4}")
_LAYOUT = re.compile(r"(?<![\w.,-])\d{1,3}-\d+-\d(?![\d-]|[.,]\d)")  # a network's inputs, neurons and outputs
_ASSIGNS = re.compile(r"""['"`*$\]]*\s*(?:[=:]|<-)\s*(?:c?[(\[]|np\.\w+\()?['"`*$]*""")
_TOUCHES = re.compile(r"[`*$]*[ \n\u00a0_.\-]?[ `*$(\[]*")

# When a label names two things of a kind, the first of each pair gives way: `bagged tree`, `CV test score`.
_GIVES_WAY = {
    "metric": ("confusion_matrix", "slope", "clusters", "trees", "cluster_sizes"),
    "family": ("tree", "linear", "pca"),
    "rows": (),
    "average": (),
}
# The setting that a bare number after a family's name stands for (`Bagging 25`), and its range there.
_MAIN_SETTING = {
    "bagging": ("trees", 10, 1e5),
    "forest": ("trees", 10, 1e5),
    "boosting": ("rate", 0, 0.3),
    "knn": ("k", 3, 50),
    "network": ("neurons", 8, 1e3),
}
_LEAST_IF_LOOSE = {"trees": 10, "neurons": 5, "iterations": 50}
MOST_LOOSE_RATE = 0.5  # `LR: 0.97` is a model's score
FRACTIONAL_SETTINGS = {"rate": 1.0, "radius": 1e3}  # and the greatest value of each; other settings are whole

Meaning = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Word:
    """A known phrase, an unknown word, or digits."""

    key: str  # lower case, without spaces or marks
    start: int
    end: int
    meaning: Meaning = field(default_factory=dict)

    def name(self, kind: str) -> str | None:
        return self.meaning[kind][0] if kind in self.meaning else None

    def cues(self, *names: str) -> bool:
        return "cue" in self.meaning and any(name in names for name in self.meaning["cue"])

    @property
    def is_digits(self) -> bool:
        return self.key[0].isdigit() and not self.meaning


@dataclass(frozen=True)
class Assignment:
    """A setting with its value: `K = 5`, `25 ulangan`."""

    setting: str
    value: float
    name: Word
    digits: Word


@dataclass(frozen=True)
class Reading:
    subject: Subject
    words: tuple[Word, ...]
    assignments: tuple[Assignment, ...]

    def cues(self, *names: str) -> bool:
        return any(word.cues(*names) for word in self.words)

    def names(self, kind: str) -> bool:
        return any(kind in word.meaning for word in self.words)

    @property
    def has_digits(self) -> bool:
        return any(word.is_digits for word in self.words)

    @property
    def unknown(self) -> list[str]:
        return [word.key for word in self.words if not word.meaning and not word.is_digits]


class Vocabulary:
    def __init__(self, phrases: dict[str, Meaning], prose: "Vocabulary | None" = None) -> None:
        self.prose = prose or self  # also knows the words that matter only in sentences
        self._phrases, self._glued = phrases, _glued(phrases)
        self._beginnings = {
            key[:length] for key in phrases | self._glued for length in range(1, len(key) + 1)
        }
        self.read = lru_cache(maxsize=20_000)(self._read)
        self._families_in = lru_cache(maxsize=20_000)(self._families)

    def subject(self, text: str) -> Subject:
        """What a label, an identifier or a piece of code names. What it names twice over is left unsaid."""
        return self.read(text).subject

    def setting_named(self, identifier: str) -> str | None:
        """The setting that an argument, a variable or a column holds."""
        reading = self.read(identifier)
        if reading.assignments or reading.cues("foreign"):
            return None
        if reading.subject.metric not in (None, "trees", "clusters"):
            return None
        named = [word for word in reading.words if "setting" in word.meaning and not word.cues("numbered")]
        named = [word for word in named if "family" not in word.meaning] or named[: len(reading.words) == 1]
        sure = [word for word in named if not word.cues("loose")]
        names = {word.name("setting") for word in sure or (() if reading.unknown else named)}
        return names.pop() if len(names) == 1 else None

    def words(self, text: str) -> list[Word]:
        """Cut `text` into words, joining those that make a known phrase."""
        tokens = list(_TOKEN.finditer(text))
        words, first = [], 0
        while first < len(tokens):
            last, key, meaning = self._longest(text, tokens, first)
            words.append(Word(key, tokens[first].start(), tokens[last].end(), meaning))
            first = last + 1
        return words

    def _longest(self, text: str, tokens: list[re.Match[str]], first: int) -> tuple[int, str, Meaning]:
        """The last token of the longest phrase that starts at `first`, with its key and meaning."""
        last, key = first, _key(tokens[first][0])
        found: tuple[int, str, Meaning] = (first, key, {})
        while True:
            meaning = self._phrases.get(key) or self._phrases.get(key.removesuffix("nya"))
            if not meaning and key in self._glued and tokens[last].end() - tokens[first].start() == len(key):
                meaning = self._glued[key]
            if meaning:
                found = (last, key, meaning)
            last += 1
            if (
                key not in self._beginnings
                or last == len(tokens)
                or not _joins(text, *tokens[last - 1 : last + 1])
            ):
                return found
            key += _key(tokens[last][0])

    def families(self, code: str) -> frozenset[str]:
        """The families that a piece of code names. Its names are looked up one by one, since they recur."""
        return frozenset().union(*map(self._families_in, set(_NAME.findall(code))))

    def _families(self, name: str) -> frozenset[str]:
        return frozenset(family for word in self.words(name) if (family := word.name("family")))

    def _read(self, text: str) -> Reading:
        words = self.words(text)
        words = [_in_context(word, before, text) for before, word in zip([None, *words], words, strict=False)]
        layout = _LAYOUT.search(text)
        sizes = [word for word in words if layout and layout.start() <= word.start < layout.end()]
        assignments = _assignments([word for word in words if word not in sizes], text)
        if len(sizes) == 3:
            assignments.append(Assignment("neurons", float(sizes[1].key), sizes[0], sizes[1]))
        counted = {each.name.start for each in assignments if "setting" in each.name.meaning}
        free = [word for word in words if word.start not in counted]
        metric = _only("metric", free)
        if metric is None and not any("metric" in word.meaning for word in free):
            counts_trees = any(word.name("setting") == "trees" and _is_plain_setting(word) for word in free)
            metric = "trees" if counts_trees else None
        if any(word.cues("root") for word in words):
            metric = "rmse" if metric in ("mse", "rmse") else None
        if metric != "importance" and (any(word.cues("foreign") for word in words) or _asks_which(free)):
            metric = None
        rows, family, average = (_only(kind, free) for kind in ("rows", "family", "average"))
        subject = Subject(metric, rows, family, _settings(assignments, words), average)
        return Reading(subject, tuple(words), tuple(assignments))


def load_vocabulary(extra: Path | None = None) -> Vocabulary:
    """The words of every language, of a course's own metrics, and of the TOML files in its folder `extra`."""
    named = [(metric.name, word) for metric in METRICS.values() for word in metric.words]
    return _vocabulary(extra, tuple(("metric", name, phrase_key(word)) for name, word in named))


def handout_vocabulary(extra: Path | None, names: Iterable[tuple[str, str, str]]) -> Vocabulary:
    """The same terms, the tables under `[handout]`, and `names`: each a kind, a name and a phrase."""
    names = [*names, *(("metric", metric.name, word) for metric in METRICS.values() for word in metric.words)]
    entries = [(kind, name, key) for kind, name, phrase in names if (key := phrase_key(phrase))]
    files = _files(extra)
    entries += [entry for path, tables in files for entry in _entries(path, tables)]
    sections = [(path, tables.get("handout", {})) for path, tables in files]
    return Vocabulary(_phrases(entries + [e for path, own in sections for e in _entries(path, own, own)]))


def _files(extra: Path | None) -> list[tuple[Path, dict[str, Any]]]:
    paths = sorted(FOLDER.glob("*/words/*.toml")) + (sorted(extra.rglob("*.toml")) if extra else [])
    return [(path, _tables(path)) for path in paths]


@cache
def _vocabulary(extra: Path | None, own_metrics: tuple[tuple[str, str, str], ...]) -> Vocabulary:
    files = _files(extra)
    terms = [entry for path, tables in files for entry in _entries(path, tables)] + list(own_metrics)
    prose = [entry for path, tables in files for entry in _entries(path, tables.get("prose", {}))]
    return Vocabulary(_phrases(terms), prose=Vocabulary(_phrases(terms + prose)))


def phrase_key(text: str) -> str:
    return "".join(map(_key, _TOKEN.findall(text)))


def setting_value(setting: str, number: Number) -> float | None:
    """None when the setting cannot have such a value."""
    if number.percent:
        return None
    if setting in FRACTIONAL_SETTINGS:
        return number.value if 0 < number.value <= FRACTIONAL_SETTINGS[setting] else None
    value = number.grouped if number.grouped and setting in ("trees", "iterations") else number.value
    return value if value >= (setting != "seed") and value.is_integer() else None


def merged(*subjects: Subject) -> Subject:
    """Each part from the first subject that has it. Another family's settings are not taken."""
    family = next((each.family for each in subjects if each.family), None)
    settings: Settings = {}
    for each in reversed(subjects):
        if each.family in (None, family):
            settings |= each.settings
    metric = next((each.metric for each in subjects if each.metric), None)
    rows = next((each.rows for each in subjects if each.rows), None)
    average = next((each.average for each in subjects if each.average), None)
    return Subject(metric, rows, family, settings, average)


def _tables(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is not a UTF-8 TOML file: {error}") from error


def _phrases(entries: list[tuple[str, str, str]]) -> dict[str, Meaning]:
    phrases: dict[str, Meaning] = defaultdict(dict)
    for kind, name, key in entries:
        phrases[key][kind] = (name, *phrases[key].get(kind, ()))
    return dict(phrases)


def _entries(path: Path, tables: Any, kinds: Iterable[str] = KINDS) -> Iterable[tuple[str, str, str]]:
    """Each phrase of a file, as its kind, what it names, and its key."""
    for kind in kinds:
        table = tables.get(kind, {}) if isinstance(tables, dict) else None
        for name, phrases in table.items() if isinstance(table, dict) else [("NAME", None)]:
            if not isinstance(phrases, list) or not all(isinstance(phrase, str) for phrase in phrases):
                raise UserError(f'{path}: under [{kind}], write {name} = ["a phrase", "another"].')
            if name not in _NAMES.get(kind, (name,)) or (kind == "number" and not name.isdecimal()):
                known = ", ".join(_NAMES.get(kind, ["digits"]))
                raise UserError(f"{path}: [{kind}] has no `{name}`. Use one of: {known}.")
            yield from ((kind, name, key) for key in map(phrase_key, phrases) if key)


def _glued(phrases: dict[str, Meaning]) -> dict[str, Meaning]:
    """Short names written as one word: `msetest`, `RMSEoob`, `AccuracySD`."""
    short = {key: meaning for key, meaning in phrases.items() if len(key) <= 8}
    metrics = [key for key, meaning in short.items() if "metric" in meaning and len(key) > 2]
    others = [key for key, meaning in short.items() if "rows" in meaning and len(key) <= 5] + ["sd"]
    pairs = [(metric, other) for metric in metrics for other in others]
    return {key: short[a] | short[b] for a, b in pairs for key in (a + b, b + a)}


def _key(token: str) -> str:
    return token.lower().replace("²", "2")


def _joins(text: str, left: re.Match[str], right: re.Match[str]) -> bool:
    gap = text[left.end() : right.start()]
    if right[0][0].isdigit() and gap.isspace():
        return left[0] in ("R", "beta") and right[0] in ("0", "1", "2")  # a PDF parts R from its exponent
    return gap not in (". ", " - ", " – ") and bool(
        _WITHIN_PHRASE.fullmatch(gap) or gap + right[0] == "=False"
    )


def _is_plain_setting(word: Word) -> bool:
    return "family" not in word.meaning and not word.cues("loose", "numbered")


def _asks_which(words: list[Word]) -> bool:
    """In `K with the highest accuracy` the value is a setting or a model's name, not the accuracy."""
    metric = next((at for at, word in enumerate(words) if "metric" in word.meaning), 0)
    has_criterion = any(word.cues("criterion") for word in words[:metric])
    names_setting = any("setting" in word.meaning and "family" not in word.meaning for word in words[:metric])
    is_extreme = any(word.cues("least", "most") for word in words)
    is_best = any(word.cues("best") for word in words)
    return (is_extreme and (has_criterion or names_setting)) or (is_best and has_criterion and names_setting)


def _in_context(word: Word, before: Word | None, text: str) -> Word:
    """In `5-NN` the letters are not a network, and in `Bagging n=25` the letter counts trees."""
    if word.key == "nn" and before and before.is_digits and text[before.end : word.start] in ("", "-"):
        return replace(word, meaning={"family": ("knn",)})
    if word.key in ("n", "m") and before and before.name("family") in ("bagging", "forest"):
        return replace(word, meaning={"setting": ("trees",), "cue": ("loose",)})
    return word


def _only(kind: str, words: list[Word]) -> Any:
    names = {word.name(kind) for word in words} - {None}
    if names == {"validation", "test"}:
        return None
    if kind == "metric" and "importance" in names:
        return "importance"
    for weaker in _GIVES_WAY[kind]:
        if len(names) > 1:
            names.discard(weaker)
    return names.pop() if len(names) == 1 else None


def _assignments(words: list[Word], text: str) -> list[Assignment]:
    found: list[Assignment] = []
    for index, word in enumerate(words):
        if "setting" not in word.meaning and word.name("family") not in _MAIN_SETTING:
            continue
        before = words[index - 1] if index and not (found and found[-1].digits is words[index - 1]) else None
        if index > 1 and before and words[index - 2].end == before.start:
            before = None  # the digits end another name
        if words[index + 1 : index + 2] and words[index + 1].cues("best"):  # `K terpilih: 9`
            word, index = replace(word, end=words[index + 1].end), index + 1
        assignment = _assignment(word, before, words[index + 1 : index + 3], text)
        if assignment:
            found.append(assignment)
    return found


def _assignment(word: Word, before: Word | None, following: list[Word], text: str) -> Assignment | None:
    after = following[0] if following and following[0].is_digits else None
    assigned = after if after and _ASSIGNS.fullmatch(text, word.end, after.start) else None
    touching = after if after and _TOUCHES.fullmatch(text, word.end, after.start) else None
    if not (
        before
        and before.is_digits
        and text[before.end : word.start].strip("*`$") in ("", " ", "-", "_", "\n")
    ):
        before = None
    setting, least, most = word.name("setting"), 0.0, 1e6
    if setting is None:
        setting, least, most = _MAIN_SETTING[word.meaning["family"][0]]
        is_named = len(following) == 2 and "setting" in following[1].meaning
        is_named = is_named and following[1].start - following[0].end <= 1 and len(following[1].key) > 1
        choices = [before] if word.key == "nn" and setting == "k" else [None if is_named else touching]
        least = 1 if choices[0] is before else least
    elif word.cues("numbered"):
        choices = [before]
    elif "family" in word.meaning:
        choices, least = [assigned if "=" in text[word.end : word.end + 2] else None, before], 2
    else:
        # In `25 trees: 2.399` a score follows the name; only a round number has a thousands mark there.
        if (
            after
            and setting not in FRACTIONAL_SETTINGS
            and not (after.key.isdigit() or after.key.endswith("000"))
        ):
            assigned = touching = None
        choices = [assigned, before if len(word.key) > 2 else None, touching]
        least = _LEAST_IF_LOOSE.get(setting, 0) if word.cues("loose") else 0
        is_key = word.cues("loose") and "=" not in text[word.end : word.end + 2]
        most = MOST_LOOSE_RATE if setting == "rate" and is_key else most
    for digits in filter(None, choices):
        value = _setting_value(setting, digits, text)
        if value is not None and least <= value <= most:
            return Assignment(setting, value, word, digits)
    return None


def _setting_value(setting: str, digits: Word, text: str) -> float | None:
    numbers = read_numbers(digits.key, prose=True)
    is_percent = text[digits.end : digits.end + 1] == "%"
    return setting_value(setting, numbers[0]) if len(numbers) == 1 and not is_percent else None


def _settings(assignments: list[Assignment], words: list[Word]) -> Settings:
    values: dict[str, set[float | str]] = defaultdict(set)
    following = {word.start: after for word, after in pairwise(words)}
    taken = {each.digits.start for each in assignments}
    for each in assignments:
        values[each.setting].add(each.value)
        after = following.get(each.digits.start)
        if after and after.is_digits and after.start not in taken and after.start - each.digits.end == 2:
            is_list = after.key.isdigit() == each.digits.key.isdigit()  # `nbagg = 25, 50`
            values[each.setting].update([after.key] * is_list)
    for word in words:
        for kind in ("linkage", "kernel"):
            values[kind].update(word.meaning.get(kind, ())[:1])
    return {setting: each.pop() for setting, each in values.items() if len(each) == 1}

"""The settings that a text gives values to."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

from grader.reading.mention import Number
from grader.reading.numbers import read_numbers
from grader.reading.vocabulary.word import Word
from grader.terms import Settings

_LAYOUT = re.compile(r"(?<![\w.,-])\d{1,3}-\d+-\d(?![\d-]|[.,]\d)")  # a network's inputs, neurons and outputs
_ASSIGNS = re.compile(r"""['"`*$\]]*\s*(?:[=:]|<-)\s*(?:c?[(\[]|np\.\w+\()?['"`*$]*""")
_TOUCHES = re.compile(r"[`*$]*[ \n\u00a0_.\-]?[ `*$(\[]*")
# The setting that a bare number after a family's name stands for (`Bagging 25`), and its range there.
_MAIN_SETTING = {
    "bagging": ("trees", 10, 1e5),
    "forest": ("trees", 10, 1e5),
    "boosting": ("rate", 0, 0.3),
    "knn": ("k", 3, 50),
    "network": ("neurons", 8, 1e3),
}
_LEAST_IF_LOOSE = {"trees": 10, "neurons": 5, "iterations": 50}
_MOST = 1e6  # of any setting
_BEFORE_A_NAME = ("", " ", "-", "_", "\n")  # between a count and its noun
MOST_LOOSE_RATE = 0.5  # `LR: 0.97` is a model's score
FRACTIONAL_SETTINGS = {"rate": 1.0, "radius": 1e3}  # and the greatest value of each; other settings are whole


@dataclass(frozen=True)
class Assignment:
    """A setting with its value: `K = 5`, `25 ulangan`."""

    setting: str
    value: float
    name: Word
    digits: Word


@dataclass(frozen=True)
class _Candidates:
    """The digits that may be a setting's value, the likeliest first, and the range that it must lie in."""

    setting: str
    digits: list[Word | None]
    least: float = 0
    most: float = _MOST


def setting_value(setting: str, number: Number) -> float | None:
    """None when the setting cannot have such a value."""
    if number.percent:
        return None
    if setting in FRACTIONAL_SETTINGS:
        return number.value if 0 < number.value <= FRACTIONAL_SETTINGS[setting] else None
    value = number.grouped if number.grouped and setting in ("trees", "iterations") else number.value
    return value if value >= (setting != "seed") and value.is_integer() else None


def read_assignments(words: list[Word], text: str) -> list[Assignment]:
    layout = _LAYOUT.search(text)
    sizes = [word for word in words if layout and layout.start() <= word.start < layout.end()]
    found = _named_assignments([word for word in words if word not in sizes], text)
    if len(sizes) == 3:
        found.append(Assignment("neurons", float(sizes[1].key), sizes[0], sizes[1]))
    return found


def _named_assignments(words: list[Word], text: str) -> list[Assignment]:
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
    if before and not (before.is_digits and text[before.end : word.start].strip("*`$") in _BEFORE_A_NAME):
        before = None
    if setting := word.name("setting"):
        after = following[0] if following else None
        candidates = _beside_a_setting(setting, word, before, after, text)
    else:
        candidates = _beside_a_family(word, before, following, text)
    for digits in filter(None, candidates.digits):
        value = _setting_value(candidates.setting, digits, text)
        if value is not None and candidates.least <= value <= candidates.most:
            return Assignment(candidates.setting, value, word, digits)
    return None


def _beside_a_family(word: Word, before: Word | None, following: list[Word], text: str) -> _Candidates:
    """`5-NN` and `Bagging 25`. In `Bagging 25 trees` the number is left to its own noun."""
    setting, least, most = _MAIN_SETTING[word.meaning["family"][0]]
    if word.key == "nn" and setting == "k":
        return _Candidates(setting, [before], 1, most)
    after, noun, *_ = [*following, None, None]
    if after and noun and "setting" in noun.meaning and noun.start - after.end <= 1 and len(noun.key) > 1:
        return _Candidates(setting, [])
    return _Candidates(setting, [_digits_after(word, after, _TOUCHES, text)], least, most)


def _beside_a_setting(
    setting: str, word: Word, before: Word | None, after: Word | None, text: str
) -> _Candidates:
    if word.cues("numbered"):
        return _Candidates(setting, [before])
    has_equals = "=" in text[word.end : word.end + 2]
    assigned, touching = (_digits_after(word, after, link, text) for link in (_ASSIGNS, _TOUCHES))
    if "family" in word.meaning:  # `pohon` may name the model instead
        return _Candidates(setting, [assigned if has_equals else None, before], least=2)
    if after and _is_a_score(after, setting):
        assigned = touching = None
    digits = [assigned, before if len(word.key) > 2 else None, touching]
    if not word.cues("loose"):
        return _Candidates(setting, digits)
    most = MOST_LOOSE_RATE if setting == "rate" and not has_equals else _MOST
    return _Candidates(setting, digits, _LEAST_IF_LOOSE.get(setting, 0), most)


def _digits_after(word: Word, after: Word | None, link: re.Pattern[str], text: str) -> Word | None:
    return after if after and after.is_digits and link.fullmatch(text, word.end, after.start) else None


def _is_a_score(digits: Word, setting: str) -> bool:
    """As in `25 trees: 2.399`. Only a round number has a thousands mark there."""
    return setting not in FRACTIONAL_SETTINGS and not (digits.key.isdecimal() or digits.key.endswith("000"))


def _setting_value(setting: str, digits: Word, text: str) -> float | None:
    numbers = read_numbers(digits.key, prose=True)
    is_percent = text[digits.end : digits.end + 1] == "%"
    return setting_value(setting, numbers[0]) if len(numbers) == 1 and not is_percent else None


def settings_of(assignments: list[Assignment], words: list[Word]) -> Settings:
    values: dict[str, set[float | str]] = defaultdict(set)
    following = {word.start: after for word, after in pairwise(words)}
    taken = {each.digits.start for each in assignments}
    for each in assignments:
        values[each.setting].add(each.value)
        after = following.get(each.digits.start)
        if after and after.is_digits and after.start not in taken and after.start - each.digits.end == 2:
            is_list = after.key.isdecimal() == each.digits.key.isdecimal()  # `nbagg = 25, 50`
            values[each.setting].update([after.key] * is_list)
    for word in words:
        for kind in ("linkage", "kernel"):
            values[kind].update(word.meaning.get(kind, ())[:1])
    return {setting: each.pop() for setting, each in values.items() if len(each) == 1}

"""What the words of a label name, taken together."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from grader.reading.mention import Subject
from grader.reading.vocabulary.assignments import Assignment, read_assignments, settings_of
from grader.reading.vocabulary.word import Word
from grader.terms import Metric, Settings

# When a label names two things of a kind, the first of each pair gives way: `bagged tree`, `CV test score`.
_GIVES_WAY = {
    "metric": ("confusion_matrix", "slope", "clusters", "trees", "cluster_sizes"),
    "family": ("tree", "linear", "pca"),
    "rows": (),
    "average": (),
}


@dataclass(frozen=True)
class Reading:
    subject: Subject
    words: tuple[Word, ...]
    assignments: tuple[Assignment, ...]

    def cues(self, *names: str) -> bool:
        return not self._cues.isdisjoint(names)

    @cached_property
    def _cues(self) -> set[str]:
        return {cue for word in self.words for cue in word.meaning.get("cue", ())}

    def names(self, kind: str) -> bool:
        return any(kind in word.meaning for word in self.words)

    @property
    def has_digits(self) -> bool:
        return any(word.is_digits for word in self.words)

    @property
    def unknown(self) -> list[str]:
        return [word.key for word in self.words if not word.meaning and not word.is_digits]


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


def read_label(words: list[Word], text: str) -> Reading:
    """`words` are those of `text`."""
    words = [_in_context(word, before, text) for before, word in zip([None, *words], words, strict=False)]
    assignments = read_assignments(words, text)
    counted = {each.name.start for each in assignments if "setting" in each.name.meaning}
    free = [word for word in words if word.start not in counted]
    rows, family, average = (_only(kind, free) for kind in ("rows", "family", "average"))
    subject = Subject(_metric(words, free), rows, family, settings_of(assignments, words), average)
    return Reading(subject, tuple(words), tuple(assignments))


def _metric(words: list[Word], free: list[Word]) -> Metric | None:
    """`free` are the words that name no setting with a value."""
    metric: Metric | None = None
    if any("metric" in word.meaning for word in free):
        metric = _only("metric", free)
    elif any(word.name("setting") == "trees" and _is_plain_setting(word) for word in free):
        metric = "trees"
    if any(word.cues("root") for word in words):
        metric = "rmse" if metric in ("mse", "rmse") else None
    is_of_something_else = any(word.cues("foreign") for word in words) or _asks_which(free)
    return None if is_of_something_else and metric != "importance" else metric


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

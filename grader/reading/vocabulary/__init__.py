"""What the words of a label, an identifier or a sentence mean, in every language at once."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from grader.catalog.metrics import METRICS
from grader.reading.mention import Subject
from grader.reading.vocabulary.files import entries_of, phrases_of, word_files
from grader.reading.vocabulary.label import Reading, read_label
from grader.reading.vocabulary.word import TOKEN, Meaning, Word, phrase_key, token_key

__all__ = ["Meaning", "Vocabulary", "Word", "handout_vocabulary", "load_vocabulary", "phrase_key"]

_NAME = re.compile(r"[^\W\d][\w.]*")
_WITHIN_PHRASE = re.compile(r"[ \n\u00a0_.\-‐‑–^{}$*']{0,4}")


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

    def cued(self, name: str) -> list[str]:
        """The keys of the phrases that have this cue."""
        return [key for key, meaning in self._phrases.items() if name in meaning.get("cue", ())]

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
        tokens = list(TOKEN.finditer(text))
        words, first = [], 0
        while first < len(tokens):
            last, key, meaning = self._longest(text, tokens, first)
            words.append(Word(key, tokens[first].start(), tokens[last].end(), meaning))
            first = last + 1
        return words

    def _longest(self, text: str, tokens: list[re.Match[str]], first: int) -> tuple[int, str, Meaning]:
        """The last token of the longest phrase that starts at `first`, with its key and meaning."""
        last, key = first, token_key(tokens[first][0])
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
            key += token_key(tokens[last][0])

    def families(self, code: str) -> frozenset[str]:
        """The families that a piece of code names. Its names are looked up one by one, since they recur."""
        return frozenset().union(*map(self._families_in, set(_NAME.findall(code))))

    def _families(self, name: str) -> frozenset[str]:
        return frozenset(family for word in self.words(name) if (family := word.name("family")))

    def _read(self, text: str) -> Reading:
        return read_label(self.words(text), text)


def load_vocabulary(extra: Path | None = None) -> Vocabulary:
    """The words of every language, of a course's own metrics, and of the TOML files in its folder `extra`."""
    named = [(metric.name, word) for metric in METRICS.values() for word in metric.words]
    return _vocabulary(extra, tuple(("metric", name, phrase_key(word)) for name, word in named))


def handout_vocabulary(extra: Path | None, names: Iterable[tuple[str, str, str]]) -> Vocabulary:
    """The same terms, the tables under `[handout]`, and `names`: each a kind, a name and a phrase."""
    names = [*names, *(("metric", metric.name, word) for metric in METRICS.values() for word in metric.words)]
    entries = [(kind, name, key) for kind, name, phrase in names if (key := phrase_key(phrase))]
    files = word_files(extra)
    entries += [entry for path, tables in files for entry in entries_of(path, tables)]
    sections = [(path, tables.get("handout", {})) for path, tables in files]
    return Vocabulary(phrases_of(entries + [e for path, own in sections for e in entries_of(path, own, own)]))


@cache
def _vocabulary(extra: Path | None, own_metrics: tuple[tuple[str, str, str], ...]) -> Vocabulary:
    files = word_files(extra)
    terms = [entry for path, tables in files for entry in entries_of(path, tables)] + list(own_metrics)
    prose = [entry for path, tables in files for entry in entries_of(path, tables.get("prose", {}))]
    return Vocabulary(phrases_of(terms), prose=Vocabulary(phrases_of(terms + prose)))


def _glued(phrases: dict[str, Meaning]) -> dict[str, Meaning]:
    """Short names written as one word: `msetest`, `RMSEoob`, `AccuracySD`."""
    short = {key: meaning for key, meaning in phrases.items() if len(key) <= 8}
    metrics = [key for key, meaning in short.items() if "metric" in meaning and len(key) > 2]
    others = [key for key, meaning in short.items() if "rows" in meaning and len(key) <= 5] + ["sd"]
    pairs = [(metric, other) for metric in metrics for other in others]
    return {key: short[a] | short[b] for a, b in pairs for key in (a + b, b + a)}


def _joins(text: str, left: re.Match[str], right: re.Match[str]) -> bool:
    gap = text[left.end() : right.start()]
    if right[0][0].isdecimal() and gap.isspace():
        return left[0] in ("R", "beta") and right[0] in ("0", "1", "2")  # a PDF parts R from its exponent
    if gap == ". ":
        return left[0].lower() == "adj"  # any other full stop ends a sentence
    return gap not in (" - ", " – ") and bool(_WITHIN_PHRASE.fullmatch(gap) or gap + right[0] == "=False")

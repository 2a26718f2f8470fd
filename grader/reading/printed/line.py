"""The numbers of one freely printed line, each with the words that belong to it."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from grader.reading.mention import Number, Subject
from grader.reading.numbers import fraction, read_numbers
from grader.reading.printed.table import OF_A_WHOLE_MODEL, Entry, is_chosen_count
from grader.reading.vocabulary import Vocabulary, Word
from grader.reading.vocabulary.label import Reading, merged
from grader.terms import Metric, Rows, Settings

_NOISE = re.compile(
    r"""^\s*\[+\d+,?\]+(?=\s+\S|$)  # R's [1] and [2,]
    | \b(?:np|numpy)\.(?:float|int|str_)\d*(?=\() | \b(?:array|tensor|frozenset)(?=\() | dtype=\w+
    | \{[^{}]{0,80}:[^{}\s]{0,5}\.\d+[f%e]\}  # a format string, where a PDF's code was taken for output""",
    re.VERBOSE,
)
_EDGES = " \t:=|,;'\"`*()[]{}>-–→"
_HEAD_END = re.compile(r"[:|{\]]|->|→| - |\S {2,}(?=\S)")
_NAME_END = re.compile(r"['\")\]]* ?(?::(?![0-9])|->|=>|→|=)")
_PAIR = re.compile(r"\(\d+, [\d.]+\)")  # in a list of pairs: `[(0, 38), (1, 50)]`
_BOUND = re.compile(r"(?<![-=>])[<>≥≤]=? ?(?:\d|$)")
_NOTE = re.compile(r" ?\((?P<words>[^()]+)\)")  # `3.4 (test)`, `2.5 (B=25)`
_LATE_NOTE = re.compile(r"[^(),;:=\d]{1,40}\((?P<words>[^()]+)\)")  # `97% were found (recall)`
# `3.4 on train`
_AFTERWORD = re.compile(r" (?P<words>[^\W\d]+(?: [^\W\d]+){1,3}?)(?= (?:and|dan|vs) |[,;.]| \(|$)")
_UNIT = re.compile(r" [^\s(),;]{1,12}\)")  # `(1.8 km/l)`
_LIST_GAP = re.compile(r"[\s,;()\[\]'\".+-]*(?:(?:and|dan|to|sampai|hingga|s\.?d\.?|–)\s*)?")
_RESTATES = re.compile(r" *(?:[(=≈~]|->|→) *")
_COUNTED_RATES = ("support", "confidence", "lift", "accuracy", "precision", "recall", "specificity")
_FOLDS = re.compile(r"[- ](?:fold|lipat)", re.IGNORECASE)
_LEVELS = (80, 90, 95, 99)  # of an interval, in percent
_NAME_REACH = 8  # characters on each side of a setting's name, where `best` may stand
_SPREAD_GAP = re.compile(r"\s*\(?\s*(?:±|\+/?-)\s*|\s\(")


@dataclass(frozen=True)
class Line:
    entries: list[Entry]  # their subjects hold only what this line says
    foreign: set[int]  # starts of the numbers that no title's metric can mean

    @property
    def results(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.is_setting]


def read_line(raw: str, offset: int, vocabulary: Vocabulary, around: Settings) -> Line:
    """`around` holds the settings that the titles above have named."""
    text = _NOISE.sub(lambda noise: " " * len(noise[0]), raw)
    numbers = read_numbers(text)
    if not any(map(str.isalpha, text)) and ":" not in text:
        return Line([Entry(number, Subject(), "", "", raw.strip(), offset) for number in numbers], set())
    numbers = _with_fractions(text, numbers, vocabulary)
    reading = vocabulary.read(text)
    names = _names(text, numbers, reading, around, vocabulary)
    results = [number for number in numbers if number.start not in names]
    labels = _labels(text, results, vocabulary)
    head = _split(labels[0])[0] if labels else ""
    row = head or (labels[0] if labels else text).strip(_EDGES)
    if _ends_in_a_choice(reading, names, results):
        reading = replace(reading, subject=replace(reading.subject, settings={}))
    subjects = _Subjects(text, reading, vocabulary)
    for number, label in zip(results, labels, strict=True):
        subjects.add(number, label)
    entries = [
        Entry(number, subject, " ".join(label.strip(_EDGES).split()), row, raw.strip(), offset)
        for number, label, subject in subjects.results
    ]
    model = replace(reading.subject, metric=None, rows=None)
    if any(entry.subject.metric == "trees" for entry in entries):
        entries = [replace(entry, subject=_without_trees(entry.subject)) for entry in entries]
        model = _without_trees(model)
    entries += [
        Entry(number, model, names[number.start], row, raw.strip(), offset, is_setting=True)
        for number in numbers
        if number.start in names
    ]
    entries.sort(key=lambda entry: entry.number.start)
    return Line(entries, subjects.foreign)


def _ends_in_a_choice(line: Reading, names: dict[int, str], results: list[Number]) -> bool:
    """As `{3: 0.9, 5: 0.8} -> K = 3` does, where the choice names none of the entries."""
    is_keyed = sum(name == "" for name in names.values()) > 1
    return is_keyed and all(each.digits.start > results[-1].start for each in line.assignments if results)


def _with_fractions(text: str, numbers: list[Number], vocabulary: Vocabulary) -> list[Number]:
    """After the name of a rate, `2/5` is one value. Of `2/5 = 0.40` only the decimal is kept."""
    joined: list[Number] = []
    for number in numbers:
        last = joined[-1] if joined else None
        whole = fraction(text, last, number) if last else None
        if whole and _is_rate(text[joined[-2].end if joined[1:] else 0 : whole.start], vocabulary):
            joined[-1] = whole
        elif last and "/" in last.text and _RESTATES.fullmatch(text, last.end, number.start):
            joined[-1] = number
        else:
            joined.append(number)
    return joined


def _is_rate(label: str, vocabulary: Vocabulary) -> bool:
    return label.endswith("Fraction(") or vocabulary.subject(label).metric in _COUNTED_RATES


def _names(
    text: str, numbers: list[Number], reading: Reading, around: Settings, vocabulary: Vocabulary
) -> dict[int, str]:
    """The numbers that are settings or parts of a name, by their start, each with its own word."""
    names = {}
    for each in reading.assignments:
        near = text[max(each.name.start - _NAME_REACH, 0) : each.name.end + 1 + _NAME_REACH].split(",")[0]
        if not is_chosen_count(each.setting, vocabulary.read(near), around | reading.subject.settings):
            names[each.digits.start] = text[each.name.start : each.name.end]
    before = {after.start: word for word, after in pairwise(reading.words)}
    for number in numbers:
        word = before.get(number.start)
        if word and _is_numbered(word, number, text):
            names.setdefault(number.start, text[word.start : word.end])
        elif _is_level_or_folds(number, text, reading) or _is_key(number, word, text, number is numbers[-1]):
            names.setdefault(number.start, "")
    return names


def _is_whole(number: Number) -> bool:
    return number.step == 1 and not number.percent


def _is_numbered(word: Word, number: Number, text: str) -> bool:
    """`Cluster 2`"""
    return _is_whole(number) and word.cues("numbered") and text[word.end : number.start] in (" ", "-", " #")


def _is_level_or_folds(number: Number, text: str, reading: Reading) -> bool:
    """`95% interval`, `5-fold`"""
    if number.percent:
        return number.value in _LEVELS and reading.cues("interval")
    return _is_whole(number) and bool(_FOLDS.match(text, number.end))


def _is_key(number: Number, before: Word | None, text: str, is_last: bool) -> bool:
    """It names the value after it: `{3: 0.9}`, `[(0, 38)]`."""
    if _is_whole(number) and "[(" in text and _PAIR.match(text, number.start - 1):
        return True
    is_assigned = before is not None and text[before.end : number.start].strip() == "="
    ends_a_sum = text.endswith("+ ", 0, number.start)
    if is_last or ends_a_sum or (is_assigned and not _is_whole(number)):
        return False
    return bool(_NAME_END.match(text, number.end))


def _labels(text: str, results: list[Number], vocabulary: Vocabulary) -> list[str]:
    if not results:
        return []
    gaps = [
        text[a:b]
        for a, b in zip([0, *(n.end for n in results)], [*(n.start for n in results), None], strict=True)
    ]
    is_closed = gaps[-1].lstrip(" )").startswith(("]", "}"))
    if _has_words(gaps[-1]) and not (_has_words(gaps[0]) or is_closed):  # `160 train rows, 40 test rows`
        return [re.split(r"[,;|]", gap)[0] for gap in gaps[1:]]
    labels = gaps[:-1]
    for index in range(len(results)):
        note = _note_in(gaps[index + 1], vocabulary.read(_split(labels[index])[1]), vocabulary)
        is_tail = index == len(results) - 1
        if note:
            labels[index] = f"{labels[index].rstrip(_EDGES)} {note['words']}"
        if spent := note or _UNIT.match(gaps[index + 1]):
            labels[index + 1 : index + 2] = [label[spent.end() :] for label in labels[index + 1 : index + 2]]
        elif is_tail and index == 0 and _adds_to(vocabulary.read(labels[0]), vocabulary.read(gaps[-1])):
            labels[0] = f"{labels[0].rstrip(_EDGES)} {gaps[-1].strip(_EDGES)}"
    return labels


def _note_in(gap: str, label: Reading, vocabulary: Vocabulary) -> re.Match[str] | None:
    """The words after a value that are still about it."""
    if (note := _NOTE.match(gap)) and not vocabulary.read(note["words"]).unknown:
        return note
    for note in filter(None, (_LATE_NOTE.match(gap), _AFTERWORD.match(gap))):
        words = vocabulary.read(note["words"])
        adds_rows = words.names("rows") and not (label.names("rows") or words.names("metric"))
        adds_metric = note.re is _LATE_NOTE and words.names("metric") and not label.names("metric")
        if (adds_rows or adds_metric) and not (words.unknown or words.names("family")):
            return note
    return None


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def _adds_to(label: Reading, tail: Reading) -> bool:
    """Whether the words after a lone value go on with its label: `RMSE 2.3 on test data`."""
    is_open = not (label.names("metric") and tail.names("metric")) and not (
        label.names("rows") and tail.names("rows")
    )
    return is_open and not tail.unknown and not tail.cues("foreign") and tail.subject != Subject()


def _split(label: str) -> tuple[str, str]:
    """A label's head, which speaks for the rest of the line (`Recall:`, `kNN |`), and its own words."""
    bare = label.rstrip(_EDGES)
    ends = [end.end() for end in _HEAD_END.finditer(bare)]
    return (bare[: ends[-1]].strip(_EDGES), bare[ends[-1] :]) if ends else ("", bare)


class _Subjects:
    """What each result of a line is about. From left to right, each takes over what it leaves unsaid."""

    def __init__(self, text: str, line: Reading, vocabulary: Vocabulary) -> None:
        self.text, self.line, self.vocabulary = text, line, vocabulary
        self.results: list[tuple[Number, str, Subject]] = []  # each with its label
        self.foreign: set[int] = set()  # as in `Line`
        self._head, self._head_is_foreign = Subject(), False
        self._previous = Subject()

    def add(self, number: Number, label: str) -> None:
        follows_a_value = bool(self.results) and self._previous.metric != "prediction_interval"
        is_spread = follows_a_value and bool(_SPREAD_GAP.fullmatch(label))
        if self.results and not is_spread and _LIST_GAP.fullmatch(label):
            label, subject = self.results[-1][1], self._next_in_list(number, label)
        else:
            subject = self._labelled(number, label, is_spread)
        self.results.append((number, label, subject))
        self._previous = subject

    def _next_in_list(self, number: Number, gap: str) -> Subject:
        first, last = self.results[0][0], self.results[-1][0]
        if last.start in self.foreign:
            self.foreign.add(number.start)
        # `Intercept  35.4  1.6  22.0` is the row of a table whose header was not found.
        is_row = gap.isspace() and not re.search(r"[:=(\[]", self.text[: first.start])
        if is_row and self._previous.metric in OF_A_WHOLE_MODEL:
            return replace(self._previous, metric=None)
        return self._previous

    def _labelled(self, number: Number, label: str, is_spread: bool) -> Subject:
        head_text, own_text = _split(label)
        if _has_words(head_text):
            head = self.vocabulary.read(head_text)
            self._head = replace(head.subject, metric=None) if head.cues("best") else head.subject
            self._head_is_foreign = head.cues("foreign")
        own = self.vocabulary.read(own_text)
        subject = self._with_model(own, label, _has_words(own_text))
        metric, rows = own.subject.metric if own.names("metric") else self._head.metric, subject.rows
        if metric is None and self._is_parallel(own):
            metric, rows = self._previous.metric, rows or self._previous.rows
        is_foreign = is_spread or self._head_is_foreign or own.cues("foreign") or bool(_BOUND.search(label))
        metric = self._settled_metric(number, metric, own, is_foreign)
        return replace(subject, metric=metric, rows=rows or self._carried_rows(metric))

    def _with_model(self, own: Reading, label: str, has_words: bool) -> Subject:
        """What the label says, with the last result's model unless it names another."""
        subject = merged(own.subject, self.vocabulary.subject(label), self._head)
        model = Subject(family=self._previous.family, settings=self._previous.settings)
        # In `recall: SVM 0.98 LR 0.95`, a name that is not known is still another model's.
        is_next_name = self._head.metric and has_words and not (own.names("metric") or own.names("rows"))
        if is_next_name or (subject.family and model.family and subject.family != model.family):
            model = Subject()
        return merged(subject, model, Subject(settings=self.line.subject.settings))

    def _is_parallel(self, own: Reading) -> bool:
        """It names only other rows or another model: `MSE train=1 test=2`."""
        # scikit-learn's out-of-bag score is R², whatever stands before it.
        has_other_rows = own.subject.rows not in (None, "oob") and self._previous.rows
        is_another = has_other_rows or own.subject.family or own.subject.settings
        return bool(is_another) and not own.names("metric") and not own.unknown

    def _settled_metric(
        self, number: Number, metric: Metric | None, own: Reading, is_foreign: bool
    ) -> Metric | None:
        """Notes the number as foreign if its words show that no title's metric can mean it."""
        if any(each.digits.start == number.start for each in self.line.assignments):
            return "trees"  # the one setting that may be a result
        if is_foreign or (own.names("metric") and not metric):
            self.foreign.add(number.start)
            return metric if metric == "importance" else None
        return metric

    def _carried_rows(self, metric: Metric | None) -> Rows | None:
        """`test MSE=9.3 RMSE=3.0`. After a training score the rest may well be test scores."""
        is_new = all(subject.metric != metric for _, _, subject in self.results)
        return "test" if self._previous.rows == "test" and is_new else None


def _without_trees(subject: Subject) -> Subject:
    return replace(
        subject, settings={name: value for name, value in subject.settings.items() if name != "trees"}
    )

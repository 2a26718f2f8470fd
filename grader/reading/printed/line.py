"""The numbers of one freely printed line, each with the words that belong to it."""

import re
from dataclasses import dataclass, replace

from grader.reading.mention import Number, Subject
from grader.reading.numbers import fraction, read_numbers
from grader.reading.printed.table import OF_A_WHOLE_MODEL, Entry, is_chosen_count
from grader.reading.vocabulary import Reading, Vocabulary, merged
from grader.terms import Settings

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
    is_keyed = sum(name == "" for name in names.values()) > 1
    if is_keyed and all(each.digits.start > results[-1].start for each in reading.assignments if results):
        # As in `{3: 0.9, 5: 0.8} -> K = 3`, where the choice names none of the entries.
        reading = replace(reading, subject=replace(reading.subject, settings={}))
    subjects, foreign = _subjects(text, results, labels, reading, vocabulary)
    entries = [
        Entry(number, subject, " ".join(label.strip(_EDGES).split()), row, raw.strip(), offset)
        for number, label, subject in zip(results, labels, subjects, strict=True)
    ]
    model = replace(reading.subject, metric=None, rows=None)
    if any(subject.metric == "trees" for subject in subjects):
        entries = [replace(entry, subject=_without_trees(entry.subject)) for entry in entries]
        model = _without_trees(model)
    entries += [
        Entry(number, model, names[number.start], row, raw.strip(), offset, is_setting=True)
        for number in numbers
        if number.start in names
    ]
    entries.sort(key=lambda entry: entry.number.start)
    return Line(entries, foreign)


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
        words = vocabulary.read(text[max(each.name.start - 8, 0) : each.name.end + 9].split(",")[0])
        if not is_chosen_count(each.setting, words, around | reading.subject.settings):
            names[each.digits.start] = text[each.name.start : each.name.end]
    before = {after.start: word for word, after in zip(reading.words, reading.words[1:], strict=False)}
    for index, number in enumerate(numbers):
        if number.start in names:
            continue
        word, is_last = before.get(number.start), index == len(numbers) - 1
        gap = text[word.end : number.start] if word else "none"
        is_whole = number.step == 1 and not number.percent
        is_numbered = is_whole and word is not None and word.cues("numbered") and gap in (" ", "-", " #")
        is_level = number.percent and number.value in (80, 90, 95, 99) and reading.cues("interval")
        is_key = not is_last and bool(_NAME_END.match(text, number.end)) and (is_whole or gap.strip() != "=")
        is_key = is_key and not text[: number.start].endswith("+ ")  # the last term of a sum
        is_key = is_key or (is_whole and "[(" in text and bool(_PAIR.match(text, number.start - 1)))
        is_fold = is_whole and bool(
            re.match(r"[- ](?:fold|lipat)", text[number.end : number.end + 6].lower())
        )
        if is_numbered or is_level or is_key or is_fold:
            names[number.start] = text[word.start : word.end] if word and is_numbered else ""
    return names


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


def _subjects(
    text: str, results: list[Number], labels: list[str], line: Reading, vocabulary: Vocabulary
) -> tuple[list[Subject], set[int]]:
    subjects: list[Subject] = []
    foreign: set[int] = set()
    head, model = Subject(), Subject()
    head_is_foreign = False
    for index, (number, label) in enumerate(zip(results, labels, strict=True)):
        previous = subjects[-1] if subjects else Subject()
        is_spread = index > 0 and _SPREAD_GAP.fullmatch(label) and previous.metric != "prediction_interval"
        if index and not is_spread and _LIST_GAP.fullmatch(label):
            # `Intercept  35.4  1.6  22.0` is the row of a table whose header was not found.
            is_row = label.isspace() and not re.search(r"[:=(\[]", text[: results[0].start])
            labels[index] = labels[index - 1]
            subjects.append(
                replace(previous, metric=None) if is_row and previous.metric in OF_A_WHOLE_MODEL else previous
            )
            foreign |= {number.start} if results[index - 1].start in foreign else set()
            continue
        head_text, own_text = _split(label)
        if _has_words(head_text):
            head, head_is_foreign = vocabulary.subject(head_text), vocabulary.read(head_text).cues("foreign")
            head = replace(head, metric=None) if vocabulary.read(head_text).cues("best") else head
        own = vocabulary.read(own_text)
        subject = merged(own.subject, vocabulary.subject(label), head)
        # In `recall: SVM 0.98 LR 0.95`, a name that is not known is still another model's.
        is_next_name = head.metric and _has_words(own_text) and not (own.names("metric") or own.names("rows"))
        if is_next_name or (subject.family and model.family and subject.family != model.family):
            model = Subject()
        subject = merged(subject, model, Subject(settings=line.subject.settings))
        model = Subject(family=subject.family, settings=subject.settings)
        metric = own.subject.metric if own.names("metric") else head.metric
        is_bare_oob = (
            own.subject.rows == "oob"
        )  # scikit-learn's out-of-bag score is R², whatever stands before
        is_parallel = (
            (own.subject.rows and previous.rows and not is_bare_oob)
            or own.subject.family
            or own.subject.settings
        )
        if metric is None and is_parallel and not own.names("metric") and not own.unknown:
            metric = previous.metric  # `MSE train=1 test=2`
            subject = replace(subject, rows=subject.rows or previous.rows)
        if any(each.digits.start == number.start for each in line.assignments):
            metric = "trees"
        elif is_spread or head_is_foreign or own.cues("foreign") or _BOUND.search(label):
            metric = metric if metric == "importance" else None
            foreign.add(number.start)
        elif own.names("metric") and not metric:
            foreign.add(number.start)
        rows = subject.rows
        if rows is None and previous.rows == "test" and all(each.metric != metric for each in subjects):
            rows = "test"  # `test MSE=9.3 RMSE=3.0`; after a training score the rest may well be test scores
        subjects.append(replace(subject, metric=metric, rows=rows))
    return subjects, foreign


def _without_trees(subject: Subject) -> Subject:
    return replace(
        subject, settings={name: value for name, value in subject.settings.items() if name != "trees"}
    )

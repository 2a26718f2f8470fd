"""The values that a claim can be tied to, whether they were printed or only measured."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.catalog.metrics import metric_type
from grader.document.code import without_comments
from grader.document.model import Block, Document, Place
from grader.facts.measurement import Measurement
from grader.reading.mention import Mention, Number, Subject
from grader.reading.prose.models import Owner
from grader.reading.prose.statements import DESCRIPTIVE, common_name, measure_of
from grader.reading.vocabulary import Vocabulary, Word
from grader.terms import Metric

LONGEST_NAME = 5  # words
LONGEST_LINE = 300  # characters of code
MEASURED_DIGITS = 7

_ALIKE_FAMILIES = ({"bagging", "forest"}, {"linear", "logistic"}, {"linear", "other"})
_AVERAGES = ("macro", "weighted", "micro")
_COMPLEMENTS = {"r2": "unexplained", "accuracy": "error_rate"}
_INTERCEPTS = ("intercept", "const")


@dataclass(frozen=True, eq=False)
class Value:
    number: Number
    place: Place
    metric: Metric | None = None
    rows: str | None = None
    owner: Owner = Owner()  # noqa: RUF009
    part: str = ""  # the average, or the class, that it is for
    output: tuple[str, int] = ("", 0)  # values of one output or table share this
    line: int = 0  # and those of one row this
    crowd: int = 1  # the numbers in its output
    label: str = ""  # the student's own words for its owner
    hints: frozenset[Metric] = frozenset()  # what the code that printed it measures
    likely_owner: Owner = Owner()  # noqa: RUF009  # the only model that the code before it names
    size: str = ""  # `rows` or `columns`, if it is a size of the data
    is_seen: bool = True  # it stands in what the student looked at
    is_theirs: bool = True  # the student's own run gave it, so it can contradict them

    @property
    def whose(self) -> Owner:
        return self.owner or self.likely_owner

    @property
    def short_text(self) -> str:
        return self.number.text if self.number.digits <= MEASURED_DIGITS else f"{self.number.value:.6g}"


def differs(named: Owner, owner: Owner) -> bool:
    """An ensemble's lines often speak of its trees, and boosting's cap and its choice share a name."""
    families = {named.family, owner.family}
    is_of_trees = owner.family == "tree" and "trees" in owner.settings
    if len(families - {None}) == 2 and families not in _ALIKE_FAMILIES and not is_of_trees:
        return True
    shared = named.settings.keys() & owner.settings.keys()
    if "rate" in owner.settings:
        shared -= {"trees", "iterations"}
    return any(named.settings[name] != owner.settings[name] for name in shared)


def likeness(named: Owner, owner: Owner) -> int:
    """In how many ways they agree. Nothing counts if they differ."""
    if differs(named, owner):
        return 0
    settings = sum(owner.settings.get(name) == value for name, value in named.settings.items())
    is_part = named.name and len(named.name) > 2 and named.name in owner.name
    name = 2 * (named.name == owner.name != "") + bool(is_part)
    return name + 2 * settings + (named.family == owner.family is not None)


def printed_values(document: Document, mentions: Sequence[Mention], vocabulary: Vocabulary) -> list[Value]:
    crowds = Counter(mention.output for mention in mentions)
    reports = {m.output for m in mentions if m.own.average and "avg" in m.row}  # scikit-learn's, by class
    cells = _Cells(document, vocabulary)
    results = [mention for mention in mentions if not mention.is_setting]
    scored = {each.output for each in results if metric_type(each.subject.metric or "").better}
    labels = Counter((mention.output, mention.label) for mention in results)
    components: Counter[int] = Counter()
    values = []
    for mention in results:
        subject, code = mention.subject, cells.above(mention.place)
        is_alone = labels[mention.output, mention.label] == 1 and mention.label == mention.row
        metric, name, label = _labelled(mention, vocabulary, is_alone or mention.output in scored)
        if not (metric or mention.label) and (
            crowds[mention.output] == 1 or code.last.metric == "variance_share"
        ):
            metric = code.last.metric and common_name(code.last.metric)
        if code.last.metric == "correlation" and abs(mention.number.value) <= 1 and mention.number.step < 1:
            metric = "correlation"
        if metric == "variance_share" and not name:
            components[mention.output] += 1
            name = f"pc{components[mention.output]}" if crowds[mention.output] > 1 else ""
        is_by_class = mention.output in reports and metric != "accuracy"
        if mention.output in reports:
            name, label = _name_in(mention.context, vocabulary), mention.context
        values.append(
            Value(
                mention.number, mention.place, metric, subject.rows or code.rows(crowds[mention.output]),
                Owner(subject.family, subject.settings, name), subject.average or mention.row * is_by_class,
                (document.name, mention.output), mention.line, crowds[mention.output], label.strip("=-: "),
                code.metrics, code.owner, _size(mention, code, crowds[mention.output]),
            )
        )  # fmt: skip
    return values


def _size(mention: Mention, code: "_Code", crowd: int) -> str:
    """As `shape`, `dim`, `str` and `info` print it."""
    number = mention.number
    if number.step != 1:
        return ""
    digits = re.escape(number.text)
    is_shape = "shape" in mention.quote.casefold() or (code.counts and crowd <= 4)
    if re.search(rf"\b{digits} (?:entries|obs\.|rows [x×])|Rows: {digits}\b", mention.quote):
        return "rows"
    if re.search(rf"\b{digits} (?:columns|variables)|Columns: {digits}\b", mention.quote):
        return "columns"
    if is_shape and re.search(rf"\d,? +{digits}\b", mention.quote.removeprefix("[1]")):
        return "columns"
    return "rows" if is_shape else ""


def _labelled(mention: Mention, vocabulary: Vocabulary, is_a_score: bool) -> tuple[Metric | None, str, str]:
    """Its metric, its owner's name, and the words of that name.

    A label that is in no word list is a metric under its own name, if it stands alone or beside scores.
    """
    label, row = (vocabulary.prose.read(text).words for text in (mention.label, mention.row))
    metric = mention.subject.metric or _measure_in(label) or _measure_in(row)
    if not (metric or label or row):
        metric = _measure_in(vocabulary.prose.read(mention.context).words)
    texts = [mention.label, mention.row] if metric in DESCRIPTIVE else [mention.row, mention.label]
    texts += [] if mention.subject.settings else [mention.context]
    if metric is None and is_a_score and mention.number.step < 1:
        metric, texts = _name_in(mention.label, vocabulary) or None, [mention.row] * (row != label)
    named = ((name, text) for text in texts if (name := _name_in(text, vocabulary)))
    name, text = next(named, ("", ""))
    if metric and common_name(metric) == "coefficient" and mention.row.strip("()").lower() in _INTERCEPTS:
        metric = "intercept"
    return common_name(metric) if metric else None, name, text or mention.row


def _measure_in(words: Sequence[Word]) -> Metric | None:
    """Such as a p-value or a mean. `std accuracy` is a spread."""
    return next((measure_of(word) for word in words if "quantity" in word.meaning), None)


def _name_in(text: str, vocabulary: Vocabulary) -> str:
    """What is left of a label without its metric, rows and fillers: `modelb` of `Test RMSE of Model B`."""
    reading = vocabulary.prose.read(text.replace("frozenset", ""))
    settings = {word.start for each in reading.assignments for word in (each.name, each.digits)}
    words = [
        word
        for word in reading.words
        if not word.meaning.keys() & {"metric", "quantity", "rows", "average"} and word.start not in settings
    ]
    telling = [word for word in words if word.meaning.keys().isdisjoint({"cue"}) or "family" in word.meaning]
    if words[-2:-1] and words[-2].cues("numbered") and (words[-1].is_digits or len(words[-1].key) == 1):
        telling = words[-2:]
    key = "".join(word.key for word in telling)
    return key if key[:1].isalpha() and len(telling) <= LONGEST_NAME else ""


@dataclass(frozen=True)
class _Code:
    """What the code above an output says of it."""

    metrics: frozenset[Metric] = frozenset()
    owner: Owner = Owner()  # noqa: RUF009
    counts: bool = False  # its last statement gives a number of rows
    last: Subject = Subject()  # noqa: RUF009  # what that statement names, if nothing else prints

    def rows(self, crowd: int) -> str | None:
        return self.last.rows if self.counts and crowd <= 2 else None


class _Cells:
    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self._read: dict[int | None, _Code] = {}
        owner = Owner()
        for block in document.code:
            lines = [line for line in without_comments(block.text).splitlines() if "import " not in line]
            lines = [line[:LONGEST_LINE] for line in lines if line.strip()]
            owner = self._owner(lines, vocabulary) if vocabulary.families("\n".join(lines)) else owner
            self._read[block.place.cell] = self._of(block, lines, owner, vocabulary)

    @staticmethod
    def _owner(lines: list[str], vocabulary: Vocabulary) -> Owner:
        naming = " ; ".join(line for line in lines if vocabulary.families(line))
        families = vocabulary.families(naming)
        if len(families) > 1:
            return Owner()
        has_loop = any(re.search(r"\bfor\b|Search|apply\(", line) for line in lines)
        return Owner(min(families), {} if has_loop else vocabulary.subject(naming).settings)

    @staticmethod
    def _of(block: Block, lines: list[str], owner: Owner, vocabulary: Vocabulary) -> _Code:
        if not block.outputs or not lines:
            return _Code(owner=owner)
        names = set(re.findall(r"[^\W\d][\w.]{2,}", "\n".join(lines)))
        words = (word for name in names for word in vocabulary.prose.read(name).words)
        last = lines[-1].rpartition(";")[2]
        counts = bool(re.search(r"\b(?:nrow|len|dim|shape)\b", last))
        is_plain = sum(output.kind == "text" for output in block.outputs) == 1 and not re.search(
            r"\*\*|\^", last
        )
        said = vocabulary.subject(last) if is_plain else Subject()
        said = Subject("correlation") if is_plain and re.search(r"\bcorr?\(", last) else said
        return _Code(frozenset(filter(None, map(measure_of, words))), owner, counts, said)

    def above(self, place: Place) -> _Code:
        return self._read.get(place.cell, _Code()) if place.cell else _Code()


def measured_values(
    measurements: Sequence[Measurement], places: dict[int | None, Place], vocabulary: Vocabulary
) -> Iterator[Value]:
    """Those of one metric, on the same rows, count as one table."""
    tables: dict[object, int] = defaultdict(lambda: len(tables))
    for line, each in enumerate(measurements):
        model, (kind, _, term) = each.model, each.of.partition(" ")
        metric = "intercept" if each.metric == "coefficient" and "Intercept" in term else each.metric
        name = term if kind == "term" else model.name
        owner = Owner(
            model.family if model.task != "test" else None, model.settings, _name_in(name, vocabulary)
        )
        part = each.of if kind in (*_AVERAGES, "class", "each") else ""
        table = ("", tables[metric, each.rows, part, model if kind == "term" else None])
        place = places.get(each.called_in or model.cell, Place())
        for value in each.numbers if not each.mistake else ():
            yield Value(
                exact(value), place, common_name(metric), each.rows, owner, part, table, line,
                len(each.numbers), name, is_seen=False,
            )  # fmt: skip


def exact(value: float) -> Number:
    return Number(f"{value:.4g}", value, abs(value) * 10.0**-MEASURED_DIGITS, MEASURED_DIGITS)


def running_totals(values: Sequence[Value]) -> Iterator[Value]:
    """What the first components explain together, and what is left of a share such as the accuracy."""
    totals: dict[object, float] = defaultdict(float)
    for value in values:
        number = value.number
        if value.metric == "variance_share":
            key = (value.output, 0 if value.is_seen else value.line)
            totals[key] += number.value
            total = replace(number, value=totals[key], step=2 * number.step, text=f"{totals[key]:.4g}")
            yield replace(value, number=total, metric="cumulative", owner=Owner())
        elif value.metric in _COMPLEMENTS and number.value >= 0:
            left = (100 if number.percent or number.value > 1 else 1) - number.value
            rest = replace(number, value=left, text=f"{left:.4g}" + "%" * number.percent, grouped=None)
            yield replace(value, number=rest, metric=_COMPLEMENTS[value.metric])

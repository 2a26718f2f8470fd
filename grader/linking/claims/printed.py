"""Printed numbers as values, with what their labels and the code above them say."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.catalog.metrics import metric_type
from grader.document.code import without_comments
from grader.document.model import Block, Document
from grader.linking.claims.values import Value, name_in
from grader.reading.mention import Mention, Subject
from grader.reading.prose.models import Owner, kernel_of
from grader.reading.prose.statements import DESCRIPTIVE, common_name, measure_of
from grader.reading.vocabulary import Vocabulary
from grader.terms import Metric, Settings

LONGEST_LINE = 300  # characters of code
SHAPE = 4  # numbers, at most, in an output that only gives sizes

_QUANTITIES = {
    "correlation": r"\bcorr?\(",
    "p_value": r"[$.]p\.?value\W*$",
    "interval": r"\$conf(?:\.int)?\W*$",
}
_ROW_COUNT = re.compile(r"\b(?:nrow|len)\(")
_WIDTH = re.compile(r"\b(?:dim|shape|ncol|columns)\b")
_WORD = re.compile(r"[^\W\d_]{3,}")
_INTERCEPTS = ("intercept", "const")


@dataclass(frozen=True)
class _Code:
    """What the code above an output says of it."""

    owner: Owner = field(default_factory=Owner)
    metrics: frozenset[Metric] = frozenset()  # all that it names
    last: Subject = field(default_factory=Subject)  # what its last statement names, if nothing else prints
    counts: bool = False  # that statement gives a number of rows
    counts_only_rows: bool = False  # and no number of columns


def printed_values(document: Document, mentions: Sequence[Mention], vocabulary: Vocabulary) -> list[Value]:
    code = _code_by_cell(document, vocabulary)
    outputs: dict[int, list[Mention]] = {}
    for mention in mentions:
        outputs.setdefault(mention.output, []).append(mention)
    read = (
        _Output(each, code.get(each[0].place.cell or 0, _Code()), vocabulary) for each in outputs.values()
    )
    return [value for output in read for value in output.values(document.name)]


class _Output:
    def __init__(self, mentions: list[Mention], code: _Code, vocabulary: Vocabulary) -> None:
        self.code, self.vocabulary, self.crowd = code, vocabulary, len(mentions)
        self.results = [mention for mention in mentions if not mention.is_setting]
        self.labels = Counter(mention.label for mention in self.results)
        self.has_scores = any(
            metric_type(each.subject.metric).better for each in mentions if each.subject.metric
        )
        self.has_kernels = any("kernel" in each.subject.settings for each in mentions)
        self.is_by_class = any(each.own.average and "avg" in each.row for each in mentions)  # scikit-learn's

    def values(self, document: str) -> list[Value]:
        values, components = [], 0
        for mention in self.results:
            subject, metric = mention.subject, self._metric(mention)
            name, label = self._name(mention, metric)
            if metric == "variance_share" and not name and self.crowd > 1:
                name = f"pc{(components := components + 1)}"
            rows = self.code.last.rows if self.code.counts and self.crowd <= 2 else None
            values.append(
                Value(
                    mention.number,
                    mention.place,
                    metric,
                    subject.rows or rows,
                    Owner(subject.family, self._settings(mention), name),
                    part=subject.average or mention.row * (self.is_by_class and metric != "accuracy"),
                    output=(document, mention.output),
                    line=mention.line,
                    crowd=self.crowd,
                    label=label.strip("=-: "),
                    words=frozenset(_WORD.findall(f"{mention.label} {mention.row}".lower())),
                    hints=self.code.metrics,
                    likely_owner=self.code.owner,
                    size=self._size(mention) if mention.number.step == 1 else "",
                )
            )
        return values

    def _settings(self, mention: Mention) -> Settings:
        """In an SVM's output, a row that says only `linear` or `poly` names its kernel."""
        subject = mention.subject
        if "svm" not in (subject.family, self.code.owner.family) and not self.has_kernels:
            return subject.settings
        named = (
            _only_kernel(text, self.vocabulary) for text in (mention.label, mention.row, mention.context)
        )
        return subject.settings | next(filter(None, named), {})

    def _metric(self, mention: Mention) -> Metric | None:
        metric = self._by_words(mention) or self._by_code(mention) or self._by_own_label(mention)
        metric = metric and common_name(metric)
        if metric == "p_value" and mention.number.value > 1 and not mention.number.percent:
            return None  # a count in the table that was tested
        is_intercept = metric == "coefficient" and mention.row.strip("()").lower() in _INTERCEPTS
        return "intercept" if is_intercept else metric

    def _by_words(self, mention: Mention) -> Metric | None:
        """A score, or else a quantity such as a p-value or a mean. `std accuracy` is a spread."""
        texts = [mention.label, mention.row] if mention.label or mention.row else [mention.context]
        words = (word for text in texts for word in self.vocabulary.prose.read(text).words)
        return mention.subject.metric or next((measure_of(w) for w in words if "quantity" in w.meaning), None)

    def _by_code(self, mention: Mention) -> Metric | None:
        last, number = self.code.last.metric, mention.number
        if last == "correlation":
            return last if abs(number.value) <= 1 and number.step < 1 else None
        if not mention.label:
            return last if self.crowd == 1 or last in ("variance_share", "interval") else None
        is_by_rows = mention.subject.rows and mention.subject.family  # models by `train` and `test`
        scores = [name for name in self.code.metrics if metric_type(name).better] if is_by_rows else []
        return scores[0] if len(scores) == 1 else None

    def _by_own_label(self, mention: Mention) -> Metric | None:
        """A label that is in no word list is a metric too, if it stands alone or beside scores."""
        is_alone = self.labels[mention.label] == 1 and mention.label == mention.row
        is_a_metric = mention.number.step < 1 and (is_alone or self.has_scores)
        return name_in(mention.label, self.vocabulary) or None if is_a_metric else None

    def _name(self, mention: Mention, metric: Metric | None) -> tuple[str, str]:
        """Its owner's name, and the words that it was read from."""
        texts = [mention.label, mention.row] if metric in DESCRIPTIVE else [mention.row, mention.label]
        texts = ([] if self.is_by_class else texts) + ([] if mention.subject.settings else [mention.context])
        named = ((name_in(text, self.vocabulary), text) for text in texts)
        return next(((name, text) for name, text in named if name not in ("", metric)), ("", mention.row))

    def _size(self, mention: Mention) -> str:
        """As `shape`, `dim`, `str` and `info` print it."""
        line, digits = mention.quote.removeprefix("[1]"), re.escape(mention.number.text)
        if not any(map(str.isalpha, line)) and self.crowd > SHAPE:
            return ""
        if re.search(rf"\b{digits} (?:entries|obs\.|rows [x×])|Rows: {digits}\b", line):
            return "rows"
        if re.search(rf"\b{digits} (?:columns|variables)|Columns: {digits}\b", line):
            return "columns"
        if "shape" in line.casefold() or (self.code.counts and self.crowd <= SHAPE):
            is_second = re.search(rf"\d,? +{digits}\b", line)
            return "columns" if is_second and not self.code.counts_only_rows else "rows"
        return ""


def _only_kernel(text: str, vocabulary: Vocabulary) -> Settings:
    kernels = set(filter(None, map(kernel_of, vocabulary.prose.read(text).words)))
    return {"kernel": kernels.pop()} if len(kernels) == 1 else {}


def _code_by_cell(document: Document, vocabulary: Vocabulary) -> dict[int | None, _Code]:
    """A cell that names no model goes on with the one before it."""
    found, owner = {}, Owner()
    for block in document.code:
        lines = without_comments(block.text).splitlines()
        lines = [line[:LONGEST_LINE] for line in lines if line.strip() and "import " not in line]
        if naming := " ; ".join(line for line in lines if vocabulary.families(line)):
            families, has_loop = vocabulary.families(naming), re.search(r"\bfor\b|Search|apply\(", block.text)
            kernel = _only_kernel(" ; ".join(lines), vocabulary) if families == {"svm"} else {}
            settings = kernel if has_loop else vocabulary.subject(naming).settings | kernel
            owner = Owner(min(families), settings) if len(families) == 1 else Owner()
        if block.outputs and lines:
            found[block.place.cell] = _code_of(block, lines, owner, vocabulary)
    return found


def _code_of(block: Block, lines: list[str], owner: Owner, vocabulary: Vocabulary) -> _Code:
    names = set(re.findall(r"[^\W\d][\w.]{2,}", "\n".join(lines)))
    metrics = (measure_of(word) for name in names for word in vocabulary.prose.read(name).words)
    last = lines[-1].rpartition(";")[2]
    asked = (Subject(metric) for metric, call in _QUANTITIES.items() if re.search(call, last))
    said = next(asked, None) or vocabulary.subject(last)
    is_plain = sum(output.kind == "text" for output in block.outputs) == 1 and not re.search(r"\*\*|\^", last)
    counts = bool(re.search(r"\b(?:nrow|len|dim|shape)\b", last))
    only_rows = len(_ROW_COUNT.findall(last)) > 1 and not _WIDTH.search(last)
    return _Code(owner, frozenset(filter(None, metrics)), said if is_plain else Subject(), counts, only_rows)

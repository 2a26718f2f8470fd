"""A table, whatever it was printed as, and what each of its numbers is about."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from grader.catalog.metrics import METRICS
from grader.reading.mention import Number, Subject
from grader.reading.numbers import fraction, read_numbers
from grader.reading.vocabulary import Vocabulary
from grader.reading.vocabulary.assignments import FRACTIONAL_SETTINGS
from grader.reading.vocabulary.label import Reading, merged
from grader.terms import Metric, Settings

MISSING = set("NA NaN nan <NA> None - – — ... … ⋯ ⋮ Inf inf -Inf -inf".split())  # noqa: SIM905
LONGEST_NAME = 5  # words


def scores_of(task: str) -> set[Metric]:
    return {name for name, metric in METRICS.items() if metric.task == task}


# These have one value for a model, so a title that names one does not speak of rows such as `x1`.
OF_A_WHOLE_MODEL = {*scores_of("regression"), "accuracy", "auc", "wss", "intercept", "slope"}

_DRESSING = re.compile(r"^[<+~≈*$`\"' ]+|[*$`\"' ]+$|\.$")
_SPREAD = re.compile(r"\s*(?:±|\+/-)\s*[\d.,]+%?$|(?<=\d)\s*\([\d.,]+ ?%\)$")
_LIST = re.compile(r"\[[\d.]+(, [\d.]+)+\]")
_REPORT_COLUMNS = ["precision", "recall", "f1-score", "support"]  # scikit-learn's classification_report


@dataclass(frozen=True)
class Row:
    cells: list[str]
    quote: str
    offset: int  # lines below the start of the output


@dataclass(frozen=True)
class Table:
    header: list[str]  # as long as each row
    rows: list[Row]
    title: str = ""  # its own caption or name

    def column(self, at: int) -> list[str]:
        return [row.cells[at] for row in self.rows]


@dataclass(frozen=True)
class Entry:
    """A shown number that has no place yet."""

    number: Number
    subject: Subject
    label: str
    row: str
    quote: str
    offset: int
    is_setting: bool = False
    context: str = ""
    own: Subject = field(default_factory=Subject)  # what was said of it before any title was applied


@lru_cache(maxsize=4096)
def cell_number(cell: str) -> Number | None:
    """The number that fills a cell, if one does. Of `0.95 ± 0.02` or `14 (93%)` it is the first."""
    bare = _DRESSING.sub("", _SPREAD.sub("", cell)) if len(cell) < 80 else ""
    numbers = read_numbers(bare)
    numbers = [fraction(bare, *numbers) or numbers[0]] if len(numbers) == 2 else numbers
    return numbers[0] if len(numbers) == 1 and numbers[0].text == bare else None


def is_value(cell: str) -> bool:
    return cell in MISSING or cell_number(cell) is not None


def is_class_report(header: list[str]) -> bool:
    return header[-4:] == _REPORT_COLUMNS


def is_chosen_count(setting: str | None, label: Reading, others: Settings | set[str]) -> bool:
    """Whether a number of trees is a result: one that was searched for, not one that was set."""
    return setting in ("trees", "iterations") and (
        (label.cues("best") and label.subject.metric == "trees") or (setting == "trees" and "rate" in others)
    )


def table_entries(table: Table, around: Subject, vocabulary: Vocabulary) -> Iterator[Entry]:
    """`around` is what the table's title says."""
    reader = _TableReader(table, around, vocabulary)
    for index in range(len(table.rows)):
        yield from reader.entries(index)


class _TableReader:
    """Knows what each column and each row of one table is about."""

    def __init__(self, table: Table, around: Subject, vocabulary: Vocabulary) -> None:
        self.table = table
        self.numeric, naming = _numeric_and_naming_columns(table)
        self.names = [" ".join(filter(None, (row.cells[at] for at in naming))) for row in table.rows]
        self.column_settings = _column_settings(table, self.names, vocabulary)
        self.row_settings = _row_settings(table, self.names, vocabulary)
        self.labels = _with_slope(list(map(vocabulary.read, table.header)))
        self.rows = _with_slope(list(map(vocabulary.read, self.names)))
        results = [self.labels[at] for at in self.numeric if at not in self.column_settings]
        self.around = around if _takes_metric(around, results, self.rows) else replace(around, metric=None)
        self.columns = {at: _column_subject(table, at, self.row_settings, vocabulary) for at in self.numeric}
        self.has_rates = any(
            each.subject.metric in ("precision", "recall") for each in self.labels + self.rows
        )

    def entries(self, index: int) -> Iterator[Entry]:
        """Those of one row."""
        cells = self.table.rows[index].cells
        beside = Subject(settings=_values({name: cells[at] for at, name in self.column_settings.items()}))
        for at in self.numeric:
            if number := cell_number(cells[at]):
                yield self._entry(number, index, at, beside)
        for at in range(len(self.table.header)):
            if at not in self.column_settings:
                yield from self._entries_among_words(index, at, beside)

    def _entry(self, number: Number, index: int, at: int, beside: Subject) -> Entry:
        row, name, reading = self.table.rows[index], self.names[index], self.rows[index]
        label, own = self.table.header[at], self.labels[at]
        if is_class_report(self.table.header) and name == "accuracy" and label != "support":
            label, own = name, reading
        said = merged(self.columns[at], own.subject, reading.subject, beside)
        metric = _metric(own, reading, self.around)
        is_setting = at in self.column_settings or index in self.row_settings
        if is_setting or (self.has_rates and metric == "support"):
            metric = None
        subject = replace(merged(said, self.around), metric=metric)
        said = replace(said, metric=_metric(own, reading, Subject()))
        return Entry(number, subject, label or name, name, row.quote, row.offset, is_setting, own=said)

    def _entries_among_words(self, index: int, at: int, beside: Subject) -> Iterator[Entry]:
        row = self.table.rows[index]
        for number in _among_words(row.cells[at]):
            subject = merged(self.labels[at].subject, self.rows[index].subject, beside, self.around)
            if subject.metric != "prediction_interval":
                subject = replace(subject, metric=None)
            if number.value not in subject.settings.values():
                yield Entry(number, subject, "", self.names[index], row.quote, row.offset)


def _numeric_and_naming_columns(table: Table) -> tuple[list[int], list[int]]:
    """The columns that hold values, and those that together name each row."""
    columns = range(len(table.header))
    numeric = [at for at in columns if _is_numeric(table.column(at))]
    last_named = max((at for at in numeric if table.header[at]), default=0)
    numeric = [at for at in numeric if table.header[at] or not 0 < at < last_named]  # the 25 of `Bagging 25`
    naming = [at for at in columns if at not in numeric]
    naming = [at for at in naming if not _holds_remarks(table.column(at))] or naming
    has_index = len(table.header) > 1 and not table.header[0] and 0 in numeric
    return (numeric[1:], naming or [0]) if has_index else (numeric, naming)


def _holds_remarks(cells: Sequence[str]) -> bool:
    """Sentences about each row, whose words would be taken for its name."""
    return all(sum(map(str.isalpha, cell.split())) > LONGEST_NAME for cell in cells)


def _column_settings(table: Table, names: list[str], vocabulary: Vocabulary) -> dict[int, str]:
    named = _settings_among(table.header, names, vocabulary)
    return {at: setting for at, setting in named.items() if _can_be(setting, table.column(at))}


def _row_settings(table: Table, names: list[str], vocabulary: Vocabulary) -> dict[int, str]:
    named = _settings_among(names, table.header, vocabulary)
    return {at: setting for at, setting in named.items() if _can_be(setting, table.rows[at].cells[1:])}


def _among_words(cell: str) -> list[Number]:
    """The results in a cell that holds more than a number, such as `5.01 cm` or `[14.7, 27.2]`."""
    numbers = read_numbers(cell) if cell_number(cell) is None else []
    is_a_list = _LIST.fullmatch(cell)
    return [number for number in numbers if is_a_list or (number.step < 1 and number.digits >= 3)]


def _can_be(setting: str, cells: list[str]) -> bool:
    """`K-Tetangga` may head a model's scores, but a setting that counts something is whole."""
    numbers = filter(None, map(cell_number, cells))
    return setting in FRACTIONAL_SETTINGS or all(n.value.is_integer() or n.grouped for n in numbers)


def _with_slope(names: list[Reading]) -> list[Reading]:
    """Beside an intercept, the one other name is a predictor, and its value the slope."""
    named = [each for each in names if each.words]
    if (
        len(named) != 2
        or named[0].subject.metric != "intercept"
        or not named[1].unknown
        or named[1].names("metric")
    ):
        return names
    return [replace(each, subject=Subject("slope")) if each is named[1] else each for each in names]


def _is_numeric(cells: list[str]) -> bool:
    numbers = sum(cell_number(cell) is not None for cell in cells)
    words = sum(bool(cell) and not is_value(cell) for cell in cells)
    return numbers > 0 and numbers >= 2 * words


def _settings_among(labels: list[str], across: list[str], vocabulary: Vocabulary) -> dict[int, str]:
    """Which of the columns (or rows) hold a setting. `across` names the rows (or columns)."""
    named = {at: setting for at, label in enumerate(labels) if (setting := vocabulary.setting_named(label))}
    if not named:
        return {}
    metrics = {vocabulary.subject(label).metric for label in labels} - {None, "trees", "clusters"}
    families = {vocabulary.subject(label).family for label in labels} - {None, "boosting", "network", "tree"}
    known = set(named.values()).union(*(vocabulary.subject(text).settings for text in across))
    known |= set(filter(None, map(vocabulary.setting_named, across)))

    def holds(label: Reading, setting: str) -> bool:
        if is_chosen_count(setting, label, known) or (
            label.subject.metric == "clusters" and "radius" in known
        ):
            return False
        if label.subject.family and len(label.words) == 1:  # `pohon` may name the model instead
            return len(named) > 1 and bool(metrics)
        if label.cues("loose"):  # `size` may be a cluster's, and `LR` one of the models
            is_scored = bool(metrics) and setting != "iterations"
            return (len(named) > 1 or is_scored) and not metrics & {"wss", "silhouette"} and not families
        return True

    counts = Counter(labels)  # a long table repeats its names, and then they speak for no other row
    return {
        at: setting
        for at, setting in named.items()
        if counts[labels[at]] == 1 and holds(vocabulary.read(labels[at]), setting)
    }


def _values(cells: dict[str, str]) -> Settings:
    numbers = {setting: read_numbers(cell) for setting, cell in cells.items()}
    # A rate or a count of 0 is what rounding left of the real value.
    return {
        setting: each[0].value for setting, each in numbers.items() if len(each) == 1 and each[0].value > 0
    }


def _column_subject(table: Table, at: int, row_settings: dict[int, str], vocabulary: Vocabulary) -> Subject:
    """The settings of a column, in a table that has a column for each model."""
    cells = {setting: table.rows[index].cells[at] for index, setting in row_settings.items()}
    values = re.split("[/ ]", table.header[at])  # a header of two levels has a value for each
    names = re.split("[/ ]", table.header[0]) if len(values) > 1 else table.header[:1]
    if len(names) == len(values) and all(map(cell_number, values)):
        settings = zip(map(vocabulary.setting_named, names), values, strict=True)
        cells |= {setting: value for setting, value in settings if setting}
    return Subject(settings=_values(cells))


def _takes_metric(around: Subject, labels: list[Reading], rows: list[Reading]) -> bool:
    """Whether a metric in the title can only mean all of the table's values."""
    if any(each.names("metric") for each in labels + rows):
        return False
    if around.metric in ("confusion_matrix", "cluster_means"):
        return True
    if around.metric == "slope":  # `Coefficients:` stands above intercepts and p-values too
        return False
    if around.metric in OF_A_WHOLE_MODEL:
        return not any(each.unknown for each in labels + rows)
    are_models = any(all(each.names("family") for each in side) for side in (labels, rows))
    return len(labels) == 1 or len(rows) == 1 or are_models


def _metric(label: Reading, row: Reading, around: Subject) -> Metric | None:
    if label.cues("foreign") or row.cues("foreign"):
        return label.subject.metric if label.subject.metric == "importance" else None
    own, named = label.subject.metric, row.subject.metric
    if {own, named} == {"slope", "intercept"}:
        return "intercept"
    if "accuracy" in (own, named) and {own, named} & {"precision", "recall", "f1"}:
        return "accuracy"  # a classification report as a data frame repeats it in every such cell
    if label.names("metric") and row.names("metric"):
        return own if own == named else None
    if named in ("intercept", "slope") and (label.unknown not in ([], ["estimate"]) or label.has_digits):
        return None
    return own or named or around.metric

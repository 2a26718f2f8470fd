"""The values that a claim can be tied to, whether they were printed or only measured."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.document.model import Place
from grader.facts.measurement import Measurement
from grader.facts.models import Model
from grader.linking.claims.precision import LONG, matches, telling_digits
from grader.linking.labels import AVERAGES
from grader.reading.mention import Number
from grader.reading.prose.models import STEP, Owner
from grader.reading.prose.statements import common_name
from grader.reading.vocabulary import Vocabulary
from grader.terms import Metric

LONGEST_NAME = 5  # words
MEASURED_DIGITS = 7

_ALIKE_FAMILIES = ({"bagging", "forest"}, {"linear", "logistic"}, {"linear", "other"})
_COMPLEMENTS = {"r2": "unexplained", "accuracy": "error_rate"}


@dataclass(frozen=True, eq=False)
class Value:
    number: Number
    place: Place
    metric: Metric | None = None
    rows: str | None = None
    owner: Owner = field(default_factory=Owner)
    part: str = ""  # the average, or the class, that it is for
    output: tuple[str, int] = ("", 0)  # values of one output or table share this
    line: int = 0  # and those of one row this
    crowd: int = 1  # the numbers in its output
    label: str = ""  # the student's own words for its owner
    words: frozenset[str] = frozenset()  # of its own label and row
    hints: frozenset[Metric] = frozenset()  # what the code that printed it measures
    likely_owner: Owner = field(default_factory=Owner)  # the only model that the code before it names
    size: str = ""  # `rows` or `columns`, if it is a size of the data
    is_logarithm: bool = False  # an error that was measured on that scale
    is_derived: bool = False  # a total or a complement of printed values
    is_of_a_fold: bool = False  # one of the scores behind a cross-validation's mean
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


def name_in(text: str, vocabulary: Vocabulary) -> str:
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


def measured_values(
    measurements: Sequence[Measurement],
    steps: Mapping[Model, str],
    places: dict[int | None, Place],
    vocabulary: Vocabulary,
) -> Iterator[Value]:
    """Those of one metric, on the same rows, count as one table."""
    tables: dict[object, int] = defaultdict(lambda: len(tables))
    firsts: dict[object, Measurement] = {}  # of a validation's scores, the mean comes first
    for line, each in enumerate(measurements):
        is_later = firsts.setdefault((each.model, each.metric, each.rows, each.of), each) is not each
        model, (kind, _, term) = each.model, each.of.partition(" ")
        metric = "intercept" if each.metric == "coefficient" and "Intercept" in term else each.metric
        metric = "correlation" if (model.family, metric) == ("correlation", "estimate") else metric
        name = term if kind == "term" else model.name
        settings = {**model.settings, STEP: steps[model]} if model in steps else model.settings
        owner = Owner(model.family if model.task != "test" else None, settings, name_in(name, vocabulary))
        part = each.of if kind in (*AVERAGES, "class", "each") else ""
        table = ("", tables[metric, each.rows, part, model if kind == "term" else None])
        place = places.get(each.called_in or model.cell, Place())
        for value in each.numbers if not each.mistake else ():
            yield Value(
                exact(value), place, common_name(metric), each.rows, owner, part, table, line,
                len(each.numbers), name, is_logarithm=each.of == "logarithm", is_seen=False,
                is_of_a_fold=is_later and each.rows == "validation" and not each.prediction,
            )  # fmt: skip


def with_measured_names(values: Sequence[Value], measured: Sequence[Value]) -> list[Value]:
    """A long number that was printed alone and with no label is what the run measured in that cell."""
    by_cell: dict[int | None, list[Value]] = defaultdict(list)
    for each in measured:
        if not each.part:  # the weighted recall is the accuracy over again
            by_cell[each.place.cell].append(each)

    def named(value: Value) -> Value:
        if value.metric or value.label or value.crowd > 1 or telling_digits(value.number) <= LONG:
            return value
        same = {each.metric for each in by_cell[value.place.cell] if matches(value.number, each.number)}
        return replace(value, metric=same.pop()) if len(same) == 1 else value

    return list(map(named, values))


def with_measured_rows(values: Sequence[Value], measured: Sequence[Value]) -> list[Value]:
    """A score that was printed with no word for its rows has those on which the run measured it."""
    by_metric: dict[Metric | None, list[Value]] = defaultdict(list)
    for each in measured:
        by_metric[each.metric].append(each)

    def placed(value: Value) -> Value:
        if value.rows or not value.metric or telling_digits(value.number) < LONG:
            return value
        rows = {each.rows for each in by_metric[value.metric] if matches(value.number, each.number)}
        return replace(value, rows=rows.pop()) if len(rows) == 1 and rows != {"mixed"} else value

    return list(map(placed, values))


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
            yield replace(value, number=total, metric="cumulative", owner=Owner(), is_derived=True)
        elif value.metric in _COMPLEMENTS and number.value >= 0:
            left = (100 if number.percent or number.value > 1 else 1) - number.value
            rest = replace(number, value=left, text=f"{left:.4g}" + "%" * number.percent, grouped=None)
            yield replace(value, number=rest, metric=_COMPLEMENTS[value.metric], is_derived=True)

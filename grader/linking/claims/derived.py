"""Differences and means. With enough arithmetic anything follows, so the sentence must name the operands."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean

from grader.catalog.metrics import metric_type
from grader.document.model import Place
from grader.language import say
from grader.linking.claim import Verdict
from grader.linking.claims.precision import LONG, matches, telling_digits, written_like
from grader.linking.claims.values import Value, likeness
from grader.linking.claims.work import Work, nearest_first
from grader.reading.mention import Number
from grader.reading.prose.models import Owner
from grader.reading.prose.statements import DESCRIPTIVE, Statement

LONGEST_COLUMN = 12  # values, of which any two may be the operands of a long number
FEWEST_STEPS = 10  # in a divisor. One that is rounded to almost nothing gives any quotient

Pair = tuple[Value, Value]


def judge_change(
    statement: Statement, owners: Sequence[Owner], beside: Sequence[Value], place: Place, work: Work
) -> Verdict:
    """The sentence names `owners`, and its other numbers are tied to `beside`."""
    columns, quoted = _columns(statement, place, work), _quoted_pairs(statement, beside)
    named = [pair for column in columns for pair in _named_pairs(column, owners)]
    for pair in [*quoted, *named, *_unnamed_pairs(statement, columns)]:
        if any(_is_stated(statement, each) for each in _changes(statement, pair)):
            return Verdict("supported", pair[0].place)
    digits = statement.number.digits
    is_plain = digits > 1 and (statement.is_firm or quoted or digits > LONG + 1)
    return _against_pairs(statement, quoted or named) if is_plain else Verdict()


def _quoted_pairs(statement: Statement, beside: Sequence[Value]) -> list[Pair]:
    stated = [value for value in beside if value.metric in statement.metrics or not statement.metrics]
    return [(one, other) for one, other in combinations(stated, 2) if one.metric == other.metric]


def _unnamed_pairs(statement: Statement, columns: list[list[Value]]) -> list[Pair]:
    """Only a long number cannot follow from two values of a column by chance."""
    if telling_digits(statement.number) <= LONG:
        return []
    return [pair for column in columns for pair in combinations(column[:LONGEST_COLUMN], 2)]


def _against_pairs(statement: Statement, pairs: list[Pair]) -> Verdict:
    """None of them gives the stated change. The correction is the nearest that one does give."""
    results = [(each, pair[0]) for pair in pairs if pair[0].is_theirs for each in _changes(statement, pair)]
    if not results:
        return Verdict()
    result, operand = min(results, key=lambda each: abs(each[0].value - abs(statement.number.value)))
    return _does_not_follow(statement, result.value, operand.place)


def judge_gap(statement: Statement, place: Place, work: Work) -> Verdict:
    """Between one model's scores on two sets of rows. One of them is often rounded to nothing."""
    values = [value for value in nearest_first(work.measuring(statement.metrics[:1]), place) if value.rows]
    for one, other in combinations(values[: 4 * LONGEST_COLUMN], 2):
        is_pair = (
            one.owner == other.owner
            and one.rows != other.rows
            and min(one.number.digits, other.number.digits) > 1
        )
        if is_pair and any(_is_stated(statement, each) for each in _changes(statement, (one, other))):
            return Verdict("supported", one.place)
    return Verdict()


def judge_mean(statement: Statement, place: Place, work: Work) -> Verdict | None:
    """`The mean RMSE of the bagged models`. None if the sentence is not about several values."""
    means = []
    for column in _columns(statement, place, work):
        own = [v for v in column if not statement.owners or likeness(statement.owners[0], v.owner)]
        if len(own) > 1:
            mean = _number(fmean(value.number.value for value in own), own[0].number.step)
            scales = (1, 100) if statement.number.percent else (1,)
            if any(_is_stated(statement, _number(mean.value * s, mean.step * s)) for s in scales):
                return Verdict("supported", own[0].place)
            means.append((mean.value * scales[-1] if mean.value <= 1 else mean.value, own[0]))
    if not means or not statement.is_firm or not means[0][1].is_theirs:
        return None
    mean_value, first = min(means, key=lambda each: abs(each[0] - statement.number.value))
    return _does_not_follow(statement, mean_value, first.place)


def judge_complement(statement: Statement, place: Place, work: Work) -> Verdict | None:
    """`1 minus the p-value is 0.036`. None unless a value of the stated metric leaves that rest."""
    for value in nearest_first(work.measuring(statement.metrics[:1]), place):
        if _is_stated(statement, _number(1 - value.number.value, value.number.step)):
            return Verdict("supported", value.place)
    return None


def _columns(statement: Statement, place: Place, work: Work) -> list[list[Value]]:
    """The values of the stated metric that can be compared: by table, and then all together."""
    metrics = [metric for metric in statement.metrics[:1] if metric not in DESCRIPTIVE]
    values = [value for value in nearest_first(work.measuring(metrics), place) if value.is_seen]
    columns: dict[object, list[Value]] = defaultdict(list)
    for value in values:
        columns[value.output, value.rows, value.part].append(value)
    together = [value for value in values if value.rows in (statement.rows, None, "test")]
    return [column for column in [*columns.values(), together] if len(column) > 1]


def _named_pairs(column: list[Value], owners: Sequence[Owner]) -> Iterator[Pair]:
    """Both are named; or one is, or none, and the other is the best or the worst of the column."""
    named = [value for value in column if any(likeness(owner, value.owner) for owner in owners)]
    ends = [pick(column, key=lambda value: value.number.value) for pick in (min, max)]
    for one, other in combinations(named[:LONGEST_COLUMN], 2):
        if _fitting(one, owners) != _fitting(other, owners):
            yield one, other
    if len({_fitting(value, owners) for value in named}) < 2:
        yield from (
            (one, end) for one in named[:LONGEST_COLUMN] or ends[:1] for end in ends if one is not end
        )


def _fitting(value: Value, owners: Sequence[Owner]) -> int:
    return max(range(len(owners)), key=lambda at: likeness(owners[at], value.owner))


def _changes(statement: Statement, pair: Pair) -> Iterator[Number]:
    """A fall is a share of the greater value, and a rise of the lesser."""
    low, high = sorted(value.number.value for value in pair)
    step = max(value.number.step for value in pair) * 2
    metric, change = metric_type(pair[0].metric or ""), statement.change
    if change == "better" and metric.better:
        change = "down" if metric.better == "lower" else "up"
    if not statement.number.percent:
        yield _number(high - low, step)
        has_ratio = low > FEWEST_STEPS * step and change != "down"
        yield from [_number(high / low, step * high / low**2)] if has_ratio else []
    if metric.is_share and high <= 1:
        yield _number(100 * (high - low), 100 * step)  # in points
    elif metric.is_share and statement.number.percent:
        yield _number(high - low, step)
    bases = {"down": [high], "up": [low]}.get(change or "", [high, low])
    for base in (each for each in bases if statement.number.percent and abs(each) > FEWEST_STEPS * step):
        yield _number(100 * (high - low) / abs(base), 100 * step / abs(base))


def _number(value: float, step: float) -> Number:
    return Number("", value, step, LONG + 1)


def _is_stated(statement: Statement, result: Number) -> bool:
    value = -result.value if statement.number.value < 0 < result.value else result.value
    return matches(statement.number, _number(value, result.step), hedged=statement.is_hedged)


def _does_not_follow(statement: Statement, value: float, place: Place) -> Verdict:
    stated = statement.number
    right = written_like(stated, value) + "%" * stated.percent
    why = say("claims.does_not_follow", stated=stated.text, right=right, place=place.message())
    return Verdict("contradicted", place, why)

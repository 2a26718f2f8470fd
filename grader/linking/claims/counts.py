"""Whole numbers that count something: rows, columns, members of a cluster, correct predictions."""

from collections.abc import Iterable

from grader.language import say
from grader.linking.claim import Verdict
from grader.linking.claims.precision import matches, scaled
from grader.linking.claims.values import Value
from grader.linking.claims.work import Work, nearest_first
from grader.reading.mention import Number
from grader.reading.prose.sentences import Sentence
from grader.reading.prose.statements import NEAR, Statement

TELLING = 10  # a lesser count is found in some output by chance
FEW = 12  # numbers in an output that gives the size of the data
FEWEST_ROWS = 20

_ALMOST_HALF = 0.49


def judge_count(statement: Statement, sentence: Sentence, work: Work) -> Verdict | None:
    """None for a whole number that counts nothing in the work, such as a year."""
    noun = sentence.at(statement.at + 1)
    if _is_part(statement.at - 2, sentence):
        return None
    if _is_part(statement.at, sentence):
        return _judge_part(statement, sentence, work)
    if noun.cues("columns") and (widths := [value for value in work.values if value.size == "columns"]):
        return _judge_columns(statement, sentence, nearest_first(widths, sentence.place))
    if noun.cues("rows") or "rows" in noun.meaning:
        return _judge_rows(statement, sentence, work)
    if value := _shown(statement, sentence, work.equal_to(statement.number)):
        return Verdict("supported", value.place)
    members = _judge_members(statement, sentence, work) if noun.key in (",", "") else None
    return members or (Verdict() if noun.cues("columns") else None)


def _shown(statement: Statement, sentence: Sentence, values: Iterable[Value]) -> Value | None:
    """A small count is tied only to a short output, and only where the sentence says what it counts."""
    count = statement.number.grouped or statement.number.value
    is_counted = statement.counts or sentence.says("group", "columns")
    equal = (v for v in nearest_first(values, sentence.place) if _count_of(v) == count)
    return next((value for value in equal if count >= TELLING or (is_counted and value.crowd <= FEW)), None)


def _judge_rows(statement: Statement, sentence: Sentence, work: Work) -> Verdict:
    count, rows = statement.number.grouped or statement.number.value, statement.rows
    sizes, equal = _sizes(rows, work), work.equal_to(statement.number)
    if sizes and rows:
        equal = [
            value for value in equal if value.rows in (None, rows) and (value.crowd <= FEW or value.size)
        ]
    if value := _shown(statement, sentence, equal):
        return Verdict("supported", value.place)
    if count in _other_sizes(rows, work):
        return Verdict("supported")
    # `The data set has missing values in 205 rows` is not its size.
    before = sentence.between(statement.at - 2, statement.at)
    is_narrowed = any(token.is_unknown and sentence.text[token.start].islower() for token in before)
    is_whole = sentence.says("whole", stop=statement.at) and not is_narrowed and count >= FEWEST_ROWS
    if sizes and (rows or is_whole) and count > FEW and not sentence.says("each", stop=statement.at):
        return _differs(statement, nearest_first(sizes, sentence.place))
    return _judge_members(statement, sentence, work) or Verdict()


def _judge_members(statement: Statement, sentence: Sentence, work: Work) -> Verdict | None:
    sizes = [value for value in work.measuring(["cluster_sizes"]) if value.is_theirs]
    is_a_size = statement.number.value >= TELLING and sentence.says("group", stop=statement.at)
    return _differs(statement, sizes) if sizes and is_a_size and not statement.is_hedged else None


def _judge_columns(statement: Statement, sentence: Sentence, widths: list[Value]) -> Verdict:
    """The features are one fewer than the columns. Only beside the rows is it the whole table's width."""
    for value in widths:
        if value.number.value - statement.number.value in (0, 1):
            return Verdict("supported", value.place)
    before = sentence.between(statement.at - 3, statement.at)
    is_width = any(token.cues("rows") for token in before) and before[-1].cues("and", "with", "for")
    return _differs(statement, widths) if is_width and widths[0].is_theirs else Verdict()


def _count_of(value: Value) -> float:
    return value.number.grouped or value.number.value


def _sizes(rows: str | None, work: Work) -> list[Value]:
    """Numbers of rows, as `nrow`, `len` or `shape` print them."""
    whole = (v for v in work.values if v.number.step == 1 and v.number.value >= 2 and v.is_theirs)
    if rows:
        return [
            value for value in whole if value.rows == rows and value.crowd <= FEW and value.size != "columns"
        ]
    return [value for value in whole if not value.rows and value.size == "rows"]


def _other_sizes(rows: str | None, work: Work) -> set[float]:
    """What the run or the code gives, and what follows from a split's share."""
    fitted, tested = _sizes_in_run(work)
    totals = _printed_sizes(None, work) | _sums(fitted, tested)
    if not (rows and totals):
        totals |= {value for value in work.code.literals if value >= FEWEST_ROWS}
    if rows is None:
        trained, held_out = _printed_sizes("train", work), _printed_sizes("test", work)
        return totals | fitted | tested | trained | held_out | _sums(trained, held_out)
    in_run = fitted if rows == "train" else tested
    # Where a size is printed, it shows which way the share was rounded.
    rounded_otherwise = {size + error for size in _printed_sizes(rows, work) for error in (-1, 1)}
    return (_split_sizes(rows, totals, work) - rounded_otherwise) | in_run | (work.code.literals - totals)


def _sizes_in_run(work: Work) -> tuple[set[float], set[float]]:
    """On how many rows the models were fitted, and on how many tested."""
    fitted = {float(len(model.x.values)) for model in work.models if model.x is not None}
    tested = {float(len(p.actual)) for model in work.models for p in model.on("test") if p.actual is not None}
    return fitted, tested


def _printed_sizes(rows: str | None, work: Work) -> set[float]:
    return set(map(_count_of, _sizes(rows, work)))


def _sums(trained: set[float], tested: set[float]) -> set[float]:
    return {one + other for one in trained for other in tested}


def _split_sizes(rows: str, totals: set[float], work: Work) -> set[float]:
    """Libraries round a share of the rows either way."""
    shares = [1 - share if rows == "train" else share for share in work.code.test_shares()]
    exact = [total * share for total in totals for share in shares]
    return {float(round(size + error)) for size in exact for error in (-_ALMOST_HALF, _ALMOST_HALF)}


def _is_part(at: int, sentence: Sentence) -> bool:
    """The first number of `42 of 45`."""
    return sentence.at(at + 1).cues("of") and bool(sentence.at(at).number and sentence.at(at + 2).number)


def _judge_part(statement: Statement, sentence: Sentence, work: Work) -> Verdict:
    """Its share must be a rate that the work gives, if the sentence quotes a rate or counts the correct."""
    whole = sentence.at(statement.at + 2).number
    rates = _rates_meant(sentence, work)
    if not whole or min(statement.number.value, whole.value) <= 0 or not rates:
        return Verdict()
    share = statement.number.value / whole.value
    of_a_class = work.measuring(["recall", "precision"] if _counts_correct(sentence) else [])
    if rate := _rate_of(share, [*rates, *(each for each in of_a_class if each.is_seen)], sentence):
        return Verdict("supported", rate.place)
    is_told = _counts_correct(sentence) or sentence.says(
        "means", start=statement.at - NEAR, stop=statement.at
    )
    if not is_told or not rates[0].is_theirs:
        return Verdict()
    stated, place = sentence.text[statement.number.start : whole.end], rates[0].place
    why = say("claims.part_differs", stated=stated, share=round(100 * share, 1), place=place.message())
    return Verdict("contradicted", place, why)


def _counts_correct(sentence: Sentence) -> bool:
    return sentence.says("correct") and not sentence.says("not")


def _named_metrics(sentence: Sentence) -> list[str]:
    return [name for token in sentence.tokens if (name := token.name("metric"))]


def _rates_meant(sentence: Sentence, work: Work) -> list[Value]:
    """Those of the metric named last, nearest first. If the sentence quotes some of them, only these."""
    metrics = _named_metrics(sentence)[-1:] or (["accuracy"] if _counts_correct(sentence) else [])
    rates = nearest_first(work.measuring(metrics), sentence.place)
    quoted = [token.number for token in sentence.tokens if token.number and token.number.step < 1]
    return [rate for rate in rates if any(_is_quoted(rate, number) for number in quoted)] or rates


def _rate_of(share: float, rates: list[Value], sentence: Sentence) -> Value | None:
    """The first rate that is `share`, or the rest of it where the sentence may count the errors."""
    may_count_errors = sentence.says("not", "error") or not _named_metrics(sentence)
    shares = [share, 1 - share] if may_count_errors else [share]
    for rate in rates:
        scale = 100 if rate.number.value > 1 else 1
        if any(abs(rate.number.value - each * scale) <= rate.number.step for each in shares):
            return rate
    return None


def _is_quoted(rate: Value, number: Number) -> bool:
    return any(matches(number, scaled(rate.number, factor)) for factor in (1, 100))


def _differs(statement: Statement, rivals: list[Value]) -> Verdict:
    same_output = [value for value in rivals if value.output == rivals[0].output]
    value = min(same_output, key=lambda each: abs(_count_of(each) - statement.number.value))
    values = {"stated": statement.number.text, "shown": value.number.text, "place": value.place.message()}
    return Verdict("contradicted", value.place, say("claims.output_differs", **values))

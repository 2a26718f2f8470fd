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
        equal = [value for value in equal if value.rows in (None, rows) and value.crowd <= FEW]
    if value := _shown(statement, sentence, equal):
        return Verdict("supported", value.place)
    if count in _other_sizes(rows, work):
        return Verdict("supported")
    # `The data set has missing values in 205 rows` is not its size.
    before = sentence.between(statement.at - 2, statement.at)
    is_narrowed = any(token.is_unknown and sentence.text[token.start].islower() for token in before)
    is_whole = sentence.says("whole", stop=statement.at) and not is_narrowed and count >= FEWEST_ROWS
    if sizes and (rows or is_whole) and not sentence.says("each", stop=statement.at):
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
    fitted = {float(len(model.x.values)) for model in work.models if model.x is not None}
    tested = {len(p.actual) for model in work.models for p in model.on("test") if p.actual is not None}
    totals = {_count_of(value) for value in _sizes(None, work)} | {a + b for a in fitted for b in tested}
    totals |= {value for value in work.code.literals if value >= FEWEST_ROWS and not (rows and totals)}
    if rows is None:
        parts = ({_count_of(value) for value in _sizes(each, work)} for each in ("train", "test"))
        trained, held_out = parts
        return totals | fitted | tested | trained | held_out | {a + b for a in trained for b in held_out}
    shares = [1 - share if rows == "train" else share for share in work.code.test_shares()]
    split = {
        float(round(total * share + error)) for total in totals for share in shares for error in (-0.49, 0.49)
    }
    return split | (fitted if rows == "train" else set(map(float, tested))) | (work.code.literals - totals)


def _is_part(at: int, sentence: Sentence) -> bool:
    """The first number of `42 of 45`."""
    return sentence.at(at + 1).cues("of") and bool(sentence.at(at).number and sentence.at(at + 2).number)


def _judge_part(statement: Statement, sentence: Sentence, work: Work) -> Verdict:
    """Its share must be a rate that the work gives, if the sentence quotes a rate or counts the correct."""
    whole = sentence.at(statement.at + 2).number
    named = [name for token in sentence.tokens if (name := token.name("metric"))]
    is_correct = sentence.says("correct") and not sentence.says("not")
    rates = nearest_first(work.measuring(named[-1:] or ["accuracy"] * is_correct), sentence.place)
    quoted = [token.number for token in sentence.tokens if token.number and token.number.step < 1]
    rates = [rate for rate in rates if any(_is_quoted(rate, number) for number in quoted)] or rates
    if not whole or not 0 < statement.number.value <= whole.value or not rates:
        return Verdict()
    share = statement.number.value / whole.value
    shares = [share, 1 - share] if sentence.says("not", "error") or not named else [share]
    for rate in rates:
        scale = 100 if rate.number.value > 1 else 1
        if any(abs(rate.number.value - each * scale) <= rate.number.step for each in shares):
            return Verdict("supported", rate.place)
    is_told = is_correct or sentence.says("means", start=statement.at - NEAR, stop=statement.at)
    if not is_told or not rates[0].is_theirs:
        return Verdict()
    stated = sentence.text[statement.number.start : whole.end]
    why = say(
        "claims.part_differs", stated=stated, share=round(100 * share, 1), place=rates[0].place.message()
    )
    return Verdict("contradicted", rates[0].place, why)


def _is_quoted(rate: Value, number: Number) -> bool:
    return any(matches(number, scaled(rate.number, factor)) for factor in (1, 100))


def _differs(statement: Statement, rivals: list[Value]) -> Verdict:
    same_output = [value for value in rivals if value.output == rivals[0].output]
    value = min(same_output, key=lambda each: abs(_count_of(each) - statement.number.value))
    values = {"stated": statement.number.text, "shown": value.number.text, "place": value.place.message()}
    return Verdict("contradicted", value.place, say("claims.output_differs", **values))

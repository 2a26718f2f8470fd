"""The verdict on a stated result that no value supports, with the right value where one is singled out."""

from collections.abc import Callable, Sequence

from grader.catalog.metrics import METRICS
from grader.document.model import Place
from grader.language import say
from grader.linking.claim import Verdict
from grader.linking.claims.precision import (
    LONG,
    is_exchange,
    is_slip,
    matches,
    scaled,
    telling_digits,
    written_like,
)
from grader.linking.claims.question import Question
from grader.linking.claims.significance import USUAL_LEVEL
from grader.linking.claims.values import Value, likeness
from grader.linking.claims.work import nearest_first
from grader.reading.prose.statements import DESCRIPTIVE, VARIANCE

LANDMARKS = (0, 0.5, 1, -1, 100)  # of a scale, which a sentence on theory quotes
CLOSE = 0.25  # of a variable's mean. A value further off is more likely a group's


def judge_unsupported(question: Question, beside: Sequence[Value]) -> Verdict:
    """The other numbers of its sentence are tied to `beside`."""
    statement, number = question.statement, question.number
    if question.work.is_in_unread_part(number):
        return Verdict(reason=say("claims.in_long_output"))
    if not statement.is_firm:
        return as_restated(question, beside) or _as_miscopied(question)
    is_landmark = number.value in LANDMARKS and number.digits < LONG and not question.owners
    if is_landmark or (statement.metrics[0] == "p_value" and number.value == USUAL_LEVEL):
        return Verdict()
    if as_given := _as_given(question):
        return Verdict("supported", as_given)
    if statement.metrics[0] in DESCRIPTIVE and not _is_of_a_test(question):
        return _of_a_variable(question, beside)
    return _against_rivals(question, beside) if question.rivals else _found_nowhere(question)


def _is_of_a_test(question: Question) -> bool:
    """Every correlation that the work has came from a test, so no table of them can be meant."""
    values = question.work.measuring(["correlation"]) if question.metrics[0] == "correlation" else []
    tested = [value.number for value in values if not value.is_seen]
    shown = (value.number for value in values if value.number.step < 1)
    return bool(tested) and all(any(matches(number, each) for each in tested) for number in shown)


def _as_given(question: Question) -> Place | None:
    """Where it stands, if it is a share of variance that the code aims at, or has no name that we know."""
    number, work = question.number, question.work
    if (
        question.statement.metrics == VARIANCE
        and number.step == 1
        and number.value / 100 in work.code.literals
    ):
        return question.place
    seen = (value for value in question.equal if value.is_seen and work.is_own_label(question.metrics[0]))
    return next((v.place for v in seen if number.digits > 1 or v.number.value == number.value), None)


def as_restated(question: Question, beside: Sequence[Value]) -> Verdict | None:
    """It repeats another number of its sentence, with a slip, and is not itself shown beside that."""
    if not {value.output for value in question.equal}.isdisjoint(value.output for value in beside):
        return None
    slips = (value for value in beside if value.is_theirs and is_slip(question.number, value.number))
    return next((_differs(question, value) for value in slips if question.number.digits >= LONG), None)


def _as_miscopied(question: Question) -> Verdict:
    """With no plain name, only a long number is doubted, and only as a slip in a labelled one."""
    number = question.number
    if telling_digits(number) < LONG or number.step >= 1 or question.equal:
        return Verdict()
    slipped = (
        is_slip if telling_digits(number) > LONG else is_exchange
    )  # one wrong digit in three may be chance
    labelled = (v for v in question.work.values if v.metric and v.is_seen and v.is_theirs)
    own = (
        v
        for v in labelled
        if v.metric in question.metrics or question.likeness(v) or question.is_just_above(v)
    )
    signs = (1,) if question.statement.sign == "written" else (1, -1)
    slips = (
        v
        for v in own
        if v.number.digits >= min(number.digits, LONG + 1)
        and any(slipped(number, scaled(question.in_stated_unit(v), s)) for s in signs)
    )
    return next((_differs(question, value) for value in nearest_first(slips, question.place)), Verdict())


def _of_a_variable(question: Question, beside: Sequence[Value]) -> Verdict:
    """A statistic is held only to a variable that the sentence names, or quotes other statistics of."""
    quoted = {value.owner.name for value in beside if value.metric in DESCRIPTIVE} - {""}
    number, fewest = question.number, 2 if question.metrics[0] == "correlation" else LONG
    if number.value in question.work.code.literals:
        return Verdict()  # such as the mean that a test supposes
    is_telling = number.digits >= fewest if number.step < 1 else telling_digits(number) > LONG
    for value in question.rivals if is_telling else ():
        is_close = number.step < 1 and abs(value.number.value - number.value) < CLOSE * abs(number.value)
        is_meant = question.likeness(value) or (not question.owners and quoted == {value.owner.name})
        is_own = value.is_seen and value.is_theirs and is_meant
        if is_own and (is_close or is_slip(number, value.number)):
            return _differs(question, value)
    return _as_miscopied(question)


def _found_nowhere(question: Question) -> Verdict:
    """A notebook hides no chunk, but a plot may hold a score that no text does."""
    work, metric = question.work, METRICS.get(question.metrics[0])
    is_a_models_score = (
        metric and metric.better and any(each.family or each.settings for each in question.owners)
    )
    would_be_shown = work.shows_everything and (work.measuring(question.metrics) or not work.has_figures)
    if is_a_models_score and would_be_shown and not (work.doubt or question.equal):
        return Verdict("contradicted", reason=say("claims.nowhere", stated=question.number.text))
    return Verdict(reason=work.doubt)


def _against_rivals(question: Question, beside: Sequence[Value]) -> Verdict:
    meant = [value for value in question.rivals if _can_be_meant(question, value)]
    rivals = [value for value in meant if value.is_theirs]
    if not rivals:
        return Verdict(reason=question.work.doubt if meant else None)
    for merit in _merits(question, beside):
        top = max(map(merit, rivals))
        rivals = [value for value in rivals if merit(value) == top]
    nearest = [value for value in rivals if value.output == rivals[0].output]
    if len({_written(question, value) for value in nearest}) == 1:
        return _differs(question, nearest[0])
    place = nearest[0].place
    return Verdict(
        "contradicted", place, say("claims.not_among", stated=question.number.text, place=place.message())
    )


def _can_be_meant(question: Question, value: Value) -> bool:
    """Else the number may be of the training rows, or from a chunk that the report hides."""
    work, metric = question.work, METRICS.get(question.metrics[0])
    if is_slip(question.number, question.in_stated_unit(value)):
        return True
    if question.statement.rows == "train" and not value.rows and telling_digits(question.number) < LONG:
        return False
    is_a_score = metric and (metric.better or metric.is_share or metric.name == "lift")
    is_tied = question.likeness(value) or question.is_just_above(value)
    return bool(work.shows_everything or work.doubt or is_tied or (is_a_score and work.shows_code))


def _merits(question: Question, beside: Sequence[Value]) -> list[Callable[[Value], int]]:
    """What makes a rival the one that was meant. The words come before the digits."""
    statement, lines = question.statement, [(value.output, value.line) for value in beside]
    return [
        lambda value: likeness(question.owners[0], value.whose) if question.owners else 0,
        lambda value: value.metric == question.metrics[0],
        lambda value: value.rows == statement.rows is not None,
        lambda value: value.part == (statement.average or ""),
        lambda value: not question.is_inside_the_range(value),
        lambda value: any(
            is_slip(question.number, scaled(question.in_stated_unit(value), s)) for s in (1, -1)
        ),
        lambda value: lines.count((value.output, value.line)),
        lambda value: value.rows in ("test", None),
    ]


def _written(question: Question, value: Value) -> str:
    if value.is_seen and not value.is_derived:
        return value.short_text
    return written_like(question.number, question.in_stated_unit(value).value) + "%" * question.number.percent


def _differs(question: Question, value: Value) -> Verdict:
    if value.is_seen and question.statement.sign != "minus" and question.number.value == value.number.value:
        return Verdict("supported", value.place)
    stated = "-" * (question.statement.sign == "minus") + question.number.text
    key = "claims.output_differs" if value.is_seen and not value.is_derived else "claims.run_differs"
    why = say(key, stated=stated, shown=_written(question, value), place=value.place.message())
    return Verdict("contradicted", value.place, why)

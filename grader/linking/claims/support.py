"""Ties a stated result to a value: by its digits first, and by its words only to choose among equals."""

from grader.linking.claims.precision import LONG, telling_digits
from grader.linking.claims.question import Question
from grader.linking.claims.values import Value, differs, likeness
from grader.linking.labels import AVERAGES
from grader.reading.prose.statements import DESCRIPTIVE, OF_A_TEST

ODDS = 50  # against a chance match, for a number to be tied to a value by its digits alone


def supporting_value(question: Question) -> Value | None:
    """The nearest value that has the stated digits, and that the words do not gainsay."""
    measured = [value for value in question.equal if _may_be_it(question, value)]
    fitting = [value for value in measured if not _is_gainsaid(question, value)]
    value = max(fitting, key=lambda each: (each.is_seen, question.likeness(each)), default=None)
    # An unnamed copy of another model's value is still that model's.
    is_a_copy = (
        any(v.is_seen and v not in fitting for v in measured) and telling_digits(question.number) > LONG
    )
    return None if value and is_a_copy and question.likeness(value) < question.closest else value


def _may_be_it(question: Question, value: Value) -> bool:
    """It has the stated metric, or no rival one and too many digits in common for chance."""
    digits = min(telling_digits(question.number), value.number.digits)
    if not (value.is_seen or value.is_theirs) and _has_seen_its_own(question, value):
        return False  # an unseeded re-run gave it by chance
    if value.metric in question.metrics:
        is_telling = digits >= LONG and (question.statement.average or value.part not in AVERAGES)
        return bool(value.is_seen or is_telling) or not any(each.is_seen for each in question.rivals)
    if is_in_another_column(question, value):
        return False
    are_scores = value.metric and {value.metric, *question.metrics[:1]}.isdisjoint(DESCRIPTIVE)
    if question.statement.is_carried_on and value.is_seen and digits >= LONG and question.likeness(value):
        return True
    if are_scores and question.statement.is_firm and question.rivals:
        return False
    if not value.is_seen:
        return digits > LONG or (digits > 1 and value.metric == "coefficient")
    return _is_beyond_chance(question, value, digits)


def is_in_another_column(question: Question, value: Value) -> bool:
    """Such as a mean square, in a row that has the stated F too."""
    row = value.output, value.line
    is_of_a_test = (
        question.statement.is_firm and question.metrics[0] in OF_A_TEST and value.is_seen and value.metric
    )
    return bool(is_of_a_test) and any((each.output, each.line) == row for each in question.rivals)


def _has_seen_its_own(question: Question, value: Value) -> bool:
    """The student's outputs show this metric for the same model."""
    seen = (each for each in question.work.measuring([value.metric]) if each.is_seen and each.is_theirs)
    return bool(value.metric) and any(likeness(value.owner, each.whose) for each in seen)


def _is_beyond_chance(question: Question, value: Value, digits: int) -> bool:
    """A name in common, or a place just above, is worth a digit. The metric's code is worth two."""
    fewest = LONG
    if not value.metric and not value.hints.isdisjoint(question.metrics) and question.number.digits > 1:
        digits += 2
    else:
        digits += bool(
            question.likeness(value) or value.metric == "coefficient" or question.is_just_above(value)
        )
        fewest += question.statement.is_firm and (question.closest > 0 or _has_named_rival(question))
    return bool(digits >= fewest and 10**digits >= ODDS * value.crowd)


def _is_gainsaid(question: Question, value: Value) -> bool:
    """The words are about another value of the same metric."""
    if not (
        question.statement.is_firm and value.metric and any(each is not value for each in question.rivals)
    ):
        return False
    return (
        not question.fits(value)
        or (question.is_anothers(value) and _is_told_apart(question, value))
        or question.is_inside_the_range(value)
        or _has_a_closer_column(question, value)
        or _is_only_of_validation(question, value)
        or _follows_another_model(question, value)
    )


def _is_told_apart(question: Question, value: Value) -> bool:
    """A variable has several tests, so only a rival in the same output, or of its very name, excludes one."""
    if value.metric not in OF_A_TEST:
        return True
    names = {owner.name for owner in question.owners}
    rivals = (each for each in question.rivals if question.likeness(each))
    return any(each.output == value.output or each.owner.name in names for each in rivals)


def _has_a_closer_column(question: Question, value: Value) -> bool:
    """It names no rows, and its own line has the same score for the stated rows."""
    rows = question.statement.rows
    if value.rows or not rows:
        return False
    return any(
        (each.output, each.line, each.rows) == (value.output, value.line, rows) for each in question.rivals
    )


def _is_only_of_validation(question: Question, value: Value) -> bool:
    """`Validation` may be a word for the test rows, unless the work has a score of those as well."""
    if (question.statement.rows, value.rows) != ("test", "validation"):
        return False
    tested = [
        each for each in question.work.measuring([value.metric]) if each.rows == "test" and each.is_theirs
    ]
    return bool(tested) and not any(each in question.equal for each in tested)


def _follows_another_model(question: Question, value: Value) -> bool:
    """It has no name, the code above it is another model's, and the named model has a value of its own."""
    is_elsewhere = not value.owner and all(differs(named, value.likely_owner) for named in question.owners)
    return is_elsewhere and question.closest > 0


def _has_named_rival(question: Question) -> bool:
    """The sentence names no model, and the work prints its metric under that name."""
    is_a_score = question.metrics[0] not in DESCRIPTIVE
    return (
        is_a_score and not question.owners and any(each.is_seen and each.metric for each in question.rivals)
    )

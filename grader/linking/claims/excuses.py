"""Innocent readings of a result that the outputs seem to contradict."""

from itertools import combinations

from grader.linking.claims.facts import Facts
from grader.linking.claims.models import likeness
from grader.linking.claims.precision import covers, interval, matches
from grader.linking.claims.statement import Statement

_FAR = 5  # times smaller than every score


def is_shown_by_name(statement: Statement, facts: Facts) -> bool:
    """An output shows it under words of its sentence, as a bare matrix does, and names no other measure."""
    said = frozenset().union(*statement.names)
    return statement.number.digits >= 2 and any(
        fact.measure is None
        and frozenset() < fact.names <= said
        and any(likeness(model, fact.subject) != "other" for model in statement.models)
        and matches(statement.number, fact.number)
        for fact in facts.near(statement.number.value)
    )


def is_a_gap(statement: Statement, facts: Facts) -> bool:
    """It is far too small to be a score, and two values of one output lie that far apart."""
    scores = [fact.number.value for fact in facts.measuring(statement.measure or "")]
    if statement.number.percent or not scores or not 0 < _FAR * statement.number.value < min(scores):
        return False
    return any(
        low.output == high.output and low.measure == high.measure and covers(statement.number, (c - b, d - a))
        for low, high in combinations(facts.between(min(scores) / 2, max(scores) * 2), 2)
        for (a, b), (c, d) in [(interval(low.number), interval(high.number))]
    )

"""On its way to `Case.explanations_of`."""

from grader.checks.case import Case
from grader.facts.measurement import Measurement
from grader.linking.labels import gainsays
from grader.reading.mention import Mention


def explain(case: Case, shown: Mention) -> list[Measurement]:
    return [each for each in case.explanations_of(shown) if not gainsays(shown, each)]

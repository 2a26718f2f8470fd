"""Judge stated counts of cases: cluster sizes, and `42 of 45`."""

import math
from collections import Counter, defaultdict

from grader.document.model import Place
from grader.language import say
from grader.linking.claims.fact import Fact
from grader.linking.claims.facts import Facts
from grader.linking.claims.models import likeness
from grader.linking.claims.precision import covers
from grader.linking.claims.results import RATES
from grader.linking.claims.runs import Run, is_whole, whole_value
from grader.linking.claims.sentences import Sentence
from grader.linking.claims.statement import Statement
from grader.linking.claims.verdict import UNVERIFIED, Verdict, contradicted, differs, supported

_SHARES_OF_CASES = ("accuracy", "support", "confidence")


class CountJudge:
    def __init__(self, facts: Facts) -> None:
        self.lists: dict[int, list[list[Fact]]] = defaultdict(list)  # by their length
        for counts in facts.count_lists():
            self.lists[len(counts)].append(counts)
        self.matrices: dict[float, dict[float, Place]] = defaultdict(dict)  # total -> diagonal's sum -> place
        for output in facts.outputs:
            cells = [f for f in output if f.is_small and is_whole(f.number) and f.label != "support"]
            side, values = math.isqrt(len(cells)), [fact.number.value for fact in cells]
            if side >= 2 and side * side == len(cells):
                self.matrices[sum(values)].setdefault(sum(values[:: side + 1]), cells[0].place)

    def cluster_sizes(self, run: Run, statement: Statement) -> list[Verdict]:
        """A list of sizes, in any order."""
        stated = Counter(number.value for number in run.numbers)

        def shared(counts: list[Fact]) -> int:
            return (stated & Counter(fact.number.value for fact in counts)).total()

        lists = self.lists[len(run.numbers)]
        own = [
            each for each in lists if any(likeness(m, each[0].subject) != "other" for m in statement.models)
        ]
        nearest = max(own, key=shared, default=[])
        shown = [fact.number.value for fact in nearest]
        if nearest and shared(nearest) == len(shown):
            return [supported(nearest[0].place)] * len(shown)
        is_anothers = any(shared(each) == len(each) for each in lists)
        is_this_models = bool(nearest) and nearest[0].subject.family is not None
        is_same_data = sum(shown) == sum(stated.elements()) and (is_anothers or len(shown) > 2)
        if shared(nearest) < max(len(shown) - 1, 2) and not (is_same_data and is_this_models):
            return [UNVERIFIED] * len(run.numbers)
        text, place = ", ".join(fact.number.text for fact in nearest), nearest[0].place
        return [
            supported(place) if each.value in shown else differs(each, text, place) for each in run.numbers
        ]

    def part(
        self, run: Run, sentence: Sentence, judged: list[tuple[Statement, Verdict]], is_only: bool
    ) -> Verdict:
        """`42 of 45`, against a rate that its sentence gives, or else against a confusion matrix."""
        part, whole = (whole_value(number) for number in run.numbers)
        if whole <= 0:
            return UNVERIFIED
        counts = (part, whole - part) if sentence.says("wrong") else (part,)
        rates = [
            (rate, verdict)
            for rate, verdict in judged
            if rate.measure in RATES and verdict.word == "supported"
        ]
        for rate, verdict in rates:
            scale = 100 if rate.number.percent or rate.number.value > 1 else 1
            if any(covers(rate.number, (scale * count / whole,) * 2) for count in counts):
                return verdict
        matrices = self.matrices.get(whole, {})
        if right := next((count for count in counts if count in matrices), None):
            return supported(matrices[right])
        is_restated = (
            is_only and len(rates) == 1 and sentence.says("means") and sentence.at(run.last + 1).cues("rows")
        )
        if is_restated and rates[0][0].measure in _SHARES_OF_CASES:
            (rate, verdict), written = rates[0], sentence.text[run.numbers[0].start : run.numbers[1].end]
            is_of_a_class = (
                rate.measure == "accuracy" and sentence.at(run.last + 2).is_strange and not matrices
            )
            reason = say(
                "claims.part_differs", stated=written, share=100 * part / whole, rate=rate.number.text
            )
            return UNVERIFIED if is_of_a_class else contradicted(verdict.evidence or sentence.place, reason)
        if matrices and sentence.says("correct") and not sentence.says("wrong"):
            nearest = min(matrices, key=lambda count: abs(count - part))
            return differs(run.numbers[0], f"{nearest:.0f}", matrices[nearest])
        return UNVERIFIED

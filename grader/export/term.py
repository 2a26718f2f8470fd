"""The term's grade. `course_sheet` has the same rules as formulas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from grader.course.term import Term
from grader.course.typed_yaml import suggestion
from grader.errors import UserError
from grader.intake.names import assignment_named

UNGRADED_MAXIMUM = 100.0  # of an item that has a weight and no results, such as an exam
PERCENT_DECIMALS, GRADE_DECIMALS = 6, 2


@dataclass(frozen=True)
class Lab:
    name: str
    out_of: float
    weight: float
    may_drop: bool

    def percent(self, score: float) -> float:
        return rounded(100 * score / self.out_of, PERCENT_DECIMALS)


@dataclass(frozen=True)
class Scheme:
    labs: Sequence[Lab]
    drop_lowest: int
    letters: Sequence[tuple[float, str]]  # each with its lowest grade, the lowest first

    def counted_weights(self, percents: Sequence[float]) -> list[float]:
        """Each lab's weight, or 0 if it is dropped. Of two equally low labs the heavier is dropped."""
        droppable = [at for at, lab in enumerate(self.labs) if lab.may_drop]
        dropped = sorted(droppable, key=lambda at: (percents[at], -self.labs[at].weight))[: self.drop_lowest]
        return [0 if at in dropped else lab.weight for at, lab in enumerate(self.labs)]

    def grade(self, percents: Sequence[float]) -> float:
        weights = self.counted_weights(percents)
        weighted = sum(percent * weight for percent, weight in zip(percents, weights, strict=True))
        return rounded(weighted / sum(weights), GRADE_DECIMALS)

    def letter(self, grade: float) -> str:
        return next(letter for lowest, letter in reversed(self.letters) if grade >= lowest)


def scheme_of(term: Term, maxima: Mapping[str, float]) -> Scheme:
    """Apply the term's rules to the graded assignments, whose greatest scores are in `maxima`."""
    named = {assignment_named(name, maxima) or name: weight for name, weight in term.weights.items()}
    if len(named) < len(term.weights):
        raise UserError("course.yaml: `weights` has one assignment twice.")
    weights = named or dict.fromkeys(maxima, 1.0)
    for name in term.never_drop if named else ():
        if not assignment_named(name, weights):
            raise UserError(
                f"course.yaml: `{name}` under never_drop has no weight; {suggestion(name, weights)}"
            )
    labs = [
        Lab(name, maxima.get(name) or UNGRADED_MAXIMUM, weight, not assignment_named(name, term.never_drop))
        for name, weight in weights.items()
        if weight
    ]
    letters = sorted((lowest, letter) for letter, lowest in term.letters.items())
    return Scheme(labs, min(term.drop_lowest, len(labs) - 1), letters)


def rounded(value: float, decimals: int) -> float:
    """Round as a spreadsheet does: a half goes up, even 79.995, which a float holds as a little less."""
    return float(Decimal(f"{value:.14g}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP))

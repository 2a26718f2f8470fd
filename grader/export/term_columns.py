"""The term's grade as live formulas, and the sheet of rules that they read.

A formula refers only to its own row and to the rules, so sorting the students mixes nobody's grades.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xlsxwriter.utility import xl_col_to_name

from grader.export.cells import Cell, Formula, Rows, Sheet
from grader.export.term import GRADE_DECIMALS, PERCENT_DECIMALS, Scheme
from grader.language import Translator

# Rows of the sheet of rules. Each lab has a column there, from B on.
WEIGHT, OUT_OF, MAY_DROP, DROP_LOWEST, FIRST_LETTER = 2, 3, 4, 6, 9


@dataclass(frozen=True)
class TermColumns:
    """The grade and its letter, then the working: each lab's percentage, and the weight it counts with."""

    scheme: Scheme
    score_columns: Mapping[str, int]  # by assignment
    start: int  # the column of the grade
    translate: Translator

    def rules(self) -> Sheet:
        labs, t = self.scheme.labs, self.translate
        rows: Rows = [
            [t("export.assignment"), *(lab.name for lab in labs)],
            [t("export.weight"), *(lab.weight for lab in labs)],
            [t("export.out_of"), *(lab.out_of for lab in labs)],
            [t("export.may_drop"), *(int(lab.may_drop) for lab in labs)],
            [],
            [t("export.drop_lowest"), self.scheme.drop_lowest],
            [],
            [t("export.letter_from"), t("export.letter")] if self.scheme.letters else [],
        ]
        rows += [[lowest, letter] for lowest, letter in self.scheme.letters]
        return Sheet(t("export.sheet_rules"), rows, is_list=False)

    def header(self) -> list[Cell]:
        t = self.translate
        grades = [t("export.term_grade"), *([t("export.letter")] if self.scheme.letters else [])]
        working = ("export.percent_of", "export.counted_weight")
        return [*grades, *(t(key, name=lab.name) for key in working for lab in self.scheme.labs)]

    def cells(self, row: int, scores: Mapping[str, float]) -> list[Cell]:
        """One student's cells, for `row` from 1. The grade stays blank while a lab is not in `scores`."""
        labs = self.scheme.labs
        known = {lab.name: lab.percent(scores[lab.name]) for lab in labs if lab.name in scores}
        is_final = len(known) == len(labs)
        percents = list(known.values())
        weights: Sequence[float | str] = (
            self.scheme.counted_weights(percents) if is_final else [""] * len(labs)
        )
        return [
            *self._grades(row, self.scheme.grade(percents) if is_final else None),
            *(Formula(self._percent(row, at), known.get(lab.name, "")) for at, lab in enumerate(labs)),
            *(Formula(self._counted_weight(row, at), weight) for at, weight in enumerate(weights)),
        ]

    def _grades(self, row: int, grade: float | None) -> list[Formula]:
        percents, weights = _span(self._percents(row)), _span(self._weights(row))
        mean = f"ROUND(SUMPRODUCT({percents},{weights})/SUM({weights}),{GRADE_DECIMALS})"
        grades = [Formula(self._once_final(row, mean), "" if grade is None else grade)]
        if letters := self.scheme.letters:
            scale = self._on_rules(f"$A${FIRST_LETTER}:$B${FIRST_LETTER + len(letters) - 1}")
            lookup = self._once_final(row, f"VLOOKUP({xl_col_to_name(self.start)}{row},{scale},2,TRUE)")
            grades.append(Formula(lookup, "" if grade is None else self.scheme.letter(grade)))
        return grades

    def _percent(self, row: int, at: int) -> str:
        score = f"{xl_col_to_name(self.score_columns[self.scheme.labs[at].name])}{row}"
        return f'IF(ISNUMBER({score}),ROUND(100*{score}/{self._rule(OUT_OF, at)},{PERCENT_DECIMALS}),"")'

    def _counted_weight(self, row: int, at: int) -> str:
        """A lab is dropped when too few others go before it: by a lower percentage, more weight, or place."""
        percents, percent = _span(self._percents(row)), self._percents(row)[at]
        weights, weight = self._rules(WEIGHT), self._rule(WEIGHT, at)
        wins_a_tie = f"({weights}>{weight})+({weights}={weight})*(COLUMN({percents})<COLUMN({percent}))"
        goes_before = f"({percents}<{percent})+({percents}={percent})*({wins_a_tie})"
        rank = f"SUMPRODUCT({self._rules(MAY_DROP)}*({goes_before}))"
        is_dropped = f"AND({self._rule(MAY_DROP, at)}=1,{rank}<{self._rule(DROP_LOWEST, 0)})"
        return self._once_final(row, f"IF({is_dropped},0,{weight})")

    def _once_final(self, row: int, formula: str) -> str:
        return f'IF(COUNT({_span(self._percents(row))})<{len(self.scheme.labs)},"",{formula})'

    def _percents(self, row: int) -> list[str]:
        return self._working(row, 0)

    def _weights(self, row: int) -> list[str]:
        return self._working(row, len(self.scheme.labs))

    def _working(self, row: int, skipped: int) -> list[str]:
        first = self.start + 1 + bool(self.scheme.letters) + skipped
        return [f"{xl_col_to_name(first + at)}{row}" for at in range(len(self.scheme.labs))]

    def _rule(self, row: int, at: int) -> str:
        return self._on_rules(f"${xl_col_to_name(at + 1)}${row}")

    def _rules(self, row: int) -> str:
        return self._on_rules(f"$B${row}:${xl_col_to_name(len(self.scheme.labs))}${row}")

    def _on_rules(self, cells: str) -> str:
        return f"'{self.translate('export.sheet_rules')}'!{cells}"


def _span(cells: Sequence[str]) -> str:
    return f"{cells[0]}:{cells[-1]}"

"""Judge stated counts: rows of data, splits, cluster sizes, and `42 of 45`."""

import math
from collections import Counter
from functools import cached_property

from grader.document.model import Place
from grader.evidence.claims.binding import Statement
from grader.evidence.claims.code import Code
from grader.evidence.claims.facts import Fact, Facts
from grader.evidence.claims.models import likeness
from grader.evidence.claims.precision import covers
from grader.evidence.claims.results import RATES
from grader.evidence.claims.runs import Run, is_whole, whole_value
from grader.evidence.claims.sentences import Sentence, Token
from grader.evidence.claims.verdict import UNVERIFIED, Verdict, contradicted, supported
from grader.evidence.statements import Number
from grader.language import say

Sizes = dict[float, Place]

_SPLIT_SLACK = 1.6  # percentage points: a small data set does not split evenly


class CountJudge:
    def __init__(self, facts: Facts, code: Code) -> None:
        self.facts, self.code = facts, code
        self.lists = [
            each
            for each in facts.whole_lists()
            if each
            and not any(f.subject.metric not in (None, "cluster_sizes", "confusion_matrix") for f in each)
        ]

    @cached_property
    def shown_rows(self) -> dict[str | None, Sizes]:
        """The counts shown for training rows, test rows, and neither; each list's sum as well."""
        sizes: dict[str | None, Sizes] = {"train": {}, "test": {}, "validation": {}, "oob": {}, None: {}}
        for each in self.lists:
            for fact in each:
                sizes[fact.subject.rows].setdefault(fact.number.value, fact.place)
            if len({fact.subject.rows for fact in each}) == 1:
                sizes[each[0].subject.rows].setdefault(sum(fact.number.value for fact in each), each[0].place)
        return sizes

    @cached_property
    def shapes(self) -> list[tuple[Fact, Fact]]:
        """Rows and columns, as `dim`, `shape` and `str` print them."""
        pairs = [
            output[:2] for output in self.facts.outputs if len(output) == 2 or "obs" in output[1:2] and False
        ]
        pairs += [output[:2] for output in self.facts.outputs if len(output) > 2 and "obs" in output[1].label]
        return [
            (rows, columns)
            for rows, columns in pairs
            if is_whole(rows.number)
            and is_whole(columns.number)
            and rows.number.value > 2 * columns.number.value
            if not rows.subject.rows
            and not columns.subject.rows
            and (not rows.label or "obs" in columns.label)
        ]

    @cached_property
    def totals(self) -> Sizes:
        return {rows.number.value: rows.place for rows, _ in self.shapes} | self.code.sizes

    def rows(self, run: Run, sentence: Sentence) -> Verdict:
        number = run.numbers[0]
        value, kind = whole_value(number), _rows_named(run, sentence)
        if sentence.at(run.last + 1).cues("columns"):
            return self._columns(number, run, sentence)
        parts = self._parts(kind) if kind else {}
        own = (parts | self.shown_rows[kind]) if kind else (self._sums() | self.totals)
        if value in own:
            return supported(own[value])
        others = [
            self.shown_rows[None],
            *(() if kind else (*self.shown_rows.values(), self._parts("train"), self._parts("test"))),
        ]
        opposite = {"train": "test", "test": "train"}.get(kind or "")
        is_other_kind = opposite is not None and bool(own) and value in self._parts(opposite) | self.shown_rows[opposite]
        is_other_kind = is_other_kind or (kind is not None and value in self.totals and bool(own))
        for sizes in () if is_other_kind else others:
            if value in sizes:
                return supported(sizes[value]) if value >= 20 else UNVERIFIED
        is_all = sentence.at(run.first - 1).key == "=" or sentence.says(
            "whole", start=run.first - 6, end=run.last + 4
        )
        is_first = not any(token.number for token in sentence.tokens[: run.first])
        is_divided = sentence.says("split") or any(
            "rows" in token.meaning for token in sentence.tokens[run.last + 3 :]
        )
        is_all = is_all or (is_first and is_divided and sentence.section == "methods")
        sure = own if kind else self.totals if is_all and value >= 20 else {}
        if not sure or (value in (self.code.literals if kind else self.code.unnamed) and not is_other_kind):
            return UNVERIFIED
        if kind and (
            sentence.says("correct", "not") or value < 0.2 * min(sure) or sentence.at(run.last + 1).is_unknown
        ):
            return UNVERIFIED
        nearest = min(sure, key=lambda size: abs(size - value))
        return _differs(number, f"{nearest:g}", sure[nearest])

    def _sums(self) -> Sizes:
        train, test = (list(self.shown_rows[kind].items())[:20] for kind in ("train", "test"))
        return {a + b: place for a, place in train for b, _ in test}

    def _parts(self, kind: str) -> Sizes:
        """The sizes that the code's split gives."""
        parts = {}
        for share, place in self.code.shares.items() if kind in ("train", "test") else ():
            share = max(share, 1 - share) if kind == "train" else min(share, 1 - share)
            for total in self.totals:
                parts |= {
                    float(rounded(round(total * share, 6))): place for rounded in (math.floor, math.ceil)
                }
        return parts

    def _columns(self, number: Number, run: Run, sentence: Sentence) -> Verdict:
        for _, columns in self.shapes:
            if (
                0 <= columns.number.value - number.value <= 1
                or columns.number.value + 1 == number.value
                and len(self.shapes) == 0
            ):
                return supported(columns.place)
        follows_rows = sentence.at(run.first - 1).cues("and") and sentence.at(run.first - 2).cues("rows")
        said = sentence.at(run.first - 3).number if follows_rows else None
        shown = [columns for rows, columns in self.shapes if said and rows.number.value == whole_value(said)]
        is_with_target = any(c.number.value + 1 == number.value for c in shown if "obs" not in c.label)
        if shown and not (is_with_target and not any("obs" in columns.label for columns in shown)):
            return _differs(number, shown[0].number.text, shown[0].place)
        return UNVERIFIED

    @cached_property
    def shares(self) -> dict[str, Sizes]:
        """The percentages of training and of test rows."""
        shares = {100 * max(share, 1 - share): place for share, place in self.code.shares.items()}
        train, test = self.shown_rows["train"], self.shown_rows["test"]
        if not shares and train and test and max(train) > max(test) > 0:
            shares[100 * max(train) / (max(train) + max(test))] = train[max(train)]
        nested = {
            a * b / 100: place for a, place in shares.items() for b in shares if len(self.code.shares) > 1
        }
        return {"train": nested | shares, "test": {100 - share: place for share, place in shares.items()}}

    def split(self, run: Run, sentence: Sentence) -> list[Verdict]:
        """`80% for training`, `80:20`, `160/40`. Empty for a ratio that is no split."""
        if run.shape != "ratio":
            kind = _rows_named(run, sentence) if len(run.numbers) == 1 else None
            is_of_part = sentence.at(run.last + 1).cues("of") and not sentence.says("split")
            return [UNVERIFIED if is_of_part else self._share(each, each.value, kind) for each in run.numbers]
        total = sum(number.value for number in run.numbers)
        is_split = sentence.says("split") or any("rows" in token.meaning for token in sentence.tokens)
        if not total or not (is_split or total == 100):
            return []
        in_proportion = [self._share(each, 100 * each.value / total, None) for each in run.numbers]
        as_percent = [self._share(each, each.value, None) for each in run.numbers]
        if all(verdict.word == "supported" for verdict in in_proportion):
            return in_proportion
        is_percent = total == 100 or any(verdict.word == "supported" for verdict in as_percent)
        return as_percent if is_split and is_percent else [UNVERIFIED, UNVERIFIED]

    def _share(self, number: Number, value: float, kind: str | None) -> Verdict:
        known = self.shares.get(kind or "") or (self.shares["train"] | self.shares["test"])
        if not known or kind == "validation" or value == 100:
            return UNVERIFIED
        nearest = min(known, key=lambda share: abs(share - value))
        if abs(nearest - value) <= _SPLIT_SLACK:
            return supported(known[nearest])
        train = next(iter(reversed(self.shares["train"])))
        values = {"stated": number.text, "train": round(train), "test": round(100 - train)}
        reason = say("claims.split_differs", **values, place=known[nearest].message())
        return contradicted(known[nearest], reason, by_code=bool(self.code.shares))

    def cluster_sizes(self, run: Run, statement: Statement) -> list[Verdict]:
        """A list of sizes, in any order."""
        stated = Counter(number.value for number in run.numbers)
        lists = [each for each in self.lists if len(each) == len(run.numbers)]
        own = [
            each for each in lists if any(likeness(m, each[0].subject) != "other" for m in statement.models)
        ]

        def shared(each: list[Fact]) -> int:
            return (stated & Counter(fact.number.value for fact in each)).total()

        nearest = max(own, key=shared, default=None)
        if nearest is None:
            return [UNVERIFIED] * len(run.numbers)
        shown = [fact.number.value for fact in nearest]
        is_others = any(shared(each) == len(each) for each in lists) and sum(
            shown
        ) == stated.total() * 0 + sum(stated.elements())
        is_near = shared(nearest) >= max(len(shown) - 1, 2) or (is_others and nearest[0].subject.family)
        is_near = is_near or (len(shown) > 2 and shared(nearest) > 0 and sum(shown) == sum(stated.elements()))
        text = ", ".join(fact.number.text for fact in nearest)
        return [
            supported(nearest[0].place)
            if is_near and number.value in shown or shared(nearest) == len(shown)
            else _differs(number, text, nearest[0].place)
            if is_near
            else UNVERIFIED
            for number in run.numbers
        ]

    def part(self, run: Run, sentence: Sentence, rates: list[tuple[Statement, Verdict]]) -> Verdict:
        """`42 of 45`: against the rate that its sentence gives, or else against a confusion matrix."""
        part, whole = (whole_value(number) for number in run.numbers)
        written = sentence.text[run.numbers[0].start : run.numbers[1].end]
        rates = [pair for pair in rates if pair[0].measure in RATES and pair[1].word == "supported"]
        counts = (part, whole - part) if sentence.says("wrong") else (part,)
        shares = [count / whole for count in counts if whole]
        for statement, verdict in rates:
            scale = 100 if statement.number.percent or statement.number.value > 1 else 1
            if any(covers(statement.number, (v * scale, v * scale)) for v in shares):
                return verdict
        matrices = [each for each in self._matrices if each[1] == whole]
        for right, _, place in matrices:
            if right in counts:
                return supported(place)
        is_restated = len(rates) == 1 and sentence.says("means") and sentence.at(run.last + 1).cues("rows")
        is_restated = is_restated and rates[0][0].measure in ("accuracy", "support", "confidence")
        if (
            is_restated
            and rates[0][1].evidence
            and whole
            and sum(t.cues("of") and bool(sentence.at(i + 1).number) for i, t in enumerate(sentence.tokens))
            == 1
        ):
            reason = say(
                "claims.part_differs", stated=written, share=100 * part / whole, rate=rates[0][0].number.text
            )
            return contradicted(rates[0][1].evidence, reason)
        if matrices and sentence.says("correct") and not sentence.says("not"):
            return _differs(run.numbers[0], f"{matrices[0][0]:g}", matrices[0][2])
        return UNVERIFIED

    @cached_property
    def _matrices(self) -> list[tuple[float, float, Place]]:
        """The diagonal's sum and the total of each square of counts."""
        found = []
        for output in self.facts.outputs:
            cells = [
                fact for fact in output if is_whole(fact.number) and fact.label != "support" and fact.is_small
            ]
            side = math.isqrt(len(cells))
            if side >= 2 and side * side == len(cells):
                values = [fact.number.value for fact in cells]
                found.append((sum(values[:: side + 1]), sum(values), cells[0].place))
        return found


def _rows_named(run: Run, sentence: Sentence) -> str | None:
    """The rows named right after a count, or else right before it."""

    def nearest(tokens: tuple[Token, ...], passes: tuple[str, ...]) -> str | None:
        for token in tokens:
            if "rows" in token.meaning:
                return token.name("rows")
            is_passed = token.cues("filler", "rows", "link", "for") or token.key in passes or token.is_unknown
            if token.cues("and", "of") or not (
                is_passed or (token.number and token.number.percent and "," in passes)
            ):
                break
        return None

    before = nearest(sentence.tokens[max(run.first - 4, 0) : run.first][::-1], ("(", ":", "=", ","))
    after = nearest(sentence.tokens[run.last + 1 : run.last + 5], ())
    is_listed_before = sentence.at(run.first - 1).key == "," and not sentence.at(run.first - 2).number
    return after or (None if is_listed_before else before)


def _differs(number: Number, shown: str, place: Place) -> Verdict:
    return contradicted(
        place, say("claims.output_differs", stated=number.text, shown=shown, place=place.message())
    )

"""Judge what the prose says of the data's size and of its split."""

import math
from collections.abc import Sequence

from grader.document.model import Place
from grader.language import say
from grader.linking.claims.code import Code
from grader.linking.claims.fact import Fact
from grader.linking.claims.facts import Facts
from grader.linking.claims.runs import Run, is_whole, whole_value
from grader.linking.claims.sentences import Sentence, Token
from grader.linking.claims.verdict import UNVERIFIED, Verdict, contradicted, differs, supported
from grader.reading.mention import Number

Sizes = dict[float, Place]

_SPLIT_SLACK = 1.6  # percentage points: a small data set does not split evenly
_FEWEST_ROWS = 20  # a smaller count is seldom that of a whole data set, and is shown somewhere by chance
_OPPOSITE = {"train": "test", "test": "train"}


class SizeJudge:
    def __init__(self, facts: Facts, code: Code) -> None:
        self.code = code
        self.shapes = [shape for output in facts.outputs if (shape := _shape(output))]
        self.totals = {rows.number.value: rows.place for rows, _ in self.shapes} | code.sizes
        self.shown: dict[str | None, Sizes] = {
            kind: {} for kind in (None, "train", "test", "validation", "oob")
        }
        for counts in facts.count_lists():
            for fact in counts:
                self.shown[fact.subject.rows].setdefault(fact.number.value, fact.place)
            if len({fact.subject.rows for fact in counts}) == 1:
                self.shown[counts[0].subject.rows].setdefault(
                    sum(f.number.value for f in counts), counts[0].place
                )
        self.parts = {kind: self._parts(kind) | self.shown[kind] for kind in _OPPOSITE}
        train, test = (list(self.shown[kind].items())[:20] for kind in _OPPOSITE)
        self.sums = {a + b: place for a, place in train for b, _ in test}
        self.train_shares = {100 * max(share, 1 - share): place for share, place in code.shares.items()}
        if train and test and (most := max(self.shown["train"])) > max(self.shown["test"]) > 0:
            self.train_shares.setdefault(
                100 * most / (most + max(self.shown["test"])), self.shown["train"][most]
            )

    def count(self, run: Run, sentence: Sentence) -> Verdict:
        """`200 rows`, `160 training rows`, `11 variables`"""
        if sentence.at(run.last + 1).cues("columns"):
            return self._columns(run, sentence)
        kind = _rows_named(run, sentence)
        return (
            self._part(run, sentence, kind)
            if kind in _OPPOSITE and kind
            else self._total(run, sentence, kind)
        )

    def split(self, run: Run, sentence: Sentence) -> list[Verdict]:
        """`80% for training`, `80:20`, `160/40`. Empty for a ratio that is no split."""
        if run.shape == "ratio":
            return self._ratio(run, sentence)
        kind = _rows_named(run, sentence) if len(run.numbers) == 1 else None
        verdicts = [self._share(each, each.value, kind) for each in run.numbers]
        names_both = {"train", "test"} <= {token.name("rows") for token in sentence.tokens}
        is_purpose = sentence.says("for", start=run.last, end=run.last + 3)
        is_firm = sentence.says("split") or (
            (names_both or is_purpose) and not sentence.at(run.last + 1).cues("of")
        )
        return [each if is_firm or each.word == "supported" else UNVERIFIED for each in verdicts]

    def _parts(self, kind: str) -> Sizes:
        """The sizes that the code's split gives."""
        pick = max if kind == "train" else min
        return {
            rounded(round(total * pick(share, 1 - share), 6)): place
            for share, place in self.code.shares.items()
            for total in list(self.totals)[:20]
            for rounded in (math.floor, math.ceil)
        }

    def _total(self, run: Run, sentence: Sentence, kind: str | None) -> Verdict:
        value = whole_value(run.numbers[0])
        for sizes in (self.totals, self.sums, *self.shown.values(), *self.parts.values()):
            if value in sizes:
                return supported(sizes[value]) if value >= _FEWEST_ROWS else UNVERIFIED
        is_first = not any(token.number for token in sentence.tokens[: run.first])
        is_divided = sentence.says("split") or any(
            "rows" in t.meaning for t in sentence.tokens[run.last + 3 :]
        )
        is_all = sentence.says("whole", start=run.first - 6, end=run.last + 4) and not _is_subset(
            run, sentence
        )
        is_all = (
            is_all
            or sentence.at(run.first - 1).key == "="
            or (is_first and is_divided and sentence.section == "methods")
        )
        if kind or not is_all or not self.totals or value < max(_FEWEST_ROWS, min(self.totals) / 3):
            return UNVERIFIED
        return UNVERIFIED if value in self.code.unnamed else _nearest(run.numbers[0], self.totals)

    def _part(self, run: Run, sentence: Sentence, kind: str) -> Verdict:
        value, own = whole_value(run.numbers[0]), self.parts[kind]
        if value in own:
            return supported(own[value])
        is_another = bool(own) and (value in self.parts[_OPPOSITE[kind]] or value in self.totals)
        if not is_another and value in self.shown[None]:
            return supported(self.shown[None][value]) if value >= _FEWEST_ROWS else UNVERIFIED
        is_inner = any(token.name("rows") in ("validation", "oob") for token in sentence.tokens)
        if not own or is_inner or sentence.says("correct", "wrong") or _is_subset(run, sentence):
            return UNVERIFIED
        is_unsure = not is_another and (value in self.code.literals or value < min(own) / 2)
        return UNVERIFIED if is_unsure else _nearest(run.numbers[0], own)

    def _columns(self, run: Run, sentence: Sentence) -> Verdict:
        """A count of variables may leave out the response, or count one that the table lacks."""
        number = run.numbers[0]
        for _, columns in self.shapes:
            if columns.number.value - number.value in (0, 1):
                return supported(columns.place)
        follows_rows = sentence.at(run.first - 1).cues("and") and sentence.at(run.first - 2).cues("rows")
        said = sentence.at(run.first - 3).number if follows_rows else None
        shown = [columns for rows, columns in self.shapes if said and rows.number.value == whole_value(said)]
        may_lack_response = all(not each.label and each.number.value + 1 == number.value for each in shown)
        return UNVERIFIED if may_lack_response else differs(number, shown[0].number.text, shown[0].place)

    def _ratio(self, run: Run, sentence: Sentence) -> list[Verdict]:
        total = sum(number.value for number in run.numbers)
        kinds = {token.name("rows") for token in sentence.tokens} - {None}
        is_split = sentence.says("split") or len(kinds) > 1
        if not total or not (is_split or kinds or total == 100):
            return []
        in_proportion = [self._share(each, 100 * each.value / total, None) for each in run.numbers]
        as_percent = [self._share(each, each.value, None) for each in run.numbers]
        is_percent = total == 100 or (
            total > 80 and any(verdict.word == "supported" for verdict in as_percent)
        )
        if is_percent and is_split:
            return as_percent
        return [each if each.word == "supported" else UNVERIFIED for each in in_proportion]

    def _share(self, number: Number, value: float, kind: str | None) -> Verdict:
        train = self.train_shares
        test = {100 - share: place for share, place in train.items()}
        known = {"train": train, "test": test}.get(kind or "", train | test)
        if not known or kind == "validation" or value == 100:
            return UNVERIFIED
        nearest = min(known, key=lambda share: abs(share - value))
        if abs(nearest - value) <= _SPLIT_SLACK:
            return supported(known[nearest])
        is_nested = len(self.code.shares) > 1 and any(
            abs(a * b / 100 - value) < 1 for a in train for b in train | test
        )
        is_by_count = not self.shown["train"] and any(
            total * value / 100 in self.code.literals for total in self.totals
        )
        if is_nested or (is_by_count and not self.code.names_split):
            return UNVERIFIED
        share = round(max(nearest, 100 - nearest))
        values = {
            "stated": number.text,
            "train": share,
            "test": 100 - share,
            "place": known[nearest].message(),
        }
        return contradicted(
            known[nearest], say("claims.split_differs", **values), by_code=bool(self.code.shares)
        )


def _shape(output: list[Fact]) -> tuple[Fact, Fact] | None:
    """Rows and columns, as `dim`, `shape` and `str` print them."""
    if len(output) < 2:
        return None
    rows, columns = output[:2]
    is_shape = columns.label.startswith("obs") or (len(output) == 2 and not rows.label)
    is_table = (
        is_whole(rows.number) and is_whole(columns.number) and rows.number.value > 5 * columns.number.value
    )
    return (rows, columns) if is_shape and is_table and not rows.subject.rows else None


def _nearest(number: Number, sizes: Sizes) -> Verdict:
    nearest = min(sizes, key=lambda size: abs(size - whole_value(number)))
    return differs(number, f"{nearest:.0f}", sizes[nearest])


def _is_subset(run: Run, sentence: Sentence) -> bool:
    """`the test set has 42 malignant cases`, `72 kasus jinak`"""
    first, second = sentence.at(run.last + 1), sentence.at(run.last + 2)
    return first.is_strange or (first.cues("rows") and second.is_strange)


def _rows_named(run: Run, sentence: Sentence) -> str | None:
    """The rows named right after a count, or else right before it: `data latih (70%, 350 observasi)`."""
    before = sentence.tokens[max(run.first - 4, 0) : run.first][::-1]
    if len(before) > 1 and before[0].key == ",":
        before = before[2:] if before[1].number and before[1].number.percent else ()
    return _first_rows(sentence.tokens[run.last + 1 : run.last + 5], ()) or _first_rows(
        before, ("(", ":", "=")
    )


def _first_rows(tokens: Sequence[Token], marks: tuple[str, ...]) -> str | None:
    for token in tokens:
        if "rows" in token.meaning:
            return token.name("rows")
        is_passed = token.cues("filler", "rows", "link", "for") or token.is_unknown or token.key in marks
        if token.cues("and", "of") or not is_passed:
            break
    return None

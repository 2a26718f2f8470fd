"""Each number of a sentence, with what that sentence says it is. No other sentence is consulted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from grader.reading.mention import Number
from grader.reading.prose.attribution import Attribution
from grader.reading.prose.models import Owner, Phrase
from grader.reading.prose.sentences import Sentence, Token, only_one
from grader.reading.prose.settings import Listed, is_in_equation
from grader.reading.vocabulary import Word
from grader.terms import Metric, Rows

NEAR = 4  # tokens
VARIANCE = ("r2", "variance_share", "adjusted_r2", "cumulative", "unexplained")
DESCRIPTIVE = ("mean", "median", "sd", "min", "max", "correlation")  # of a variable, not of a model

_SAME_METRIC = {
    "slope": "coefficient",
    "cumulative_share": "cumulative",
    "estimate": "coefficient",
    "prediction_interval": "interval",
    "odds_interval": "interval",
}

OF_A_TEST = ("p_value", "statistic")  # these test a difference, and are none
_IN_THE_DATAS_UNITS = ("mae", "mse", "rmse")
_AT_MOST_ONE = ("p_value", "correlation")
_AT_MOST_A_HUNDRED = ("accuracy", "precision", "recall", "f1", "auc", "r2")

Change = Literal["up", "down", "better", "either"]


@dataclass(frozen=True)
class Statement:
    """`metrics` and `owners` hold every fair reading, the likeliest first."""

    number: Number
    metrics: tuple[Metric, ...] = ()
    owners: tuple[Owner, ...] = ()
    is_firm: bool = False  # the words plainly give it the first of `metrics`
    rows: Rows | None = None
    average: str | None = None
    is_hedged: bool = False  # `about`
    is_mean: bool = False  # `the mean RMSE`
    change: Change | None = None  # it is a difference, not a level
    sign: Literal["written", "minus", "either"] = "written"  # a spaced dash may be a minus
    is_an_end: bool = False  # of a range over several models
    counts: bool = False  # a noun such as `rows` follows
    is_a_bare_score: bool = False  # `the tree reaches 91.2%`, with no metric named
    shared_by: tuple[Owner, ...] = ()  # `A and B both reach it`
    is_carried_on: bool = False  # its metric is that of the number before
    at: int = 0  # among the sentence's tokens


def common_name(metric: Metric) -> Metric:
    return _SAME_METRIC.get(metric, metric)


def measure_of(token: Word) -> Metric | None:
    name = token.name("metric") or token.name("quantity")
    return common_name(name) if name else None


def read_statements(
    sentence: Sentence, lists: Sequence[Listed], phrases: Sequence[Phrase]
) -> list[Statement]:
    """A bound such as `above 90%` states no value."""
    results = [listed for listed in lists if not listed.setting]
    statements: list[Statement] = []
    for index, listed in enumerate(results):
        start = results[index - 1].last + 1 if index else 0
        stop = results[index + 1].first if results[index + 1 :] else len(sentence.tokens)
        if not _is_bound(sentence, listed):
            words = _Words(sentence, listed, range(start, stop), phrases)
            statements += words.statements(tuple(statements))
    return statements


def _is_bound(sentence: Sentence, listed: Listed) -> bool:
    at = listed.first - 1
    while sentence.at(at).key in ("(", "=") or sentence.at(at).cues("link", "filler"):
        at -= 1
    is_level = sentence.at(at).cues("level") or sentence.at(listed.last + 1).cues("level")
    is_direct = sentence.at(at).cues("bound") and not sentence.at(at).cues("compared")
    is_round = listed.numbers[0].digits <= 2 and sentence.at(at).cues("bound")
    is_summed = "+" in (sentence.at(at).key, sentence.at(listed.last + 1).key) and listed.numbers[0].step == 1
    is_summed = is_summed or (len(listed.numbers) > 1 and sentence.at(listed.last + 1).key == "=")
    return is_level or is_direct or is_round or is_summed or sentence.at(at).key in ("<", ">", "±")


@dataclass
class _Words:
    """The words around one list of results."""

    sentence: Sentence
    listed: Listed
    span: range  # from the result before to the result after
    phrases: Sequence[Phrase]

    def statements(self, earlier: Sequence[Statement]) -> Iterator[Statement]:
        numbers, previous = self.listed.numbers, earlier[-1] if earlier else None
        metrics, is_firm = self._metrics(previous)
        # In `accuracy 0.7 and F1 0.6; the tree has 0.6 and 0.5` the names carry on in turn.
        in_turn = self._measures_before() or [metric for each in earlier for metric in each.metrics[:1]]
        in_turn = in_turn[-len(numbers) :]
        if self._is_a_variables_range(metrics):
            metrics, in_turn, is_firm = metrics or ("min", "max"), ["min", "max"], True
        if is_firm and numbers[0].percent and metrics[0] in _IN_THE_DATAS_UNITS:
            is_firm = self._change() is not None  # such an error is no percentage, though its change is
        is_by_metric = len(numbers) > 1 and len(set(in_turn)) == len(numbers)
        is_unnamed = not (self._named_before() or self._closes(self.listed.last))
        before = self.sentence.between(max(self.span.start, self.listed.first - NEAR), self.listed.first)
        owners = Attribution(self.sentence, self.listed, self.span, self.phrases)
        places = [at for at in range(self.listed.first, self.listed.last + 1) if self.sentence.at(at).number]
        for index, (number, at) in enumerate(zip(numbers, places, strict=True)):
            yield Statement(
                number,
                (in_turn[index],) if is_by_metric else metrics,
                owners.of(None if is_by_metric else index),
                is_firm=is_firm and not self._is_a_band(),
                is_carried_on=is_unnamed and previous is not None and metrics == previous.metrics,
                rows=self._rows() if len(numbers) == 1 or is_by_metric else self._rows_of_all(),
                average=self._average(),
                is_hedged=any(token.cues("about") or token.key == "~" for token in before),
                is_mean=any(name == "mean" for _, name in self._named_before()),
                change=None if is_firm and metrics[0] in OF_A_TEST else self._change(),
                sign=self._sign(at),
                counts=self.sentence.at(self.listed.last + 1).cues("rows"),
                is_an_end=self._is_a_range(),
                is_a_bare_score=(not metrics or (is_unnamed and not (previous or is_firm)))
                and self._follows_a_model(),
                shared_by=owners.sharing() if len(numbers) == 1 else (),
                at=at,
            )

    def _measures_before(self) -> list[Metric]:
        return [name for _, name in self._named_before() if name != "mean"]

    def _follows_a_model(self) -> bool:
        """It is one share, and only linking words stand between it and the name of a model."""
        number, *others = self.listed.numbers
        named = [
            p for p in self.phrases if p.owners[0].family and self.span.start <= p.last < self.listed.first
        ]
        is_a_share = number.percent or (0 < number.value < 1 and number.digits > 2)
        if others or not (named and is_a_share) or self._has_own_noun():
            return False
        gap = self.sentence.between(named[-1].last + 1, self.listed.first)
        following = self.sentence.at(self.listed.last + 1)
        return all(_is_link(t) or t.key in "(-)" for t in gap) and not following.is_unknown

    def _is_a_range(self) -> bool:
        return len(self.listed.numbers) == 2 and self.sentence.says("ranges", stop=self.listed.first)

    def _is_a_variables_range(self, metrics: tuple[Metric, ...]) -> bool:
        """`y ranges from 3.88 to 26.15` states its least and greatest value."""
        is_of_a_score = self._measures_before() or (metrics and metrics[0] not in DESCRIPTIVE)
        return self._is_a_range() and self.listed.numbers[0].step < 1 and not is_of_a_score

    def _is_a_band(self) -> bool:
        """`an AUC of 0.8-0.9 is good`"""
        is_round = all(number.digits <= 2 for number in self.listed.numbers)
        return (
            is_round and len(self.listed.numbers) == 2 and self.sentence.at(self.listed.first + 1).key == "-"
        )

    def _named_before(self) -> list[tuple[int, Metric]]:
        """The measures since the last result, without one that closes that result's own words."""
        start = self.span.start
        if start and self._closes(start - 1):
            start = self._measure_after(start - 1) + 1
        tokens = ((at, measure_of(self.sentence.at(at))) for at in range(start, self.listed.first))
        return [(at, name) for at, name in tokens if name and not self._is_a_letter(at)]

    def _is_a_letter(self, at: int) -> bool:
        """`t` and `p` name a number only directly before it: `the t test` does not."""
        token, following = self.sentence.at(at), self.sentence.at(at + 1)
        is_linked = following.key in ("=", ":", "(") or following.cues("link") or following.number
        return len(token.key) == 1 and not is_linked

    def _measure_after(self, last: int) -> int:
        """Where the measure of `92% test accuracy` or `3.7 (MAE)` stands. 0 if there is none."""
        for at in range(last + 1, last + NEAR + 1):
            token = self.sentence.at(at)
            if (
                "metric" in token.meaning
                or token.cues("variance", "interval")
                or token.name("quantity") == "weights"
            ):
                return at
            if not (
                token.key in ("(", ")")
                or token.cues("of", "the")
                or token.meaning.keys() & {"rows", "average"}
            ):
                break
        return 0

    def _closes(self, last: int) -> bool:
        """In `MAE 2.1 (RMSE 3.0)` the second name has a number of its own."""
        at = self._measure_after(last)
        following = (token for token in self.sentence.between(at + 1, at + NEAR) if not _is_link(token))
        is_for = self.sentence.at(at + 1).cues("for")  # `121 weights for 10 neurons`
        return bool(at) and (is_for or not any(token.number for token in list(following)[:1]))

    def _metrics(self, previous: Statement | None) -> tuple[tuple[Metric, ...], bool]:
        sentence, listed = self.sentence, self.listed
        named = self._named_before()
        # Of `the mean accuracy` and `accuracy on average`, the metric is the accuracy.
        named.sort(key=lambda pair: pair[1] not in ("mean", "min", "max"))
        before = tuple(name for _, name in reversed(named))
        if is_in_equation(sentence, listed.first):
            return ("coefficient",), True
        if self._is_explained():
            return VARIANCE, True
        if self._closes(listed.last) and (after := measure_of(sentence.at(self._measure_after(listed.last)))):
            is_plain = (
                listed.numbers[0].percent or listed.numbers[0].step < 0.1 or after in ("interval", "weights")
            )
            return (after, *before), is_plain
        if not named and sentence.says("error", start=self.span.start, stop=listed.first):
            return ("error_rate", "mape"), False
        if named:
            return before, self._is_plainly_named(named[-1][0])
        if previous and previous.metrics[:1] == ("intercept",) and self._names_a_term():
            return ("coefficient",), self._is_parallel()
        if previous and previous.metrics:
            return previous.metrics, previous.is_firm and self._is_parallel()
        later = filter(None, map(measure_of, sentence.between(listed.last, len(sentence.tokens))))
        return tuple(later), False

    def _names_a_term(self) -> bool:
        """A variable stands between the last result and this one."""
        return any(
            "name" in token.meaning or token.is_unknown
            for token in self.sentence.between(self.span.start, self.listed.first)
        )

    def _is_explained(self) -> bool:
        """`explains 73% of the variance`"""
        stretch = self.sentence.stretch(self.listed.first)
        around = {"start": stretch.start, "stop": stretch.stop}
        is_near = self.sentence.says("variance", start=self.listed.last, stop=self.listed.last + NEAR + 1)
        is_told = self.sentence.says("explains", **around) and self.sentence.says("variance", **around)
        is_other = any(name not in VARIANCE for _, name in self._named_before()[-1:]) and not is_near
        return self.listed.numbers[0].percent and (is_near or is_told) and not is_other

    def _is_plainly_named(self, name_at: int) -> bool:
        """Nothing between the name and the number, or straight after it, makes it another thing's."""
        sentence, number = self.sentence, self.listed.numbers[0]
        gap = sentence.between(name_at + 1, self.listed.first)
        unknown = sum(token.is_unknown for token in gap)
        has_own_label = gap and gap[-1].is_unknown and any(token.cues("with") for token in gap[-2:-1])
        is_impossible = _cannot_be(number, measure_of(sentence.at(name_at)))
        names_a_pair = measure_of(sentence.at(name_at)) == "correlation" and any(t.cues("and") for t in gap)
        is_of_another = any(map(_names_another_thing, gap)) and not names_a_pair
        if has_own_label or is_impossible or self._has_own_noun() or is_of_another:
            return False
        if number.step >= 1 and not number.percent and number.digits < 4:
            is_argument = len(gap) > 1 and gap[-1].key == "="  # `the interval at wt = 3`
            return not unknown and not is_argument and not sentence.at(self.listed.last + 1).is_unknown
        return number.digits >= 3 or (unknown <= NEAR and not any(token.cues("because") for token in gap))

    def _has_own_noun(self) -> bool:
        """`60% of the patients`, `12 seconds`."""
        return self.sentence.at(self.listed.last + 1).cues("of", "rows", "columns", "unit")

    def _is_parallel(self) -> bool:
        """It goes on from the last result: `2.1 for bagging and 3.3 for the tree`, `0.82 or 82%`."""
        gap = self.sentence.between(self.span.start, self.listed.first)
        is_named = any(p.first in self.span for p in self.phrases) or self._rows() is not None
        unknown = sum(token.is_unknown for token in gap)
        if self._has_own_noun() or any(map(_names_another_thing, gap)) or self.listed.numbers[0].digits < 2:
            return False
        is_restated = len(gap) <= 2 and any(token.cues("or", "to") or token.key == "(" for token in gap)
        is_a_score = self.listed.numbers[0].step < 1 or self.listed.numbers[0].percent
        return is_a_score and ((is_restated and not unknown) or (is_named and unknown <= 2))

    def _rows(self) -> Rows | None:
        after = self.sentence.between(self.listed.last + 1, min(self.listed.last + NEAR + 1, self.span.stop))
        for token in after:
            if "rows" in token.meaning and (after[0].cues("for", "rows") or after[0] is token):
                return cast(Rows, token.name("rows"))
            if (
                token.number
                or token.key in (",", ";")
                or token.cues("and", "contrast")
                or "metric" in token.meaning
            ):
                break
        start = max(self.span.start, self.sentence.stretch(self.listed.first).start)
        is_taken = start and self.sentence.at(start - 1).number and self.sentence.at(start).cues("for")
        own = None if is_taken else _only_rows(self.sentence.between(start, self.listed.first))
        return own or ("test" if _only_rows(self.sentence.tokens) == "test" else None)

    def _rows_of_all(self) -> Rows | None:
        clause = self.sentence.clause(self.listed.first)
        return _only_rows(
            self.sentence.between(max(clause.start, self.span.start), min(clause.stop, self.span.stop))
        )

    def _average(self) -> str | None:
        tokens = self.sentence.between(self.span.start, self.listed.first)
        return next((token.name("average") for token in reversed(tokens) if "average" in token.meaning), None)

    def _change(self) -> Change | None:
        """`lowers the RMSE by 15%` and `0.3 lower` are changes. `falls to 2.1` is a level."""
        sentence, listed = self.sentence, self.listed
        link = next((t for t in reversed(sentence.between(0, listed.first)) if not t.cues("about")), None)
        if link and link.cues("becomes", "from", "to", "at", "with", "namely"):
            return None
        if link and link.key == "(" and len(listed.numbers) == 2 and sentence.says("difference"):
            return None  # `the gap is small (0.83 and 0.82)` quotes the two levels
        is_labelled = link is not None and link.key == ":"  # `The gap in RMSE: 0.3`
        start = max(self.span.start, sentence.stretch(listed.first - 2 * is_labelled).start)
        before = [t for t in sentence.between(start, listed.first) if not t.cues("comparative")]
        if link and link.cues("by"):
            before = list(sentence.between(start, listed.first))
        after = sentence.between(listed.last + 1, listed.last + 3)
        after = after if after and after[0].key not in (",", ";", ")") and not after[0].cues("and") else ()
        for token in (*(t for t in after if t.cues("comparative", "difference")), *reversed(before)):
            for change in ("up", "down", "better"):
                if token.cues(change):
                    return change
            if token.cues("difference"):
                return "either"
        return None

    def _sign(self, at: int) -> Literal["written", "minus", "either"]:
        if self.sentence.at(at - 1).key == "-":
            return "minus" if is_in_equation(self.sentence, at) else "either"
        return "either" if self.sentence.says("unsigned") or self._is_subtracted(at) else "written"

    def _is_subtracted(self, at: int) -> bool:
        """It stands in a bracket after a minus: `y = 3.1 - (0.4 × x)`."""
        brackets = [near for near in range(at) if self.sentence.at(near).key in ("(", ")")]
        return bool(brackets) and [
            t.key for t in self.sentence.between(brackets[-1] - 1, brackets[-1] + 1)
        ] == ["-", "("]


def _cannot_be(number: Number, metric: Metric | None) -> bool:
    """It is too great for the metric, or the metric is a whole table."""
    if metric == "confusion_matrix":
        return True
    return number.value > 1 if metric in _AT_MOST_ONE else metric in _AT_MOST_A_HUNDRED and number.value > 100


def _is_link(token: Token) -> bool:
    return token.key in ("=", ":") or token.cues("link", "filler", "about") or "rows" in token.meaning


def _names_another_thing(token: Token) -> bool:
    """Such as `time` or `threshold`."""
    return (
        token.cues("foreign", "other")
        and "name" not in token.meaning
        and not token.cues("up", "down", "better", "difference", "bound")
    )


def _only_rows(tokens: Sequence[Token]) -> Rows | None:
    return cast(Rows | None, only_one("rows", tokens))

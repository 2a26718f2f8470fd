"""Bind each stated result to what it is about."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from grader.evidence.claims.fact import RULE_MEASURES
from grader.evidence.claims.models import ANY_MODEL, Owners, Phrase, is_model, likeness, most_specific
from grader.evidence.claims.runs import Run, measure_of
from grader.evidence.claims.sentences import Sentence, Token, names_in
from grader.evidence.statements import Number, Subject

Extreme = Literal["least", "most"]

_STATISTICS = ("mean", "min", "max")  # beside a metric these qualify it; alone they are the measure
_OF_NO_MODEL = (*RULE_MEASURES, "variance_share", "cumulative", "missing", "correlation")
_FARTHEST = 18  # tokens between a measure's name and its value
_MOST_STRANGE_WORDS = 3  # between the two, for the binding to be firm


@dataclass(frozen=True)
class Statement:
    number: Number
    measure: str | None = None
    is_firm: bool = False  # the words leave no doubt that the number is a value of the measure
    models: tuple[Subject, ...] = (ANY_MODEL,)  # it is about one of these
    rows: str | None = None
    rows_hinted: frozenset[str] = frozenset()  # named in its clause, though not beside it
    names: tuple[frozenset[str], ...] = ()  # the other words before it, nearest stretch first
    listed: tuple[int, int] | None = None  # its place in an ordered list, and the list's length
    listed_names: tuple[str, ...] = ()  # the other words of its clause, in order
    extreme: Extreme | None = None
    is_mean: bool = False
    is_change: bool = False  # it may be a difference, a ratio or a change in percent
    is_direct: bool = True  # it may be a value of the measure itself
    is_hedged: bool = False
    is_unsigned: bool = False
    is_joint: bool = False  # of several principal components together


@dataclass
class Thread:
    """What earlier sentences leave for `its`, `the best model` and `all three` to refer to."""

    model: Subject | None = None
    winner: Subject | None = None
    listed: list[Subject] = field(default_factory=list)
    measured: "Statement | None" = None  # a value of the last sentence, if it spoke of just one measure
    introduces: bool = False  # a colon has opened a list of values

    def follow(self, sentence: Sentence, phrases: list[Phrase]) -> None:
        named = [model for phrase in most_specific(phrases) if phrase.is_named for model in phrase.models]
        if named or sentence.is_heading:
            self.model = named[0] if len(named) == 1 and not sentence.is_heading else None
            self.listed = named
        elif sentence.says("best"):
            self.model = self.winner
        elif phrases and not sentence.says("same"):
            self.model = None
        is_item = self.introduces and not named and len(sentence.tokens) <= 5
        self.introduces = is_item or sentence.text.rstrip("*_").endswith(":")


def rule_in(tokens: tuple[Token, ...]) -> list[str]:
    """Rules of one item a side, as `left>right`."""
    return [
        f"{tokens[at - 1].key}>{tokens[at + 1].key}"
        for at in range(1, len(tokens) - 1)
        if tokens[at].key == "->"
        and not (at > 2 and tokens[at - 2].key in (",", "+") and tokens[at - 3].is_unknown)
    ]


def rows_near(sentence: Sentence, at: int) -> str | None:
    """The rows named right beside the measure at `at`: `test MSE`, `RMSE data uji`."""
    for index in range(at + 1, at + 5):
        token = sentence.at(index)
        if "rows" in token.meaning and not (measure_of(sentence.at(index + 1)) and index > at + 1):
            return token.name("rows")
        if token.cues("and") or not (token.cues("filler", "same", "least", "most") or token.key == "("):
            break
    for index in (at - 1, at - 2):
        token = sentence.at(index)
        if "rows" in token.meaning and not measure_of(sentence.at(index - 1)):
            is_before = index == at - 1 or sentence.at(at - 1).key in ("set", "data")
            return token.name("rows") if is_before else None
    return None


def rows_in_scope(sentence: Sentence, at: int) -> str | None:
    """The rows that a whole clause is about: `On the test data, ...`."""
    for start in (sentence.clause(at).start, 0):
        loose = [
            index
            for index in range(start, sentence.clause(at).stop)
            if "rows" in sentence.tokens[index].meaning and not _is_tied(sentence, index)
        ]
        kinds = {sentence.tokens[index].name("rows") for index in loose}
        if len(kinds) == 1 and (
            kinds == {"test"} or (loose[0] - start <= 2 and sentence.at(start).cues("for"))
        ):
            return kinds.pop()
        if kinds:
            break
    return None


def _names_a_cluster(sentence: Sentence) -> bool:
    """`the setosa cluster`, `klaster 2`"""
    for at, token in enumerate(sentence.tokens):
        is_named = (
            sentence.at(at - 1).is_strange or sentence.at(at + 1).is_strange or sentence.at(at + 1).number
        )
        if token.cues("group") and token.cues("numbered") and is_named and not sentence.at(at - 1).number:
            return True
    return False


def _is_tied(sentence: Sentence, index: int) -> bool:
    near = (*sentence.tokens[max(index - 2, 0) : index], sentence.at(index + 1))
    return any("metric" in token.meaning for token in near)


class Binder:
    def __init__(self, sentence: Sentence, runs: list[Run], phrases: list[Phrase], thread: Thread) -> None:
        self.sentence, self.phrases, self.thread = sentence, phrases, thread
        self.owners = Owners(sentence, runs, phrases)
        self.results = self.owners.results
        self.naming = {run.named_at for run in runs}

    def statements(self) -> Iterator[tuple[Run, list[Statement]]]:
        previous: tuple[Run, Statement] | None = None
        for run in self.results:
            statements = self._of(run, previous)
            yield run, statements
            previous = (run, statements[-1])

    def _of(self, run: Run, previous: tuple[Run, Statement] | None) -> list[Statement]:
        sentence = self.sentence
        since = previous[0].last + 1 if previous else 0
        at = self._measure_at(run, since)
        models = self.owners.of(run)
        base = self._unmeasured(run, previous, since) if at is None else self._measured(run, at)
        clause = sentence.clause(run.first)
        before = sentence.at(run.first - 1)
        is_change = sentence.says("change", start=clause.start, end=min(run.last + 4, clause.stop))
        is_start = is_change and before.cues("becomes") and run.first not in self.owners.postposed
        is_start = is_start and (
            run.shape == "range" or sentence.at(run.last + 1).cues("becomes")
        )  # from 3.2 to
        base = replace(
            base,
            models=(ANY_MODEL,) if is_start else self._resolved(models, run),
            rows_hinted=frozenset(
                rows
                for index in clause
                if (rows := sentence.at(index).name("rows")) and not _is_tied(sentence, index)
            ),
            names=self._names(run),
            listed_names=tuple(names_in(sentence.tokens[max(since, clause.start) : run.first])),
            is_change=is_change,
            is_hedged=before.cues("about") or before.key == "≈",
            is_unsigned=sentence.says("unsigned", start=clause.start, end=run.last + 3),
            is_joint=sentence.says("together", start=since, end=run.last + 2),
        )
        if base.measure in _OF_NO_MODEL:
            base = replace(base, models=(ANY_MODEL,))
        has_interval = any(token.name("metric") == "prediction_interval" for token in sentence.tokens)
        if (
            run.shape == "range"
            and has_interval
            and base.measure in (None, "prediction", "prediction_interval")
        ):
            base = replace(base, measure="prediction_interval", is_firm=True)
        if self._is_in_doubt(run, base, at):
            base = replace(base, is_firm=False)
        each = [replace(base, number=number) for number in run.numbers]
        if run.shape == "range":
            return self._ranged(run, each)
        return self._listed(run, each, models, at) if len(each) > 1 else each

    def _is_in_doubt(self, run: Run, statement: Statement, at: int | None) -> bool:
        """Ways of speaking in which a number near a measure is often not one of its values."""
        sentence, number = self.sentence, run.numbers[0]
        gap = sentence.tokens[at + 1 : run.first] if at is not None else ()
        if statement.measure in RULE_MEASURES:
            is_of_item = any(token.is_strange for token in gap) and not rule_in(sentence.tokens)
            return is_of_item or sentence.says("floor")
        if statement.measure == "silhouette" and not statement.is_mean and _names_a_cluster(sentence):
            return True
        if statement.measure == "prediction_interval":  # a width, or a centre
            return len(run.numbers) != 2
        if statement.measure == "prediction":
            return True
        if run.shape == "range" and max(each.digits for each in run.numbers) <= 2:  # a rule of thumb
            return not (number.percent and sentence.says("ranges")) or sentence.says("means", start=run.last)
        if at is None and len(run.numbers) > 1 and not sentence.says("respectively"):
            return True
        if any(token.cues("change") for token in gap) and number.digits < 3 and not number.percent:
            return True
        strange = sum(token.is_strange for token in gap)
        return (
            statement.models == (ANY_MODEL,)
            and "metric" in sentence.at(at or 0).meaning
            and strange > number.digits // 4
        )

    def _measure_at(self, run: Run, since: int) -> int | None:
        """The token that names what `run` measures: the nearest before it, or one right after it."""
        sentence = self.sentence
        start = max(since, run.first - _FARTHEST, sentence.clause(run.first).start)
        found = [
            at for at in range(start, run.first) if measure_of(sentence.at(at)) and at not in self.naming
        ]
        found = [at for at in found if not self._is_taken(at)]
        if self._is_taken(after := self._after(run)):
            return after
        metrics = [at for at in found if "metric" in sentence.at(at).meaning]
        if (
            metrics
            and found[-1] != metrics[-1]
            and measure_of(sentence.at(found[-1])) in (*_STATISTICS, "prediction")
        ):
            return metrics[-1]
        return found[-1] if found else None

    def _after(self, run: Run) -> int:
        at = run.last + 1
        return at + 1 if "rows" in self.sentence.at(at).meaning else at

    def _is_taken(self, at: int) -> bool:
        """Whether the measure at `at` belongs to the number before it: `93% accuracy`, `121 weights`."""
        token = self.sentence.at(at)
        run = next((run for run in self.results if self._after(run) == at), None)
        if run is None or not measure_of(token) or token.name("quantity") in (*_STATISTICS, "prediction"):
            return False
        following = self.sentence.tokens[at + 1 : at + 3]
        has_own = any(
            each.number
            for each in following[
                : 1 + (self.sentence.at(at + 1).key in "=:(" or self.sentence.at(at + 1).cues("link", "of"))
            ]
        )
        return not has_own

    def _measured(self, run: Run, at: int) -> Statement:
        sentence, token = self.sentence, self.sentence.at(at)
        gap = sentence.tokens[at + 1 : run.first]
        lead = sentence.tokens[max(at - 2, 0) : at]
        measure = measure_of(token)
        if any(each.cues("root") for each in lead) and measure == "mse":
            measure = "rmse"
        is_other = any(each.cues("foreign") and not each.cues("change") for each in (*lead[-1:], *gap))
        is_clear = sum(each.is_strange for each in gap) <= _MOST_STRANGE_WORDS + 2 * (len(run.numbers) > 1)
        is_clear = is_clear and not any(
            each.cues("not") or (each.cues("means") and not each.cues("link")) for each in gap
        )
        is_difference = bool(lead) and lead[-1].cues("difference")
        around = (*lead, *sentence.tokens[at + 1 : min(at + 4, run.first)])
        extreme = next((kind for kind in ("least", "most") for each in around if each.cues(kind)), None)
        return Statement(
            run.numbers[0],
            measure,
            is_firm=is_clear and not is_other,
            rows=rows_near(sentence, at) or self._rows_around(run, at) or rows_in_scope(sentence, run.first),
            extreme=None if sentence.says("among") or "metric" not in token.meaning else extreme,  # type: ignore[arg-type]
            is_direct=not is_difference or any(each.cues("becomes") for each in gap),
            is_mean=any(each.name("quantity") == "mean" for each in (*lead, *gap)),
        )

    def _rows_around(self, run: Run, at: int) -> str | None:
        """`RMSE of the tree on the test data is 3.1`, `3.1 on the test data`"""
        between = {token.name("rows") for token in self.sentence.tokens[at + 1 : run.first]} - {None}
        for index in range(run.last + 1, run.last + 5):
            token = self.sentence.at(index)
            if "rows" in token.meaning and not measure_of(self.sentence.at(index + 1)):
                return token.name("rows")
            if token.cues("and", "with") or not (token.cues("filler") or token.key == "("):
                break
        return between.pop() if len(between) == 1 and between != {"train"} else None

    def _unmeasured(self, run: Run, previous: tuple[Run, Statement] | None, since: int) -> Statement:
        """A number with no measure of its own may be a share of variance, or go on with the last measure."""
        sentence, number = self.sentence, run.numbers[0]
        rows = self._rows_around(run, since - 1) or rows_in_scope(sentence, run.first)
        speaks_of_variance = sentence.says("variance", start=run.last, end=run.last + 6)
        if number.percent and (
            speaks_of_variance or sentence.says("explains", start=since, end=run.last + 4)
        ):
            is_pca = sentence.says("component") or any(
                token.name("name") or token.name("family") == "pca" or token.key[:2] == "pc"
                for token in sentence.tokens
            )
            is_rest = sentence.says("together", "not") and not is_pca
            return Statement(number, "variance_share" if is_pca else "r2", is_firm=not is_rest, rows=rows)
        if number.percent and sentence.says("correct", start=run.last, end=run.last + 7) and not previous:
            return Statement(number, "accuracy", is_firm=True, rows=rows)
        metrics = {token.name("metric") for token in sentence.tokens} - {None}
        if len(metrics) == 1 and not (previous and previous[1].is_firm):  # `1.76 units (MAE)`
            return Statement(number, metrics.pop())
        last = previous[1] if previous else self.thread.measured
        if last is None or last.measure is None or (previous is None and last.number.step != number.step):
            return Statement(number)
        gap = sentence.tokens[since : run.first]
        is_alike = (number.percent, number.step >= 1) == (last.number.percent, last.number.step >= 1)
        names_other = any(since <= phrase.first and phrase.is_named for phrase in self.phrases)
        names_other = names_other or any("rows" in token.meaning or token.key[:2] == "pc" for token in gap)
        names_other = names_other or (
            last.measure == "variance_share" and any(t.cues("together") or t.name("name") for t in gap)
        )
        if previous and number.percent and any(token.cues("change") for token in gap[-4:]):  # `a drop of 15%`
            return Statement(number, last.measure, is_firm=last.is_firm, is_direct=False)
        is_firm = last.is_firm and is_alike and names_other and sum(token.is_strange for token in gap) <= 2
        own_rows = self._rows_around(run, since - 1)
        names_rows = any("rows" in token.meaning for token in gap)
        return Statement(number, last.measure, is_firm, rows=own_rows or (None if names_rows else last.rows))

    def _resolved(self, models: list[Subject], run: Run) -> tuple[Subject, ...]:
        """Put the model meant by `its` or `the best model` in place of an unnamed one."""
        sentence, thread = self.sentence, self.thread
        clause = sentence.clause(run.first)
        since = max(
            (phrase.first for phrase in self.phrases if phrase.last < run.first), default=clause.start
        )
        is_vague = all(not model.settings for model in models) and len(models) <= 1
        meant = None
        if is_vague and sentence.says(
            "best", start=max(since - 1, clause.start), end=min(since + 3, run.first)
        ):
            meant = thread.winner
        elif is_vague and clause.start == 0:
            tokens = sentence.tokens[: run.first]
            refers = any(
                token.cues("same")
                or (
                    token.meaning
                    and token.key.endswith("nya")
                    and not token.cues("link", "means", "together", "some_model")
                )
                for token in tokens[:5]
            )
            meant = thread.model if (refers and since <= 1) or (thread.introduces and not models) else None
        if meant and (not models or likeness(models[0], meant) != "other"):
            return (meant,)
        return tuple(models) if models and all(map(is_model, models)) else (ANY_MODEL,)

    def _names(self, run: Run) -> tuple[frozenset[str], ...]:
        tokens = self.sentence.tokens
        edges = [0, *(other.last + 1 for other in self.results if other.last < run.first), run.first]
        stretches = [tokens[start:end] for start, end in pairwise(edges)]
        tail = tokens[run.last + 1 : run.last + 5]
        if tail and tail[0].cues("for", "of") and not any(token.number for token in tail[:2]):
            stretches.append(tail)
        return tuple(frozenset(names_in(each) + rule_in(each)) for each in reversed(stretches))

    def _ranged(self, run: Run, ends: list[Statement]) -> list[Statement]:
        sentence = self.sentence
        if not sentence.says("ranges", end=run.first) or ends[0].measure == "prediction_interval":
            return ends
        ends = [replace(end, is_hedged=end.is_hedged or end.number.step >= 1) for end in ends]
        is_rising = ends[0].number.value <= ends[1].number.value
        low, high = ends if is_rising else ends[::-1]
        if low.measure in (None, "mean", "sd", "median"):  # the range of a variable
            is_firm = sentence.says("ranges", start=run.first - 3, end=run.first)
            pair = [
                replace(end, measure=name, is_firm=is_firm) for end, name in ((low, "min"), (high, "max"))
            ]
        else:
            pair = [replace(low, extreme="least"), replace(high, extreme="most")]
        return pair if is_rising else pair[::-1]

    def _listed(
        self, run: Run, each: list[Statement], models: list[Subject], at: int | None
    ) -> list[Statement]:
        """Pair a list of values with a list of as many measures, models, rows or names."""
        sentence, count = self.sentence, len(each)
        is_ordered = sentence.says("respectively") or count > 2
        each = [replace(statement, extreme=None) for statement in each]
        measures = self._measures_listed(at) if at is not None and at < run.first else []
        if len(measures) == count:
            rows = [rows_near(sentence, index) for index in measures]
            return [
                replace(statement, measure=measure_of(sentence.at(index)), rows=own)
                for statement, index, own in zip(each, measures, rows, strict=True)
            ]
        if len(measures) > 1:
            return [replace(statement, is_firm=False) for statement in each]
        if not any(map(is_model, models)):
            earlier = [list(phrase.models) for phrase in self.phrases if len(phrase.models) == count]
            models = earlier[-1] if earlier else self.thread.listed if count > 2 else []
        if len(models) == count and is_ordered and all(map(is_model, models)):
            return [replace(one, models=(model,)) for one, model in zip(each, models, strict=True)]
        kinds = [
            token.name("rows")
            for token in sentence.tokens[max((at or 0) - 3, 0) : run.first]
            if token.name("rows")
        ]
        if len(set(kinds)) > 1:
            kinds = kinds if len(kinds) == count and is_ordered else [None] * count
            return [replace(one, rows=kind) for one, kind in zip(each, kinds, strict=True)]
        return [
            replace(one, listed=(index, count) if is_ordered else (-1, count))
            for index, one in enumerate(each)
        ]

    def _measures_listed(self, last: int) -> list[int]:
        listed = [last]
        for at in range(last - 1, -1, -1):
            token = self.sentence.at(at)
            if measure_of(token) and any(
                t.key == "," or t.cues("and") for t in self.sentence.tokens[at : listed[0]]
            ):
                listed.insert(0, at)
            elif not (token.key == "," or token.cues("filler") or "rows" in token.meaning):
                break
        return listed

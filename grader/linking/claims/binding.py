"""Bind each stated result to its measure, models, rows and variables."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from grader.linking.claims.fact import RULE_MEASURES
from grader.linking.claims.measures import continued, described, is_in_doubt, measure_at, measured
from grader.linking.claims.models import ANY_MODEL, Owners, Phrase, is_model, likeness
from grader.linking.claims.plain import unread_words
from grader.linking.claims.rows import rows_hinted, rows_near
from grader.linking.claims.runs import Run, measure_of
from grader.linking.claims.sentences import Sentence, Token, names_in, rule_in
from grader.linking.claims.statement import Statement, Thread
from grader.reading.mention import Subject
from grader.reading.printed.table import OF_A_WHOLE_MODEL

_OF_NO_MODEL = (*RULE_MEASURES, "variance_share", "cumulative", "missing", "correlation")


class Binder:
    def __init__(self, sentence: Sentence, runs: list[Run], phrases: list[Phrase], thread: Thread) -> None:
        self.sentence, self.runs, self.phrases, self.thread = sentence, runs, phrases, thread
        self.owners = Owners(sentence, runs, phrases)
        self.results = self.owners.results

    def statements(self) -> Iterator[tuple[Run, list[Statement]]]:
        """Each run of results, with a statement for each of its numbers."""
        since, last = 0, self.thread.measured
        for run in self.results:
            statements = self._of(run, since, last)
            yield run, statements
            since, last = run.last + 1, statements[-1]

    def _of(self, run: Run, since: int, last: Statement | None) -> list[Statement]:
        sentence, models = self.sentence, self.owners.of(run)
        at = measure_at(sentence, run, self.runs, since)
        if at is None:
            base = described(sentence, run, since) or continued(sentence, run, since, last, self.phrases)
        else:
            base = measured(sentence, run, at)
        base = self._with_unread(self._with_manner(base, run, since), run, last if since else None)
        if self._is_of_a_named_rule(run, base, at):
            base = replace(base, is_change=False, unread=(), is_narrowed=False)
        if base.measure not in _OF_NO_MODEL and not self._is_starting_point(run, base):
            base = replace(base, models=self._resolved(models, run))
        has_interval = any(token.name("metric") == "prediction_interval" for token in sentence.tokens)
        if (
            run.shape == "range"
            and has_interval
            and base.measure in (None, "prediction", "prediction_interval")
        ):
            base = replace(base, measure="prediction_interval", is_firm=True)
        base = replace(base, is_firm=base.is_firm and not is_in_doubt(sentence, run, base, at))
        each = [replace(base, number=number) for number in run.numbers]
        if run.shape == "range":
            return self._ranged(run, each)
        return self._listed(run, each, models, at) if len(each) > 1 else each

    def _with_manner(self, statement: Statement, run: Run, since: int) -> Statement:
        sentence, clause = self.sentence, self.sentence.clause(run.first)
        before = sentence.at(run.first - 1)
        return replace(
            statement,
            rows_hinted=rows_hinted(sentence, run.first),
            names=self._names(run),
            listed_names=tuple(names_in(sentence.tokens[max(since, clause.start) : run.first])),
            is_change=before.cues("by")
            or sentence.says("change", start=clause.start, end=min(run.last + 4, clause.stop)),
            is_hedged=before.cues("about") or before.key == "≈",
            is_unsigned=sentence.says("unsigned", start=clause.start, end=run.last + 5),
            is_joint=sentence.says("together", start=since, end=run.last + 2),
        )

    def _with_unread(self, statement: Statement, run: Run, last: Statement | None) -> Statement:
        """Words of comparison are understood in a difference, and between the scores of two kinds of rows."""
        sentence = self.sentence
        is_pair = last is not None and None not in (last.rows, statement.rows) and last.rows != statement.rows
        unread = [
            at
            for at in unread_words(sentence, run.first, run.last)
            if not (sentence.at(at).cues("change") and not statement.is_direct)
            and not (sentence.at(at).cues("bound") and is_pair and at < run.first)
        ]
        is_narrowed = any(
            sentence.says("for", "of", "among", start=at - 3, end=at)
            or (sentence.at(at).is_unknown and any(measure_of(sentence.at(at + side)) for side in (-1, 1)))
            for at in unread
        )
        return replace(statement, unread=tuple(sentence.at(at).key for at in unread), is_narrowed=is_narrowed)

    def _is_of_a_named_rule(self, run: Run, statement: Statement, at: int | None) -> bool:
        """`A -> B ..., with a confidence of 0.9` ends in that rule's value, whatever is said between."""
        sentence = self.sentence
        if at is None or statement.measure not in RULE_MEASURES or len(rule_in(sentence.tokens)) != 1:
            return False
        is_attached = sentence.says("with", start=at - 2, end=at) and 0 < run.first - at <= 2
        is_compared = sentence.says("compared", "difference", "other", "not")
        return is_attached and not is_compared and run.last == len(sentence.tokens) - 1

    def _is_starting_point(self, run: Run, statement: Statement) -> bool:
        """In `bagging lowers it from 3.2 to 2.1`, not every value is bagging's."""
        is_from = statement.is_change and self.sentence.at(run.first - 1).cues("becomes")
        goes_to = run.shape == "range" or self.sentence.at(run.last + 1).cues("becomes")
        return is_from and goes_to and run.first not in self.owners.postposed

    def _resolved(self, models: list[Subject], run: Run) -> tuple[Subject, ...]:
        """Put the model meant by `its` or `the best model` in place of an unnamed one."""
        is_vague = len(models) <= 1 and not any(model.settings for model in models)
        meant = self._meant(run, bool(models)) if is_vague else None
        if meant and (not models or likeness(models[0], meant) != "other"):
            return (meant,)
        return tuple(models) if models and all(map(is_model, models)) else (ANY_MODEL,)

    def _meant(self, run: Run, has_phrase: bool) -> Subject | None:
        sentence, start = self.sentence, self.sentence.clause(run.first).start
        at = max((phrase.first for phrase in self.phrases if phrase.last < run.first), default=start)
        if sentence.says("best", start=max(at - 1, start), end=min(at + 3, run.first)):
            return self.thread.winner
        refers_back = at <= 1 and any(map(_refers_back, sentence.tokens[: min(run.first, 5)]))
        is_item = self.thread.introduces and not has_phrase
        return self.thread.model if start == 0 and (refers_back or is_item) else None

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
        if len(each[0].models) == 1 and each[0].measure in OF_A_WHOLE_MODEL:  # they cannot all be its own
            each = [replace(one, models=(Subject(family=one.models[0].family),)) for one in each]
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


def _refers_back(token: Token) -> bool:
    """`its`, `tersebut`, or the ending of `akurasinya`."""
    is_owned = token.key.endswith("nya") and ("metric" in token.meaning or "rows" in token.meaning)
    return token.cues("same") or is_owned

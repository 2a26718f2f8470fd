"""The claims of one sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.catalog.metrics import METRICS, is_result
from grader.document.model import Place
from grader.language import say
from grader.linking.claim import Claim, ClaimKind, Verdict
from grader.linking.claims.correction import as_restated, judge_unsupported
from grader.linking.claims.counts import judge_count
from grader.linking.claims.derived import judge_change, judge_complement, judge_gap, judge_mean
from grader.linking.claims.effects import judge_cause, judge_direction, judge_effect, judge_ratio, judge_trend
from grader.linking.claims.precision import LONG, telling_digits
from grader.linking.claims.question import Question
from grader.linking.claims.settings import code_beside, judge_argument, judge_setting, judge_split
from grader.linking.claims.significance import judge_significance
from grader.linking.claims.support import is_in_another_column, supporting_value
from grader.linking.claims.values import Value
from grader.linking.claims.winners import judge_superlative
from grader.linking.claims.work import Work
from grader.reading.mention import Number, Subject
from grader.reading.prose.models import Owner, read_phrases
from grader.reading.prose.sentences import Sentence
from grader.reading.prose.settings import SPLIT, THRESHOLDS, read_lists
from grader.reading.prose.statements import DESCRIPTIVE, NEAR, OF_A_TEST, Statement, read_statements
from grader.reading.prose.superlatives import Superlative, read_superlatives

BACKGROUND = ("introduction", "literature")
UNREAL = ("unreal", "ever_more", "ever_less")
_OF_DIFFERENCES = {"interval", *OF_A_TEST}  # a difference has these, and they are none

_LONGEST_NAME = 70  # characters
_ARGUMENT = re.compile(r"([A-Za-z_][\w.]*)(?:[`*$\s\\)]*=|['\"]:)[\s`*$]*\Z")


@dataclass
class SentenceChecker:
    sentence: Sentence
    work: Work
    section: str | None = None
    neighbours: Sequence[Place] = ()  # the chunks just below and above its paragraph

    def __post_init__(self) -> None:
        self._lists = read_lists(self.sentence)
        self._phrases = read_phrases(self.sentence, self._lists)
        statements = read_statements(self.sentence, self._lists, self._phrases)
        self._statements = [self._as_labelled(self._with_likely_metrics(each)) for each in statements]
        self._superlatives = list(read_superlatives(self.sentence, self._phrases))

    def claims(self) -> list[Claim]:
        found = [*self._settings(), *self._numbers(), *self._rankings(), *self._inferences()]
        return sorted(filter(None, found), key=lambda claim: claim.start)

    def _with_likely_metrics(self, statement: Statement) -> Statement:
        """A model's score with no metric may be any share that the work shows."""
        is_open = statement.is_a_bare_score and not statement.change and self.work.shown_shares
        return replace(statement, metrics=self.work.shown_shares, is_firm=True) if is_open else statement

    def _as_labelled(self, statement: Statement) -> Statement:
        """`The dispersion ratio` compares nothing if the work prints a value under those words."""
        own = self.work.measuring(statement.metrics[:1]) if statement.change == "either" else []
        if not (own and own[0].is_seen):
            return statement
        said = {token.key for token in self.sentence.between(0, statement.at) if token.cues("difference")}
        is_a_label = said and all(said <= value.words for value in own if value.is_seen)
        return replace(statement, change=None) if is_a_label else statement

    def _settings(self) -> Iterator[Claim | None]:
        lists = [listed for listed in self._lists if listed.setting and listed.setting != SPLIT]
        describes_code = lists and not (
            self._statements or self._superlatives or self.section == "conclusion"
        )
        beside = code_beside(lists, self.sentence.place, self.neighbours, self.work) if describes_code else []
        for listed in lists:
            for number in listed.numbers:
                yield self._of_number(
                    number, judge_setting(listed.setting, number, self.work, beside), "setting"
                )
        splits = (listed for listed in self._lists if listed.setting == SPLIT)
        for number, verdict in (
            pair for each in splits for pair in judge_split(each, self.sentence, self.work)
        ):
            yield self._of_number(number, verdict, "setting")

    def _numbers(self) -> Iterator[Claim | None]:
        questions = [Question(statement, self.sentence.place, self.work) for statement in self._statements]
        ties = [supporting_value(each) if _is_result(each.statement) else None for each in questions]
        if self._lists_means(ties):
            ties = [
                None if self._mean(each) else tie for each, tie in zip(self._statements, ties, strict=True)
            ]
        for question, value in zip(questions, ties, strict=True):
            statement, number = question.statement, question.number
            if verdict := self._as_argument(statement, value):
                yield self._of_number(number, verdict, "setting")
            elif _is_result(statement):
                verdict = self._of_result(
                    question, value, [each for each in ties if each and each is not value]
                )
                yield self._of_number(number, verdict, "number", _subject(statement))
            elif verdict := judge_count(statement, self.sentence, self.work):
                yield self._of_number(number, verdict, "count")

    def _lists_means(self, ties: Sequence[Value | None]) -> bool:
        """One of its means was worked out from several values, so a single value is not another of them."""
        untied = (each for each, tie in zip(self._statements, ties, strict=True) if tie is None)
        return any((mean := self._mean(each)) and mean.word == "supported" for each in untied)

    def _mean(self, statement: Statement) -> Verdict | None:
        return judge_mean(statement, self.sentence.place, self.work) if statement.is_mean else None

    def _complement(self, statement: Statement) -> Verdict | None:
        sentence = self.sentence
        ones = (at for at, token in enumerate(sentence.tokens) if token.key == "1")
        subtracts = any(sentence.at(at + 1).key == "-" or sentence.at(at + 1).cues("minus") for at in ones)
        return judge_complement(statement, sentence.place, self.work) if subtracts else None

    def _as_argument(self, statement: Statement, value: Value | None) -> Verdict | None:
        """`max_features = 3`, unless the number is a result."""
        if statement.is_firm and statement.metrics[0] in THRESHOLDS and not value:  # `at a support of 5%`
            verdict: Verdict | None = judge_setting(statement.metrics[0], statement.number, self.work)
            return verdict if verdict and verdict.word == "supported" else None
        start = statement.number.start
        name = (
            None
            if statement.is_firm
            else _ARGUMENT.search(self.sentence.text, max(start - _LONGEST_NAME, 0), start)
        )
        verdict = judge_argument(name[1], statement.number, self.work) if name else None
        return verdict if verdict and (not value or verdict.word == "supported") else None

    def _of_result(self, question: Question, value: Value | None, beside: list[Value]) -> Verdict:
        statement = question.statement
        if why := _logarithm_as_an_amount(question):
            return why
        value = value or self._under_its_own_name(question)
        if value and value.metric == "coefficient":
            return judge_direction(self.sentence, statement, value) or Verdict("supported", value.place)
        change = self._of_change(statement, beside) if statement.change else Verdict()
        is_a_score = value and (value.metric in statement.metrics or is_result(value.metric or ""))
        is_a_difference = is_a_score and statement.change == "either" and change.word == "contradicted"
        is_a_difference = is_a_difference and _OF_DIFFERENCES.isdisjoint(statement.metrics[:1])
        if value and not is_a_difference:  # `the gap in MSE is 4.58` does not hold because one MSE is
            return self._for_one_that_lacks_it(statement) or Verdict("supported", value.place)
        if statement.change:
            return (as_restated(question, beside) or change) if change.word == "unverified" else change
        return self._mean(statement) or self._complement(statement) or judge_unsupported(question, beside)

    def _under_its_own_name(self, question: Question) -> Value | None:
        """A printed value whose label ends the words before the number, whatever that is a name for."""
        at = question.statement.at
        before = self.sentence.between(at - NEAR, at)
        said = {token.key for token in before if token.is_unknown or token.meaning.keys() == {"name"}}
        seen = (value for value in question.equal if value.is_seen and question.number.digits > 1)
        own = (value for value in seen if not is_in_another_column(question, value))
        return next((value for value in own if not said.isdisjoint(value.words)), None)

    def _for_one_that_lacks_it(self, statement: Statement) -> Verdict | None:
        """`A and B both reach 0.95` is wrong if either has another value."""
        for owner in () if statement.is_hedged or statement.change else statement.shared_by:
            question = Question(replace(statement, owners=(owner,)), self.sentence.place, self.work)
            if question.closest and not supporting_value(question):
                verdict = judge_unsupported(question, [])
                if verdict.word == "contradicted":
                    return verdict
        return None

    def _of_change(self, statement: Statement, beside: list[Value]) -> Verdict:
        owners = [owner for phrase in self._phrases for owner in phrase.owners]
        verdict = judge_change(statement, owners, beside, self.sentence.place, self.work)
        has_two_sets = len({token.name("rows") for token in self.sentence.tokens} - {None}) > 1
        is_settled = verdict.word == "supported" or not has_two_sets
        return verdict if is_settled else judge_gap(statement, self.sentence.place, self.work)

    def _rankings(self) -> Iterator[Claim | None]:
        """Of `the best is X, with the lowest RMSE` and the like, each owner is claimed once."""
        judged: dict[tuple[int, str], Claim | None] = {}
        for said in self._superlatives:
            owner, verdict = judge_superlative(said, self.sentence.place, self.work)
            if said.among and verdict.word == "supported":  # it may lead the rest too
                overall = replace(said, among=())
                is_first = judge_superlative(overall, self.sentence.place, self.work)[1].word == "supported"
                said = overall if is_first else said
            kind = _kind_of(said, owner)
            is_plain = kind == "winner" and (owner.family or owner.settings) and not said.is_choice
            is_worth_telling = verdict.evidence or (is_plain and not said.is_of_two)
            if verdict.word == "unverified" and not (is_worth_telling and self.section != "methods"):
                continue
            first, last = (self.sentence.at(at) for at in (said.phrase.first, said.phrase.last))
            metric = said.metrics[0] if said.names_criterion else None
            subject = Subject(metric, said.rows, owner.family, owner.settings, said.average)
            claim = self._claim(first.start, last.end, verdict, kind, subject)
            earlier = judged.get((first.start, kind))
            if not earlier or earlier.verdict == "unverified" or (said.names_criterion and verdict.reason):
                judged[first.start, kind] = claim
        yield from judged.values()

    def _inferences(self) -> Iterator[Claim | None]:
        sentence = self.sentence
        judged = [
            *judge_significance(sentence, self._statements, self.work),
            *judge_effect(sentence, self.work),
            *(
                list(judge_cause(sentence, self._statements, self.work))
                or judge_ratio(sentence, self._statements)
            ),
        ]
        yield from (self._claim(token.start, token.end, verdict, "inference") for token, verdict in judged)
        for token, verdict in () if self._is_theory else judge_trend(sentence, self._statements, self.work):
            yield self._stated(token.start, token.end, verdict, "inference", Subject())

    def _of_number(
        self, number: Number, verdict: Verdict, kind: ClaimKind, subject: Subject | None = None
    ) -> Claim | None:
        if number.text.rstrip(" %") in self.work.inline and verdict.word != "supported":
            verdict = Verdict("supported")  # inline code wrote it, so it is the run's own
        if (
            verdict == Verdict()
            and kind == "number"
            and number.digits < LONG
            and not (subject and subject.metric)
        ):
            return None  # a short number with no name is hardly a result
        is_long = telling_digits(number) >= LONG and number.step < 1
        is_of_a_model = bool(subject and subject.metric and (subject.family or subject.settings))
        if (verdict.word == "supported" and is_long) or (is_of_a_model and is_long and not self._is_theory):
            return self._stated(number.start, number.end, verdict, kind, subject or Subject())
        return self._claim(number.start, number.end, verdict, kind, subject)

    def _claim(
        self, start: int, end: int, verdict: Verdict, kind: ClaimKind, subject: Subject | None = None
    ) -> Claim | None:
        """What is theory, or follows or holds an `if` or a `for example`, claims nothing of this work."""
        is_unreal = any(token.cues(*UNREAL) and token.start < end for token in self.sentence.tokens)
        if self._is_theory or is_unreal or self.sentence.text.endswith("?"):
            return None
        return self._stated(start, end, verdict, kind, subject or Subject())

    def _stated(self, start: int, end: int, verdict: Verdict, kind: ClaimKind, subject: Subject) -> Claim:
        text = self.sentence.text
        stated = (text[start:end], verdict.word, self.sentence.place_of(start), text, subject, kind)
        return Claim(*stated, verdict.evidence, verdict.reason, start, self.section)

    @cached_property
    def _is_theory(self) -> bool:
        is_background = self.section in BACKGROUND or self.sentence.cites or self.sentence.says("source")
        return is_background and (not self.sentence.says("own") or self.sentence.says("source"))


def _logarithm_as_an_amount(question: Question) -> Verdict | None:
    """`An MAE of 0.098 million`, where the model's errors were measured on logarithms."""
    measured = [value for value in question.equal if value.is_logarithm and value.metric in question.metrics]
    if not (question.number.is_in_words and measured):
        return None
    place = measured[0].place
    return Verdict("contradicted", place, say("claims.other_scale", stated=question.number.text))


def _is_result(statement: Statement) -> bool:
    number = statement.number
    is_whole = (number.step == 1 or number.grouped is not None) and not number.percent
    return statement.is_firm or not is_whole or (number.step < 1 and not statement.counts)


def _kind_of(said: Superlative, owner: Owner) -> ClaimKind:
    metric = METRICS.get(said.metrics[0]) if said.names_criterion else None
    wanted = {"higher": "most", "lower": "least"}.get(metric.better or "") if metric else None
    is_best = said.direction in ("best", wanted) and (wanted or not said.names_criterion)
    return "winner" if is_best and not said.among else "ranking"


def _subject(statement: Statement) -> Subject:
    owner = statement.owners[0] if statement.owners else Owner()
    metric = statement.metrics[0] if statement.is_firm and statement.metrics[0] not in DESCRIPTIVE else None
    return Subject(metric, statement.rows, owner.family, owner.settings, statement.average)

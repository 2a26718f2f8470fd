"""Check what a report states against its own code and outputs.

    sentences -> runs of numbers -> the models they name -> statements -> a verdict each

Finding a number somewhere does not support it, and failing to find it does not contradict it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from grader.catalog.metrics import METRICS
from grader.document.model import Document
from grader.linking.claim import Claim, ClaimKind
from grader.linking.claims.binding import Binder
from grader.linking.claims.code import Code
from grader.linking.claims.conclusion import Conclusion
from grader.linking.claims.counts import CountJudge
from grader.linking.claims.facts import Facts
from grader.linking.claims.models import ANY_MODEL, Phrase, read_phrases
from grader.linking.claims.precision import matches
from grader.linking.claims.restated import judge_restatement
from grader.linking.claims.results import judge_coefficient, judge_result
from grader.linking.claims.runs import Run, read_runs
from grader.linking.claims.sentences import Sentence, read_sentences
from grader.linking.claims.settings import SettingJudge
from grader.linking.claims.sizes import SizeJudge
from grader.linking.claims.statement import Statement, Thread
from grader.linking.claims.typed import typed_cells, typed_tables, without_typed
from grader.linking.claims.verdict import UNVERIFIED, Verdict
from grader.linking.claims.winners import read_rankings
from grader.reading.mention import Mention, Number, Subject
from grader.reading.printed.extent import unread_parts
from grader.reading.vocabulary import Vocabulary
from grader.terms import Rows

_REMEMBERED = 6  # stated values that a difference may be worked out from


def read_claims(
    report: Document,
    sources: Sequence[tuple[Document, Sequence[Mention]]],
    vocabulary: Vocabulary,
    *,
    may_contradict: bool = True,
) -> list[Claim]:
    """The claims of `report`, in order.

    `sources` are the documents whose code and outputs are the evidence. Pass `may_contradict=False`
    when the outputs are not those that the student saw: then only the code can contradict. The same holds
    when an output is too long to read in full.
    """
    may_contradict = may_contradict and not any(unread_parts(document) for document, _ in sources)
    checker = _Checker(report, sources, vocabulary, may_contradict)
    claims = [
        (sentence.block, claim)
        for sentence in read_sentences(report, vocabulary)
        for claim in checker.of(sentence)
    ]
    claims += checker.of_typed_tables()
    return checker.conclusion.settled([claim for _, claim in sorted(claims, key=lambda pair: pair[0])])


class _Checker:
    def __init__(
        self,
        report: Document,
        sources: Sequence[tuple[Document, Sequence[Mention]]],
        vocabulary: Vocabulary,
        may_contradict: bool,
    ) -> None:
        self.report, self.vocabulary, self.may_contradict = report, vocabulary, may_contradict
        self.typed = typed_tables(report, [document for document, _ in sources])
        evidence = [(each, without_typed(each, shown, report, self.typed)) for each, shown in sources]
        self.code = Code((document for document, _ in sources), vocabulary)
        self.facts = Facts(evidence, self.code, vocabulary)
        self.settings = SettingJudge(report, self.code, self.facts)
        self.sizes, self.counts = SizeJudge(self.facts, self.code), CountJudge(self.facts)
        self.thread, self.conclusion = Thread(), Conclusion()
        self.stated: list[Number] = []

    def of(self, sentence: Sentence) -> list[Claim]:
        runs = [self._as_setting(run) for run in read_runs(sentence, self.vocabulary)]
        phrases = read_phrases(sentence, runs)
        claims = []
        for ranking in read_rankings(sentence, phrases, self.thread, self.facts):
            text = sentence.text[ranking.start : ranking.end]
            kind: ClaimKind = "winner" if ranking.is_best_model else "ranking"
            claims.append(self._claim(sentence, ranking.start, text, ranking.verdict, ranking.subject, kind))
            if ranking.suspicion and self.may_contradict and not sentence.says("tentative", "condition"):
                self.conclusion.suspicions[sentence.text, ranking.start] = ranking.suspicion
            if ranking.is_best_model:
                self.thread.crown(ranking.subject, is_overall=ranking.is_overall)
        judged = [*self._others(sentence, runs, phrases), *self._results(sentence, runs, phrases)]
        for number, verdict, subject, is_setting in judged:
            kind = "setting" if is_setting else "number"
            claims.append(self._claim(sentence, number.start, number.text, verdict, subject, kind))
        self.thread.follow(sentence, phrases)
        self.conclusion.follow(sentence, phrases, claims)
        return sorted(claims, key=lambda claim: claim.start)

    def of_typed_tables(self) -> Iterator[tuple[int, Claim]]:
        for index, shown, statement in typed_cells(self.report, self.typed, self.vocabulary):
            verdict = self._allowed(judge_result(statement, self.facts, self.code, []))
            stated = (shown.number.text, verdict.word, shown.place, shown.quote, shown.subject)
            yield index, Claim(*stated, "number", verdict.evidence, verdict.reason)

    def _as_setting(self, run: Run) -> Run:
        """`wt = 3` is a setting when the code has that name."""
        return (
            replace(run, role="setting")
            if run.role == "result" and self.settings.knows(run.identifier)
            else run
        )

    def _others(
        self, sentence: Sentence, runs: list[Run], phrases: list[Phrase]
    ) -> Iterator[tuple[Number, Verdict, Subject, bool]]:
        for run in runs:
            if run.role == "setting":
                model = next((p.models[0] for p in phrases if p.first <= run.first <= p.last), ANY_MODEL)
                for number in run.numbers:
                    yield (
                        number,
                        self.settings.judge(number, run, sentence, model),
                        Subject(family=model.family),
                        True,
                    )
            elif run.role == "split":
                verdicts = self.sizes.split(run, sentence)
                yield from (
                    (number, each, Subject(), True)
                    for number, each in zip(run.numbers, verdicts, strict=False)
                )
            elif run.role == "count":
                yield run.numbers[0], self.sizes.count(run, sentence), Subject(), False
            elif run.role == "term":
                yield run.numbers[0], judge_coefficient(run.numbers[0], self.facts), Subject(), False

    def _results(
        self, sentence: Sentence, runs: list[Run], phrases: list[Phrase]
    ) -> Iterator[tuple[Number, Verdict, Subject, bool]]:
        judged: list[tuple[Statement, Verdict]] = []
        parts = []
        for run, statements in (
            () if sentence.is_heading else Binder(sentence, runs, phrases, self.thread).statements()
        ):
            if run.shape == "part":
                parts.append(run)
            elif _lists_sizes(run, statements[0], sentence):
                sizes = [replace(statement, measure="cluster_sizes") for statement in statements]
                judged += zip(sizes, self.counts.cluster_sizes(run, statements[0]), strict=True)
            else:
                for statement in self._as_interval(run, statements):
                    restated = judge_restatement(statement, run, sentence, judged[-3:])
                    judged.append(
                        (statement, restated or judge_result(statement, self.facts, self.code, self.stated))
                    )
                    if judged[-1][1].word == "supported":
                        self.stated = [*self.stated[1 - _REMEMBERED :], statement.number]
        measured = {(each.measure, each.rows): each for each, _ in judged if each.is_firm}
        self.thread.measured = measured.popitem()[1] if len(measured) == 1 else None
        for run in parts:
            yield run.numbers[0], self.counts.part(run, sentence, judged, len(parts) == 1), Subject(), False
        for statement, verdict in judged:
            is_aside = statement.number.step >= 1 and not statement.number.percent and not statement.is_firm
            if verdict != UNVERIFIED or not is_aside:
                yield statement.number, verdict, _subject(statement), False

    def _as_interval(self, run: Run, ends: list[Statement]) -> list[Statement]:
        """A range that shares an end with a printed prediction interval is that interval."""
        is_vague = run.shape == "range" and ends[0].measure in (None, "min", "prediction")
        limits = self.facts.measuring("prediction_interval", "limit") if is_vague else []
        if not any(end.number.digits >= 3 and matches(end.number, f.number) for end in ends for f in limits):
            return ends
        return [replace(end, measure="prediction_interval", is_firm=False) for end in ends]

    def _allowed(self, verdict: Verdict) -> Verdict:
        return (
            UNVERIFIED
            if verdict.word == "contradicted" and not (self.may_contradict or verdict.by_code)
            else verdict
        )

    def _claim(
        self, sentence: Sentence, start: int, text: str, verdict: Verdict, subject: Subject, kind: ClaimKind
    ) -> Claim:
        is_guessed = verdict.word == "contradicted" and sentence.is_tentative(
            start, is_setting=kind == "setting"
        )
        verdict = UNVERIFIED if is_guessed else self._allowed(verdict)
        stated = (text, verdict.word, sentence.place_of(start), sentence.text, subject)
        return Claim(*stated, kind, verdict.evidence, verdict.reason, start, verdict.setting)


def _lists_sizes(run: Run, statement: Statement, sentence: Sentence) -> bool:
    clusters = sentence.says("group") or any(
        model.family in ("kmeans", "hierarchical") for model in statement.models
    )
    return (
        run.is_whole
        and run.shape == "list"
        and len(run.numbers) > 1
        and clusters
        and max(n.value for n in run.numbers) > 9
    )


def _subject(statement: Statement) -> Subject:
    model = statement.models[0] if len(statement.models) == 1 else ANY_MODEL
    metric = statement.measure if statement.measure in METRICS else None
    return replace(model, metric=(metric), rows=cast(Rows | None, statement.rows))

"""A graded class's way to a language model, and its suggestions' way into the gradebook."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.checks.model import Result
from grader.course.settings import load_settings
from grader.errors import UserError
from grader.feedback.publish import last_style
from grader.gradebook.book import Gradebook
from grader.gradebook.identity import key_of
from grader.gradebook.proposals import Proposal
from grader.language import Message, Translator, say
from grader.linking.claim import Claim
from grader.pipeline.options import Options
from grader.pipeline.reopening import Reopened, reopen
from grader.pipeline.submission import Grader
from grader.second_reader.answer import Answer, Suggestion, read_answer
from grader.second_reader.claims import missed_claims
from grader.second_reader.privacy import Anonymiser
from grader.second_reader.prompt import Prompt, passages_of, prompt_for
from grader.second_reader.store import Store

MOST_FAILURES_IN_A_ROW = 2


@dataclass(frozen=True)
class Request:
    result: Result
    prompt: Prompt


class SecondReading:
    """Only `ask` sends anything, and only `propose` writes to the gradebook."""

    def __init__(self, out: Path, assignment: str | None = None) -> None:
        with Gradebook.existing(out) as book:
            style, results = last_style(book), book.final_results()
        self.translate = Translator(style.language)
        reader = load_settings(Path.cwd() if Path("course.yaml").is_file() else style.course).second_reader
        if reader is None:
            raise UserError(self.translate("reader.not_set_up"))
        self.reader, self._out, self._store = reader, out, Store(out / ".runs" / "answers", reader)
        self._grader = Grader(Options(style.course, assignment, style.language, store=out / ".runs"))
        wanted = [each for each in results if self._is_wanted(each)]
        self.requests = [
            Request(work.result, self._prompt(work)) for work in reopen(wanted, out, self._grader)
        ]
        self.not_reopened = len(wanted) - len(self.requests)

    def unanswered(self) -> list[Prompt]:
        """Copies of one work make one request."""
        prompts = {request.prompt.text: request.prompt for request in self.requests}
        return [prompt for prompt in prompts.values() if self._store.load(prompt) is None]

    def ask(self, prompts: Iterable[Prompt]) -> Message | None:
        """Stores each answer that can be read. Returns why the last one that failed did so."""
        from grader.second_reader.server import NoAnswer, ask  # the only part that needs the extra

        why, in_a_row = None, 0
        for prompt in prompts:
            try:
                text = ask(self.reader, prompt.text)
                if read_answer(text, prompt) is None:
                    raise NoAnswer(say("reader.babble"), is_about_the_work=True)
            except NoAnswer as error:
                why, in_a_row = error.why, 0 if error.is_about_the_work else in_a_row + 1
            else:
                self._store.save(prompt, text)
                in_a_row = 0
            if in_a_row == MOST_FAILURES_IN_A_ROW:
                break
        return why

    def propose(self) -> list[Message]:
        """Puts the stored answers on the desk, in place of any earlier ones. Returns what to tell."""
        loaded = ((request.result, self._store.load(request.prompt)) for request in self.requests)
        answers = [(result, answer) for result, answer in loaded if answer]
        missed = list(self._missed_claims(answers))
        suggestions = [(result, each) for result, answer in answers for each in answer.suggestions]
        suggestions += [(result, each) for result, claims in missed for each in self._doubts(result, claims)]
        with Gradebook.existing(self._out) as book, book.transaction():
            book.withdraw_proposals(result for result, _ in answers)
            book.propose(
                Proposal(result.assignment or "", result.content_hash, model=self.reader.model, **vars(each))
                for result, each in suggestions
            )
        dropped = sum(answer.dropped for _, answer in answers)
        done = say("reader.done", works=len(answers), suggestions=len(suggestions), dropped=dropped)
        return [done, *_claim_lines(missed)] if answers or not self.requests else []

    def _missed_claims(
        self, answers: Sequence[tuple[Result, Answer]]
    ) -> Iterator[tuple[Result, list[Claim]]]:
        """The works are opened once more, since a whole class's runs are too large to hold."""
        stated = {key_of(result): answer.claims for result, answer in answers}
        for work in reopen([result for result, answer in answers if answer.claims], self._out, self._grader):
            yield work.result, missed_claims(stated[key_of(work.result)], work.views.case, work.texts[1:])

    def _doubts(self, result: Result, claims: Sequence[Claim]) -> Iterator[Suggestion]:
        """What the run contradicts, in the grader's own words. With no items, it offers no points."""
        wrong = [claim for claim in claims if claim.verdict == "contradicted"]
        if wrong and (check := self._claims_check(result)):
            comment = " ".join(self.translate(claim.reason) for claim in wrong if claim.reason)
            yield Suggestion(check, (), comment, wrong[0].sentence, wrong[0].place)

    def _is_wanted(self, result: Result) -> bool:
        if not result.checks or result.assignment not in self._grader.course.rubric_files:
            return False
        has_questions = any(check.manual for check in result.checks) or self._claims_check(result)
        return bool(has_questions) and self._grader.assignment in (None, result.assignment)

    def _claims_check(self, result: Result) -> str | None:
        checks = self._grader.course.rubric(result.assignment or "").checks
        return next((check.entry.id for check in checks if check.type == "claims"), None)

    def _prompt(self, work: Reopened) -> Prompt:
        """With criteria that are marked already too: they show how often the model agrees."""
        case, criteria = work.views.case, [check for check in work.result.checks if check.manual]
        passages = list(passages_of(work.texts, criteria, case.handout))
        return prompt_for(
            criteria,
            passages,
            case.evidence,
            [claim.text for claim in case.claims if claim.kind == "number" and claim.verdict != "unverified"],
            Anonymiser.of(work.result.student, work.classmates, "\n".join(each.text for each in passages)),
            self.translate.language,
        )


def _claim_lines(missed: Sequence[tuple[Result, Sequence[Claim]]]) -> Iterator[Message]:
    """Each contradiction is told here too, since the desk does not stop at a check that has passed."""
    verdicts = Counter(claim.verdict for _, claims in missed for claim in claims)
    if verdicts:
        supported, contradicted = verdicts["supported"], verdicts["contradicted"]
        yield say("reader.claims", count=verdicts.total(), supported=supported, contradicted=contradicted)
    for result, claims in missed:
        for claim in (each for each in claims if each.verdict == "contradicted"):
            place = claim.place.message()
            yield say("reader.claim", student=result.student.label, place=place, reason=claim.reason)

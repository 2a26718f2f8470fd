"""Judge a stated setting against the code."""

from collections.abc import Sequence
from dataclasses import replace

from grader.document.model import Document
from grader.language import say
from grader.linking.claims.code import Code, Given
from grader.linking.claims.fact import Fact
from grader.linking.claims.facts import Facts
from grader.linking.claims.models import likeness
from grader.linking.claims.plain import unread_words
from grader.linking.claims.runs import Run, whole_value
from grader.linking.claims.sentences import Sentence
from grader.linking.claims.verdict import UNVERIFIED, Verdict, contradicted, differs, supported
from grader.reading.mention import Mention, Number, Subject

# A report may count these in the fitted model, where the code only sets a limit or nothing at all.
_OFTEN_COUNTED = ("layers", "leaves", "components", "min_points")
# A report speaks of the trees of an ensemble, and a forest that tries every feature is bagging.
_KIN = {"tree": {"tree", "bagging", "forest", "boosting"}, "bagging": {"bagging", "forest", "tree"}}
_STOPS_EARLY = ("trees", "iterations")


def _is_of_this_work(run: Run, sentence: Sentence) -> bool:
    """A setting may also be named to discuss it: `a depth of 10 only memorises`."""
    if len(run.identifier) > 1 or run.setting == "seed" or sentence.section == "methods":
        return True
    clause, unread = sentence.clause(run.first), unread_words(sentence, run.first, run.last)
    tokens = sentence.tokens[clause.start : clause.stop]
    has_score = any(t.name("metric") for t in tokens) and any(
        t.number and t.number.digits >= 3 and t.number.step < 1 for t in tokens
    )
    read_as_far_as = run.last + 4 if sentence.says("own") else min([run.last + 4, *unread])
    is_plain = not unread and run.named_at is not None  # in `the MLP 109` no word names a setting
    return is_plain or has_score or sentence.says("used", start=clause.start, end=read_as_far_as)


class SettingJudge:
    def __init__(self, report: Document, code: Code, facts: Facts) -> None:
        self.code, self.facts, self.name = code, facts, report.name
        self.part: list[int] = []  # for each block, how many headings stand above it
        for block in report.blocks:
            self.part.append((self.part[-1] if self.part else 0) + (block.kind == "heading"))

    def knows(self, identifier: str) -> bool:
        return len(identifier) > 1 and bool(self._given(identifier))

    def judge(self, number: Number, run: Run, sentence: Sentence, model: Subject) -> Verdict:
        """`model` is the one that the setting is part of."""
        verdict = self._judge(number, run, sentence, model)
        if verdict.word == "contradicted" and not _is_of_this_work(run, sentence):
            return UNVERIFIED
        return replace(verdict, setting=run.setting) if verdict.by_code else verdict

    def _judge(self, number: Number, run: Run, sentence: Sentence, model: Subject) -> Verdict:
        value = whole_value(number) if run.setting in (*_STOPS_EARLY, "seed") else number.value
        verdict = self._as_found(number, run, sentence, model) or self._beside_its_code(
            number, value, run, sentence
        )
        if verdict:
            return verdict
        given = self.code.by_setting.get(run.setting, []) if run.setting else self._given(run.identifier)
        given = [each for each in given if not each.is_styling]
        for each in given:
            if value in (self.code.values(each.expression) or ()):
                return supported(each.place)
        shown = self.facts.settings.get(run.setting, {})
        if value in shown:
            return supported(shown[value])
        kin = _KIN.get(model.family or "", {model.family})
        given = [each for each in given if not model.family or not each.families or kin & each.families]
        if not given or self._may_be_elsewhere(number, value, run, sentence, given):
            return UNVERIFIED
        return self._against(number, given, [value for value in shown if isinstance(value, float)])

    def _given(self, identifier: str) -> list[Given]:
        return [each for each in self.code.given.get(identifier, ()) if not each.is_styling]

    def _as_found(self, number: Number, run: Run, sentence: Sentence, model: Subject) -> Verdict | None:
        """A number of trees that a search found, or a setting that the code printed as its choice."""
        found: Sequence[Fact | Mention] = self.facts.measuring("trees") if run.setting in _STOPS_EARLY else []
        lead = {"start": run.first - 4, "end": run.last + 2}
        if found:
            rate = Subject(settings={name: each for name, each in model.settings.items() if name == "rate"})
            found = [fact for fact in found if likeness(rate, fact.subject) == "same"] or found
            is_named = any(token.name("metric") == "trees" for token in sentence.tokens[: run.first][-3:])
            is_firm = bool(rate.settings) or is_named or sentence.says("best", "chosen", **lead)
            is_firm = is_firm and not run.identifier and not sentence.says("cap", **lead)
            is_firm = is_firm and not self._lists_candidates(run, sentence)
        else:
            is_firm = sentence.says("chosen", start=run.first - 4, end=run.first) and len(run.numbers) == 1
            is_firm = is_firm and not sentence.says("person", "not", "compared")
            found = self.facts.chosen.get(run.setting, []) if is_firm else []
        for each in found:
            if each.number.value in (number.value, number.grouped):
                return supported(each.place)
        return differs(number, found[0].number.text, found[0].place) if found and is_firm else None

    def _lists_candidates(self, run: Run, sentence: Sentence) -> bool:
        """`chosen from 20, 50 and 90`"""
        stated = frozenset(number.value for number in run.numbers)
        given = (self.code.values(each.expression) for each in self.code.by_setting.get(run.setting, []))
        is_led = sentence.says("chosen", start=run.first - 3, end=run.first - 1) and not sentence.at(
            run.first - 1
        ).cues("is")
        return len(stated) > 1 and (is_led or stated in given)

    def _beside_its_code(self, number: Number, value: float, run: Run, sentence: Sentence) -> Verdict | None:
        """`centers = 3` under the code that says so explains that code, whatever other sections use."""
        named = self.code.by_setting.get("seed", []) if run.setting == "seed" else self._given(run.identifier)
        if (
            (run.setting != "seed" and len(run.identifier) < 2)
            or len(run.numbers) > 1
            or sentence.says("compared")
        ):
            return None
        here = [
            each
            for each in named
            if each.place.file == self.name and self.part[each.block] == self.part[sentence.block]
        ]
        values = [self.code.values(each.expression) for each in here]
        is_used = value in self.code.unnamed or any(value in (each or ()) for each in values)
        if not any(values) or None in values or is_used:
            return None
        mentioned = {token.number.value for token in sentence.tokens if token.number}
        is_set_against = run.setting != "starts" and any(mentioned & set(each or ()) for each in values)
        return None if is_set_against else self._against(number, here, [])

    def _may_be_elsewhere(
        self, number: Number, value: float, run: Run, sentence: Sentence, given: list[Given]
    ) -> bool:
        values = [self.code.values(each.expression) for each in given]
        known = set().union(*filter(None, values)) | set(self.facts.settings.get(run.setting, ()))
        is_grid = len(self.facts.settings.get(run.setting, ())) > 1
        if not known or (self.code.tunes and not is_grid and run.setting not in ("seed", "folds")):
            return True
        is_written = value in (self.code.listed if is_grid else self.code.literals)
        may_be_computed = not is_grid and run.setting not in ("seed", "folds")
        if value in self.code.unnamed or (None in values and (is_written or may_be_computed)):
            return True
        if run.identifier and run.setting != "k":
            return not run.setting and (None in values or value == 0)
        stretch = sentence.stretch(run.first)
        if sentence.says("wrong", start=stretch.start, end=stretch.stop):  # `500 trees were not tried`
            return True
        if run.setting in _OFTEN_COUNTED or value == 1 or sentence.at(run.last + 1).cues("means"):
            return True
        if run.setting == "k" and "dbscan" in self.code.families:
            return True
        if run.setting not in _STOPS_EARLY or len(run.numbers) > 1:
            return False
        is_limit = sentence.says("cap", start=run.first - 4, end=run.last + 2)
        is_below = any(isinstance(each, float) and value < each for each in known)
        is_fixed = run.setting == "trees" and "boosting" not in self.code.families
        is_printed = self.facts.unlabelled(number, scaled=False) is not None
        return not (is_grid or is_limit or is_fixed) and (is_below or is_printed)

    def _against(self, number: Number, given: list[Given], shown: list[float]) -> Verdict:
        known = [(each, values) for each in given if (values := self.code.values(each.expression))]
        used = sorted(set(shown).union(*(values for _, values in known)))
        place = (known[0][0] if known else given[0]).place
        reason = say("claims.code_differs", stated=number.text, values=used[:8], place=place.message())
        return contradicted(place, reason, by_code=bool(known))

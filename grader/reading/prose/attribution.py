"""Whose a number in a sentence is."""

from collections.abc import Sequence
from itertools import pairwise

from grader.reading.prose.models import FURTHEST_PART, Owner, Phrase
from grader.reading.prose.sentences import Sentence
from grader.reading.prose.settings import Listed, is_in_equation


class Attribution:
    """`span` runs from the result before `listed` to the result after it."""

    def __init__(self, sentence: Sentence, listed: Listed, span: range, phrases: Sequence[Phrase]) -> None:
        self.sentence, self.listed, self.span, self.phrases = sentence, listed, span, phrases
        stop = min(span.stop, sentence.clause(listed.first).stop)
        self.before = [phrase for phrase in phrases if phrase.last < listed.first]
        self.after = [phrase for phrase in phrases if listed.last < phrase.first < stop]

    def of(self, position: int | None) -> tuple[Owner, ...]:
        """Every fair reading, the likeliest first. `position` is None if the list is of several metrics."""
        if is_in_equation(self.sentence, self.listed.first):
            term_at = self.listed.last + 1 + (self.sentence.at(self.listed.last + 1).key == "x")  # `times`
            return _owners_in([p for p in self.after if p.first in (self.listed.last + 1, term_at)][-1:])
        if position is not None and len(self.listed.numbers) > 1:
            return self._in_turn(position)
        return _owners_in(self._nearest())

    def sharing(self) -> tuple[Owner, ...]:
        """The models of `A and B both reach 0.95`, each of which is said to have the value."""
        models = [phrase for phrase in self.before if phrase.first >= self.span.start]
        if len(models) < 2 or self.after or not all(phrase.owners[0].family for phrase in models):
            return ()
        sentence, lead = self.sentence, self.sentence.at(models[0].first - 1)
        links = [token for a, b in pairwise(models) for token in sentence.between(a.last + 1, b.first)]
        is_a_list = any(token.cues("and") for token in links) and all(
            token.cues("and", "filler") or token.key in ",()" for token in links
        )
        is_subject = not lead.is_unknown and not sentence.says(
            "compared", "among", "difference", start=self.span.start, stop=self.listed.first
        )
        is_direct = models[-1].last in sentence.stretch(self.listed.first)
        return _owners_in(models) if is_a_list and is_subject and is_direct else ()

    def _in_turn(self, position: int) -> tuple[Owner, ...]:
        """`For 25, 50 and 100 trees: 2.7, 2.6 and 2.5`"""
        if position == 0 and self._starts_a_change():
            return ()
        for phrases in (self.before, self.after, self.before[-1:], self.after[:1]):
            if len(named := _owners_in(phrases)) == len(self.listed.numbers):
                return (named[position],)
        return _owners_in([*self.before, *self.after])

    def _nearest(self) -> list[Phrase]:
        before = [phrase for phrase in self.before if not self._is_changed_from(phrase)]
        if before and self._closes_a_comparison(before[-1]) and not self.after:
            return []
        own = [phrase for phrase in before if phrase.first >= self.span.start]
        link, name = self.sentence.at(self.listed.last + 1), self.sentence.at(self.listed.last + 2)
        is_for_a_stranger = link.cues("for") and name.is_unknown
        has_later_name = self.after or is_for_a_stranger
        if self.span.start and own and has_later_name and self._is_for(self.span.start - 1, own[0]):
            own = own[1:]  # it closes the last result's words
        if self.after and self._is_for(self.listed.last, self.after[0]):
            return self.after[:1] + own[-1:]
        if before and not own and (is_for_a_stranger or self._is_bracketed_after_a_stranger()):
            return []
        return self._from_its_subject(own or before) if own or before else self._just_after()

    def _just_after(self) -> list[Phrase]:
        near = (each for each in self.after if each.first in self.sentence.stretch(self.listed.last))
        return [each for each in near if not self.sentence.at(each.first - 1).cues("compared")]

    def _from_its_subject(self, own: list[Phrase]) -> list[Phrase]:
        """Of the names before the number, those from the sentence's subject on, the nearest first."""
        gap = {"start": own[-1].last + 1, "stop": self.listed.first}
        if self._starts_a_change() or self.sentence.says("contrast", "compared", "other", **gap):
            return []  # `KNN scores 0.9, against 0.8`
        subject = max((at for at, phrase in enumerate(own) if not self._is_an_aside(phrase)), default=0)
        return own[subject:][::-1]

    def _is_bracketed_after_a_stranger(self) -> bool:
        """In `A (p = 0.4) and B (p = 0.1)` the second number is B's, even if B is an unknown name."""
        opened = [at for at in range(self.span.start, self.listed.first) if self.sentence.at(at).key == "("]
        return bool(opened) and self.sentence.at(opened[-1] - 1).is_unknown

    def _closes_a_comparison(self, phrase: Phrase) -> bool:
        """In `it has 0.9 against 0.8 for the tree, and an AUC of 0.95`, the AUC is not the tree's."""
        result = max((at for at in range(phrase.first) if self.sentence.at(at).number), default=0)
        return self.sentence.at(result - 1).cues("contrast", "compared") and self._is_for(result, phrase)

    def _starts_a_change(self) -> bool:
        """In `bagging lowers it from 3.3 to 2.1` the first number is not bagging's."""
        return self.sentence.at(self.listed.first - 1).cues("from") and self.sentence.says("to", "becomes")

    def _is_changed_from(self, phrase: Phrase) -> bool:
        """In `from 3.3 for the tree to 2.1` no later number is the tree's."""
        previous = max((at for at in range(phrase.first) if self.sentence.at(at).number), default=0)
        is_between = self.sentence.at(previous - 1).cues("from") and phrase.first > previous
        ends_a_change = self.sentence.says("becomes", start=phrase.last + 1, stop=self.listed.first)
        return is_between and ends_a_change and self._is_for(previous, phrase)

    def _is_an_aside(self, phrase: Phrase) -> bool:
        """It is compared with, ends a list, or is perhaps only a variable."""
        ends = [other.last for other in self.phrases if other.last < phrase.first]
        start, lead = (
            max([self.sentence.stretch(phrase.first).start, *ends]),
            self.sentence.at(phrase.first - 1),
        )
        is_listed = lead.cues("and", "or") or (lead.key == "," and phrase.first - 2 in ends)
        is_model = phrase.owners[0].family or phrase.owners[0].settings
        return is_listed or not is_model or self.sentence.says("compared", start=start, stop=phrase.first)

    def _is_for(self, last: int, phrase: Phrase) -> bool:
        """`0.93 for the tree`, `0.93 (tree)`"""
        gap = self.sentence.between(last + 1, phrase.first)
        if len(gap) > FURTHEST_PART or any(token.cues("and", "compared") for token in gap):
            return False
        is_direct = not any(token.is_unknown or token.key in (",", ";") for token in gap[1:])
        return is_direct and (any(token.cues("for") for token in gap[:3]) or [t.key for t in gap] == ["("])


def _owners_in(phrases: Sequence[Phrase]) -> tuple[Owner, ...]:
    return tuple(owner for phrase in phrases for owner in phrase.owners)

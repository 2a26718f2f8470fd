"""A stated result, with what its sentence and the ones before say that it is about."""

from dataclasses import dataclass, field
from typing import Literal

from grader.linking.claims.models import ANY_MODEL, Phrase, likeness, most_specific
from grader.linking.claims.sentences import Sentence
from grader.reading.mention import Number, Subject

Extreme = Literal["least", "most"]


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
    unread: tuple[str, ...] = ()  # the words about it that may change what it says
    is_narrowed: bool = False  # one of them stands where it would say whose value this is
    is_joint: bool = False  # of several principal components together


@dataclass
class Thread:
    """What earlier sentences leave for `its`, `the best model` and `all three` to refer to."""

    model: Subject | None = None
    winner: Subject | None = None
    listed: list[Subject] = field(default_factory=list)
    measured: Statement | None = None  # a value of the last sentence, if it spoke of just one measure
    introduces: bool = False  # a colon has opened a list of values

    def crown(self, model: Subject, *, is_overall: bool) -> None:
        """After two winners in different respects, `the best model` may be either."""
        named = Subject(family=model.family, settings=model.settings)
        is_rival = self.winner is not None and likeness(self.winner, named) == "other"
        is_partial = not is_overall or model.metric is not None
        self.winner = None if is_rival and is_partial else named if is_overall else self.winner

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

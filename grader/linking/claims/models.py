"""The models that a sentence names, and which of them a number is about."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from grader.catalog.methods import METHODS
from grader.linking.claims.runs import Run, whole_value
from grader.linking.claims.sentences import Sentence, Token
from grader.reading.mention import Subject
from grader.reading.vocabulary import merged
from grader.terms import OF_A_CLASSIFIER

ANY_MODEL = Subject()

# The families that have each setting.
_OWNERS = {
    "k": {"knn", "kmeans", "hierarchical"},
    "trees": {"bagging", "forest", "boosting"},
    "rate": {"boosting", "network"},
    "neurons": {"network"},
    "iterations": {"network", "boosting", "logistic", "kmeans"},
    "depth": {"tree", "bagging", "forest", "boosting"},
    "radius": {"dbscan"},
    "kernel": {"svm"},
    "linkage": {"hierarchical"},
}
_FOREIGN_SETTINGS = {
    family: {name for name, owners in _OWNERS.items() if family not in owners} for family in METHODS
}


@dataclass(frozen=True)
class Phrase:
    """Words that name one model, or a list of them: `bagging with 25, 50 and 100 trees`."""

    first: int
    last: int
    models: tuple[Subject, ...]

    @property
    def is_named(self) -> bool:
        return self.models != (ANY_MODEL,)


def is_model(subject: Subject) -> bool:
    return bool(subject.family or subject.settings)


def may_have(family: str | None, subject: Subject) -> bool:
    return family is None or subject.settings.keys().isdisjoint(_FOREIGN_SETTINGS[family])


def likeness(said: Subject, shown: Subject) -> Literal["same", "maybe", "other"]:
    """Whether an output's model is the one that the prose names."""
    if not is_model(said):
        return "same"
    if said.family and shown.family and said.family != shown.family:
        return "other"
    if not (may_have(said.family, shown) and may_have(shown.family, said)):
        return "other"
    if not said.settings:
        return "same" if is_model(shown) else "maybe"
    shared = said.settings.keys() & shown.settings.keys()
    for name in shared:
        if said.settings[name] != shown.settings[name]:
            return "other"
    return "same" if shared else "maybe"


def read_phrases(sentence: Sentence, runs: list[Run]) -> list[Phrase]:
    numbers = {run.first for run in runs if run.role in ("result", "count")}
    phrases: list[Phrase] = []
    for part in sorted(_parts(sentence, runs), key=lambda part: part.first):
        if phrases and _extends(phrases[-1], part, sentence, numbers):
            pairs = product(phrases[-1].models, part.models)
            models = tuple(merged(b, a) if a.family == "tree" else merged(a, b) for a, b in pairs)[:50]
            is_unnamed = phrases[-1].models == (ANY_MODEL,)
            phrases[-1] = Phrase(
                part.first if is_unnamed and part.is_named else phrases[-1].first, part.last, models
            )
        else:
            phrases.append(part)
    return phrases


def _parts(sentence: Sentence, runs: list[Run]) -> Iterator[Phrase]:
    naming = {run.named_at for run in runs}
    for at, token in enumerate(sentence.tokens):
        if at in naming:
            continue
        values = {kind: name for kind in ("kernel", "linkage") if (name := token.name(kind))}
        is_knn = token.key == "nn" and sentence.at(at - 1).number
        is_logistic = token.key == "lr" and any(t.name("metric") in OF_A_CLASSIFIER for t in sentence.tokens)
        family = "knn" if is_knn else "logistic" if is_logistic else token.name("family")
        if family or values or token.cues("some_model"):
            yield Phrase(at, at, (Subject(family=family, settings=dict(values)),))
    for run in runs:
        if run.role == "setting" and run.setting in _OWNERS and run.shape == "list":
            values_of = [
                n.value if run.setting in ("rate", "radius") else whole_value(n) for n in run.numbers
            ]
            edges = (run.first, run.last, run.first if run.named_at is None else run.named_at)
            yield Phrase(min(edges), max(edges), tuple(Subject(settings={run.setting: v}) for v in values_of))


def _extends(phrase: Phrase, part: Phrase, sentence: Sentence, numbers: set[int]) -> bool:
    gap = sentence.tokens[phrase.last + 1 : part.first]
    if len(gap) > 6 or numbers & set(range(phrase.last, part.first)) or any(map(_parts_phrases, gap)):
        return False
    so_far, new = phrase.models[0], part.models[0]
    is_listed = any(token.key == "," or token.cues("and", "or") for token in gap)
    if not (phrase.is_named and part.is_named):
        return len(gap) <= 1 + (not phrase.is_named) and not is_listed
    if so_far.family and new.family:  # `bagged trees`, `bagging dengan pohon regresi`
        is_one = so_far.family == new.family and not so_far.settings
        is_one = is_one or (new.family == "tree" and so_far.family in _OWNERS["trees"])
        is_one = is_one or (so_far.family == "tree" and new.family in _OWNERS["trees"] and not gap)
        return is_one and not is_listed and len(gap) <= 1
    if phrase.first <= 2 and sentence.at(0).cues("for", "with") and [token.key for token in gap] == [","]:
        is_followed = sentence.says("best", "least", "most", start=part.last, end=part.last + 4)
        if is_followed:  # `for 10 neurons, 250 iterations is best`
            return False
    if any(token.key == "," for token in gap) and is_led_by("among", phrase, sentence):
        return False  # `among the networks, 20 neurons is best`
    if so_far.settings and any(token.cues("is") for token in gap) and is_led_by("of", phrase, sentence):
        return False  # `the best of the 250-iteration networks has 20 neurons`
    fits = may_have(so_far.family, new) and may_have(new.family, so_far)
    return fits and not so_far.settings.keys() & new.settings.keys() and not (new.family and is_listed)


def _parts_phrases(token: Token) -> bool:
    return token.key == ";" or token.cues("contrast", "compared", "best", "worst", "least", "most", "chosen")


def is_led_by(cue: str, phrase: Phrase, sentence: Sentence) -> bool:
    """Whether a word such as `than` or `among` governs the phrase."""
    for at in range(phrase.first - 1, max(phrase.first - 8, -1), -1):
        token = sentence.tokens[at]
        if token.cues(cue):
            return True
        if (
            token.key in (",", ";", ")")
            or token.cues("link", "is", "best", "contrast")
            or "metric" in token.meaning
        ):
            break
    return False


def most_specific(phrases: list[Phrase]) -> list[Phrase]:
    """Without those that only introduce another: `the best network has 30 neurons`."""
    kept: list[Phrase] = []
    for phrase in phrases:
        general = kept[-1].models[0] if kept else None
        if general and not general.settings and phrase.is_named:
            is_same = all(m.settings and likeness(general, m) != "other" for m in phrase.models)
            if is_same or (not general.family):
                kept.pop()
                phrase = replace(phrase, models=tuple(merged(model, general) for model in phrase.models))
        kept.append(phrase)
    return kept


class Owners:
    """Finds the models that each run of a sentence is about."""

    def __init__(self, sentence: Sentence, runs: list[Run], phrases: list[Phrase]) -> None:
        self.sentence, self.phrases = sentence, phrases
        self.results = [run for run in runs if run.role == "result"]
        self.postposed = {run.first: phrase for run in self.results if (phrase := self._postposed(run))}

    def of(self, run: Run) -> list[Subject]:
        """Every model that `run` may be about, in order. Empty when its clause names none."""
        clause = self.sentence.clause(run.first)
        before = self._before(run, clause)
        later = [phrase for phrase in self.phrases if run.last < phrase.first < clause.stop]
        if after := self.postposed.get(run.first):
            is_free = (
                before and before[-1] not in self.postposed.values() and self._is_unused(before[-1], run)
            )
            chosen = (before if is_free else []) + self._listed_from(after, later)
        elif before:
            shares = before[-1] in self.postposed.values() and later and later[0] in self.postposed.values()
            chosen = before + later[:1] * bool(shares)
        else:
            chosen = [phrase for phrase in later if phrase in self.postposed.values()][:1]
        return [model for phrase in most_specific(chosen) for model in phrase.models]

    def _postposed(self, run: Run) -> Phrase | None:
        """`0.93 for the tree`, `2.67 (bagging)`"""
        phrase = next((each for each in self.phrases if each.first > run.last), None)
        if (
            phrase is None
            or not phrase.is_named
            or any(run.last < o.first < phrase.first for o in self.results)
        ):
            return None
        gap = self.sentence.tokens[run.last + 1 : phrase.first]
        if len(gap) > 6 or any(
            token.cues("and", "contrast", "compared") or token.key == ";" for token in gap
        ):
            return None
        if any(token.key == "," for token in gap) and any(each.last < run.first for each in self.phrases):
            return None
        is_noted = [token.key for token in gap] == ["("] and self.sentence.at(phrase.last + 1).key == ")"
        is_with = any(token.cues("with") for token in gap) and (len(gap) <= 2 or not phrase.models[0].family)
        return phrase if is_noted or is_with or any(token.cues("for") for token in gap) else None

    def _listed_from(self, phrase: Phrase, later: list[Phrase]) -> list[Phrase]:
        listed = [phrase]
        for following in later[later.index(phrase) + 1 :] if phrase in later else ():
            gap = self.sentence.tokens[listed[-1].last + 1 : following.first]
            if not all(token.key == "," or token.cues("filler") for token in gap):
                break
            listed.append(following)
        return listed

    def _is_unused(self, phrase: Phrase, run: Run) -> bool:
        return not any(phrase.last < other.first < run.first for other in self.results)

    def _before(self, run: Run, clause: range) -> list[Phrase]:
        """The nearest model before `run`, and those just before that one with no value of their own."""
        earlier = [
            phrase for phrase in self.phrases if clause.start <= phrase.first and phrase.last < run.first
        ]
        if not earlier:
            return []
        nearest, sentence = earlier[-1], self.sentence
        since = max((other.last for other in self.results if other.last < nearest.first), default=-1)
        gap = sentence.tokens[nearest.last + 1 : run.first]
        if (
            any(token.cues("whose") for token in gap[:2])
            and self._is_unused(nearest, run)
            and nearest.is_named
        ):
            return [nearest]
        free = [
            phrase for phrase in earlier if phrase.first > since and phrase not in self.postposed.values()
        ]
        if is_led_by("compared", nearest, sentence) and _leaves(
            gap
        ):  # `compared with the tree, RMSE falls to ...`
            return [Phrase(nearest.first, nearest.last, (ANY_MODEL,))]
        return free or [nearest]


def _leaves(gap: tuple[Token, ...]) -> bool:
    depth = 0
    for token in gap:
        depth += (token.key == "(") - (token.key == ")")
        if token.key == "," and depth <= 0:
            return True
    return False

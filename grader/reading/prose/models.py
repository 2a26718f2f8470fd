"""The models that a sentence names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from grader.reading.prose.sentences import Sentence
from grader.reading.prose.settings import SPLIT, THRESHOLDS, Listed
from grader.reading.vocabulary import Word
from grader.reading.vocabulary.assignments import setting_value
from grader.terms import Family, Settings

FURTHEST_PART = 5  # tokens between the parts of one name: `bagging with nbagg = 25`
STEP = "step"  # among an owner's settings: the step before it that tells it from its like

_KERNEL = ("kernel", "kernels")
_NOT_OF_A_MODEL = (SPLIT, "seed", "folds", *THRESHOLDS)


@dataclass(frozen=True)
class Owner:
    """Whose a value is: a model, or else a variable or a rule. What is empty is not known."""

    family: Family | None = None
    settings: Settings = field(default_factory=dict)
    name: str = ""  # the work's own, as a key: `mars`, `modelb`, `wt`

    def __bool__(self) -> bool:
        return bool(self.family or self.settings or self.name)


@dataclass(frozen=True)
class Phrase:
    """Words that name one owner, or one for each value of a list: `bagging with 25 and 50 trees`."""

    owners: tuple[Owner, ...]
    first: int  # among the sentence's tokens
    last: int


def read_phrases(sentence: Sentence, lists: Sequence[Listed]) -> list[Phrase]:
    results = [listed.first for listed in lists if not listed.setting]
    phrases: list[Phrase] = []
    for part in sorted(_parts(sentence, lists), key=lambda part: part.first):
        previous = phrases[-1] if phrases else None
        is_near = previous and not any(previous.last < at < part.first for at in results)
        if previous and is_near and _goes_on(previous, part, sentence):
            owners = tuple(_joined(one, other) for one in previous.owners for other in part.owners)
            phrases[-1] = Phrase(owners, previous.first, max(part.last, previous.last))
        else:
            phrases.append(part)
    return phrases


def _parts(sentence: Sentence, lists: Sequence[Listed]) -> Iterator[Phrase]:
    settings = [listed for listed in lists if listed.setting and listed.setting not in _NOT_OF_A_MODEL]
    for listed in settings:
        values = (setting_value(listed.setting, number) or number.value for number in listed.numbers)
        ends = (listed.first, listed.last, listed.first if listed.name_at is None else listed.name_at)
        yield Phrase(tuple(Owner(settings={listed.setting: v}) for v in values), min(ends), max(ends))
    counted = {listed.name_at for listed in settings}
    is_of_kernels = any(
        "kernel" in token.meaning or token.key in _KERNEL or token.name("family") == "svm"
        for token in sentence.tokens
    )
    for at, token in enumerate(sentence.tokens):
        is_counted = at in counted and "setting" in token.meaning  # the `pohon` of `25 pohon`
        step = None if sentence.at(at - 1).cues("without") else token.name(STEP)
        told = {STEP: step, "kernel": kernel_of(token) if is_of_kernels else None}
        named: Settings = {setting: value for setting, value in told.items() if value}
        owner = Owner(token.name("family"), named, token.name("name") or "")
        if owner and not is_counted:
            yield Phrase((owner,), at, at)


def kernel_of(word: Word) -> str | None:
    """Ask only where kernels are spoken of, since `linear` and `polynomial` have other meanings."""
    return word.name("kernel") or word.name("bare_kernel")


def _goes_on(previous: Phrase, part: Phrase, sentence: Sentence) -> bool:
    one, other = previous.owners[0], part.owners[0]
    gap = sentence.between(previous.last + 1, part.first)
    if len(gap) > FURTHEST_PART or any(token.cues("contrast", "compared") for token in gap):
        return False
    if one.settings and other.settings:
        return one.settings.keys().isdisjoint(other.settings)
    if any(token.cues("and", "or", "to") or token.key in (",", ";") for token in gap):
        return False
    is_alias = [token.key for token in gap] in ([], ["("]) and one.family == other.family
    return is_alias or not ((one.family or one.name) and (other.family or other.name))


def _joined(one: Owner, other: Owner) -> Owner:
    return replace(
        one,
        family=one.family or other.family,
        settings=one.settings | other.settings,
        name=one.name or other.name,
    )

"""The lists of numbers in a sentence, and which of them are settings: `K = 5`, `10, 20 and 30 neurons`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.reading.mention import Number
from grader.reading.prose.sentences import NOTHING, Sentence, Token
from grader.reading.vocabulary.assignments import setting_value

REACH = 4  # tokens between a setting's name and its value
THRESHOLDS = ("support", "confidence", "lift")  # metrics whose least value is a setting
SPLIT = "split"


@dataclass(frozen=True)
class Listed:
    """One number, or several in a list or a range."""

    numbers: tuple[Number, ...]
    first: int  # among the sentence's tokens
    last: int
    setting: str = ""  # empty for results
    name_at: int | None = None  # the token that names the setting


def read_lists(sentence: Sentence) -> list[Listed]:
    assigned = {each.digits.start: each for each in sentence.assignments}
    tokens = {token.start: at for at, token in enumerate(sentence.tokens)}
    found: list[Listed] = []
    for listed in (each for each in _lists(sentence) if not _numbers_a_layer(each, sentence)):
        given = next(filter(None, (assigned.get(number.start) for number in listed.numbers)), None)
        if given and not sentence.at(listed.first - 1).cues("part"):
            found += _parted(listed, given.setting, tokens.get(given.name.start), sentence)
        elif not _is_a_label(listed, sentence):
            spent = max((max(each.last, each.name_at or 0) for each in found), default=-1)
            found.append(_named(listed, sentence, spent))
    return sorted([*found, *_spelt_folds(sentence)], key=lambda listed: listed.first)


def _lists(sentence: Sentence) -> Iterator[Listed]:
    listed: Listed | None = None
    for at, token in enumerate(sentence.tokens):
        if not token.number or _is_a_level(token.number, at, sentence):
            continue
        number = _multiplied(token.number, sentence.at(at + 1))
        if listed and _joins(sentence, listed, at):
            listed = replace(listed, numbers=(*listed.numbers, number), last=at)
            continue
        yield from filter(None, [listed])
        listed = Listed((number,), at, at)
    yield from filter(None, [listed])


def _multiplied(number: Number, following: Token) -> Number:
    """`286.5 million`"""
    factor = int(following.name("number") or 1)
    if factor < 1000:
        return number
    return replace(
        number, value=number.value * factor, step=number.step * factor, grouped=None, is_in_words=True
    )


def _joins(sentence: Sentence, listed: Listed, at: int) -> bool:
    """In `RMSE 2.1, 40 trees` and `80% train` the second number has a noun of its own."""
    gap, previous, number = sentence.between(listed.last + 1, at), listed.numbers[-1], sentence.at(at).number
    if not number or not 0 < len(gap) <= 2:
        return False
    if gap[0].key in (":", "/"):
        return len(gap) == 1 and previous.value + number.value in (10, 100) and _is_about_split(sentence)
    is_a_count = sentence.at(at + 1).cues("rows") or (
        sentence.at(at + 1).cues("of") and sentence.at(at + 2).number
    )
    if sentence.at(listed.first - 1).key == "=" and is_a_count:
        return False
    is_alike = (previous.step < 1 or previous.percent) == (number.step < 1 or number.percent)
    is_linked = all(token.key in (",", ";", "-") or token.cues("and", "to") for token in gap)
    return is_linked and (is_alike or not sentence.at(at + 1).is_word) and not _is_a_term(sentence, at)


def _is_a_term(sentence: Sentence, at: int) -> bool:
    """As in `mpg = 38.29 - 5.64 wt`."""
    return sentence.at(at - 1).key == "-" and is_in_equation(sentence, at)


def is_in_equation(sentence: Sentence, at: int) -> bool:
    """The intercept or a term of `mpg = 38.29 - 5.64 wt`."""
    number, before, following = sentence.at(at).number, sentence.at(at - 1), sentence.at(at + 1)
    if (
        not number
        or number.step >= 1
        or not any(token.key in ("=", "~") for token in sentence.between(0, at))
    ):
        return False
    if before.key in ("=", "~"):
        return following.key in ("+", "-") and is_in_equation(sentence, at + 2)
    is_variable = following.is_word and (not following.meaning.get("cue") or "name" in following.meaning)
    return before.key in ("+", "-") and (is_variable or (len(following.key) == 1 and following.is_word))


def _is_about_split(sentence: Sentence) -> bool:
    return sentence.says("split") or any("rows" in token.meaning for token in sentence.tokens)


def _parted(listed: Listed, setting: str, name_at: int | None, sentence: Sentence) -> Iterator[Listed]:
    """In `K = 5, 0.93` only the first is the setting."""
    fitting = tuple(number for number in listed.numbers if setting_value(setting, number) is not None)
    others = tuple(number for number in listed.numbers if number not in fitting)
    at = {token.start: index for index, token in enumerate(sentence.tokens)}
    if fitting:
        yield Listed(fitting, at[fitting[0].start], at[fitting[-1].start], setting, name_at)
    if others:
        yield Listed(others, at[others[0].start], at[others[-1].start])


def _is_a_label(listed: Listed, sentence: Sentence) -> bool:
    """`Figure 3`, `class 1`, and the degrees of freedom in `t(55) = 5.6`."""
    before, number = sentence.at(listed.first - 1), listed.numbers[0]
    closing = [token.key for token in sentence.between(listed.last + 1, listed.last + 3)]
    if before.key == "(" and closing == [")", "="] and "quantity" in sentence.at(listed.first - 2).meaning:
        return True
    return before.cues("part") or (before.cues("numbered") and number.step == 1 and not number.percent)


def _numbers_a_layer(listed: Listed, sentence: Sentence) -> bool:
    """`hidden layer 1: 10 neurons`"""
    before, colon, value = (sentence.at(listed.first + offset) for offset in (-1, 1, 2))
    is_of_a_network = before.name("setting") in ("layers", "neurons")
    return is_of_a_network and colon.key == ":" and value.number is not None and value.number.step == 1


def _is_a_level(number: Number, at: int, sentence: Sentence) -> bool:
    """As in `the 95% interval`."""
    is_said = sentence.says("interval", "level") or sentence.at(at + 1).name("metric") == "confidence"
    return number.percent and number.value in (90, 95, 99) and number.step == 1 and is_said


def _named(listed: Listed, sentence: Sentence, spent: int) -> Listed:
    """`spent` is the last token that belongs to an earlier number."""
    if _is_split(listed, sentence, spent):
        return replace(listed, setting=SPLIT)
    if "quantity" in sentence.at(listed.last + 1).meaning:  # `121 weights`
        return listed
    for at in range(listed.first - 1, max(listed.first - REACH - 2, spent), -1):
        token = sentence.at(at)
        if token.name("metric") in THRESHOLDS and sentence.says("floor", stop=listed.first):
            return replace(listed, setting=str(token.name("metric")), name_at=at)
        setting = token.name("setting")
        if setting and not token.cues("loose", "numbered", "group") and "family" not in token.meaning:
            fits = all(setting_value(setting, number) is not None for number in listed.numbers)
            return replace(listed, setting=setting, name_at=at) if fits else listed
        is_pause = token.key in (",", ";") and not sentence.at(at + 1).cues("namely")
        if (
            token.is_unknown
            or is_pause
            or (token.meaning.keys() & {"metric", "quantity"} and not token.cues("most"))
        ):
            break
    return listed


def _is_split(listed: Listed, sentence: Sentence, spent: int) -> bool:
    """`80:20`, `80% for training`, `test data (20%)`."""
    if sentence.at(listed.first + 1).key in (":", "/") and listed.last == listed.first + 2:
        return True
    if (
        len(listed.numbers) > 1
        and sum(each.value for each in listed.numbers) == 100
        and sentence.says("split")
    ):
        return True
    if not (listed.numbers[0].percent and listed.numbers[0].value < 100) or any(
        token.meaning.keys() & {"metric", "quantity"}
        or token.cues("explains", "correct", "up", "down", "performance")
        for token in sentence.between(0, listed.last + 3)
    ):
        return False
    following = (
        token
        for token in sentence.between(listed.last + 2, listed.last + REACH + 1)
        if not token.cues("filler")
    )
    if sentence.at(listed.last + 1).cues("of") and "rows" in next(following, NOTHING).meaning:
        return False  # `93% of the test rows`
    near = sentence.between(max(listed.first - REACH, spent + 1), listed.last + REACH + 2)
    is_held_out = sentence.at(listed.first - 1).cues("split")
    return is_held_out or any(token.name("rows") in ("train", "test", "validation") for token in near)


def _spelt_folds(sentence: Sentence) -> Iterator[Listed]:
    """`five-fold`"""
    for at, token in enumerate(sentence.tokens):
        if (digits := token.name("number")) and sentence.at(at + 1).name("setting") == "folds":
            number = Number(sentence.text[token.start : token.end], float(digits), 1, 1, start=token.start)
            yield Listed((number,), at, at, "folds", at + 1)

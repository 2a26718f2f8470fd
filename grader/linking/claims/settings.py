"""Stated settings against the code, and against the models that a run fitted."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from grader.document.model import Place
from grader.facts.models import Model
from grader.language import say
from grader.linking.claim import Verdict
from grader.linking.claims.work import FEW, Work, position
from grader.reading.given import Given
from grader.reading.mention import Number
from grader.reading.prose.sentences import Sentence
from grader.reading.prose.settings import REACH, THRESHOLDS, Listed
from grader.reading.vocabulary.assignments import setting_value
from grader.terms import Setting

MOST_NAMED = 6  # of the code's values, in a message
TELLING = 20  # a lesser number of trees or clusters is printed somewhere by chance
SHARE_SLACK = 0.011

_SEARCHED = ("trees", "iterations", "k")  # settings that a search may print as its result


def judge_setting(setting: str, number: Number, work: Work, beside: Sequence[Place] = ()) -> Verdict:
    """With `beside`, only those pieces of code count."""
    value = _value_of(setting, number)
    if beside:
        return _against(
            [each for each in work.code.of_setting(setting) if each.place in beside], value, number
        )
    known = _known_values(setting, work)
    if value in known:
        return Verdict("supported", known[value])
    may_be_printed = setting in _SEARCHED and (value >= TELLING or not known)
    if may_be_printed and (place := _printed_choice(value, number, work)):
        return Verdict("supported", place)
    if not known:
        return Verdict("supported") if setting in THRESHOLDS and value in work.code.literals else Verdict()
    if _may_be_given_unread(setting, value, work):
        return Verdict()
    return _differs(number, list(known), max(known.values(), key=position))


def _printed_choice(value: float, number: Number, work: Work) -> Place | None:
    """Where an output shows the value as a search's result: under such a name, or nearly alone."""
    for each in work.equal_to(number):
        is_a_choice = each.metric in ("trees", "clusters") or (each.crowd <= FEW and not each.rows)
        if is_a_choice and each.number.value == value:
            return each.place
    return None


def _may_be_given_unread(setting: str, value: float, work: Work) -> bool:
    """The code has the value where it could not be told which setting takes it."""
    is_unread = any(each.values is None for each in work.code.of_setting(setting)) and not work.models
    return value in work.code.unnamed or (is_unread and value in work.code.listed)


def _known_values(setting: str, work: Work) -> dict[float, Place]:
    """What the outputs show, the run fitted and the code gives."""
    found = [(each.subject.settings.get(setting), each.place) for each in work.settings]
    found += [(model.settings.get(setting), work.place_of(model.cell)) for model in work.models]
    found += [(value, each.place) for each in work.code.of_setting(setting) for value in each.values or ()]
    found += [(value, work.place_of(cell)) for value, cell in _implied(setting, work.models)]
    return {
        round(value, 9): place
        for value, place in found
        if isinstance(value, int | float) and (value or setting == "seed")
    }


def _implied(setting: str, models: Sequence[Model]) -> Iterator[tuple[Setting | None, int]]:
    """Values that the models have under no such name, each with its cell."""
    if setting == "components":  # those of a mixture are its clusters
        yield from ((model.settings.get("k"), model.cell) for model in models if model.family == "mixture")
    if setting == "components" and any(model.is_reduction for model in models):  # the first few may go on
        yield from ((model.x.width, model.cell) for model in models if model.x and not model.is_reduction)
    if setting == "iterations":
        yield from ((model.learned.stopped_at, model.cell) for model in models)
        by_call = Counter(model.cell for model in models if model.learned.stopped_at == 1)
        yield from ((calls, cell) for cell, calls in by_call.items())  # one epoch a call


def judge_argument(name: str, number: Number, work: Work) -> Verdict | None:
    """`max_features = 3`. None if the code has no such name. A variable of the data takes many values."""
    given = work.code.named(name)
    if not given:
        return None
    verdict = _against(given, number.value, number)
    is_variable = name.lower() in work.variables or name in ("x", "y", "i", "alpha")
    return Verdict() if verdict.word == "contradicted" and is_variable else verdict


def code_beside(
    lists: Sequence[Listed], sentence: Place, neighbours: Sequence[Place], work: Work
) -> list[Place]:
    """Of the chunks below and above a sentence, the one that it describes: it gives each stated setting."""
    if any(len(listed.numbers) > 1 for listed in lists):
        return []

    def agreement(place: Place) -> list[bool | None]:
        found = (judge_setting(each.setting, each.numbers[0], work, [place]).word for each in lists)
        return [{"supported": True, "contradicted": False}.get(word) for word in found]

    giving = [place for place in neighbours if None not in agreement(place)]
    if not giving or position(giving[0]) < position(sentence):
        return []  # it leads to no such chunk, so it may sum up any
    return sorted(giving, key=lambda place: agreement(place).count(False))[:1]


def judge_split(listed: Listed, sentence: Sentence, work: Work) -> Iterator[tuple[Number, Verdict]]:
    """`80:20` is one statement."""
    shares = _test_shares(work)
    is_pair = sentence.at(listed.first + 1).key in (":", "/")
    first, last = listed.numbers[0], listed.numbers[-1]
    text = sentence.text[first.start : last.end]
    pair = Number(
        text, 100 * min(first.value, last.value) / (first.value + last.value or 1), 1, 2, start=first.start
    )
    for number in [pair] if is_pair else listed.numbers:
        rows = "test" if is_pair else _rows_of(listed, sentence)
        verdict = _against_shares(number, rows, shares, is_pair)
        is_a_score = any(v.is_seen and v.metric in work.shown_shares for v in work.equal_to(number, (1, 100)))
        yield number, Verdict() if verdict.word == "contradicted" and is_a_score and not is_pair else verdict


def _against_shares(number: Number, rows: str | None, shares: dict[float, Place], is_pair: bool) -> Verdict:
    for share, place in shares.items():
        parts = {"train": [1 - share], "test": [share]}.get(rows or "", [share, 1 - share])
        parts += [1 - share] * is_pair
        # A second split parts the held-out rows again, or the training rows.
        parts += [
            a * b
            for other in shares
            if other != share
            for a in (share, 1 - share)
            for b in (other, 1 - other)
        ]
        # Or both are shares of the whole, and a third part is what they leave.
        parts += [rest - other for rest in (share, 1 - share) for other in shares if other != share]
        if any(abs(part - number.value / 100) < SHARE_SLACK for part in parts):
            return Verdict("supported", place)
    if not shares or rows == "validation" or (number.value % 5 and not is_pair):
        return Verdict()
    share, place = next(iter(shares.items()))
    sizes = {"train": round(100 * (1 - share)), "test": round(100 * share)}
    why = say("claims.split_differs", stated=number.text, place=place.message(), **sizes)
    return Verdict("contradicted", place, why)


def _rows_of(listed: Listed, sentence: Sentence) -> str | None:
    """`80% for training`, or else `training data (80%)`."""
    if len(listed.numbers) > 1:
        return None
    is_closed = sentence.at(listed.first - 1).key in ("(", ":", "=") or sentence.at(listed.first - 1).cues(
        "link"
    )
    is_closed = is_closed or "rows" in sentence.at(listed.first - 1).meaning
    if "rows" in sentence.at(listed.last + 1).meaning and not sentence.at(listed.last + 2).number:
        is_closed = is_closed and sentence.at(listed.last + 2).key in (":", "=", "(")
    before = sentence.between(listed.first - REACH, listed.first)[::-1]
    after = sentence.between(listed.last + 1, listed.last + REACH + 2)
    for tokens in (before, after) if is_closed else (after, before):
        for token in tokens:
            if token.number or token.cues("and") or token.key == ",":
                break
            if "rows" in token.meaning:
                return token.name("rows")
    return None


def _test_shares(work: Work) -> dict[float, Place]:
    shares = work.code.test_shares()
    for model in work.models:
        for tested in (
            len(p.actual) for p in model.on("test") if p.actual is not None and model.x is not None
        ):
            share = round(tested / (tested + len(model.x.values)), 2) if model.x else 0
            if all(abs(share - other) >= SHARE_SLACK for other in shares):
                shares[share] = work.place_of(model.cell)
    return shares


def _value_of(setting: str, number: Number) -> float:
    return round(number.value / 100 if number.percent else setting_value(setting, number) or number.value, 9)


def _against(given: Sequence[Given], value: float, number: Number) -> Verdict:
    for each in given:
        if any(math.isclose(value, other) for other in each.values or ()):
            return Verdict("supported", each.place)
    if not given or any(each.values is None for each in given):
        return Verdict()
    values = {value for each in given for value in each.values or ()}
    return (
        _differs(number, list(values), max((each.place for each in given), key=position))
        if values
        else Verdict()
    )


def _differs(number: Number, values: list[float], place: Place) -> Verdict:
    nearest = sorted(sorted(values, key=lambda value: abs(value - number.value))[:MOST_NAMED])
    why = say("claims.code_differs", stated=number.text, place=place.message(), values=nearest)
    return Verdict("contradicted", place, why)

"""Numbers that stand together in a sentence, and the part that each such run plays."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from grader.linking.claims.sentences import Sentence, Token
from grader.reading.mention import Number
from grader.reading.numbers import read_numbers
from grader.reading.vocabulary import MOST_LOOSE_RATE, Vocabulary, setting_value

Shape = Literal["list", "range", "ratio", "part"]  # `1, 2 and 3`; `1 to 3`; `80:20`; `42 of 45`
Role = Literal["result", "setting", "count", "split", "term", "none"]  # a `term` is one of an equation

_IDENTIFIER = re.compile(r"([A-Za-z][\w.]*)[`*$\s]*=[`*$\s]*\Z")


@dataclass(frozen=True)
class Run:
    first: int  # token
    last: int
    numbers: tuple[Number, ...]
    shape: Shape = "list"
    role: Role = "result"
    setting: str = ""
    identifier: str = ""  # in `n.trees = 5000`
    named_at: int | None = None  # the token that names its setting

    @property
    def is_whole(self) -> bool:
        return all(is_whole(number) for number in self.numbers)


def is_whole(number: Number) -> bool:
    return not number.percent and (
        number.step >= 1 or (number.grouped is not None and number.text.endswith("00"))
    )


def whole_value(number: Number) -> float:
    return number.grouped or number.value


def measure_of(token: Token) -> str | None:
    return token.name("metric") or token.name("quantity")


def read_runs(sentence: Sentence, vocabulary: Vocabulary) -> list[Run]:
    runs: list[Run] = []
    for run in _grouped(sentence):
        for part in _parted(run, sentence):
            runs.append(_with_role(part, sentence, runs[-1] if runs else None))
    return _with_equations(_with_short_names(runs, sentence, vocabulary), sentence)


def _grouped(sentence: Sentence) -> list[Run]:
    runs: list[Run] = []
    for at, token in enumerate(sentence.tokens):
        if token.name("number") and sentence.at(at + 1).name("setting") == "folds":
            spelled = Number(sentence.text[token.start : token.end], float(token.meaning["number"][0]), 1, 1)
            runs.append(Run(at, at, (replace(spelled, start=token.start),)))
        elif token.number:
            shape = _joining(runs[-1], at, sentence) if runs else None
            if shape:
                runs[-1] = Run(runs[-1].first, at, (*runs[-1].numbers, token.number), shape)
            else:
                runs.append(Run(at, at, (token.number,)))
    return runs


def _joining(run: Run, at: int, sentence: Sentence) -> Shape | None:
    gap, number, previous = sentence.tokens[run.last + 1 : at], sentence.tokens[at].number, run.numbers[-1]
    if number is None or not gap or run.shape != "list":
        return None
    is_alike = is_whole(number) == is_whole(previous) or 0 in (number.value, previous.value)
    is_alike = is_alike or None not in (number.grouped, previous.grouped)
    is_alike = is_alike and (number.percent or not previous.percent)
    if len(run.numbers) == 1 and len(gap) == 1:
        both_whole = is_whole(number) and is_whole(previous)
        is_lopsided = gap[0].start == previous.end and gap[0].end < number.start  # `30%: 70% are missed`
        if gap[0].key in (":", "/") and not is_lopsided and (both_whole or previous.percent) and is_alike:
            return "ratio"
        if gap[0].cues("of") and both_whole and whole_value(previous) <= 2 * whole_value(number):
            return "part"
        if (
            gap[0].cues("to")
            or gap[0].key == "-"
            or (gap[0].cues("and") and sentence.at(run.first - 1).cues("between"))
        ):
            return "range"
    is_separated = len(gap) <= 2 and all(token.key in (",", ";") or token.cues("and") for token in gap)
    is_closed = len(run.numbers) > 1 and sentence.at(run.last - 1).cues("and")
    return "list" if is_separated and is_alike and not is_closed else None


def _parted(run: Run, sentence: Sentence) -> list[Run]:
    """In `maxit = 250 and 30 neurons` or `width 20 and 500 epochs`, the last number is of the next word."""
    noun = sentence.at(run.last + 1)
    has_noun = "setting" in noun.meaning or noun.cues("rows") or "rows" in noun.meaning
    lead = sentence.at(run.first - 1)
    is_named = lead.is_unknown or lead.name("setting") not in (None, noun.name("setting"))
    has_own = lead.key == "=" or (is_named and len(run.numbers) == 2 and "family" not in lead.meaning)
    if run.shape != "list" or len(run.numbers) == 1 or not has_noun or not has_own:
        return [run]
    before = max(at for at in range(run.first, run.last) if sentence.at(at).number)
    return [Run(run.first, before, run.numbers[:-1]), Run(run.last, run.last, run.numbers[-1:])]


def _with_role(run: Run, sentence: Sentence, previous: Run | None) -> Run:
    before, after = sentence.at(run.first - 1), sentence.at(run.last + 1)
    written = _IDENTIFIER.search(sentence.text[max(run.numbers[0].start - 40, 0) : run.numbers[0].start])
    identifier = written[1] if written else ""
    if run.shape == "ratio":
        return replace(run, role="split")
    if run.shape == "part":
        return run
    named = _setting_named(run, sentence, previous)
    named = _best_setting(run, sentence) if named is None else named
    if named is not None:
        setting = sentence.at(named).name("setting") or ""
        return replace(run, role="setting", setting=setting, named_at=named, identifier=identifier)
    if praised := _praised_setting(run, sentence):
        return replace(run, role="setting", setting=praised)
    if _is_no_claim(run, sentence):
        return replace(run, role="none")
    if identifier in ("n", "N") and run.is_whole:
        return replace(run, role="count")
    if (
        identifier
        and before.key == "="
        and sentence.at(run.first - 2).is_unknown
        and not _is_term(run, sentence)
    ):
        return replace(run, identifier=identifier)
    if _is_split(run, sentence):
        return replace(run, role="split")
    nouns = sentence.tokens[run.last + 1 : run.last + 4]
    is_counted = any(token.cues("rows", "columns") or "rows" in token.meaning for token in nouns[:2])
    is_counted = is_counted and not after.cues("and") and after.is_word
    if run.is_whole and len(run.numbers) == 1 and (is_counted or _follows_count_words(run, sentence)):
        return replace(run, role="count")
    return run


def _follows_count_words(run: Run, sentence: Sentence) -> bool:
    """`jumlah data latih adalah 160`"""
    at = _skip_back(sentence, run.first - 1, lambda token: "rows" not in token.meaning)
    is_rows = "rows" in sentence.at(at).meaning and not any(map(measure_of, sentence.tokens[: run.first]))
    return is_rows and run.numbers[0].value >= 5 and not sentence.at(run.last + 1).is_unknown


def _skip_back(sentence: Sentence, at: int, may_skip: Callable[[Token], bool]) -> int:
    """The first token before `at` that is more than a link, a filler or a mark."""
    for index in range(at, max(at - 7, -1), -1):
        token = sentence.at(index)
        is_glue = token.cues("link", "filler", "about", "cap", "best", "chosen") or token.key in (
            "=",
            "(",
            ":",
            "≈",
        )
        is_glue = is_glue or (token.key == "," and sentence.at(index + 1).cues("link"))
        is_glue = is_glue or (
            token.cues("compared") and sentence.at(index - 1).cues("whose")
        )  # yang dibandingkan
        if not is_glue or token.cues("and") or not may_skip(token):
            return index
    return -1


def _setting_named(run: Run, sentence: Sentence, previous: Run | None) -> int | None:
    after = run.last + 1 + sentence.at(run.last + 1).cues("cap")
    before = _skip_back(sentence, run.first - 1, lambda token: "setting" not in token.meaning)
    is_assigned = sentence.at(run.first - 1).key == "=" or sentence.at(run.first - 2).key == "="
    is_assigned = (
        is_assigned or sentence.text[sentence.at(before).end : run.numbers[0].start] == "-"
    )  # depth-2
    noun = sentence.at(run.last + 1)
    counts_another = not is_assigned and (noun.cues("rows") or noun.name("quantity") == "weights")
    choices = [before, after] if is_assigned else [] if counts_another else [after, before]
    for at in choices:
        word = sentence.at(at)
        setting = word.name("setting")
        if setting is None or (previous and previous.named_at == at):
            continue
        if at == after:
            is_named = len(word.key) > 2 and not word.cues("loose") and sentence.at(at + 1).key != "="
        else:
            is_close = is_assigned or (at == run.first - 1 and len(word.key) > 2)
            is_rate_of = setting == "rate" and at == run.first - 2 and sentence.at(at + 1).cues("of")
            is_close = is_close or (is_rate_of and not sentence.at(at - 1).is_strange)
            is_named = "family" not in word.meaning and (is_close or not word.cues("loose"))
            is_named = is_named and (is_assigned or not word.cues("numbered", "group"))
            is_named = is_named and not any(
                token.cues("with", "for") for token in sentence.tokens[at : run.first]
            )
        if setting == "rate" and word.cues("loose") and run.numbers[0].value > MOST_LOOSE_RATE:
            continue
        if is_named and all(setting_value(setting, number) is not None for number in run.numbers):
            return at
    return None


def _best_setting(run: Run, sentence: Sentence) -> int | None:
    """`the best rate is 0.1`, `laju terbaik menurut RMSE uji adalah 0,1`"""
    at = _skip_back(sentence, run.first - 1, lambda token: "setting" not in token.meaning)
    criterion = at
    while sentence.at(criterion).name("metric") or sentence.at(criterion).name("rows"):
        criterion -= 1
    if criterion < at and sentence.at(criterion).cues("by"):
        at = _skip_back(sentence, criterion - 1, lambda token: "setting" not in token.meaning)
    setting = None if sentence.at(at).name("family") else sentence.at(at).name("setting")
    is_equated = sentence.says("is", start=run.first - 2, end=run.first) and len(run.numbers) == 1
    is_best = sentence.says("best", "chosen", start=at - 1, end=at + 3) and not sentence.at(at).cues("group")
    fits = setting is not None and setting_value(setting, run.numbers[0]) is not None
    return at if fits and is_equated and is_best else None


def _praised_setting(run: Run, sentence: Sentence) -> str | None:
    """`of the three rates, 0.1 is best`, `the largest rate, 0.1, wins`"""
    following = sentence.tokens[run.last + 1 : run.last + 4]
    said = next((token for token in following if token.key != "," and not token.cues("filler")), None)
    if len(run.numbers) > 1 or sentence.at(run.first - 1).key != "," or not (said and said.cues("best")):
        return None
    lead = sentence.tokens[: run.first]
    named = [name for token in lead if (name := token.name("setting")) and not token.cues("group")]
    if len(named) != 1 or any(token.number or measure_of(token) for token in lead):
        return None
    return named[0] if setting_value(named[0], run.numbers[0]) is not None else None


def _is_no_claim(run: Run, sentence: Sentence) -> bool:
    """A figure's number, a year, a limit that something lies above or below, an interval's level."""
    number, before = run.numbers[0], sentence.at(run.first - 1)
    before = (
        sentence.at(run.first - 2) if before.key == "=" and sentence.at(run.first - 2).key in "<>" else before
    )
    if before.cues("bound") or before.key in ("<", ">", "±", "/") or sentence.at(run.last + 1).key == "/":
        return True
    if _is_operand(run, sentence):
        return True
    is_numbering = number.step >= 0.01 and not number.percent and before.cues("part")
    ends_a_name = number.value < 10 and (before.cues("part") or before.cues("series"))
    if is_numbering or (run.is_whole and (before.cues("numbered") or ends_a_name)):
        return True
    if run.is_whole and (1900 <= number.value <= 2100 or number.digits > 7) and number.grouped is None:
        return not sentence.at(run.last + 1).cues("rows")
    is_level = number.percent and number.step == 1 and number.value in (80, 90, 95, 99)
    return is_level and sentence.says("interval", start=run.first - 2, end=run.last + 3)


def _is_operand(run: Run, sentence: Sentence) -> bool:
    """In `2 x 0.98 + 1` the numbers are steps of a sum."""
    ends = ((run.first - 1, run.first - 2), (run.last + 1, run.last + 2))
    return any(sentence.at(sign).key in ("x", "+") and sentence.at(other).number for sign, other in ends)


def _is_split(run: Run, sentence: Sentence) -> bool:
    if not all(number.percent and number.step >= 1 for number in run.numbers):
        return False
    if any(
        "metric" in token.meaning or token.cues("correct", "explains", "change") for token in sentence.tokens
    ):
        return sentence.says("split") and not any(
            "metric" in token.meaning for token in sentence.tokens[: run.last + 4]
        )
    near = sentence.tokens[max(run.first - 3, 0) : run.last + 5]
    return any(token.name("rows") in ("train", "test") for token in near) or sentence.at(run.first - 1).cues(
        "split"
    )


def _with_short_names(runs: list[Run], sentence: Sentence, vocabulary: Vocabulary) -> list[Run]:
    """Add the settings that are part of a model's name: `Bagging 100`, `5-NN`, `H20-I500`."""
    by_start = {run.numbers[0].start: run for run in runs}
    for each in vocabulary.read(sentence.text).assignments:
        run = by_start.get(each.digits.start)
        at = next((at for at, token in enumerate(sentence.tokens) if token.end == each.digits.end), None)
        if at is None or (
            run and (run.role != "result" or "family" not in each.name.meaning or not run.is_whole)
        ):
            continue
        if run is None and (each.name.end != each.digits.start or sentence.text[each.digits.start] == "²"):
            continue
        number = replace(read_numbers(each.digits.key)[0], start=each.digits.start)
        run = run or Run(at, at, (number,))
        by_start[each.digits.start] = replace(run, role="setting", setting=each.setting)
    return sorted(by_start.values(), key=lambda run: run.first)


def _is_term(run: Run, sentence: Sentence) -> bool:
    """Whether a sum of coefficients starts here: `= 38.29 - 5.64 wt`, `= 164.7x - 3903`."""
    signs = [at for at in (run.last + 1, run.last + 2) if sentence.at(at).key in ("+", "-")]
    following = sentence.at(run.last + 1).number
    is_sum = any(sentence.at(at + 1).number for at in signs) or bool(following and following.value < 0)
    has_variable = any(token.is_word for token in sentence.tokens[run.last + 1 : run.last + 5])
    starts = sentence.at(run.first - 1).key in ("=", "≈") and not measure_of(sentence.at(run.first - 2))
    return starts and has_variable and (is_sum or run.shape == "range") and not is_whole(run.numbers[0])


def _with_equations(runs: list[Run], sentence: Sentence) -> list[Run]:
    """Make each coefficient of a fitted equation a run of its own, with the sign that stands before it."""
    marked: list[Run] = []
    in_equation = False
    for run in runs:
        goes_on = in_equation and (sentence.at(run.first - 1).key in ("+", "-") or run.numbers[0].value < 0)
        in_equation = goes_on or _is_term(run, sentence)
        if not in_equation:
            marked.append(run)
            continue
        for at in range(run.first, run.last + 1):
            if number := sentence.at(at).number:
                if (sign := sentence.at(at - 1)).key == "-":
                    text = sentence.text[sign.start : number.end]
                    number = replace(number, text=text, value=-number.value, start=sign.start)
                marked.append(Run(at, at, (replace(number, grouped=None),), role="term"))
    return marked

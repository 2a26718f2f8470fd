"""The `value` check: a number that is known beforehand is shown, such as an entropy or a count of rows."""

import re
from dataclasses import replace
from itertools import chain

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import among_many, joined, met, missing, suspected, unsure
from grader.course.specs import NamedValue
from grader.language import say, verbatim
from grader.linking.links import TELLING_DIGITS, Linker, telling_digits
from grader.linking.literals import typed_in
from grader.reading.mention import Mention
from grader.reading.numbers import agrees
from grader.reading.vocabulary import phrase_key
from grader.terms import Basis


def check_value(spec: NamedValue, case: Case) -> Outcome:
    numbers = spec.equals or case.expected.named(spec.name)
    return joined(_shown(number, spec.name, case.linker_for(spec), case) for number in numbers)


def _shown(value: float, name: str, linker: Linker, case: Case) -> Outcome:
    label = verbatim(name.replace("_", " "))
    showing = _showing(value, linker)
    own = [each for each in showing if not case.is_given(each.place.cell)]
    found = [each for each in own if _is_named(name, each, case) or not linker.may_be_chance(each)]
    computed = [each for each in found if not _is_typed(each, value, linker)]
    for mention in computed:
        if (
            telling_digits(mention) >= TELLING_DIGITS
            or case.evidence.computed(value)
            or not mention.is_setting
        ):
            return met(label, mention.number.text, mention.place)
    if found:
        place, shown = found[0].place, found[0].number.text
        if computed:
            why = say("checks.value_short", place=place.message(), shown=shown, name=label)
            return unsure(label, why, place, likely=True)
        why = say("checks.hardcoded", shown=shown, place=place.message())
        return suspected(label, "hardcoded_result", why, found[0])
    if own:
        return among_many(label, own[0], likely=case.evidence.computed(value))
    if showing:
        return case.only_given(label, showing[0].place)
    if any(agrees(number, value) for number in case.stated if number.digits >= 2 or number.value == value):
        return unsure(label, say("checks.value_stated", name=label), likely=True)
    why = say("checks.value_missing", name=label, value=value)
    outcome = missing(label, "missing_metric", why, among="values")
    if other := _under_its_name(name, case):
        place, shown = other.place, other.number.text
        why = say("checks.value_differs", place=place.message(), shown=shown, name=label, value=value)
        outcome = missing(label, "wrong_metric", why, other.place, among="values")
    basis: Basis = "read" if case.evidence.first_unseeded else "derived"  # it may rest on a draw
    return Outcome((replace(outcome.items[0], basis=basis, quote=other.quote if other else ""),))


def _is_named(name: str, mention: Mention, case: Case) -> bool:
    """All of the name stands near it, or its own label has a word that no other value's name has."""
    words = set(map(phrase_key, name.split()))
    others = (spec.name for spec in case.rubric.specs(NamedValue) if spec.name != name)
    telling = {word for word in words - {phrase_key(w) for each in others for w in each.split()} if word[3:]}
    unit = re.findall(rf"(?<![\w.,]){re.escape(mention.number.text)} (\w+)", mention.quote)
    own = phrase_key(" ".join([mention.row, mention.label, *unit]))
    said = phrase_key(mention.context) + own
    beside = (each for each in case.evidence.mentions if each.output == mention.output)
    if any(each.label == mention.label and each.line != mention.line for each in beside):
        own = phrase_key(" ".join([mention.row, *unit]))  # a column's header singles out none of its numbers
    return all(word in said for word in words) or any(word in own for word in telling)


def _under_its_name(name: str, case: Case) -> Mention | None:
    """Its label has all of the name, or else the last word, with the others in the cell's code."""
    words, code = list(map(phrase_key, name.split())), case.evidence.code
    labelled = [(each, phrase_key(f"{each.row} {each.label}")) for each in case.evidence.mentions]
    whole = (each for each, label in labelled if any(words) and "".join(words) in label)
    in_part = (
        each
        for each, label in labelled
        if words[1:] and words[-1] in label and each.number.step < 1
        if all(word in code.source(each.place.cell).lower() for word in words[:-1])
    )
    return next(chain(whole, in_part), None)


def _showing(value: float, linker: Linker) -> list[Mention]:
    slack = max(linker.absolute, linker.relative * abs(value))
    factors = (1, 100) if 0 < abs(value) < 1 else (1,)
    return [
        mention
        for mention in linker.evidence.mentions
        for factor in factors
        if abs(mention.number.value - value * factor) <= slack * factor
        or (mention.number.digits >= 2 and agrees(mention.number, value * factor))
    ]


def _is_typed(mention: Mention, value: float, linker: Linker) -> bool:
    """Holding the value excuses a literal, unless the rubric's value is as rounded as that literal."""
    is_typed = typed_in(linker, (mention,)) is not None
    if linker.evidence.computed(value):
        return is_typed and mention.number.value == value
    return is_typed or mention.number.value in linker.evidence.code.literals(mention.place.cell)


VALUE = CheckType("value", NamedValue, "results", check_value, "A number that is known beforehand is shown.")

"""Whether a stated number is a shown one, at the precision of each."""

from dataclasses import replace

from grader.reading.mention import Number
from grader.reading.numbers import agrees

Interval = tuple[float, float]


def scaled_by(number: Number, factor: float) -> Number:
    grouped = number.grouped if factor == 1 else None
    return replace(number, value=number.value * factor, step=number.step * abs(factor), grouped=grouped)


def interval(shown: Number) -> Interval:
    """What a printed value may stand for. One digit, as in `1` or `0.4`, is printed for an exact value."""
    is_exact = shown.digits == 1 and shown.step >= 0.1
    half = shown.step / (200 if is_exact else 2)
    return shown.value - half, shown.value + half


def covers(stated: Number, values: Interval, *, hedged: bool = False) -> bool:
    """Whether `stated` is a fair way to write some value of the interval."""
    low, high = values
    reach = stated.step + abs(stated.value) * 0.05
    if stated.grouped is None and not low - reach <= stated.value <= high + reach:
        return False
    nearest = [min(max(value, low), high) for value in (stated.value, stated.grouped) if value is not None]
    if hedged:
        is_round = stated.step >= 1 and stated.value % 5 == 0
        slack = max(stated.step, abs(stated.value) * 0.05 * is_round)
        if abs(nearest[0] - stated.value) <= slack:
            return True
    return any(agrees(stated, value) or abs(value - stated.value) <= abs(value) * 1e-10 for value in nearest)


def _factors(shown: Number, stated: Number, scaled: bool) -> list[float]:
    """A rate may be shown as a fraction and stated as a percentage, or the other way round."""
    factors = [1.0]
    if scaled and not shown.percent and (stated.percent or abs(stated.value) > 1):
        factors.append(100)
    if scaled and not stated.percent and (shown.percent or abs(shown.value) > 1):
        factors.append(0.01)
    return factors


def matches(stated: Number, shown: Number, *, scaled: bool = False, hedged: bool = False) -> bool:
    if shown.grouped is not None and agrees(stated, shown.grouped):
        return True
    low, high = interval(shown)
    factors = _factors(shown, stated, scaled)
    return any(covers(stated, (low * factor, high * factor), hedged=hedged) for factor in factors)


def are_same(first: Number, second: Number) -> bool:
    return abs(first.value - second.value) <= max(first.step, second.step) * 0.5000001


def is_round(number: Number) -> bool:
    """Such as goals and rules of thumb are: `0.7`, `95%`, `0.99`."""
    digits = _digits(number).strip("0")
    return len(digits) <= 1 or (number.digits == 2 and (digits == "99" or digits.endswith("5")))


def is_slip(stated: Number, shown: Number, *, scaled: bool = False) -> bool:
    """Whether `stated` is `shown` with its sign lost, one digit wrong, or two digits exchanged."""
    if stated.digits < 3:
        return False
    for each in (scaled_by(shown, factor) for factor in _factors(shown, stated, scaled)):
        if matches(stated, scaled_by(each, -1)):
            return True
        if stated.value * each.value <= 0:
            continue
        step = max(stated.step, each.step)
        wrote, right = (str(round(abs(value) / step)) for value in (stated.value, each.value))
        if len(right) >= 3 and _differ_once(wrote, right):
            return True
        if min(stated.digits, each.digits) >= 6 and _has_one_more(_digits(stated), _digits(shown)):
            return True
    return False


def _digits(number: Number) -> str:
    return "".join(filter(str.isdigit, number.text))


def _differ_once(wrote: str, right: str) -> bool:
    if len(wrote) != len(right):
        return False
    wrong = [at for at, (a, b) in enumerate(zip(wrote, right, strict=True)) if a != b]
    is_exchange = len(wrong) == 2 and wrong[1] - wrong[0] == 1 and sorted(wrote) == sorted(right)
    return len(wrong) == 1 or is_exchange


def _has_one_more(first: str, second: str) -> bool:
    longer, shorter = sorted((first, second), key=len, reverse=True)
    return any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer) - 1))

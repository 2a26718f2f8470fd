"""Whether a stated number is a given one, at the precision of each."""

from dataclasses import replace

from grader.reading.mention import Number
from grader.reading.numbers import agrees

LONG = 3  # digits, from which on a number is seldom matched by chance
NEARLY_ZERO = 0.005  # may be written as 0
HEDGE = 0.05  # of a round number after `about`


def scaled(number: Number, factor: float) -> Number:
    grouped = None if number.grouped is None else number.grouped * factor
    if factor == 1:
        return number
    return replace(number, value=number.value * factor, step=number.step * abs(factor), grouped=grouped)


def matches(stated: Number, given: Number, *, hedged: bool = False) -> bool:
    """`stated` is a rounded or shortened form of some value that prints as `given`."""
    is_exact = given.digits == 1 and given.step >= 0.1  # a bare `1` or `0.4` is not a rounded 0.96 or 0.43
    half = given.step / (200 if is_exact else 2)
    if given.grouped is not None and agrees(stated, given.grouped):
        return True
    for written in _readings(stated, hedged):
        nearest = min(max(written.value, given.value - half), given.value + half)
        if written.digits == 1 and written.step >= 1 and not hedged:
            reach = min(written.step / 2, abs(written.value) / 5 or NEARLY_ZERO)
            fits = abs(nearest - written.value) <= reach
        else:
            fits = agrees(written, nearest) or (hedged and abs(nearest - written.value) < written.step)
        if fits and (written.value != 0 or abs(nearest) <= NEARLY_ZERO):
            return True
    return False


def _readings(stated: Number, hedged: bool) -> list[Number]:
    """`3.700` may be 3700, and after `about` that may be 3706."""
    if stated.grouped is None and not hedged:
        return [stated]
    readings = [replace(stated, grouped=None)]
    if stated.grouped is not None:
        readings.append(replace(stated, value=stated.grouped, step=1, grouped=None))
    for each in list(readings):
        if hedged and each.step == 1 and each.value % 5 == 0:
            readings.append(replace(each, step=max(1, abs(each.value) * HEDGE)))
    return readings


def telling_digits(number: Number) -> int:
    """`1.000` and `500` say no more than 1 and 5, and `0.50` little more."""
    digits = f"{abs(number.value):.12g}".partition("e")[0].replace(".", "").strip("0")
    return min(number.digits, len(digits) + (len(digits) > 1 and number.step < 1))


def is_slip(stated: Number, given: Number) -> bool:
    """`stated` is `given` with its sign lost, one digit wrong, or two digits exchanged."""
    if matches(stated, scaled(given, -1)):
        return True
    return len(_wrong_digits(stated, given)) == 1 or is_exchange(stated, given)


def is_exchange(stated: Number, given: Number) -> bool:
    """Two digits that stand side by side have changed places."""
    wrong = _wrong_digits(stated, given)
    if len(wrong) != 2:
        return False
    (at, *first), (following, *second) = wrong
    return following - at == 1 and first == second[::-1]


def _wrong_digits(stated: Number, given: Number) -> list[tuple[int, str, str]]:
    """Each as its place, itself and the right digit. Empty if the numbers are short or unlike in length."""
    step = max(stated.step, given.step)
    wrote, right = (f"{each.value / step:.0f}" for each in (stated, given))
    pairs = zip(wrote, right, strict=True) if len(wrote) == len(right) >= 3 else ()
    return [(at, a, b) for at, (a, b) in enumerate(pairs) if a != b]


def written_like(stated: Number, value: float) -> str:
    """A value that was never printed, with the decimals and the decimal mark of `stated`."""
    decimals = len(f"{stated.step:.12f}".rstrip("0").partition(".")[2])
    text = f"{value:.{decimals}f}" if abs(value) >= 10 * stated.step else f"{value:.3g}"
    return text.replace(".", ",") if "," in stated.text and "." not in stated.text else text

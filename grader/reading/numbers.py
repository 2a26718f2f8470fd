"""The one reader of numbers, for outputs and for prose."""

import re
from collections.abc import Iterator

from grader.reading.mention import Number

LONGEST = 60  # characters; anything longer is an identifier or a hash

_EXACT = 1e-9  # the step of a fraction
_GREATEST_EXPONENT = 240  # with which the longest number still fits a float
_MINUS = r"\-−–‑"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−–", "0123456789---")
_RUN = re.compile(
    r"""
    (?P<chain> [0-9]+(?P<link>[-:/])[0-9]+(?:(?P=link)[0-9]+)+(?![.,]?[0-9]) )  # a date, a time, 10-10-1
    | (?P<digits> (?:[0-9]+|(?<![\w.)\]])(?=\.[0-9])) (?:(?:[.,]|\{,\})[0-9]+)* )
      (?: \.?[eE](?P<power>[-+−]?[0-9]{1,3}|[-+][ ]{1,2}[0-9]{1,2})(?![0-9A-Za-z])
        | [ ]?(?:×|x|\*|&times;|\\times|\\cdot)[ ]?10  # a PDF keeps only the minus of the exponent
          (?: (?:\^[{(]?|\*\*|<sup>|[ ]?(?=[-−–][0-9]{1,2}(?![0-9]|[.,][0-9])))(?P<raised>[-−–]?[0-9]{1,2})\}?
            | (?P<superscript>⁻?[⁰¹²³⁴-⁹]{1,2}) )
      )?
      (?P<percent> (?:[ \u00a0\u202f]|\\,|\$)?\\?%(?![>*]%|in%) | [ ](?:persen|per[ ]?cent)\b )?
    """,
    re.VERBOSE,
)
_IN_A_NAME = re.compile(r"(?:\w|[^\W\d]\.|\^\{?-?|_\{)\Z")
_SIGN = re.compile(rf"(?<![\w)\]%{_MINUS}])[{_MINUS}]\Z")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_TWO_WAYS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_COMMA_DECIMALS = re.compile(r"0,[0-9]+(?:,0,[0-9]+)+")


def read_numbers(text: str, *, prose: bool = False) -> list[Number]:
    """Every number in `text`, in order.

    Digits in a name (`x.1`, `PC2`, `R^2`, `3rd`), dates, times and section numbers are not numbers.
    A dot and a comma are both decimal marks; only in prose may a lone dot also part thousands.
    """
    numbers: list[Number] = []
    for run in _RUN.finditer(text):
        if run["digits"] and len(run[0]) <= LONGEST * 20:
            numbers += _numbers_of(run, text, prose)
    return numbers


def fraction(text: str, above: Number, below: Number) -> Number | None:
    """Two numbers of `text` as one exact value, if they are written `2/5` or `Fraction(2, 5)`."""
    gap = text[above.end : below.start].strip()
    is_divided = gap == "/" or (gap == "," and text.endswith("Fraction(", 0, above.start))
    if not (is_divided and above.text.isdecimal() and below.text.isdecimal() and below.value):
        return None
    value, digits = above.value / below.value, above.digits + below.digits
    return Number(text[above.start : below.end], value, _EXACT, digits, start=above.start)


def agrees(number: Number, value: float) -> bool:
    """Whether `number` is `value` rounded or truncated at its own precision."""
    if number.grouped is not None and _covers(number.grouped, 1, value):
        return True
    return _covers(number.value, number.step, value)


def _covers(written: float, step: float, value: float) -> bool:
    slack = step * 1e-6 + abs(written) * 1e-12
    if abs(value - written) <= step / 2 + slack:
        return True
    return written * value >= 0 and 0 <= abs(value) - abs(written) < step - slack


def _numbers_of(run: re.Match[str], text: str, prose: bool) -> Iterator[Number]:
    before, after = text[max(run.start() - 3, 0) : run.start()], text[run.end() : run.end() + 1]
    starts_in_a_name = _IN_A_NAME.search(before)
    ends_in_a_name = run[0].isdecimal() and (after.isalpha() or after == "_")
    start = run.start()
    for piece in _pieces(run["digits"], before, after, prose):
        is_first, is_last = start == run.start(), start + len(piece) == run.end("digits")
        is_name = (is_first and starts_in_a_name) or ends_in_a_name
        if not is_name and (plain := _plain(piece)):
            sign = "-" if is_first and _SIGN.search(before) else ""
            end = run.end() if is_last else start + len(piece)
            exponent = _exponent(run) if is_last else 0
            yield Number(
                text=text[start - len(sign) : end],
                value=float(f"{sign}{plain}e{exponent}"),
                step=float(f"1e{exponent - len((plain if prose else _unpadded(plain)).partition('.')[2])}"),
                digits=len(plain.replace(".", "").lstrip("0")) or 1,
                percent=is_last and bool(run["percent"]),
                start=start - len(sign),
                grouped=_as_thousands(sign, text[start:end], prose),
            )
        start += len(piece) + 1


def _unpadded(plain: str) -> str:
    """R and pandas pad a rounded number with zeros, to the length of the longest in its column."""
    short = plain.rstrip("0")
    is_padded = (
        "." in short[:-1] and len(plain) - len(short) > 1 and len(short.replace(".", "").lstrip("0")) > 2
    )
    return short if is_padded else plain


def _exponent(run: re.Match[str]) -> int:
    power = run["power"] or run["raised"] or run["superscript"] or "0"
    exponent = int(power.translate(_SUPERSCRIPTS).replace(" ", ""))
    return min(max(exponent, -_GREATEST_EXPONENT), _GREATEST_EXPONENT)


def _as_thousands(sign: str, written: str, prose: bool) -> float | None:
    """The other reading of `5,924`, and in prose of `5.924`."""
    is_two_ways = _TWO_WAYS.fullmatch(written) and (prose or "," in written)
    return float(sign + re.sub("[.,]", "", written)) if is_two_ways else None


def _pieces(digits: str, before: str, after: str, prose: bool) -> list[str]:
    """Split a run of digits and marks at the commas that part a list."""
    if "," not in digits or "{" in digits:
        return [digits]
    if _COMMA_DECIMALS.fullmatch(digits):
        parts = digits.split(",")
        return [f"0,{decimals}" for decimals in parts[1::2]]
    enclosed = before[-1:] in ("(", "[") and after in (")", "]")
    is_call = before[-2:-1].isalpha() and len(digits) <= 4  # U(0,1)
    is_tuple = enclosed and (is_call or not (prose or digits.startswith("0,")))
    is_one = digits.count(",") + digits.count(".") == 1 or _GROUPED.fullmatch(digits)
    return [digits] if is_one and not is_tuple else digits.split(",")


def _plain(piece: str) -> str:
    """The digits with a decimal dot and no other mark; empty for `4.1.2` and the like."""
    piece = piece.replace("{,}", ",")
    if len(piece) > LONGEST:
        return ""
    if piece.count(",") + piece.count(".") <= 1:
        return piece.replace(",", ".")
    grouped = _GROUPED.fullmatch(piece)
    return piece.replace(grouped[1], "").replace(",", ".") if grouped else ""

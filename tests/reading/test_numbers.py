import random
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

import pytest

from grader.reading.numbers import agrees, read_numbers


def values(text, prose=True):
    return [number.value for number in read_numbers(text, prose=prose)]


def one(text):
    (number,) = read_numbers(text, prose=True)
    return number


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.430 dan 0,459", [0.43, 0.459]),
        ("0,01, 0,05, dan 0,10", [0.01, 0.05, 0.1]),
        ("0,01,0,05", [0.01, 0.05]),
        ("c(10,20,30)", [10, 20, 30]),
        ("U(0,1) dan x (0,591)", [0, 1, 0.591]),
        (r"$-0{,}5$", [-0.5]),
        ("1.234.567 and 1,234.5 and 1.234,5", [1234567, 1234.5, 1234.5]),
        ("−0,05, –0.3 and (-5.29)", [-0.05, -0.3, -5.29]),
        ("15.1-28.2, 2–3 and 14 - 16", [15.1, 28.2, 2, 3, 14, 16]),
        ("1e-3, 2.5E+02, 1,2 × 10^-3 and 3×10⁻²", [0.001, 250, 0.0012, 0.03]),
        ("r = .85.", [0.85]),
        ("x.1 X10 PC2 R^2 R^{2} f1 3rd 1Q", []),
        ("4.1.2, 10-10-1, 2026-10-27 and 09:41:06", []),
    ],
)
def test_forms_in_prose(text, expected):
    assert values(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("(24,8)", [24, 8]), ("0.1,0.2,0.3", [0.1, 0.2, 0.3]), ("RMSE: 2,13", [2.13]), ("[1. 0.5]", [1, 0.5])],
)
def test_forms_in_outputs(text, expected):
    assert values(text, prose=False) == expected


@pytest.mark.parametrize("text", ["93.3%", "93,3 %", r"93.3\%", "93,3 persen", "93.3 per cent"])
def test_percent(text):
    assert (one(text).value, one(text).percent) == (93.3, True)


def test_a_lone_dot_may_part_thousands_only_in_prose():
    assert agrees(one("5.924"), 5924) and agrees(one("5.924"), 5.9241)
    assert not agrees(read_numbers("5.924")[0], 5924)


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("27.78", 27.775, True),
        ("27.77", 27.775, True),
        ("98.38", 98.387, True),
        ("0.93", 0.94, False),
        ("0.93", 0.9249, False),
        ("-5.64", -5.649, True),
        ("5.64", -5.64, False),
        ("0.00", -0.004, True),
        ("0.5", float("nan"), False),
        ("0.5", float("inf"), False),
    ],
)
def test_agreement(text, value, expected):
    assert agrees(one(text), value) is expected


def test_any_rounding_of_a_value_reads_back_and_agrees_and_two_steps_off_does_not():
    chance = random.Random(5)
    for _ in range(2000):
        value = chance.uniform(-1, 1) * 10 ** chance.randint(-2, 5)
        step = Decimal(10) ** -chance.randint(0, 6)
        written = Decimal(value).quantize(step, chance.choice([ROUND_DOWN, ROUND_HALF_UP, ROUND_HALF_EVEN]))
        text = f"{written:f}".replace(".", chance.choice([".", ",", "{,}"])).replace("-", chance.choice("-−"))
        before, after = chance.choice(["", "MSE ", "= ", "nilai ("]), chance.choice(["", ".", ", dan", ")"])
        (number,) = read_numbers(before + text + after, prose=True)
        assert (number.text, number.start, number.value) == (text, len(before), float(written))
        assert agrees(number, value)
        assert not agrees(number, value + chance.choice([-2.01, 2.01]) * float(step))


def test_numbers_of_any_text_are_where_they_say_and_do_not_overlap():
    chance = random.Random(6)
    pieces = [*"0123456789" * 3, *".,-−e%( )x^×:/_", "{,}", "10", "e999", "²", "٣"]
    for _ in range(3000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 25)))
        done = 0
        for number in read_numbers(text, prose=chance.random() < 0.5):
            assert done <= number.start and text[number.start : number.end] == number.text
            assert number.step > 0 and agrees(number, number.value)
            done = number.end


@pytest.mark.parametrize(
    "power", ["x 10^-10", "× 10−10", "* 10^(-10)", "\\times 10^{-10}", "×10<sup>-10</sup>"]
)
def test_a_power_of_ten_as_each_format_writes_it(power):
    assert [number.value for number in read_numbers(f"p = 7.4 {power}.", prose=True)] == [7.4e-10]


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("1.0470000", 1.04739, True),
        ("1.0470000", 1.0486, False),
        ("1.0000000", 0.996, False),
        ("12300", 12340, False),
    ],
)
def test_zeros_that_pad_a_printed_column_are_no_digits(text, value, expected):
    (number,) = read_numbers(text)
    assert agrees(number, value) is expected

"""The term's grade, as stored in the workbook and as a spreadsheet engine calculates it from the formulas."""

import re
from dataclasses import replace

import ironcalc
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.term import Term
from grader.export.workbook import workbook
from grader.language import Translator
from tests.export.conftest import Desk

COURSE = """term:
  weights: {Bagging: 20%, gbm: 30%, uas: 50%}
  drop_lowest: 1
  never_drop: uas
  letters: {A: 80, AB: "72,5", B: 65, E: 0}
"""
GRADE, LETTER = "Term grade", "Letter"


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "course.yaml").write_text(COURSE)
    return tmp_path


def results(name, *points, labs=("bagging", "gbm", "uas"), **who):
    """Out of 50. `...` was never handed in."""
    return [
        Desk.result(name, each, lab, **who)
        for each, lab in zip(points, labs, strict=False)
        if each is not ...
    ]


def calculated(path, edits=()):
    """The first sheet by student and header. `edits` are typed in first, as (sheet, row, column, text)."""
    stored = list(openpyxl.load_workbook(path, data_only=True).active.values)
    model = ironcalc.load_from_xlsx(str(path), "en", "UTC")
    for edit in edits:
        model.set_user_input(*edit)
    model.evaluate()
    cells = [[model.get_cell_value(0, r + 1, c + 1) for c in range(len(row))] for r, row in enumerate(stored)]
    header, *rows = [[None if cell == "" else cell for cell in row] for row in cells]
    if not edits:
        assert rows == [pytest.approx(list(row)) for row in stored[1:]]
    return {row[1]: dict(zip(header, row, strict=True)) for row in rows}


def grades(course, edits=()):
    rows = calculated(course / "export/grades.xlsx", edits)
    return {name: (row[GRADE], row[LETTER]) for name, row in rows.items()}


def test_weights_a_dropped_lab_zeros_and_letters(desk, course):
    (course / "roster.csv").write_text("Nama\nAni\nBudi\nCitra\nDewi\nEka")
    graded = [*results("Ani", 40, 30, 45), *results("Budi", ..., 40, 34), *results("Citra", 50, 50)]
    said = desk.export(desk.store(course, *graded, *results("Dewi", 50, None, 50)), "--roster", "roster.csv")
    assert grades(course) == {
        "Ani": (87.14, "A"),  # (80 * 20 + 90 * 50) / 70
        "Budi": (72.5, "AB"),  # (80 * 30 + 68 * 50) / 80
        "Citra": (28.57, "E"),  # the exam is never dropped, and of two equal labs the heavier is
        "Dewi": (None, None),
        "Eka": (0, "E"),
    }
    assert "Budi (bagging): Never handed in" in said


def test_the_formulas_follow_what_is_typed(desk, course):
    said = desk.export(desk.store(course, *results("Ani", 40, 30)))
    assert "Nothing was graded as uas" in said
    assert grades(course) == {"Ani": (None, None)}
    exam, no_drop, lower_b = (0, 2, 6, "60"), (1, 6, 2, "0"), (1, 10, 1, "60")
    assert grades(course, [exam]) == {"Ani": (65.71, "B")}
    assert grades(course, [exam, no_drop]) == {"Ani": (64, "E")}
    assert grades(course, [exam, no_drop, lower_b]) == {"Ani": (64, "B")}


def test_a_half_rounds_up_to_the_next_letter(desk, course):
    (course / "course.yaml").write_text("term:\n  letters: {A: 80, B: 0}")
    desk.export(desk.store(course, *results("Ani", 40, 40, 40, 39.99, labs="abcd")))
    assert grades(course) == {"Ani": (80, "A")}


@pytest.mark.parametrize(
    ("other", "roster", "is_zero"),
    [
        ("Budi", None, True),
        ("ani_tugas2", None, False),
        ("lestariani", None, False),
        ("Kelompok Merah", None, False),
        ("Untitled0", None, False),
        ("Budi", "Nama\nAni Lestari\nBudi", True),
        ("Nini", "Nama\nAni Lestari\nBudi", False),
    ],
)
def test_no_zero_is_given_while_the_work_may_be_here_under_another_name(desk, course, other, roster, is_zero):
    (course / "course.yaml").write_text("term: {letters: {E: 0}}")
    (course / "roster.csv").write_text(roster or "")
    desk.store(course, *results("Ani Lestari", 50), *results(other, ..., 50))
    desk.export(course, *["--roster", "roster.csv"] * bool(roster))
    assert grades(course)["Ani Lestari"][0] == (50 if is_zero else None)


def test_work_of_no_known_assignment_holds_the_zero(desk, course):
    desk.store(course, *results("Ani", 50, 50, 50), *results("Budi", 50, 50), desk.result("Budi", 0, None))
    desk.export(course)
    assert grades(course)["Budi"] == (None, None)


def test_a_groups_grade_counts_for_each_member(desk, course):
    ani, budi = (results(name, 50, 50, number=name, moodle=n) for n, name in enumerate(("Ani", "Budi"), 1))
    team = desk.result("Merah", 25, "uas", moodle=7)
    team = replace(team, student=replace(team.student, members=(ani[0].student, budi[0].student)))
    desk.export(desk.store(course, *ani, *budi, team))
    assert grades(course) == dict.fromkeys(("Ani", "Budi"), (64.29, "E"))


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ("weights: {a: 20%, b: 0.8}", "course.yaml:2: .*give all a `%`"),
        ("letters: {A: 80, B: 70}", "below 70 has no letter"),
        ("letters: {A: 80, B: 80, E: 0}", "same grade"),
        ("letters: {A: 4, B: 3, E: 0}", "from 0 to 100"),
        ("weights: {bagging: 1}\n  drop_lowest: 1", "nothing would count"),
        ("weights: {bagging: 1}\n  never_drop: baging", "did you mean `bagging`"),
    ],
)
def test_unclear_rules_are_refused(desk, course, term, cause):
    (course / "course.yaml").write_text(f"term:\n  {term}")
    assert re.search(cause, desk.export(desk.store(course, *results("Ani", 50)), status=2))


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(
    weights=st.lists(st.sampled_from([1, 2, 2.5]), min_size=4, max_size=4),
    drop=st.integers(0, 3),
    kept=st.sets(st.sampled_from("abcd")),
    points=st.lists(
        st.lists(st.sampled_from([..., None, 0, 16.67, 25, 50]), min_size=4, max_size=4), max_size=6
    ),
)
def test_the_formulas_agree_with_the_stored_grades(tmp_path_factory, weights, drop, kept, points):
    term = Term(
        weights=dict(zip("abcd", weights, strict=True)),
        drop_lowest=drop,
        never_drop=[*kept],
        letters={"A": 50, "E": 0},
    )
    everyone = enumerate([[50] * 4, *points])
    graded = [each for n, own in everyone for each in results(f"S{n}", *own, labs="abcd", number=f"1{n}")]
    path = tmp_path_factory.mktemp("term") / "grades.xlsx"
    path.write_bytes(workbook(graded, [], term, Translator("en")).content)
    assert calculated(path)["S0"][GRADE] == 100

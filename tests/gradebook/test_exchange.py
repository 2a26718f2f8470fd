import pytest

from grader.cli import main
from grader.gradebook.book import Gradebook
from tests.builders.results import graded, mark, published, result

ANI, BUDI = result("ani"), result("budi")


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assistant(out, results, *marks):
    graded(out, results)
    with Gradebook(out) as book:
        book.decide(marks)
    return out


def hand_over(giver, taker):
    assert main(["marks", "export", f"{giver.name}.json", "--out", str(giver)]) == 0
    return main(["marks", "merge", "--out", str(taker), f"{giver.name}.json"])


def test_marks_merge_and_a_conflict_waits_for_a_person(tmp_path, capsys):
    one = assistant(tmp_path / "one", [ANI, BUDI], mark(ANI))
    two = assistant(tmp_path / "two", [ANI, BUDI], mark(ANI, points=5, by="Dua"), mark(BUDI, by="Dua"))
    assert hand_over(two, one) == 1
    shown = capsys.readouterr().out
    assert all(
        text in shown for text in ("Conflict: lab, ani, discussion", "15/20 by Asisten", "5/20 by Dua")
    )
    assert published(one)["ani"]["checks"]["discussion"]["status"] == "review"
    assert published(one)["budi"]["score"] == 25

    assistant(one, [], mark(ANI, points=10))
    assert hand_over(two, one) == 0  # the same marks again do not reopen it
    assert hand_over(one, two) == 0
    assert published(one) == published(two)
    assert published(two)["ani"]["score"] == 20


def test_equal_points_are_no_conflict_and_keep_both_comments(tmp_path):
    one = assistant(tmp_path / "one", [ANI], mark(ANI, comment="Clear"))
    two = assistant(tmp_path / "two", [ANI], mark(ANI, comment="Short"))
    assert hand_over(two, one) == 0
    assert sorted(published(one)["ani"]["checks"]["discussion"]["mark"]["comment"].split()) == [
        "Clear",
        "Short",
    ]


def test_marks_find_a_renamed_file_but_not_a_classmates_copy(tmp_path, capsys):
    copy = result("copier", content_hash=BUDI.content_hash)
    one = assistant(tmp_path / "one", [ANI, BUDI])
    graded(one, [result("ani_lestari", content_hash=ANI.content_hash), BUDI])
    two = assistant(tmp_path / "two", [ANI, copy], mark(ANI), mark(copy, points=0))
    hand_over(two, one)
    assert "kept for when it is graded here: lab, copier" in capsys.readouterr().out
    assert {name: row["score"] for name, row in published(one).items()} == {"ani_lestari": 25, "budi": 10}


def test_marks_find_the_right_one_of_two_namesakes(tmp_path):
    other = result("ani", content_hash="another Ani's")
    with Gradebook(tmp_path / "one") as book:
        book.store([ANI], tmp_path / "senin")
        book.store([other], tmp_path / "selasa")
    hand_over(assistant(tmp_path / "two", [other], mark(other)), tmp_path / "one")
    with Gradebook(tmp_path / "one") as book:
        scores = {each.student.distinction: each.score for each in book.final_results()}
    assert scores == {"senin/ani.ipynb": 10, "selasa/ani.ipynb": 25}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 2', '"format": 3', "newer version"),
        ('"points": 15', '"points": 150', "not a file of marks"),
        ('"points": 15', '"points": NaN', "not a file of marks"),
        ('"at": "', '"at": "last ', "not a file of marks"),
        ("{", "", "not a file of marks"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, capsys, old, new, cause):
    out = assistant(tmp_path / "feedback", [ANI], mark(ANI))
    main(["marks", "export", "marks.json"])
    file = out.parent / "marks.json"
    file.write_text(file.read_text().replace(old, new))
    assert main(["marks", "merge", "marks.json"]) == 2
    assert cause in capsys.readouterr().err


def test_export_does_not_overwrite_a_colleagues_file(tmp_path, capsys):
    for name, status in ("one", 0), ("two", 2):
        assistant(tmp_path / name, [ANI], mark(ANI))
        assert main(["marks", "export", "marks.json", "--out", name]) == status
    assert "Merge it first" in capsys.readouterr().err

"""`released/` holds a gradebook, a marks file and a kit as version 0.1.0 wrote them."""

import shutil
from pathlib import Path

import grader
from grader.cli import main
from grader.gradebook.backups import backups
from grader.gradebook.book import Gradebook
from tests.builders.results import graded, published, result

RELEASED = Path(__file__).with_name("released")
ANITA = result("anita", content_hash="work of ani")


def test_a_released_gradebook_opens_whole(tmp_path):
    shutil.copy(RELEASED / "gradebook.sqlite", tmp_path)
    with Gradebook(tmp_path) as book:
        final = [
            (it.student.key, it.score, it.awaits_person, it.comment, len(it.dismissed))
            for it in book.final_results()
        ]
        assert final == [
            ("eka", 70, False, "", 0),
            ("anita", 25, False, "Tidy", 0),
            ("budi", 18, True, "", 0),  # marked before he handed in again
            ("citra", 10, True, "", 1),
        ]
        assert [mark.points for mark in book.history(("lab", "anita"))] == [5, 15, None]
        book.store([result("dewi")])  # she had been removed
        assert book.final_result(("lab", "dewi")).score == 30
    assert backups(tmp_path)[0].stat().st_size == (RELEASED / "gradebook.sqlite").stat().st_size


def test_a_released_marks_file_finds_its_works(tmp_path):
    graded(tmp_path, [ANITA, result("budi"), result("dewi", content_hash="another Dewi's")])
    for _ in range(2):
        assert main(["marks", "merge", str(RELEASED / "marks.json"), "--out", str(tmp_path)]) == 0
    assert {name: row["score"] for name, row in published(tmp_path).items()} == {
        "anita": 25, "budi": 18, "dewi": 10,
    }  # fmt: skip
    with Gradebook(tmp_path) as book:
        assert len(book.all_marks()) == 7


def test_a_released_kit_checks_work(tmp_path):
    (tmp_path / "ani.md").write_text("# Report\n\n## Conclusion\n\nHeavier cars use more fuel.\n")
    checked = grader.check(
        tmp_path / "ani.md", assignment="lab", kit=RELEASED / "kit.zip", page=tmp_path / "p.html"
    )
    assert [(check.id, check.max_points) for check in checked.result.checks] == [
        ("sections", 10), ("hidden-1", 5), ("discussion", 20),
    ]  # fmt: skip

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from grader import cli
from grader.cli import main
from grader.files import BUNDLED_COURSE
from grader.gradebook.backups import backups
from grader.gradebook.book import Gradebook
from tests.builders.results import graded, mark, published, result

OUT = Path("feedback")
BOOK = OUT / "gradebook.sqlite"
ANI = result("ani")


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def give(points, *, backed_up=True):
    with Gradebook(OUT) as book:
        book.decide([mark(ANI, points=points)])
        if backed_up:
            book.back_up()


def spoil(table, column):
    with closing(sqlite3.connect(BOOK)) as database, database:
        database.execute(f"UPDATE {table} SET {column} = '{{broken'")


@pytest.mark.parametrize(
    "damage",
    [
        lambda: BOOK.write_bytes(b""),
        lambda: BOOK.write_bytes(BOOK.read_bytes()[:5000]),
        BOOK.unlink,
        lambda: spoil("results", "result"),
        lambda: spoil("marks", "mark"),
        lambda: spoil("works", "work"),
        lambda: spoil("memos", "value"),
    ],
    ids=["empty", "cut short", "missing", "a result", "a mark", "a work", "a memo"],
)
def test_a_damaged_gradebook_changes_nothing_and_one_command_restores_it(damage, capsys):
    graded(OUT, [ANI])
    give(15)
    assert main(["export"]) == 0
    damage()
    assert main(["export"]) == 2
    assert "grade restore feedback" in capsys.readouterr().err
    assert published(OUT)["ani"]["score"] == 25
    assert main(["restore"]) == main(["export"]) == 0
    assert published(OUT)["ani"]["score"] == 25


def test_restoring_passes_over_a_bad_backup_and_keeps_later_marks_that_can_be_read():
    graded(OUT, [ANI])
    give(1)
    give(2)
    backups(OUT)[0].write_bytes(b"damaged")
    give(3, backed_up=False)
    spoil("results", "result")
    assert main(["restore"]) == 0
    assert published(OUT)["ani"]["score"] == 13
    assert main(["restore", "--from", str(backups(OUT)[-1])]) == 0
    assert published(OUT)["ani"]["score"] == 11


def test_backups_are_thinned_out_but_each_day_keeps_one():
    graded(OUT, [ANI])
    give(1)
    yesterday = backups(OUT)[0].rename(OUT / "backups/gradebook-2000-01-01-120000.000-0.sqlite")
    for points in range(8):
        give(points)
    assert yesterday in backups(OUT)
    assert len(backups(OUT)) <= 5


@pytest.mark.parametrize("fate", ["moves along", "is deleted"])
def test_a_moved_course_keeps_its_roster(tmp_path, monkeypatch, fate):
    (tmp_path / "ml/class").mkdir(parents=True)
    (tmp_path / "ml/class/Contoh Ani.md").write_bytes(
        (BUNDLED_COURSE / "submissions/essay/contoh-dewi.md").read_bytes()
    )
    (tmp_path / "ml/roster.csv").write_text("NIM,Nama\n0211001,Contoh Ani\n")
    monkeypatch.chdir(tmp_path / "ml")
    command = ["class", "--assignment", "essay", "--jobs", "1", "--no-run"]
    assert main([*command, "--roster", "roster.csv"]) == 0
    monkeypatch.chdir(tmp_path)
    monkeypatch.chdir(Path("ml").rename("ml-2027"))
    if fate == "is deleted":
        Path("roster.csv").unlink()
    assert main(command) == 0
    assert [row["number"] for row in published(OUT).values()] == ["0211001"]


def test_ctrl_c_while_a_library_loads_is_no_traceback(monkeypatch):
    def interrupted(command):
        try:
            raise KeyboardInterrupt
        except KeyboardInterrupt as error:
            raise ImportError("initialization failed") from error

    monkeypatch.setattr(cli, "parser_for", interrupted)
    assert main(["review"]) == 130


def test_ctrl_c_in_the_first_slow_import_is_no_traceback():
    program = """
import sys
def interrupt(event, details):
    if event == "import" and details[0] in ("argparse", "re", "typing"):
        raise KeyboardInterrupt
sys.addaudithook(interrupt)
from grader.cli import main
sys.exit(main(["--help"]))
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stderr) == (130, "")

from grader.cli import main
from grader.gradebook.book import Gradebook
from tests.builders.results import check, graded, mark, published, result

ALIKE = [result(name) for name in ("ani", "budi", "citra", "dewi")]
OTHERWISE = result("eka", checks=(check("metrics", 4),))


def points(out):
    return [row["checks"]["metrics"]["points"] for row in published(out).values()]


def test_waiving_an_alarm_reaches_only_its_unmarked_students(tmp_path):
    graded(tmp_path, [*ALIKE, OTHERWISE])
    with Gradebook(tmp_path) as book:
        book.decide([mark(ALIKE[0], "metrics", 1)])
    assert main(["marks", "waive", "metrics", "--out", str(tmp_path)]) == 0
    assert points(tmp_path) == [1, 10, 10, 10, 4]
    assert published(tmp_path)["budi"]["findings"] == []


def test_two_ways_of_falling_short_need_a_choice(tmp_path, capsys):
    graded(tmp_path, [ALIKE[0], OTHERWISE])
    command = ["marks", "decide", "metrics", "7,5", "--out", str(tmp_path)]
    assert main(command) == 2
    choice = capsys.readouterr().err.splitlines()[1].split()[:4]
    assert main([*command[:3], "11", *command[4:], *choice]) == 2
    assert main([*command, *choice]) == 0
    assert points(tmp_path) == [7.5, 4]

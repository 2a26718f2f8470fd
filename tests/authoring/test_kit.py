import zipfile
from pathlib import Path

from grader.authoring.folder import open_course
from grader.files import BUNDLED_COURSE
from tests.builders.own_course import write

RUBRIC = """
# The SECRET is three clusters.
deadline: {due: 2030-01-01, timezone: WIB, extensions: {Contoh SECRET: 2030-01-05}}
checks:
  - {id: hidden-1, data: {set: iris}, points: 10}
  - {id: SECRET-k, title: SECRET, hint: SECRET, fit: {model: kmeans, k: 3}, points: "12,5", hidden: yes}
  - {id: sizes, show: {metrics: cluster_sizes}, points: 20}
  - {id: SECRET-remark, no_leak: true, points: 0, hidden: true}
  - include: ours
"""
FRAGMENT = """checks:
  - {id: prose, title: "null", claims: true, points: 5}  # SECRET
  - {id: SECRET-talk, manual: SECRET, points: 7, hidden: true}
"""


def test_a_kit_gives_nothing_away_and_keeps_the_total(grade):
    grade("init", ".")
    write({"rubrics/lab.yaml": RUBRIC, "rubrics/fragments/ours.yaml": FRAGMENT})
    write({"course.yaml": "language: id\npython: /SECRET/python\n"})
    grade("kit", "lab", "--out", "kit")
    files = {path.relative_to("kit").as_posix(): path for path in Path("kit").rglob("*") if path.is_file()}
    iris = ("iris.csv", "iris.uci.csv", "iris.seaborn-data.csv", "iris.data", "iris.headers")
    data = {f"reference/data/{name}" for name in (*iris, "README.md")}
    assert files.keys() == {"course.yaml", "rubrics/lab.yaml", *data}
    assert not any(b"SECRET" in path.read_bytes() for path in files.values())
    kit = open_course(Path("kit"))
    assert kit.settings.language == "id"
    assert [(c.entry.id, c.type, c.entry.points, c.entry.group) for c in kit.rubric("lab").checks] == [
        ("hidden-1", "data", 10, None),
        ("hidden-2", "manual", 12.5, "method"),
        ("hidden-3", "manual", 20, "results"),  # it is about the hidden model
        ("prose", "claims", 5, None),
        ("hidden-4", "manual", 7, "report"),
    ]


def test_every_visible_check_reads_back_the_same(grade):
    grade("kit", "--out", "kit")
    course, kit = open_course(BUNDLED_COURSE), open_course(Path("kit"))
    for name in course.rubric_files:
        ours, theirs = ([c.entry.model_dump() for c in each.rubric(name).checks] for each in (course, kit))
        assert ours == theirs
        assert not kit.expected(name).values


def test_only_a_kit_is_ever_replaced(grade):
    grade("kit")
    grade("kit", "association")
    with zipfile.ZipFile("kit.zip") as kit:
        assert [name for name in kit.namelist() if "rubrics" in name] == ["rubrics/association.yaml"]
    write({"class.zip": "work", "class/ani.py": "work"})
    assert "is not a kit" in grade("kit", "--out", "class.zip", status=2)
    assert "not an empty folder" in grade("kit", "--out", "class", status=2)

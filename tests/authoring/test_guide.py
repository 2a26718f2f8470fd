"""docs/instructor.md, run as it is written, and the pages that are generated from the code."""

import re
import runpy
import shlex
import shutil
import zipfile
from pathlib import Path

from tests.builders.own_course import DOCS, changed, not_passed, write

GUIDE = (DOCS / "instructor.md").read_text(encoding="utf-8")
SOLUTION = (DOCS / "tutorial/solution.py").read_text(encoding="utf-8")
COPIES = {
    "radius": changed(SOLUTION, "eps=0.25", "eps=0.3"),
    "circles": changed(SOLUTION, "make_moons", "make_circles"),
    "fewer": changed(SOLUTION, "n_samples=400", "n_samples=300"),
    "unscaled": changed(SOLUTION, "StandardScaler().fit_transform(points)", "points"),
    "miscounted": changed(SOLUTION, "len(set(labels[clustered]))", "len(set(labels))"),
    "terse": changed(changed(SOLUTION, "Number of clusters", "Clusters"), "Noise points", "Noise"),
    "unplotted": re.sub(r"(?m)^plt\..*\n", "", SOLUTION),
}


def test_the_tutorial_goes_from_a_solution_to_a_graded_class(grade):
    shutil.copytree(DOCS / "tutorial", ".", dirs_exist_ok=True)
    write({f"class/{name}.py": code for name, code in COPIES.items()})
    for command in "".join(re.findall(r"(?s)```sh\n(.*?)```", GUIDE)).splitlines():
        words, _, target = command.partition(" > ")
        printed = grade(*shlex.split(words)[1:])
        if target:
            assert printed == Path(target).read_text(encoding="utf-8")
        if words.startswith("grade new"):
            assert "Warning" not in printed and "left as a comment" not in printed

    lost = not_passed()
    assert lost["contoh-ani"] == {}
    assert lost["contoh-budi"].items() >= {"generator": "failed", "results": "partial"}.items()
    assert lost["radius"]["dbscan"] == "failed"
    assert lost["circles"]["generator"] == "review"  # the run fails later, at the silhouette
    assert lost["fewer"]["data"] == "failed"
    assert lost["unscaled"]["scaled"] == "failed"
    assert lost["miscounted"] == {"results": "review"}
    assert lost["terse"] == {}
    assert lost["unplotted"] == {"plot-clusters": "review"}


LIBRARY = """
import numpy as np

class Neighbours:
    def __init__(self, k):
        self.k = k

    def learn(self, x, y):
        self.x, self.y = x, y

    def guess(self, x):
        nearest = np.linalg.norm(x[:, None] - self.x, axis=2).argsort(axis=1)[:, : self.k]
        return np.array([np.bincount(row).argmax() for row in self.y[nearest]])
"""
WITH_LIBRARY = """
import campus
from sklearn.datasets import load_iris
x, y = load_iris(return_X_y=True)
model = campus.Neighbours(7)
model.learn(x[::2], y[::2])
print("nilai jitu: %.2f" % (model.guess(x[1::2]) == y[1::2]).mean())
"""


def test_a_course_adds_a_check_type_an_adapter_words_and_a_template(grade):
    examples = re.findall(r"(?s)```\w+\n(\{?# (\w+/\w+\.\w+).*?)```", GUIDE)
    check_type = re.search(
        r"(?s)```python\n(from grader import Case.*?)```", (DOCS / "api.md").read_text("utf-8")
    )
    write({name: text for text, name in examples} | {"checks/short_cells.py": check_type[1]})
    write({"class/ani/work.py": WITH_LIBRARY, "class/ani/campus.py": LIBRARY})
    write({"task.md": "Latih kNN dengan k = 7, lalu tampilkan nilai jitu pada data uji. Jelaskan."})
    grade("new", "knn", "--from", "class/ani/work.py", "--handout", "task.md")
    rubric = Path("rubrics/knn.yaml").read_text(encoding="utf-8")
    assert "fit: {model: knn, k: 7}" in rubric  # through the adapter
    assert "show: {metrics: accuracy, rows: test}" in rubric  # by the course's word
    own = "  - {id: tidy, short_cells: {lines: 0}, points: 5}\n"
    write({"rubrics/knn.yaml": changed(rubric, "}}\n    points: 15", "}}\n    points: 10") + own})

    grade("lint")
    assert '"short_cells"' in grade("lint", "--schema")
    grade("class", "--assignment", "knn")
    assert not_passed() == {"ani": {"tidy": "failed", "numbers-in-text": "review"}}
    assert any(
        "Laboratorium Statistika" in page.read_text("utf-8") for page in Path("feedback").rglob("*.html")
    )
    grade("kit")
    with zipfile.ZipFile("kit.zip") as kit:
        assert {"adapters/campus.py", "words/ours.toml"} < set(kit.namelist())
        assert not any(
            word in kit.read(name) for name in kit.namelist() for word in (b"short_cells", b"tidy")
        )


def test_the_generated_pages_are_current():
    for path, text in runpy.run_path(str(DOCS / "generate.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, f"{path.name} is stale. Run: python docs/generate.py"

"""Rubrics as people type them: understood, or refused by name and line."""

import random
import shutil
from pathlib import Path

import pytest

from grader.authoring.folder import open_course
from grader.course.specs import Bounds, Wanted
from grader.errors import UserError
from grader.files import BUNDLED_COURSE

STORED = (Path(__file__).parent / "format-1.yaml").read_text(encoding="utf-8")
PLAIN = """\
checks:
  - id: fit
    fit: {model: naive_bayes}
    points: 2.5
  - id: results
    show: {metrics: r2}
    tolerance:
      relative: 0.01
    points: 2.5
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(BUNDLED_COURSE / "rubrics/fragments", "rubrics/fragments")
    Path("reference/data").mkdir(parents=True)
    for name in ("iris.csv", "transaksi.csv"):
        shutil.copy(BUNDLED_COURSE / "reference/data" / name, "reference/data")
    entry = open_course(tmp_path).entry

    def read(text):
        Path("rubrics/lab.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        course = open_course(tmp_path)
        course.entry = entry  # slow to build
        return course.rubric("lab")

    return read


def edited(old, new):
    assert old in PLAIN
    return PLAIN.replace(old, new, 1)


def faults(load, text):
    with pytest.raises(UserError) as raised:
        load(text)
    return [line.partition("lab.yaml:")[2] for line in str(raised.value).splitlines()]


def test_format_1_reads_as_it_always_did(load):
    rubric = load(STORED)
    assert [check.entry.points for check in rubric.checks] == [0, 2, 3, 2.5, 2.5, 6, 4]
    assert rubric.wanted == [
        Wanted("knn", (("k", 3),)),
        Wanted("knn", (("k", 5),)),
        Wanted("tree", (), (("depth", Bounds(at_most=3)),)),
    ]
    split, results = rubric.checks[2].spec, rubric.checks[5]
    assert (split.train, split.stratified) == (0.7, True)
    assert (results.spec.metrics, results.entry.tolerance.relative) == (
        ("accuracy", "confusion_matrix"),
        0.005,
    )
    assert (rubric.header.limits.seconds, rubric.header.deadline.per_day) == (300, 0.1)


@pytest.mark.parametrize(
    "text",
    [
        edited("0.01", "0,01"),
        edited("0.01", "1%"),
        edited("0.01", "1,0 %"),
        edited("0.01", "1e-2"),
        edited("\n      relative: 0.01", " 1%"),
        edited("2.5", "2,5"),
        edited("2.5", '"2.5"  # half'),
        edited("naive_bayes", "Naive Bayes"),
        edited("naive_bayes", "“naive-bayes”"),
        edited("id: fit", "id: ‘fit’"),
        edited("r2", "[R²]"),
        "\ufeff---\n" + PLAIN.replace("\n", "  \r\n\r\n"),
        PLAIN.encode("utf-16"),
        edited("points: 2.5", "<<: &half {points: 2.5, id: other}").removesuffix("points: 2.5\n")
        + "<<: [*half]",
    ],
)
def test_other_spellings_read_the_same(load, text):
    assert [check.entry for check in load(text).checks] == [check.entry for check in load(PLAIN).checks]


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("points", "pionts", 4, "unknown key `pionts`; did you mean `points`?"),
        ("points", "Points", 4, "did you mean `points`?"),
        ("metrics", "metric", 6, "did you mean `metrics`?"),
        ("r2", "[r2, rsme]", 6, "did you mean `rmse`?"),
        ("r2", "[]", 6, "`metrics` is empty"),
        ("naive_bayes", "knn, k: {at_mots: 3}", 3, "did you mean `at_most`?"),
        ("naive_bayes", "knn, k: five", 3, "`five` is not a number"),
        ("naive_bayes", "boosting, rate: [0,01, 0,1]", 3, "write 0.01"),
        ("naive_bayes", "boosting, trees: 1.000", 3, "write 1000 or 1"),
        ("\n      relative: 0.01", " {relative: 0,01}", 7, "write 0.01"),
        ("\n      relative: 0.01", " 0,01", 7, "write `{absolute: 0.01}`"),
        ("0.01", "5", 8, "for a percentage write 5%"),
        ("0.01", "150%", 8, "not between 0% and 100%"),
        ("0.01", "lima", 8, "not a number"),
        ("2.5", "5%", 4, "`5%` is not a number"),
        ("2.5", "-1", 4, "greater than or equal to 0"),
        ("2.5", "", 4, "`points` has no value"),
        (" {model: naive_bayes}", "", 3, "`fit` has no value"),
        ("{model: naive_bayes}", "knn", 3, "`fit` needs keys with values"),
        ("    points: 2.5\n", "", 2, "`points` is missing"),
        ("    points", "\tpoints", 4, "does not allow a tab"),
        ("points: ", "points:\xa0", 4, "non-breaking spaces"),
        ("points: ", "points:", 4, "a space after its colon"),
        ("model: ", "model:", 3, "needs a space after its colon"),
        ("naive_bayes}", "naive_bayes", 3, "close every bracket"),
        ("  - id: results", "    id: results", 5, "`id` is given twice"),
        ("id: results", "id: fit", 5, "the id `fit` is used twice"),
        ("id: fit", "id: fit\n    title: {en: One, two}", 3, "a comma cuts the text"),
        ("id: fit", "id: fit\n    title: “Step 1: fit”", 3, '"quotes"'),
        ("id: fit", "id: fit\n    hidden: ya", 3, "`true` or `false`"),
        ("id: fit", "id: fit\n    runs: true", 2, "both `fit` and `runs`"),
        ("fit: {model: naive_bayes}", "runs: false", 3, "can only be `true`"),
        ("fit: {model: naive_bayes}", "runs: true", 6, "names no model"),
        ("metrics: r2", "metrics: r2, k: 3", 6, "belong to no model"),
        ("show: {metrics: r2}", "data: {set: irsi}", 6, "did you mean `iris`?"),
        ("show: {metrics: r2}", "data: {set: iris, response: species}", 6, "did you mean `Species`?"),
        ("checks:", "checks:\n  - include: written-results", 2, "did you mean `written-result`?"),
        ("checks:", "checks:\n  - {include: written-result, points: 3}", 2, "`include` stands alone"),
        ("checks:", "format: 2\nchecks:", 1, "newer than this program"),
    ],
)
def test_a_slip_is_refused_by_name_and_line(load, old, new, line, message):
    [fault] = faults(load, edited(old, new))
    assert fault.startswith(f"{line}: ")
    assert message in fault


def test_every_fault_is_reported_at_once(load):
    text = "totl: 5\n" + edited("naive_bayes", "bayes").replace("r2", "rsme").replace("0.01", "5")
    assert [fault.partition(":")[0] for fault in faults(load, text)] == ["1", "4", "9", "7"]


def test_a_rule_names_only_the_baskets_items(load):
    rubric = (
        "checks:\n- {id: a, data: {set: transaksi}, points: 1}\n- {id: b, rules: {rule: '%s'}, points: 1}"
    )
    assert load(rubric % "roti -> SUSU").checks[1].spec.rule == "roti -> SUSU"
    assert faults(load, rubric % "Roti, Sussu -> Susu") == [
        "3: the baskets have no item `Sussu`; did you mean `Susu`?"
    ]
    assert "other items on each side" in faults(load, rubric % "Roti -> Roti")[0]


def test_no_slip_of_the_hand_ends_in_a_crash(load):
    draw, refused = random.Random(1), 0
    for _ in range(300):
        at = draw.randrange(STORED.index("format: 1"), len(STORED))
        try:
            load(
                STORED[:at]
                + draw.choice(["", *":,-[]{}&*?%#'\t\n", "[]", "{}"])
                + STORED[at + draw.randrange(9) :]
            )
        except UserError as error:
            refused += 1
            assert all("lab.yaml:" in line for line in str(error).splitlines())
    assert refused > 150

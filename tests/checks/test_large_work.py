"""What is too large to read in full goes to a person: it is neither passed nor accused."""

from grader.document.model import Block, Document, Output, Place
from grader.pipeline import judgement
from grader.reading.printed.extent import MOST_READ, unread_parts

FIT = """
from sklearn.datasets import make_friedman1
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split
x, y = make_friedman1(200, noise=1, random_state=0)
a, b, c, d = train_test_split(x, y, test_size=0.2, random_state=1)
log = "".join(f"Iteration {i}\\n" for i in range(4000))

print("test MSE:", mean_squared_error(d, Ridge().fit(a, c).predict(b)))
"""
LOOP = """for alpha in range({first}, {first} + 120):
    print("test MSE:", mean_squared_error(d, Ridge(alpha).fit(a, c).predict(b)))
"""


def test_a_result_between_two_long_logs_is_neither_passed_nor_contradicted(grade):
    code = FIT + 'print(log + "test MSE: 12.3456\\n" + log)'
    verdict = grade("general", code, prose="## Conclusion\n\nThe test MSE is 12.3456.")
    assert verdict.unpassed["true-metrics"] == "review"
    assert "number_mismatch" not in {finding.kind for finding in verdict.result.findings}


def test_a_long_log_that_names_no_metric_costs_nothing(grade):
    assert grade("general", FIT + "print(log + log)").check("true-metrics").status == "passed"


def test_a_false_value_after_a_long_grid_is_not_passed(grade):
    grid = FIT + LOOP.format(first=2) + LOOP.format(first=122)
    assert grade("general", grid).check("true-metrics").status == "passed"
    assert grade("general", grid + 'print("test MSE:", 22 / 7)').check("true-metrics").status == "review"


def test_many_outputs_share_one_allowance():
    text = "0.25\n" * 10_000
    blocks = tuple(Block("code", "", Place(cell=n), outputs=(Output("text", text),)) for n in range(1, 101))
    unread = unread_parts(Document("work.ipynb", "notebook", blocks=blocks))
    assert 0 < 100 * len(text) - sum(len(part) for _, part in unread) <= MOST_READ


def test_judging_that_never_ends_leaves_every_check_to_a_person(grade, monkeypatch):
    def endless(*_):
        while True:
            pass

    monkeypatch.setattr(judgement, "MOST_SECONDS", 0.05)
    monkeypatch.setattr(judgement, "judge", endless)
    result = grade("general", "print('endless')").result
    assert {check.status for check in result.checks} == {"review"}
    assert not result.findings

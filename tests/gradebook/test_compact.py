from grader.checks.model import CheckResult, Item, Result
from grader.gradebook.compact import compact
from grader.intake.model import Student
from grader.language import verbatim


def result(why):
    item = Item(verbatim("MSE"), False, why=verbatim(why))
    check = CheckResult("mse", verbatim("Results"), "results", "failed", 0, 5, verbatim(why), (item,))
    return Result("ani.ipynb", Student("ani", "Ani"), "lab", "hash", "run", (check,))


def test_results_stay_equal_and_hold_common_wording_once():
    one, other = compact(result("too high")), compact(result("too low"))
    assert (one, other) == (result("too high"), result("too low"))
    assert one.checks[0].items[0].label is other.checks[0].items[0].label

import pytest

from grader.execution.model import CellError
from grader.facts.obstacles import find_obstacle
from grader.language import Translator


def obstacle(error):
    return find_obstacle(CellError(*error.split(": ", 1)), "python")


@pytest.mark.parametrize(
    ("error", "reason", "named"),
    [
        ("ModuleNotFoundError: No module named 'xgboost'", "package", "xgboost"),
        ("ImportError: Missing optional dependency 'xlrd'. Install xlrd", "package", "xlrd"),
        ("ExecutableNotFound: failed to execute PosixPath('dot'), make sure", "package", "dot"),
        ("FileNotFoundError: [Errno 2] No such file or directory: 'D:/a.csv'", "file", "D:/a.csv"),
        ("URLError: <urlopen error [Errno -3] Temporary failure in name resolution>", "network", "network"),
        ("StdinNotImplementedError: raw_input was called", "interactive", "person"),
        ("OSError: [Errno 18] Invalid cross-device link: 'a' -> 'b/a'", "refused", "cross-device"),
        ("UnicodeError: UTF-16 stream does not start with BOM", "format", "UTF-16"),
        ("ModuleNotFoundError: No module named 'sklearn.externals.six'", "version", "externals"),
        ("SyntaxError: Missing parentheses in call to 'print'.", "version", "print"),
    ],
)
def test_an_error_that_names_what_the_machine_lacks(error, reason, named):
    found = obstacle(error)
    assert found.reason == reason
    assert named in Translator("en")(found.message)


@pytest.mark.parametrize(
    "error", ["NameError: name 'x' is not defined", "KeyError: 'jenis'", "SyntaxError: invalid syntax"]
)
def test_other_errors_are_left_to_where_they_arose(error):
    assert obstacle(error) is None

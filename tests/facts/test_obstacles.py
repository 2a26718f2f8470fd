import json

import pytest

from grader.course.datasets import load_datasets
from grader.document.model import Output
from grader.execution.model import CellError
from grader.facts.obstacles import find_obstacle
from grader.facts.record import read_record
from grader.files import BUNDLED_COURSE
from grader.language import LANGUAGES, Translator

FOREIGN = load_datasets(BUNDLED_COURSE / "reference" / "data").foreign_columns
RAN = (Output("text", "0.95"),)
STOOD_IN = {
    "event": "accommodation",
    "cell": 1,
    "kind": "course_file",
    "asked": "D:/iris.csv",
    "used": "iris.csv",
}
READ = {"event": "values", "cell": 1, "scope": "data", "scalars": {"course_file": "iris.csv"}}


def obstacle(error, source="", saved=(), events=(), language="python"):
    record = read_record("\n".join(map(json.dumps, events)).encode())
    raised = CellError(*error.split(": ", 1))
    return find_obstacle(raised, source, language, record, saved, foreign_columns=FOREIGN)


@pytest.mark.parametrize(
    ("error", "reason", "named"),
    [
        ("ModuleNotFoundError: No module named 'xgboost'", "package", "xgboost"),
        ("ImportError: Missing optional dependency 'xlrd'. Use pip", "package", "xlrd"),
        ("FileNotFoundError: [Errno 2] No such file or directory: 'D:/a b.csv'", "file", "D:/a b.csv"),
        ("AttributeError: The '.style' accessor requires jinja2", "package", "jinja2"),
        ("ValueError: Cannot specify both 'axis' and 'index'/'columns'", "version", ""),
        ("FileNotFoundError: nilai.txt not found.", "file", "nilai.txt"),
        ("URLError: <urlopen error [Errno 1] Operation not permitted>", "network", ""),
        ("PermissionError: [Errno 13] Permission denied: '/content'", "refused", "/content"),
        ("StdinNotImplementedError: raw_input was called", "interactive", ""),
        ("ModuleNotFoundError: No module named 'sklearn.cross_validation'", "version", "cross_validation"),
        ("ImportError: cannot import name 'plot_confusion_matrix' from 'sklearn.metrics'", "version", ""),
        ("AttributeError: 'DataFrame' object has no attribute 'append'", "version", ""),
        ("AttributeError: `np.NaN` was removed in the NumPy 2.0 release.", "version", ""),
        ("TypeError: __init__() got an unexpected keyword argument 'multi_class'", "version", ""),
        ("TypeError: scatterplot() takes from 0 to 1 positional arguments but 2 were given", "version", ""),
    ],
)
def test_the_machines_errors_get_a_reason_in_every_language(error, reason, named):
    message = obstacle(error)
    assert message.key == f"obstacles.{reason}"
    assert all(named in Translator(language)(message) for language in LANGUAGES)


@pytest.mark.parametrize(
    "error",
    [
        "NameError: name 'rules_df' is not defined",
        "AttributeError: 'KMeans' object has no attribute 'label_'",
        "AttributeError: 'numpy.ndarray' object has no attribute 'append'",
        "KeyError: 'berat'",
        "SyntaxError: invalid syntax",
        "ZeroDivisionError: division by zero",
    ],
)
@pytest.mark.parametrize("saved", [(), RAN])
def test_the_students_own_errors_are_no_obstacle(error, saved):
    assert obstacle(error, "model.fit(X, y)", saved) is None


def test_an_error_that_was_handed_in_is_the_students():
    error = "FileNotFoundError: [Errno 2] No such file or directory: 'data.csv'"
    assert obstacle(error, saved=(Output("error", error),)) is None
    assert obstacle(error, saved=(Output("error", "KeyError: 'x'"),))


@pytest.mark.parametrize(
    "error",
    [
        "TypeError: KMeans.__init__() got an unexpected keyword argument 'n_cluster'",
        "ValueError: could not convert string to float: 'setosa'",
    ],
)
def test_a_librarys_refusal_is_a_slip_unless_the_cell_once_ran(error):
    assert obstacle(error) is None
    assert obstacle(error, saved=RAN).key == "obstacles.version"


def test_old_pandas_left_text_out_of_a_summary():
    assert (
        obstacle("ValueError: could not convert string to float: 'setosa'", "df.corr()").key
        == "obstacles.version"
    )


def test_a_missing_column_is_an_obstacle_only_if_the_data_may_differ():
    assert "iris.csv" in Translator("en")(obstacle("KeyError: 'jenis'", events=[STOOD_IN]))
    assert obstacle("KeyError: 'jenis'", saved=RAN, events=[READ])
    assert obstacle("KeyError: 'SepalLengthCm'", events=[READ])
    assert obstacle("KeyError: 'jenis'", events=[READ]) is None
    assert (
        obstacle("KeyError: 'jenis'", saved=(Output("error", "KeyError: 'jenis'"),), events=[STOOD_IN])
        is None
    )


@pytest.mark.parametrize(
    ("language", "error", "source", "is_obstacle"),
    [
        ("python", "KeyError: \"['sepal length (cm)'] not in index\"", "", True),
        ("python", "ValueError: Could not interpret value `variety` for `hue`.", "", True),
        ("python", "KeyError: \"['Unnamed: 0'] not found in axis\"", "", True),
        ("python", "KeyError: 'Species'", "", False),  # the course's file has it, so the code lost it
        ("python", "KeyError: 'diagnosis'", "", False),  # of another data set
        ("python", "KeyError: ''", "", False),
        ("r", "ERROR: object 'PetalWidthCm' not found", "", True),
        ("r", "ERROR: replacement has 0 rows, data has 150", "d$species <- factor(d$species)", True),
        ("r", "ERROR: replacement has 0 rows, data has 150", "d$Species <- factor(d$jenis)", False),
    ],
)
def test_the_course_lists_the_columns_of_other_editions(language, error, source, is_obstacle):
    assert bool(obstacle(error, source, events=[READ], language=language)) == is_obstacle

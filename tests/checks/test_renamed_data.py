"""Work that reads the course's data under another name."""

import pytest

TABLE = "hours,score\n" + "".join(f"{n},{3 * n + n % 4}\n" for n in range(30))
CODE = """
import pandas as pd
from sklearn.linear_model import LinearRegression
table = pd.read_csv("https://example.invalid/My%20marks%20-%20Sheet1.csv")
LinearRegression().fit(table[["hours"]], table["score"])
"""


@pytest.mark.parametrize(
    ("edit", "is_graded"),
    [
        (("", ""), True),
        (("https://example.invalid/", "C:/lab/"), True),
        (("LinearRegression().", 'table.to_csv("clean.csv")\nLinearRegression().'), True),
        (("import pandas", 'source = "https://example.invalid/study.csv"\nimport pandas'), True),
        (('"hours"', '"age"'), False),
        (("import pandas", 'other = "iris.csv"\nimport pandas'), False),
    ],
)
def test_its_columns_tell_which_data_set_is_meant(grade_by, edit, is_graded):
    code = CODE.replace("%20", " ") if "C:" in edit[1] else CODE
    checks = "runs: true\ndata: {set: study, response: score}"
    verdict = grade_by(checks, code, edit, files={"reference/data/study.csv": TABLE})
    assert (verdict.unpassed == {}) == is_graded
    assert verdict.proved == set()


def test_a_download_onto_the_course_s_own_file_keeps_it(grade_by):
    fetch = 'import urllib.request as web\nweb.urlretrieve("https://example.invalid/study.csv", "study.csv")'
    code = fetch + CODE.replace("https://example.invalid/My%20marks%20-%20Sheet1.csv", "study.csv")
    assert grade_by("runs: true", code, files={"reference/data/study.csv": TABLE}).unpassed == {}

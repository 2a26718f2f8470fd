"""Which file stands in for a path or an address, in both languages."""

import pytest

from grader.course.datasets import load_datasets
from grader.execution.model import Job

COURSES = "name,price\na,1\nb,2\n"
READ = {
    "python": "import pandas as pd\nprint(pd.read_csv({!r}).iloc[:, -1].sum())",
    "r": "cat(sum(rev(read.csv({!r}))[[1]]))",
}


@pytest.fixture
def run(graders, tmp_path):
    def run(language, code, own=None):
        (tmp_path / "courses").write_text(COURSES)
        (tmp_path / "own").write_text(own or "")
        files = {} if own is None else {"car data.csv": tmp_path / "own"}
        done = graders[True].runner.run(
            Job(language, {1: code}, files, {"car data.csv": tmp_path / "courses"})
        )
        if done.unavailable:
            pytest.skip("R is not installed")
        return done.cells[1].error or "".join(each.text for each in done.cells[1].outputs).strip()

    return run


@pytest.mark.parametrize("language", READ)
@pytest.mark.parametrize(
    ("asked", "own", "total"),
    [
        ("car_data.csv", None, "3"),
        ("https://example.invalid/uc?id=1c48", None, "3"),
        ("https://example.invalid/car%20data.csv", "name,price\na,10\n", "3"),
        ("https://example.invalid/car%20data.csv", "nama,harga\na,10\n", "10"),
        ("D:/kuliah/car data.csv", "name,price\na,10\n", "10"),
        ("D:/kuliah/car data.csv", "name,price,,\n,0,a,10\n", "3"),
        ("D:/kuliah/car data.csv", "<!DOCTYPE html>\n<html>\n", "3"),
        ("car data.csv", "name,price\na,10\n", "10"),
    ],
)
def test_the_file_that_is_read(run, language, asked, own, total):
    assert run(language, READ[language].format(asked), own) == total


@pytest.mark.parametrize(
    "download",
    [
        "!wget -O 'car data.csv' https://example.invalid/car_data.csv",
        "import wget\nwget.download('https://example.invalid/car%20data.csv');",
        "import gdown\ngdown.download(id='1c48', output='car data.csv');",
        "!gdown 1c48",
    ],
)
def test_a_download_replaces_a_broken_copy(run, download):
    assert run("python", f"{download}\n{READ['python'].format('car data.csv')}", own="name,price\n") == "3"


def test_a_folder_of_the_course_goes_to_code_that_names_it(tmp_path):
    for name in ("nilai.csv", "foto/latih/a.png", "__pycache__/x.pyc"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(COURSES)
    data = load_datasets(tmp_path)
    assert list(data.files_for("glob('D:/Foto/latih/*'); __pycache__")) == ["nilai.csv", "foto/latih/a.png"]
    assert list(data.files_for("fotografi = 1")) == ["nilai.csv"]

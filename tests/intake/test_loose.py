"""Loose data reaches one student at most."""

import json

import openpyxl
import pytest


def shared(intake):
    return {each.source: each.shared for each in intake.submissions if each.shared}


def told(intake):
    return {note.values["file"]: note.key.removeprefix("intake.") for note in intake.notes}


def test_a_file_goes_to_whom_it_is_named_after_or_to_its_only_reader(build):
    code = {
        "ani.py": "read('jantung.csv', 'semua.csv', 'data_budi.csv', 'data/anggur.csv')",
        "budi.py": "read('semua.csv'), glob('*.csv')",
        "citra/tugas.py": "read('jantung.csv')",
    }
    data = ["jantung.csv", "semua.csv", "data_budi.csv", "data/anggur.csv", "data/lain.csv", "x jantung.csv"]
    intake = build(code | dict.fromkeys(data))
    assert shared(intake) == {"ani.py": ("data/anggur.csv", "jantung.csv"), "budi.py": ("data_budi.csv",)}
    assert told(intake) == {
        "semua.csv": "wanted_by_several",
        "data/lain.csv": "nobodys_data",
        "x jantung.csv": "nobodys_data",
    }


def test_a_file_that_was_uploaded_to_colab_is_named_by_the_saved_output(build):
    notebook = json.loads(build.notebook("files.upload()"))
    notebook["cells"][0]["outputs"] = [{"text": ["Saving jantung.csv to jantung.csv"]}]
    intake = build({"ani.ipynb": json.dumps(notebook), "budi.py": None, "jantung.csv": None})
    assert shared(intake) == {"ani.ipynb": ("jantung.csv",)}


def test_one_file_gets_the_data_that_it_names(build):
    files = {"ani.py": "read('data/x.csv')"} | dict.fromkeys(["budi.py", "iris.csv", "data/x.csv"])
    assert shared(build(files, "ani.py")) == {"ani.py": ("data/x.csv",)}


@pytest.mark.parametrize("at", ["", "ani.py"])
@pytest.mark.parametrize(
    "header",
    ["Nama,Nilai", "NIM;UTS;UAS", "source,student,number,score", "Daftar\nN I M\tNama", "Nama,Nilai Akhir"],
)
def test_no_list_of_students_or_marks_is_given_even_to_code_that_names_it(build, at, header):
    code = "read('a.csv', 'b.xlsx', 'titanic.csv', 'rusak.xlsx')"
    root = build.write({"ani.py": code, "a.csv": header, "titanic.csv": "Name,Age", "rusak.xlsx": "x"})
    book = openpyxl.Workbook()
    book.active.append(["NIM", "Nama", "Nilai"])
    book.save(root / "b.xlsx")
    assert shared(build.read(root / at)) == {"ani.py": ("rusak.xlsx", "titanic.csv")}


def test_the_courses_file_comes_before_a_loose_one_and_after_a_students_own(build):
    code = "read('Mtcars.csv')"
    ani, budi = build(
        {"ani.py": code, "Mtcars.csv": "", "budi/a.py": code, "budi/Mtcars.csv": ""}
    ).submissions
    assert "Mtcars.csv" in ani.files_to_run_with(["iris.csv"])
    assert "Mtcars.csv" not in ani.files_to_run_with(["mtcars.csv"])
    assert "Mtcars.csv" in budi.files_to_run_with(["mtcars.csv"])


def test_a_list_is_the_students_own_data_only_in_a_folder_that_is_theirs(build):
    files = {"ani/a.py": "", "ani/lulus.csv": "NIM,IPK", "susulan/budi.py": "", "susulan/uts.csv": "NIM,UTS"}
    assert [sorted(each.files) for each in build(files).submissions] == [["a.py", "lulus.csv"], ["budi.py"]]

import io
import zipfile
from pathlib import PureWindowsPath

import pytest

from grader.intake import archive


def cause(intake):
    return intake.submissions[0].unreadable.key.removeprefix("intake.")


def test_nothing_is_written_outside(build):
    names = ["../../a.ipynb", str(build.folder / "b.csv"), "C:\\tugas\\..\\c.csv"]
    (ani,) = build({"ani.zip": names}).submissions
    assert len(ani.files) == 3
    assert all(path.resolve().is_relative_to(build.folder / "unpacked") for path in ani.files.values())
    assert sorted(path.name for path in build.folder.iterdir()) == ["class", "unpacked"]


def test_a_zip_that_grows_too_much_is_refused_unopened(build, monkeypatch):
    monkeypatch.setattr(archive, "ALWAYS_ALLOWED", archive.MB)
    intake = build({"ani.zip": {"a.ipynb": None, "x.csv": bytes(2 * archive.MB)}, "budi.ipynb": None})
    assert cause(intake) == "zip_too_large"
    assert intake.submissions[1].code == "budi.ipynb"
    assert not (build.folder / "unpacked").exists()


def test_too_many_files_are_refused_but_litter_is_not_counted(build):
    assert cause(build({"ani.zip": [f"{n}.png" for n in range(5001)]})) == "zip_too_many"
    assert build({"ani.zip": ["a.py"] + [f".venv/{n}.py" for n in range(5001)]}).submissions[0].code == "a.py"


def test_depth_is_limited(build):
    files = ["tugas.ipynb"]
    for _ in range(archive.MAX_NESTING):
        files = {"ani.zip": files}
    assert build(files).submissions[0].code == "tugas.ipynb"
    assert cause(build({"ani.zip": files})) == "zip_too_deep"
    assert cause(build({"ani.zip": ["a/" * 40 + "tugas.ipynb"]})) == "folder_too_deep"


def test_a_damaged_member_costs_only_its_student(build):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as whole:
        whole.writestr("ani.py", "x = 'intact'")
        whole.writestr("budi.py", "y = 1")
    intake = build({"export.zip": packed.getvalue().replace(b"intact", b"broken")}, "export.zip")
    assert (cause(intake), intake.submissions[1].code) == ("zip_member_broken", "budi.py")


def test_a_password_is_named_as_the_cause(build):
    packed = bytearray(build.content("", ["tugas.ipynb"]))
    packed[packed.index(b"PK\x01\x02") + 8] |= 1
    assert cause(build({"ani.zip": bytes(packed)})) == "zip_locked"


def test_a_resubmitted_zip_leaves_nothing_of_the_first(build):
    build({"ani.zip": ["satu.ipynb"]})
    assert list(build({"ani.zip": ["dua.ipynb"]}).submissions[0].files) == ["dua.ipynb"]


def test_a_zip_of_data_stays_a_file(build):
    (ani,) = build({"ani/tugas.py": None, "ani/iris.zip": ["iris.csv"]}).submissions
    assert sorted(ani.files) == ["iris.zip", "tugas.py"]


def test_names_from_a_mac_keep_their_accents(build):
    packed = build.content("", {"ReneXX.py": "1", "ani.py": "2"}).replace(b"XX", "\u0301".encode())
    assert build({"export.zip": packed}, "export.zip").submissions[0].student.name == "René"


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_odd_names_lose_no_file(build):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as whole:
        for name in ("a.py", "a.py", "b", "b/c.csv", "é" * 200 + ".csv"):
            whole.writestr(name, "1")
    assert len(build({"ani.zip": packed.getvalue()}).submissions[0].files) == 5


@pytest.mark.parametrize(
    "name", ["Apa itu KNN?.csv", 'a*"<b>|.csv', "jam 10:30.csv", "aux.csv", "data./x.csv"]
)
def test_a_name_that_windows_refuses_is_stored_under_another_and_kept(build, name):
    (ani,) = build({"ani.zip": {"a.py": "", name: "isi"}}).submissions
    stored = ani.files[name].relative_to(build.folder)
    assert ani.files[name].read_text() == "isi"
    assert not set(str(stored)) & set('?*"<>|:')
    assert not any(PureWindowsPath(part).is_reserved() or part.endswith(".") for part in stored.parts)


def test_a_stored_name_cannot_lead_out_of_the_work(build):
    (ani,) = build({"ani.zip": ["a.py", "\uf02e\uf02e/x.csv", "..\uf02fy.csv", "b\uf02fz.csv"]}).submissions
    assert not [name for name in ani.files if ".." in name.split("/") or name == "b/z.csv"]

"""What a file's name and its signature say of whose it is."""

import json

import pytest


def numbers(intake):
    return [each.student.number for each in intake.submissions]


@pytest.mark.parametrize("code", ["IF1840312", "if1840312", "1840312", "A11.2027.54"])
@pytest.mark.parametrize("in_a_folder", [False, True])
def test_a_code_that_the_whole_class_bears_is_nobodys_number(build, code, in_a_folder):
    files = [f"{code}_Ani.ipynb", f"{code}_Budi.ipynb", f"{code}_Budi.pdf", f"{code}_Citra_2110003.ipynb"]
    intake = build([f"{code}/{name}" for name in files] if in_a_folder else files)
    assert numbers(intake) == [None, None, "2110003"]
    assert [len(each.files) for each in intake.submissions] == [1, 2, 1]
    assert len({each.student.key for each in intake.submissions}) == 3


@pytest.mark.parametrize(
    ("stem", "number"),
    [
        ("IF1840312_Budi", None),
        ("NIM2110001", "2110001"),
        ("ani2110001", "2110001"),
        ("M0521001", "M0521001"),
    ],
)
def test_a_courses_code_is_known_by_its_form_in_one_file(build, stem, number):
    assert numbers(build([f"{stem}.ipynb"])) == [number]


@pytest.mark.parametrize("as_lines", [False, True])
@pytest.mark.parametrize(
    "top",
    [
        "# Regresi\nNama: Contoh Déwi\nNIM: 1",
        "Author: Contoh Dosen\n\n**Nama lengkap** : Contoh Déwi",
        "| Nama | : Contoh Déwi |",
        "<b>Name:</b>\xa0Contoh Déwi<br>",
    ],
)
def test_the_signature_is_read_from_the_cells(build, top, as_lines):
    cell = {"cell_type": "markdown", "source": top.splitlines(keepends=True) if as_lines else top}
    notebook = json.dumps({"metadata": {"widgets": "x" * 9000}, "cells": [cell]})
    assert build({"a.ipynb": notebook}).submissions[0].student.signed == "Contoh Déwi"


def test_work_signed_by_another_person_is_no_later_attempt(build):
    tops = {"2110001": "Contoh Ani", "2110001 (1)": "Contoh Budi"}
    intake = build({f"{name}.ipynb": build.notebook(f"# Nama: {top}") for name, top in tops.items()})
    assert (len(intake.submissions), [note.key for note in intake.notes]) == (2, ["intake.same_student"])

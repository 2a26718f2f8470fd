import json
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.environment import checked_requirement
from grader.environments.built import built_for, interpreters_of
from grader.environments.choosing import UnsolvableError, as_many_as_possible
from grader.execution.known_packages import known_packages
from grader.execution.packages import missing_in_python

GRADE = "class --assignment lab --jobs 1"


def hand_in(course, code, name="contoh-ani.py"):
    (course / "class" / name).write_text(code)


def version_in(course):
    code = "import contoh_known; print(contoh_known.VERSION, end='')"
    return subprocess.check_output([interpreters_of(course).python, "-c", code], text=True)


def status(course):
    return json.loads((course / "feedback/results.json").read_text())["submissions"][0]["checks"][0]["status"]


def test_grading_offers_the_environment_and_then_uses_it(course, command):
    hand_in(course, "import contoh_known\nmodel = contoh_known.VERSION.split()")
    assert "(contoh_known). Run `grade env`" in command(GRADE)
    assert status(course) == "review"
    assert "contoh_known: used by contoh-ani.py" in command("env class")
    assert "grade env" not in command(GRADE)
    assert status(course) == "passed"
    assert "nothing to install" in command("env class")


def test_grading_offers_older_libraries_when_code_that_worked_fails_for_several(course, command):
    output = {"output_type": "stream", "name": "stdout", "text": "2.0"}
    source = "import numpy\nprint(numpy.asfarray([1, 3]).mean())"
    cell = {"cell_type": "code", "source": source, "metadata": {}, "execution_count": 1, "outputs": [output]}
    for number in range(3):
        assert number == 0 or "year: 2024" not in command(GRADE)
        hand_in(
            course,
            json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]}),
            f"contoh-{'abc'[number]}.ipynb",
        )
    assert "machine has: 3" in command(GRADE)


def test_a_name_that_only_a_student_typed_needs_the_assistants_word(course, command):
    hand_in(course, "!pip install contoh_stranger\nimport contoh_known, contoh_stranger")
    assert "well-known packages: contoh_stranger" in command("env class")
    python = interpreters_of(course).python
    assert missing_in_python(["contoh_stranger"], python)
    command("env --add contoh_stranger class")
    assert not missing_in_python(["contoh_stranger", "contoh_known"], python)


def test_nothing_is_built_from_source_and_one_bad_package_stops_no_other(course, command, registry):
    hand_in(course, "import contoh_source, contoh_fussy, contoh_known")
    printed = command("env class")
    assert "contoh_source was left out, because it would have to be built" in printed
    assert "contoh_fussy was left out, because no version" in printed
    assert version_in(course) == "2.0"
    assert not (registry / "built").exists()


def test_a_later_class_keeps_the_packages_of_an_earlier_one(course, command):
    for package in ("contoh_known", "contoh_other", "contoh_rival"):  # the last two cannot be had together
        hand_in(course, f"import {package}")
        command("env class")
    assert not missing_in_python(["contoh_known", "contoh_other"], interpreters_of(course).python)


def test_the_solutions_are_read_too_and_a_dry_run_installs_nothing(course, command):
    (course / "reference/solutions/lab").mkdir(parents=True)
    (course / "reference/solutions/lab/solution.py").write_text("import contoh_known")
    assert "contoh_known: used by reference/solutions/lab" in command("env --dry-run")
    assert interpreters_of(course).python is None


@pytest.mark.parametrize(
    "wish", ["packages: [contoh_known==1.0]", "packages: contoh_known=1.0", "year: 2022"]
)
def test_work_is_run_only_on_the_versions_that_the_course_asks_for(course, command, wish):
    hand_in(course, "import contoh_known")
    (course / "course.yaml").write_text(f"environment:\n  {wish}")
    assert "Run `grade env`" in command(GRADE, status=2)
    command("env class")
    assert version_in(course) == "1.0"
    (course / "course.yaml").unlink()
    command("env")
    assert version_in(course) == "2.0"


def test_a_new_course_gets_its_libraries_before_its_first_rubric(course, command):
    shutil.rmtree(course / "rubrics")
    (course / "course.yaml").write_text("environment: {packages: [contoh_known==1.0]}")
    command("env")
    assert version_in(course) == "1.0"


def test_a_request_that_cannot_be_met_leaves_the_environment_as_it_was(course, command):
    hand_in(course, "import contoh_known")
    command("env class")
    assert "nothing was installed" in command("env --add contoh_nowhere", status=1)
    assert version_in(course) == "2.0"


@pytest.mark.parametrize(
    ("pin", "broken"), [("contoh_old_kernel", "traitlets"), ("contoh_old_plots", "matplotlib")]
)
def test_an_environment_is_ready_only_if_a_notebook_runs_in_it(course, command, pin, broken):
    (course / "course.yaml").write_text(f"environment:\n  packages: [{pin}==1.0]")
    for _ in ("as it is installed", "and when nothing is left to install"):
        printed = command("env", status=1)
        assert "Python: not ready" in printed and broken in printed
    (course / "course.yaml").unlink()
    assert "Python: ready" in command("env")


def test_an_interrupted_installation_is_not_used_until_it_is_finished(course, command):
    hand_in(course, "import contoh_known")
    command("env class")
    built_for(course, "python").begin()
    assert "incomplete" in command(GRADE, status=2)
    command("env")
    assert version_in(course) == "2.0"
    command("env --remove")
    assert interpreters_of(course).python is None


def test_r_comes_from_a_conda_channel_with_its_pins(course, command):
    hand_in(course, "library(contohKnown); library(contohAbsent); library(contohStranger)", "contoh-budi.R")
    (course / "course.yaml").write_text("environment: {r_packages: [contohKnown==1.0-1]}")
    printed = command("env class", status=1)  # this channel's R is only a folder
    assert "R: not ready" in printed
    assert "contohAbsent was left out, because the registry does not offer it" in printed
    assert "well-known packages: contohStranger" in printed
    assert (interpreters_of(course).r_home / "library/contohKnown/DESCRIPTION").read_text() == "1.0_1"


@pytest.mark.parametrize(
    "text", ["--index-url=x", "a @ file:///b", "../a", "a.whl", "a==1\n-e .", "c::a", ""]
)
def test_only_a_name_with_versions_can_be_asked_for(text):
    with pytest.raises(ValueError, match="not a package's name"):
        checked_requirement(text)


@pytest.mark.parametrize("language", ["python", "r"])
def test_every_implied_package_is_well_known(language):
    known = known_packages(language)
    assert known.signs.keys() <= known.requirements.keys()


def test_packages_that_r_loads_without_a_plain_library_line_are_found():
    code = 'lapply(c("psych", "contoh"), library, character.only = TRUE); train(y ~ ., d, method = "rf")'
    assert known_packages("r").implied_by(code) == {"psych", "randomForest"}


@settings(derandomize=True, deadline=None)
@given(st.permutations("abcdefg"), st.lists(st.sets(st.sampled_from("abcdefg"), min_size=1, max_size=2)))
def test_a_package_is_left_out_only_if_it_clashes_with_earlier_ones(names, clashes):
    def solve(chosen):
        if any(clash <= set(chosen) for clash in clashes):
            raise UnsolvableError
        return list(chosen)

    expected = []
    for name in names:
        expected += [] if any(clash <= {*expected, name} for clash in clashes) else [name]
    solution, left_out = as_many_as_possible(names, solve)
    assert (solution, set(left_out)) == (expected, set(names) - set(expected))

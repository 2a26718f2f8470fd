"""A file may hold other exercises and the handout's examples, beside the work that is graded."""

import json

import pytest

FILES = {
    "reference/data/study.csv": "hours,passed\n" + "".join(f"{n},{int(n % 7 > 2)}\n" for n in range(90)),
    "reference/data/pets.csv": "weight,cat\n" + "".join(f"{n * n},{int(n % 5 > 1)}\n" for n in range(70)),
}
CHECKS = """data: {set: study, response: passed}
fit: {model: [tree, forest]}
no_leak: true
show: {metrics: accuracy, rows: test}"""
START = """
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier
"""
EXERCISE = """
table = pd.read_csv("{name}.csv")
a, b, c, d = train_test_split(table.iloc[:, :1], table.iloc[:, 1], random_state=1)

print("Tree test accuracy:", DecisionTreeClassifier(random_state=0).fit(a, c).score(b, d))

forest = RandomForestClassifier(9, random_state=0).fit(a, c)
"""
SCORE = 'print("Forest test accuracy:", forest.score(b, d))\n'
PRACTICE = START + EXERCISE.format(name="pets") + SCORE
TASK = EXERCISE.format(name="study")


def with_handout(code):
    cells = [{"cell_type": "code", "source": cell, "metadata": {}} for cell in code.strip().split("\n\n")]
    return FILES | {"handouts/lab.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})}


def test_the_task_is_graded_and_the_practice_is_not(grade_by):
    assert grade_by(CHECKS, PRACTICE + TASK + SCORE, files=FILES).unpassed == {}


def test_the_practice_does_not_stand_in_for_a_score_that_the_task_lacks(grade_by):
    assert set(grade_by(CHECKS, PRACTICE + TASK, files=FILES).unpassed) == {"show"}


def test_a_model_that_only_the_practice_has_is_a_question(grade_by):
    verdict = grade_by(CHECKS, PRACTICE + TASK.partition("\nforest =")[0], files=FILES)
    assert (verdict.unpassed["fit"], verdict.unpassed["show"]) == ("review", "review")


def test_work_that_is_all_on_other_data_has_one_mistake(grade_by):
    assert grade_by(CHECKS, PRACTICE, files=FILES).unpassed == {"data": "failed"}


@pytest.mark.parametrize("first_try", [PRACTICE, START + TASK.replace("iloc[:, :1]", "iloc[:, :2]") + SCORE])
def test_an_earlier_model_proves_no_fault_while_a_later_one_did_not_run(grade_by, first_try):
    blocked = TASK.replace("a, b, c, d =", "import absent\ntable = absent.clean(table)\na, b, c, d =")
    verdict = grade_by(CHECKS, first_try + blocked + SCORE, files=FILES)
    assert verdict.proved == set()
    assert set(verdict.unpassed.values()) == {"review"}


GIVEN = (
    START
    + """
table = pd.read_csv("study.csv")
x, y = table[["hours"]], table.passed
print("Rows that passed:", y.sum() * 1.001)

print("Tree accuracy:", DecisionTreeClassifier(max_depth=2).fit(x, y).score(x, y))
"""
)


def test_a_fault_in_the_handout_does_not_hide_the_same_one_of_the_students(grade_by):
    own = "\nprint(RandomForestClassifier(9, random_state=0).fit(x, y).score(x, y))"
    verdict = grade_by("fit: {model: [tree, forest]}\nsplit: {}", GIVEN + own, files=with_handout(GIVEN))
    assert verdict.unpassed["split"] == "failed"


def test_the_students_own_score_counts_though_the_handout_shows_one_first(grade_by):
    own = "\nprint(DecisionTreeClassifier(max_depth=4).fit(x, y).score(x, y))"
    verdict = grade_by("show: {model: tree, metrics: accuracy}", GIVEN + own, files=with_handout(GIVEN))
    assert verdict.unpassed == {}


def test_a_value_that_only_the_handout_shows_is_a_question(grade_by):
    verdict = grade_by("value: {name: passed, equals: 51.051}", GIVEN, files=with_handout(GIVEN))
    assert (verdict.unpassed, verdict.faults) == ({"value": "review"}, set())


def test_an_example_on_typed_numbers_is_not_the_task(grade_by):
    example = """
rows, passed = [[n] for n in (1, 2, 3, 4, 5, 6)], [0, 0, 1, 0, 1, 1]
new = [[n] for n in (1.5, 2.5, 3.2, 4.4, 5.5, 7)]
print("Test accuracy:", DecisionTreeClassifier().fit(rows, passed).score(new, [0, 1, 1, 0, 1, 1]))
"""
    unshown = TASK.replace('print("Tree test accuracy:", ', "_ = (")
    checks = CHECKS.replace("[tree, forest]", "tree") + "\nsplit: {train: 75%}"
    assert set(grade_by(checks, START + example + unshown, files=FILES).unpassed) == {"show"}


OWN_FILE = "first,second\n" + "".join(f"{n / 7:.3f},{int(n % 7 > 2)}\n" for n in range(80))
BASELINE = (
    START
    + """
table = pd.read_csv("study.csv")
DecisionTreeClassifier().fit(table[["hours"]], table.passed)
globals()["x"] = table[["hours"]].to_numpy()[:80] ** 3 % 101
"""
)
FINAL = """
{}
a, b, c, d = train_test_split(x, [int(n % 7 > 2) for n in range(80)], test_size=23, random_state=1)
print("Tree test accuracy:", DecisionTreeClassifier(random_state=0).fit(a, c).score(b, d))
"""


@pytest.mark.parametrize("start", ['x = pd.read_csv("prepared.csv")[["first"]]', "pass"])
def test_a_model_that_only_seems_to_be_on_other_data_is_never_docked(grade_by, start):
    checks, code = "data: {set: study}\nshow: {model: tree, metrics: accuracy, rows: test}", BASELINE + FINAL
    verdict = grade_by(checks, code.format(start), files=FILES, beside={"prepared.csv": OWN_FILE})
    assert verdict.proved == set()
    assert "failed" not in verdict.unpassed.values()

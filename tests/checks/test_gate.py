"""The gate's table, and that nothing else makes points."""

import ast
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grader
from grader.checks.gate import Sight, decide
from grader.checks.model import Finding, Item, Outcome
from grader.checks.observing import clear, fault, joined, met, missing, unsure
from grader.document.model import Place
from grader.language import verbatim

LABEL, WHY, CELL = verbatim("label"), verbatim("why"), Place("work.ipynb", 2)
CUT_SHORT = Sight({"models": verbatim("cut short")})


def decided(outcome, sight=None, *, partial=True, charged=None):
    return decide(
        outcome, sight or Sight(), 10, partial=partial, charged=set() if charged is None else charged
    )


@pytest.mark.parametrize(
    ("outcome", "sight", "points", "suggested", "certain"),
    [
        (met(LABEL), CUT_SHORT, 10, None, []),
        (clear(LABEL), None, 10, None, []),
        (clear(LABEL), CUT_SHORT, None, 10, []),
        (fault(LABEL, "wrong_split", WHY), CUT_SHORT, 0, None, [True]),
        (fault(LABEL, "wrong_metric", WHY, basis="derived"), None, 0, None, [True]),
        (fault(LABEL, "number_mismatch", WHY, basis="read"), None, None, 0, [False]),
        (missing(LABEL, "missing_configuration", WHY), None, 0, None, [True]),
        (missing(LABEL, "missing_configuration", WHY), CUT_SHORT, None, 0, []),
        (missing(LABEL, "missing_figure", WHY, among="plots"), CUT_SHORT, 0, None, [True]),
        (joined([met(LABEL), unsure(LABEL, WHY, likely=False)]), None, None, 5, []),
        (unsure(LABEL, WHY), None, None, None, []),
        (Outcome((Item(LABEL, None, why=WHY),), (Finding("own", WHY),)), None, None, None, [False]),
        (Outcome((Item(LABEL, False, why=WHY),), (Finding("own", WHY),)), None, 0, None, [True]),
    ],
)
def test_the_table(outcome, sight, points, suggested, certain):
    decision = decided(outcome, sight)
    assert (decision.points, decision.suggested_points) == (points, suggested)
    assert [finding.certain for finding in decision.findings] == certain


def test_a_mistake_costs_its_points_once():
    charged, slip = set(), fault(LABEL, "wrong_metric", WHY, cause="rmse:no_root")
    assert [decided(slip, charged=charged).points for _ in range(2)] == [0, 10]


def test_a_mistake_that_was_only_suggested_excuses_no_other():
    charged = set()
    decided(fault(LABEL, "wrong_metric", WHY, cause="slip", basis="read"), charged=charged)
    assert decided(fault(LABEL, "wrong_metric", WHY, cause="slip"), charged=charged).points == 0


def test_a_fault_in_the_handouts_cell_costs_nothing():
    decision = decided(fault(LABEL, "preprocessing_leak", WHY, CELL), Sight(given=(CELL,)))
    assert (decision.points, decision.findings) == (10, ())


ITEMS = st.builds(
    Item,
    st.just(LABEL),
    st.sampled_from([True, False, None]),
    why=st.just(WHY),
    kind=st.just("wrong_metric"),
    basis=st.sampled_from(["observed", "derived", "read"]),
    absent=st.sampled_from([None, "models", "plots"]),
    likely=st.sampled_from([True, False, None]),
)


@settings(derandomize=True, max_examples=200)
@given(st.lists(ITEMS, min_size=1, max_size=4), st.booleans())
def test_points_are_lost_only_on_proof(items, partial):
    decision = decided(Outcome(tuple(items)), CUT_SHORT, partial=partial)
    proofs = [
        item for item in items if item.met is False and item.basis != "read" and item.absent != "models"
    ]
    assert proofs or decision.points in (None, 10)
    assert bool(proofs) == any(finding.certain for finding in decision.findings)
    assert decision.points != 10 or all(item.met and item.absent != "models" for item in items)


def test_only_the_gate_decides_and_only_scoring_asks_it():
    package, makers = Path(grader.__file__).parent, {"Decision": set(), "decide": set(), "CheckResult": set()}
    for path in (
        path for part in ("checks", "facts", "reading", "linking") for path in (package / part).rglob("*.py")
    ):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in makers:
                makers[node.func.id].add(path.name)
    assert makers == {"Decision": {"gate.py"}, "decide": {"scoring.py"}, "CheckResult": {"scoring.py"}}

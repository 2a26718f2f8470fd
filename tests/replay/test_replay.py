"""Each verdict on the example class is as frozen. `UPDATE_VERDICTS=1 pytest tests/replay` freezes anew."""

import os
import shutil
from pathlib import Path

import pytest

import grader

ROOT = Path(__file__).parents[2]
FROZEN = Path(__file__).with_name("verdicts.tsv")


def verdicts(results):
    for result in sorted(results, key=lambda result: result.source):
        for check in (check for check in result.checks if not check.manual):
            kinds = sorted({finding.kind + "?" * (not finding.certain) for finding in check.findings})
            points = check.suggested_points if check.points is None else check.points
            fields = result.source, check.id, check.status, "" if points is None else f"{points:g}", *kinds
            yield "\t".join(fields).rstrip() + "\n"


@pytest.mark.skipif(not shutil.which("R"), reason="R is not installed")
def test_no_verdict_moves_unseen(tmp_path):
    now = list(verdicts(grader.grade(ROOT / "submissions", out=tmp_path, jobs=1)))
    if os.environ.get("UPDATE_VERDICTS"):
        FROZEN.write_text("".join(now), encoding="utf-8")
    assert now == FROZEN.read_text(encoding="utf-8").splitlines(keepends=True)

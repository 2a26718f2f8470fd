"""Older Linux, and the cold kernels and the R of Windows and macOS."""

from dataclasses import replace

import pytest

from grader.execution import launch, r_kernel
from grader.execution import runner as runner_module
from grader.execution.runner import Runner
from grader.facts.events import RandomEvent
from grader.facts.record import read_record

needs_r = pytest.mark.skipif(bool(r_kernel.why_unavailable()), reason="needs R")


def test_files_and_folders_can_be_moved_under_landlock_1(monkeypatch, run, shown):
    monkeypatch.setattr(runner_module, "landlock_version", lambda: 1)
    result = run(
        "import os; from pathlib import Path\n"
        "os.makedirs('a/b'); os.mkdir('c'); Path('x').write_text('1'); Path('a/b/x').write_text('2')\n"
        "os.replace('x', 'a/b/x'); Path('a/b').rename('c/d')\n"
        "print(sorted(map(str, Path().rglob('*'))), Path('c/d/x').read_text())",
        "os.rename('c/d/x', 'a')",
        "print(sorted(map(str, Path().rglob('*'))))",
    )
    assert shown(result) == "['a', 'c', 'c/d', 'c/d/x'] 1"
    assert result.cells[2].error.name == "IsADirectoryError"
    assert shown(result, 3) == "['a', 'c', 'c/d', 'c/d/x']"


@needs_r
def test_r_can_move_a_file_under_landlock_1(monkeypatch, runner, job, shown):
    monkeypatch.setattr(runner_module, "landlock_version", lambda: 1)
    code = "dir.create('a'); writeLines('1', 'x'); cat(file.rename('x', 'a/x'), dir(recursive = TRUE))"
    assert shown(runner.run(replace(job(code), language="r"))) == "TRUE a/x"


def test_what_a_library_draws_as_it_is_imported_is_not_the_works(monkeypatch, job):
    monkeypatch.setattr(launch, "launcher_for", lambda python, _: launch.OrdinaryLauncher(python))
    cells = ("import rich.style", "import random, rich.table; random.random(); import rich.tree")
    with Runner(confine=False) as cold:
        record = read_record(cold.run(job(*cells)).record)
    assert [(event.cell, event.seeded) for event in record.of(RandomEvent)] == [(2, False)]


def test_the_newest_r_is_found_where_its_installer_puts_it(monkeypatch, tmp_path):
    for version in ("4.9.0", "4.10.1"):
        program = tmp_path / f"R/R-{version}/bin/Rscript"
        program.parent.mkdir(parents=True)
        program.write_text(f"#!/bin/sh\nprintf 'R version {version}\\n/home\\n/share\\n/etc\\n/library\\n'")
        program.chmod(0o755)
    monkeypatch.setenv("ProgramFiles", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("R_HOME", raising=False)
    assert r_kernel.installation.__wrapped__().version == "R version 4.10.1"

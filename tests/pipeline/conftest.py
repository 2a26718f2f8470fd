import os
import sys
import tempfile
from pathlib import Path

import pytest

from tests.builders.line_lab import make_course


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """An empty working folder, and a temporary one that takes the pages with it."""
    (tmp_path / "desk").mkdir()
    monkeypatch.chdir(tmp_path / "desk")
    temporary = tempfile.TemporaryDirectory()  # short, for the sockets in it
    monkeypatch.setenv("TMPDIR", temporary.name)
    monkeypatch.setattr("tempfile.tempdir", temporary.name)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    with temporary:
        yield tmp_path / "desk"


@pytest.fixture
def kit(tmp_path):
    return make_course(tmp_path / "kit")

"""The guides' commands, run on the files that they name."""

import re
import shlex
import shutil

import pytest

from grader.cli import main
from grader.files import BUNDLED_COURSE
from tests.builders.line_lab import command

EXAMPLES = BUNDLED_COURSE / "submissions"


def blocks(guide, kind):
    return re.findall(
        rf"(?s)```{kind}\n(.*?)```", (BUNDLED_COURSE / "docs" / guide).read_text(encoding="utf-8")
    )


@pytest.mark.parametrize(("guide", "language"), [("student.md", "en"), ("student.id.md", "id")])
def test_the_commands_work_and_print_what_the_guide_shows(desk, tmp_path, capsys, guide, language):
    assert main(["init", str(tmp_path / "course")]) == 0
    (tmp_path / "course" / "course.yaml").write_text(f"language: {language}")
    assert command("kit", cwd=tmp_path / "course").returncode == 0
    shutil.move(tmp_path / "course" / "kit.zip", desk)
    shutil.copy(EXAMPLES / "bagging" / "contoh-budi.ipynb", "tugas.ipynb")
    shutil.copy("tugas.ipynb", (desk / "tugas").mkdir() or "tugas")
    shutil.copy(EXAMPLES / "essay" / "contoh-dewi.md", "laporan.md")
    capsys.readouterr()

    lines = [
        line for block in blocks(guide, "sh") for line in block.splitlines() if line.startswith("grade ")
    ]
    assert len(lines) >= 3
    for line in lines:
        words = shlex.split(line, comments=True)[1:]
        assert main(words) == (words[0] == "check"), line  # the example has a mistake
    *shown, _ = blocks(guide, "text")[0].splitlines()  # the page's path differs
    assert capsys.readouterr().out.splitlines()[: len(shown)] == shown

    (cell,) = blocks(guide, "python")
    names = {}
    exec(cell.replace("grader.check", "checked = grader.check"), names)
    assert names["checked"].summary.splitlines()[:-1] == shown

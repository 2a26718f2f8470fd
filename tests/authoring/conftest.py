import pytest

from grader.cli import main


@pytest.fixture
def grade(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        ended = main([str(word) for word in words])
        printed = "".join(capsys.readouterr())
        assert ended == status, printed
        return printed

    return run

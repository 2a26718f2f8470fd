from grader.execution import environment, r_kernel
from grader.execution.runner import Runner


def test_it_draws_a_plot_tries_the_folders_and_lists_what_a_class_lacks(course, command):
    (course / "class/contoh-ani.py").write_text("import numpy, contoh_hilang\nprint(1)\n")
    (course / "class/contoh-budi.R").write_text("library(stats)\nlibrary(contohHilang)\n")
    printed = command("doctor class")
    assert printed.count("ran and drew a plot") == (1 if r_kernel.why_unavailable() else 2)
    assert "yes: Python 3" in printed
    assert "Folders yes" in printed
    assert "1 missing contoh_hilang: used by contoh-ani.py" in printed
    assert "1 missing contohHilang: used by contoh-budi.R" in printed


def test_a_folder_that_the_sandbox_leaves_open_is_named(course, command, monkeypatch):
    request = Runner._request

    def leaky(*arguments):
        asked = request(*arguments)
        return asked | {"hidden": [], "readable": [*asked["readable"], str(course / "class")]}

    monkeypatch.setattr(Runner, "_request", leaky)
    monkeypatch.setattr(r_kernel, "installation", lambda _: None)
    assert f"Students' code can open {course / 'class'}." in command("doctor class")


def test_a_python_that_is_too_old_is_refused_in_words(course, command):
    old = course / "python"
    old.write_text("""#!/bin/sh\necho '["3.10.13 (main)", []]'""")
    old.chmod(0o755)
    assert "is Python 3.10.13, and students' work needs 3.11" in command(f"doctor --python {old}", status=2)
    environment.version_and_folders.cache_clear()

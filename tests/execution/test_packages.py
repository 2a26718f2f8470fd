from grader.cli import main
from grader.execution.packages import imported_by


def test_python_imports_are_found_in_code_that_does_not_parse():
    code = (
        "!pip install x\nimport os.path, numpy as np  # import no\n  from a.b import (\n"
        'from . import own\nx = 1; import c\nfrom google.colab import drive\n"""\nimport prose\n"""'
    )
    assert imported_by(code, "python") == {"os", "numpy", "a", "c"}


def test_r_packages_are_found_however_they_are_loaded():
    code = 'library(a.b); require("c")\nd::f(1) # library(no)\nlibrary(each, character.only = TRUE)'
    assert imported_by(code, "r") == {"a.b", "c", "d"}


def test_doctor_lists_what_a_class_lacks(tmp_path, capsys):
    (tmp_path / "contoh-ani.py").write_text("import numpy, contoh_hilang\nprint(1)\n")
    (tmp_path / "contoh-budi.R").write_text("library(stats)\nlibrary(contohHilang)\n")
    assert main(["doctor", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "yes: Python 3" in printed
    assert "contoh_hilang: used by contoh-ani.py" in printed
    assert "install.packages(c('contohHilang'))" in printed
    assert "numpy" not in printed

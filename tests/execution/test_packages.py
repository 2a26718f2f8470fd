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
    assert imported_by("library (a)\nrequire(package = b)", "r") == {"a", "b"}
    assert imported_by('p_load(a, "b")\ndata(Auto, package = "c")', "r") == {"a", "b", "c"}

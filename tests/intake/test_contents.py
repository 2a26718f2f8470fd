import pytest


@pytest.mark.parametrize(
    ("chosen", "other", "why"),
    [
        ("tugas.ipynb", "Untitled.ipynb", "not_draft"),
        ("tugas.ipynb", "Copy of tugas.ipynb", "not_draft"),
        ("tugas.ipynb", "lama/tugas.ipynb", "not_draft"),
        ("jawaban.ipynb", "soal.ipynb", "not_handout"),
        ("tugas.ipynb", "tugas.py", "notebook"),
        ("tugas_revisi.ipynb", "tugas.ipynb", "final"),
        ("tugas (2).ipynb", "tugas (1).ipynb", "version"),
        ("bagging.ipynb", "analisis.ipynb", "assignment"),
    ],
)
def test_the_choice_among_candidates_is_explained(build, chosen, other, why):
    files = {chosen: build.notebook("x"), other: build.notebook("a longer piece of code")}
    (ani,) = build({f"bagging/ani/{name}": content for name, content in files.items()}).submissions
    assert ani.code == chosen
    assert ani.notes[0].values["others"] == [other]
    assert ani.notes[0].values["why"].key == f"intake.why_{why}"


def test_code_counts_and_not_the_size_of_a_file(build):
    files = {
        "a.ipynb": build.notebook("x") + " " * 999,
        "b.ipynb": build.notebook("x = 1"),
        "final.ipynb": "{",
    }
    assert build({f"ani/{name}": content for name, content in files.items()}).submissions[0].code == "b.ipynb"


def test_a_script_that_is_imported_is_not_the_work(build):
    intake = build(
        {
            "ani/main.R": 'source("alat.R")',
            "ani/alat.R": "x <- 1\n" * 9,
            "budi.py": "import utils",
            "utils.py": "",
        }
    )
    assert [(each.code, each.notes) for each in intake.submissions] == [("main.R", ()), ("budi.py", ())]
    assert intake.submissions[1].shared == ("utils.py",)


def test_reports_leave_out_what_the_student_did_not_write_as_one(build):
    names = ["tugas.html", "laporan.docx", "laporan.pdf", "Modul 3.pdf", "README.md", "coba.Rmd", "coba.html"]
    files = dict.fromkeys(names) | {"tugas.Rmd": "read.table('belanja.txt')", "belanja.txt": "roti susu"}
    (ani,) = build({f"ani/{name}": content for name, content in files.items()}).submissions
    assert ani.reports == ("laporan.docx", "tugas.html")


@pytest.mark.parametrize("name", ["ani", "Tugas 1. Ani", "ani.ipynb.txt", "ani.ipynb.json"])
def test_a_notebook_without_its_suffix_is_recognised(build, name):
    (ani,) = build({name: build.notebook()}).submissions
    assert (ani.source, ani.files[ani.code].suffix) == (name, ".ipynb")
    assert ani.files[ani.code].read_text() == build.notebook()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (["ani.rar"], "unsupported"),
        (["ani.DOC"], "unsupported"),
        (["ani.tar.gz"], "unsupported"),
        ({"ani.zip": "not a zip"}, "zip_broken"),
        ({"ani.zip": []}, "empty"),
        (["ani/foto.png"], "no_work"),
        ({"ani.zip": ["foto.png"]}, "no_work"),
    ],
)
def test_what_cannot_be_read_still_gets_a_submission(build, files, cause):
    (ani,) = build(files).submissions
    assert (ani.student.name, ani.unreadable.key) == ("ani", f"intake.{cause}")


def test_an_unreadable_report_does_not_hold_up_the_code(build):
    (ani,) = build(["ani.ipynb", "ani.doc"]).submissions
    assert (ani.code, ani.unreadable, ani.notes[0].key) == ("ani.ipynb", None, "intake.unsupported")


def test_a_text_file_with_an_address_is_a_link(build):
    (ani,) = build({"ani.txt": "Link: https://example.org/ani."}).submissions
    assert (ani.link, ani.reports, ani.unreadable) == ("https://example.org/ani", (), None)


def test_papers_that_the_student_read_are_neither_classmates_nor_reports(build):
    names = ["tugas.ipynb", "Laporan.pdf", "Breiman 1996.pdf", "Friedman 1991.pdf", "referensi/Hastie.pdf"]
    (ani,) = build([f"ani/{name}" for name in names]).submissions
    assert ani.reports == ("Laporan.pdf",)
    assert ani.notes[0].values["files"] == names[2:]


def test_loose_text_that_code_reads_is_data(build):
    intake = build({"ani.py": "open('belanja.txt')", "belanja.txt": "roti susu", "budi.txt": "Pendahuluan"})
    assert [(each.source, each.shared) for each in intake.submissions] == [
        ("ani.py", ("belanja.txt",)),
        ("budi.txt", ()),
    ]


@pytest.mark.parametrize(
    ("main", "line", "helper"),
    [
        ("tugas.ipynb", "%run alat.ipynb", "alat.ipynb"),
        ("tugas.ipynb", '%run -i "./Alat Bantu.ipynb"', "Alat Bantu.ipynb"),
        ("tugas.ipynb", "import import_ipynb\nimport alat", "alat.ipynb"),
        ("tugas.Rmd", '```{r child = "alat.Rmd"}', "alat.Rmd"),
    ],
)
def test_a_notebook_that_another_one_runs_is_not_the_work(build, main, line, helper):
    wrap = build.notebook if main.endswith("ipynb") else str
    (ani,) = build({f"ani/{main}": wrap(line), f"ani/{helper}": wrap("x = 1\n" * 99)}).submissions
    assert (ani.code, ani.notes) == (main, ())


def test_a_read_me_is_the_report_where_there_is_no_other(build):
    files = {
        "ani/tugas.R": "x <- 1",
        "ani/README.md": None,
        "ani/data/README.md": None,
        "ani/Readme.txt": None,
    }
    (ani,) = build(files).submissions
    assert ani.reports == ("README.md",)

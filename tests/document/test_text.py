import pytest


def printed(document):
    return [(block.text, [(o.text, o.line) for o in block.outputs]) for block in document.code]


def test_knitr_outputs_comments_and_bare_names(read):
    source = "## latih model\nm <- lm(y ~ x,\n  data = d)\nm\n\n## Call: lm\n\nrmse\n## [1] 2.5\n"
    assert printed(read("a.txt", source)) == [
        ("## latih model\nm <- lm(y ~ x,\n  data = d)\nm", [("Call: lm", 6)]),
        ("rmse", [("[1] 2.5", 9)]),
    ]


def test_a_console_transcript(read):
    source = "> x <- c(1,\n+ 2)\n> summary(x)\n Min. Max.\n 1.0 2.0\n\nRata-ratanya 1,5."
    document = read("a.txt", source)
    assert printed(document) == [("x <- c(1,\n2)\nsummary(x)", [(" Min. Max.\n 1.0 2.0", 4)])]
    assert document.blocks[-1].kind == "prose"


def test_python_prints(read):
    source = "import numpy as np\nfor k in ks:\n    print('MSE:', mse(k))\nMSE: 2.5\nMSE: 2.1\n\nSelesai."
    assert printed(read("a.txt", source))[0][1] == [("MSE: 2.5\nMSE: 2.1", 4)]


@pytest.mark.parametrize(
    "line",
    [
        "summary() menampilkan koefisien",
        "linout = TRUE: fungsi aktivasi linear",
        "MSE = 1.1805\nRMSE = 1.0865",
        "y = f(x)",
        "Pohon (rpart) lebih buruk",
        "https://contoh.example/a(b)",
        "Gambar 3 menampilkan sebaran galat.",
        "1. Membuka data\n\n2. Membagi data",
        "27 Oktober 2026",
        "Laporan Boosting\nKelompok 4\n2 Januari 2027",
        "1.1 Latar Belakang ........ 3",
        "Nama\t: Contoh Satu\nKelas\t: B",
    ],
)
def test_prose_that_resembles_something_else(read, line):
    assert {block.kind for block in read("a.txt", line).blocks} == {"prose"}


@pytest.mark.parametrize(
    "table",
    [
        "Model\tMSE uji\tMAE uji\nkNN k = 5\t1.5\tNA\nPohon\t2,5\t-0.1",
        "Model MSE uji MAE uji\nkNN k = 5 1.5 NA\nPohon 2,5 -0.1",
        "Model      MSE uji   MAE uji\n---------- -------- -------\nkNN k = 5  1.5   NA\nPohon  2,5  -0.1",
        "| Model | MSE uji | MAE uji |\n|---|---|---|\n| kNN k = 5 | 1.5 | NA |\n| Pohon | 2,5 | -0.1 |",
    ],
)
def test_tables(read, table):
    source = f"Hasil pada data uji\n{table}"
    title, block = read("a.txt", source).blocks
    assert block.rows == (
        ("Model", "MSE uji", "MAE uji"),
        ("kNN k = 5", "1.5", "NA"),
        ("Pohon", "2,5", "-0.1"),
    )
    assert title.kind == "caption"
    assert "Pohon" in source.split("\n")[block.place.line + 2 - 1]


def test_headings_and_captions(read):
    source = (
        "BAB II\nTINJAUAN PUSTAKA\n\n2.1 Bagging\nBagging adalah ansambel.\nGambar 2.1 Skema\n\nReferensi :"
    )
    assert [(b.kind, b.text, b.place.line) for b in read("a.txt", source).blocks] == [
        ("heading", "BAB II TINJAUAN PUSTAKA", 1),
        ("heading", "2.1 Bagging", 4),
        ("prose", "Bagging adalah ansambel.", 5),
        ("caption", "Gambar 2.1 Skema", 6),
        ("heading", "Referensi :", 8),
    ]


def test_a_terminals_colour_codes_change_nothing(read):
    text = "x <- c(1, 2)\n{}mean(x){}\n## [1] 1.5\n"
    assert read("a.txt", text.format("\x1b[32m", "\x1b[0m")) == read("a.txt", text.format("", ""))

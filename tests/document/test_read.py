import io
import random
import zipfile
from pathlib import Path

import docx
import pypdfium2
import pytest

from grader.checks.rules.layout import presentation_findings
from grader.document.labels import split_number
from grader.document.model import UnreadableError
from grader.document.read import read_document
from grader.language import LANGUAGES, Translator

NOTEBOOK = '{"cells": [{"cell_type": "code", "source": "import os"}]}'


def blank_pdf(pages):
    document, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(pages):
        document.new_page(100, 100)
    document.save(saved)
    return saved.getvalue()


def docx_of(text):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(saved)
    return saved.getvalue()


def zip_of(name, size):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, b" " * size)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.IPYNB", "\ufeff" + NOTEBOOK, "notebook"),
        ("Untitled0", NOTEBOOK, "notebook"),
        ("a.ipynb.txt", NOTEBOOK, "notebook"),
        ("a.RMD", "text", "rmarkdown"),
        ("a.Rmd.txt", "```{r}\n1\n```", "rmarkdown"),
        ("a.Rmd.txt", "```{r}\n1\n```".encode("utf-16"), "rmarkdown"),
        ("a.r", "x <- 1", "script"),
        ("a.txt", "# Judul\n\nIsi laporan.\n\n## Hasil\n\nBaik.", "markdown"),
        ("a.txt", "# hitung\nmean(x)\n## [1] 2", "text"),
        ("page", "<!DOCTYPE html><p>Isi", "html"),
    ],
)
def test_format(read, name, content, expected):
    assert read(name, content).format == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ipynb", lambda: " \n", "empty"),
        ("a.ipynb", lambda: NOTEBOOK[:30], "broken_notebook"),
        ("a.ipynb", lambda: "<html>Sign in</html>", "not_notebook"),
        ("a.ipynb", lambda: '{"cells": [1]}', "not_notebook"),
        ("a.ipynb", lambda: "[" * 100_000, "not_notebook"),
        ("a.pdf", lambda: "text", "not_pdf"),
        ("a.pdf", lambda: blank_pdf(1), "no_text"),
        ("a.pdf", lambda: blank_pdf(501), "too_many_pages"),
        ("a.docx", lambda: "text", "not_docx"),
        ("a.docx", lambda: zip_of("a.txt", 1), "not_docx"),
        ("a.docx", lambda: zip_of("word/document.xml", 51 * 2**20), "expands_too_far"),
        ("a.docx", lambda: docx_of("word " * 600_001), "too_much_text"),
        ("a.Rmd", lambda: "\ufeff\n", "empty"),
        ("a.Rmd", lambda: b"\x89PNG\0\0", "not_text"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0\0", "unknown_format"),
        ("a.md", lambda: "word " * 700_000, "too_much_text"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, name, content, cause):
    with pytest.raises(UnreadableError) as refusal:
        read(name, content())
    assert refusal.value.reason.key == f"document.{cause}"
    assert all(name in Translator(language)(refusal.value.reason) for language in LANGUAGES)


def test_missing_and_oversized_files(tmp_path):
    with pytest.raises(UnreadableError, match="cannot_open"):
        read_document(tmp_path / "a.md")
    with (tmp_path / "a.md").open("wb") as file:
        file.truncate(101 * 2**20)
    with pytest.raises(UnreadableError, match="too_large"):
        read_document(tmp_path / "a.md")


@pytest.mark.parametrize("name", ["a.md", "a.Rmd", "a.txt", "a.R", "a.py", "a.html"])
def test_line_endings_and_a_byte_order_mark_change_nothing(read, name):
    text = Path(__file__).with_name("report.md").read_text(encoding="utf-8")
    assert read(name, "\ufeff" + text.replace("\n", "\r\n")) == read(name, text)
    assert read(name, text.replace("\n", "\r")) == read(name, text)


@pytest.mark.parametrize("name", ["a.md", "a.Rmd", "a.txt", "a.R", "a.py", "a.html"])
def test_shuffled_reports_are_read_with_places_inside_the_file(read, name):
    text = Path(__file__).with_name("report.md").read_text(encoding="utf-8")
    pieces = [
        *text.replace("```", "").split("\n"),
        "```{r}",
        "`r 1`",
        "> x",
        "a\tb",
        '"""',
        "(",
        "<pre>",
        "---",
    ]
    for seed in range(25):
        chance = random.Random(seed)
        lines = [piece[: chance.randint(1, 120)] for piece in chance.choices(pieces, k=60)]
        document = read(name, "\n".join(lines))
        assert [block.place.cell for block in document.code] == list(range(1, len(document.code) + 1))
        places = [each.place for each in (*document.blocks, *presentation_findings(document))]
        assert all(1 <= (place.line or 1) <= len(lines) + 1 for place in places)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.Rmd"])
def test_text_reads_the_same_in_the_encodings_that_editors_save(read, name, encoding):
    sentence = "Nilai R² adalah 0,76 ± 0,02 – menurut José."
    assert [block.text for block in read(name, f"{sentence}\r\n".encode(encoding)).blocks] == [sentence]


@pytest.mark.parametrize("heading", ["BAB İ", "Bab ı Giriş", "İ. Sonuç", "KESİMPULAN"])
def test_a_turkish_i_is_no_roman_numeral(read, heading):
    document = read("a.md", f"# {heading}\n\nTeks.\n")
    presentation_findings(document)
    assert split_number(document.blocks[0].text).style == "none"

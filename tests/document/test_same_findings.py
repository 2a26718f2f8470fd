"""One report, with one fault of each kind, rendered to every format."""

import shutil
import subprocess
from pathlib import Path

import pytest

from grader.checks.printed import printed_remarks
from grader.checks.rules.layout import count_words, presentation_findings
from grader.document.read import read_document
from grader.reading.printed import read_printed
from grader.reading.vocabulary import load_vocabulary

SOURCE = Path(__file__).with_name("report.md")
FAULTS = [
    ("missing_section", ""),
    ("section_numbering", "2.3 Validasi Silang"),
    ("section_numbering", "BAB IV HASIL DAN PEMBAHASAN"),
    ("figure_numbering", "Gambar 3. Nilai aktual dan prediksi"),
    ("figure_not_referenced", "Gambar 3. Nilai aktual dan prediksi"),
    ("citation_year_mismatch", "Misal dkk. (2021)"),
    ("citation_without_entry", "Umpama, 2015"),
    ("uncited_reference", "Andai, B. (2010). Sebuah buku contoh ya"),
    ("not_reproducible", "data <- mlbench.friedman1(n = 1000)"),
    ("optimum_at_search_limit", "1 0 1996 1.3124"),
    ("rounding_hides_values", "1 0 1996 1.3124"),
]


def pandoc(target, *options):
    if not shutil.which("pandoc"):
        pytest.skip("pandoc is not installed")
    subprocess.run(["pandoc", SOURCE, "-o", target, "--quiet", *options], check=True)


def print_to_pdf(target):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    from playwright.sync_api import sync_playwright

    pandoc(target.with_suffix(".html"), "--standalone")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(target.with_suffix(".html").as_uri())
        small = "<div style='font-size:8px;margin:auto'>{}</div>".format
        page.pdf(
            path=target,
            format="A5",
            margin={"top": "2cm", "bottom": "2cm"},
            display_header_footer=True,
            header_template=small("Laporan Praktikum 2024"),
            footer_template=small("<span class=pageNumber></span>"),
        )


RENDER = {
    "md": lambda target: shutil.copy(SOURCE, target),
    "html": lambda target: pandoc(target, "--standalone", "--toc"),
    "docx": pandoc,
    "txt": lambda target: pandoc(target, "--to=plain"),
    "pdf": print_to_pdf,
}


@pytest.mark.parametrize("suffix", RENDER)
def test_every_format_gives_the_same_findings_and_values(tmp_path, suffix):
    path = tmp_path / f"report.{suffix}"
    RENDER[suffix](path)
    document = read_document(path)
    shown = read_printed(document, load_vocabulary())
    findings = presentation_findings(document) + printed_remarks(document, shown)

    assert [(each.kind, " ".join(each.quote.split())[:39]) for each in findings] == FAULTS
    errors = [(each.subject.metric, each.number.text) for each in shown if each.label in ("RMSE", "MAE")]
    assert errors == [
        ("rmse", "1.3124"), ("rmse", "1.2507"),
        ("rmse", "3.1412"), ("mae", "2.5001"), ("rmse", "1.2507"), ("mae", "0.9813"),
    ]  # fmt: skip
    assert document.language == "r"
    assert count_words(document) == count_words(read_document(SOURCE))
    assert any("Efisiensi dan klasifikasi" in " ".join(block.text.split()) for block in document.blocks)

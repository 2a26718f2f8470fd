"""Sections, numbering, captions, citations and length, on small Markdown and text reports."""

import pytest
from pydantic import TypeAdapter, ValidationError

from grader.checks.rules.citations import check_citations
from grader.checks.rules.layout import (
    check_captions,
    check_numbering,
    check_pages,
    check_words,
    presentation_findings,
)
from grader.checks.rules.sections import FULL_LAYOUT, check_sections
from grader.course.report_specs import CaptionsSpec, CitationsSpec, NumberingSpec, PagesSpec, WordsSpec
from grader.document.model import Block, Document, Place
from grader.document.read import read_document
from grader.language import LANGUAGES, Translator
from grader.reading.outline import section_of

INDONESIAN = [
    "Pendahuluan",
    "Landasan Teori",
    "Metodologi",
    "Analisis dan Pembahasan",
    "Penutup",
    "Referensi",
]
ENGLISH = [
    "1. Introduction",
    "2. Background",
    "3. Data and Methods",
    "4. Results",
    "5. Summary",
    "References",
]
CHAPTERS = [
    "BAB I PENDAHULUAN",
    "BAB II TINJAUAN PUSTAKA",
    "BAB III METODE",
    "BAB IV HASIL",
    "BAB V KESIMPULAN",
]
LISTED = """
# Daftar Pustaka
Contoh, A. (2019). Buku pertama. Penerbit.
Misal, B., & Teladan, C. (2020). Buku kedua. Penerbit.
"""
NUMBERED = (
    "\n# References\n[1] A. Contoh, Buku, 2019.\n\n[2] B. Misal, Buku, 2020.\n\n[3] https://a.example\n"
)


@pytest.fixture
def report(tmp_path):
    def report(text, name="a.md"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_document(tmp_path / name)

    return report


def under(titles, mark="# "):
    return "".join(f"{mark}{title}\n\nIsi bagian ini.\n\n" for title in titles)


def found(document, prefix=""):
    findings = presentation_findings(document)
    assert all(Translator(language)(each.message) for each in findings for language in LANGUAGES)
    return [each.quote for each in findings if each.kind.startswith(prefix)]


def met(outcome):
    for item in outcome.items:
        assert item.met or item.why
        assert all(Translator(language)(item.why or item.label) for language in LANGUAGES)
    return [item.met for item in outcome.items]


@pytest.mark.parametrize("titles", [INDONESIAN, ENGLISH, [*CHAPTERS, "DAFTAR PUSTAKA"]])
def test_sections_under_their_synonyms(report, titles):
    assert met(check_sections(FULL_LAYOUT, report(under(titles)))) == [True] * 6


def test_missing_empty_misplaced_and_unknown_sections(report):
    def outcome(text):
        return met(check_sections(("introduction", "Metode", "results", "conclusion"), report(text)))

    assert outcome(under(["Pendahuluan", "Hasil", "Kesimpulan"])) == [True, False, True, True]
    assert outcome(under(["Pendahuluan", "Metode", "Hasil"]) + "# Kesimpulan") == [True, True, True, False]
    assert outcome(under(["Kesimpulan", "Pendahuluan", "Metode", "Hasil"])) == [True, True, True, False]
    assert outcome(under(["Pendahuluan", "Rancangan", "Hasil", "Kesimpulan"])) == [True, None, True, True]
    assert outcome("Hanya satu paragraf.") == [False] * 4


def test_any_other_name_is_matched_as_a_heading(report):
    document = report(under(["Pendahuluan", "1.2 Tujuan Praktikum"]) + "**Saran**\n\nIsi.")
    assert met(check_sections(("tujuan", "Saran", "Latar Belakang"), document)) == [True, True, None]


@pytest.mark.parametrize(
    "opening", ["# Synopsis", "##Summary", "##Executive Summary##", "# Executive Summery"]
)
def test_a_near_relative_of_a_section_is_never_a_loss(report, opening):
    document = report(f"{opening}\nManual cars go further.\n\n" + under(["Data", "Models"]), "a.Rmd")
    (item,) = check_sections(("executive summary",), document).items
    assert item.met or item.likely


def test_a_subsection_stays_in_its_chapter(report):
    document = report(
        under([CHAPTERS[1], "2.1 Metode Bagging", CHAPTERS[3], "Kesimpulan:", "4.1 Plot"], ""), "a.txt"
    )
    assert section_of(document)[::2] == ["literature", "literature", "results", "conclusion", "results"]


def test_contents_and_an_outline_are_neither_duplicates_nor_sections(report):
    def with_chapters(titles):
        contents = "DAFTAR ISI\n\n" + "\n\n".join(CHAPTERS) + "\n\n"
        body = "".join(f"{title}\n\n{'Isi laporan. ' * 80}\n\n" for title in titles)
        return report(contents + body + "1.1 Sistematika\n\n" + under(CHAPTERS, ""), "a.txt")

    assert found(with_chapters(CHAPTERS), "section") == []
    outcome = check_sections(FULL_LAYOUT[:5], with_chapters(CHAPTERS[:2] + CHAPTERS[3:]))
    assert met(outcome) == [True, True, False, True, True]
    assert outcome.items[2].why.key == "layout.missing_section"


@pytest.mark.parametrize(
    ("numbers", "faults"),
    [
        ("1 1.1 1.2 1.2.1 2 2.1", []),
        ("1. 1. 2. 3. 2. 3.", []),
        ("A. 1. 2. B. 1. C.", []),
        ("7.2 7.3", []),
        ("1 1.1 1.1 1.2 2", ["1.1"]),
        ("1 1.1 1.1 1.3 2", ["1.1"]),
        ("1 2 4 5", ["4"]),
        ("1 1.1 2 2.2 2.3", ["2.2"]),
        ("3 3.1 2.2 3.3", ["2.2"]),
        ("I. II. II. IV.", ["II."]),
    ],
)
@pytest.mark.parametrize("mark", ["## ", ""])
def test_one_slip_in_section_numbers_is_one_finding(report, numbers, faults, mark):
    document = report(under([f"{number} Judul" for number in numbers.split()], mark), "a.txt")
    assert found(document) == [f"{number} Judul" for number in faults]


@pytest.mark.parametrize(
    ("numbers", "faults"),
    [("1 2 3", []), ("2.1 2.2 4.1", []), ("1a 1b 2", []), ("1 1 2", ["1"]), ("1 5 3", ["5"]), ("2 3", ["2"])],
)
def test_figure_numbers(report, numbers, faults):
    document = report("".join(f"Gambar {number}. Plot\n\nIsi.\n\n" for number in numbers.split()))
    assert found(document, "figure_numbering") == [f"Gambar {number}. Plot" for number in faults]


def test_alt_text_and_a_list_of_figures_are_neither_duplicates_nor_mentions(report):
    text = "# Daftar Gambar\n\nGambar 1. A\n\n# Hasil\n\n![Gambar 1. A](a.png)\n\nGambar 1. A\n"
    assert [each.kind for each in presentation_findings(report(text))] == ["figure_not_referenced"]


@pytest.mark.parametrize(
    ("mention", "left"),
    [
        ("Lihat Gambar 1, 2, dan 3.", ""),
        ("See Figs. 1–3.", ""),
        ("Pada gambar 1 sampai 3.", ""),
        ("Gambar 2 menunjukkan galat.", "13"),
        ("Lihat Gambar 12 dan Tabel 1.", "123"),
    ],
)
def test_mentions(report, mention, left):
    document = report("Gambar 1. A\n\nGambar 2. B\n\nGambar 3. C\n\n" + mention)
    assert "".join(quote[7] for quote in found(document)) == left


@pytest.mark.parametrize(
    "prose",
    [
        "Dua sumber (Contoh, 2019; Misal & Teladan, 2020).",
        "Menurut Contoh (2019: 12) dan Misal dan Teladan (2020, hlm. 3).",
        "Lihat (misalnya Contoh 2019), juga Misal\net al. (2020).",
        "Contoh's (2019) idea [Misal dkk., 2020], with trees (n = 2000) and a seed (2024).",
        "Contoh pada tahun 2019 (Semester Ganjil 2024), lalu (Misal et. al, 2020) pada selang [0, 1].",
    ],
)
def test_author_year_citations_that_agree(report, prose):
    document = report(prose + LISTED)
    assert found(document) == []
    assert met(check_citations(CitationsSpec(at_least="2"), document)) == [True] * 3


def test_accents_match_however_they_are_typed(report):
    text = "Lihat (Mu\u0308ller, 2019).\n\n#\xa0Referensi\nMüller, A. (2019). Buku contoh. Penerbit."
    assert met(check_citations(CitationsSpec(), report(text))) == [True] * 3


def test_author_year_faults_and_their_lines(report):
    document = report("Satu (Contoh, 2018),\ndua (Contoh & Lain, 2021), dan lagi (Contoh, 2018)." + LISTED)
    assert [(each.kind, each.place.line) for each in presentation_findings(document)] == [
        ("citation_year_mismatch", 1),
        ("citation_without_entry", 2),
        ("uncited_reference", 5),
    ]


@pytest.mark.parametrize(
    ("prose", "faults"),
    [
        ("Lihat [1]–[3], x[7] dan ukuran [47, 50, 53].", []),
        ("Lihat [1, 2] dan [3].", []),
        ("Lihat [1-3] dan [4].", ["[4]"]),
        ("Lihat [1] dan [3].", ["[2] B. Misal, Buku, 2020."]),
    ],
)
def test_numeric_citations(report, prose, faults):
    assert found(report(prose + NUMBERED)) == faults


def test_a_generated_bibliography_goes_to_a_person(report):
    document = report("Lihat [@contoh2019].\n\n# References", "a.Rmd")
    assert met(check_citations(CitationsSpec(), document)) == [None]


def test_silence_earns_nothing(report):
    document = report("```r\nx <- 1\n```")
    outcomes = [
        check_numbering(("sections", "figures"), document),
        check_captions(CaptionsSpec(), document),
        check_citations(CitationsSpec(), document),
        check_words(WordsSpec(), document),
    ]
    assert {each for outcome in outcomes for each in met(outcome)} == {False}


@pytest.mark.parametrize(("limits", "fits"), [((6, 6), True), ((7, None), False), ((1, 5), False)])
def test_words_leave_out_code_and_the_bibliography(report, limits, fits):
    document = report("Satu dua tiga — empat.\n\n- lima enam\n\n```r\nx <- 1\n```" + LISTED)
    assert met(check_words(WordsSpec(at_least=limits[0], at_most=limits[1]), document)) == [fits]


def test_specs_take_what_people_type_and_refuse_nonsense():
    assert TypeAdapter(NumberingSpec).validate_python("Figures") == ("figures",)
    assert not CaptionsSpec(mentioned="false").mentioned
    with pytest.raises(ValidationError, match="below"):
        WordsSpec(at_least="500", at_most="100")


def test_a_wrapped_line_that_starts_with_a_page_is_no_entry(report):
    listed = "Contoh, A. (2021). Menilai klaster. Jurnal Contoh, 15(2), 109-\n116. https://contoh.example/a"
    assert found(report(f"Menurut Contoh (2021), begitu.\n\n# Daftar Pustaka\n\n{listed}")) == []


@pytest.mark.parametrize(("appendices", "is_met"), [(True, False), (False, True)])
def test_a_page_limit(appendices, is_met):
    texts = [
        ("heading", "Results", 1),
        ("prose", "Text.", 2),
        ("heading", "Appendix", 3),
        ("prose", "More.", 4),
    ]
    blocks = tuple(Block(kind, text, Place("a", line=page, page=page), 1) for kind, text, page in texts)
    spec = PagesSpec(at_most=2, appendices=appendices)
    assert met(check_pages(spec, Document("a", "pdf", blocks))) == [is_met]
    assert met(check_pages(spec, Document("a", "docx", blocks))) == [None]

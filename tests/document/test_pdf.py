import io

import matplotlib
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

FULL = "Kalimat yang panjang ini memenuhi seluruh lebar baris pada halaman"


def pdf_of(*pages):
    """Each page is a list of (distance from the top in lines, text)."""
    saved = io.BytesIO()
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(saved) as pdf:
        for number, lines in enumerate(pages, 1):
            figure = Figure(figsize=(8, 11))
            for row, text in [(-8, "Praktikum 2024"), *lines, (42, f"Halaman {number}")]:
                figure.text(0.1, 0.8 - row * 0.018, text)
            pdf.savefig(figure)
    return saved.getvalue()


def test_paragraphs_survive_pages_ticks_and_typography(read):
    first = [
        (0, FULL),
        (1, "dengan koeﬁsien −5,64."),
        (4, "0.0   0.5   1.0"),
        (6, "20"),
        (9, FULL),
        (10, FULL),
    ]
    second = [(0, "sebesar 2,5."), (3, "Paragraf baru.")]
    blocks = read("a.pdf", pdf_of(first, second)).blocks
    assert [(block.place.page, block.text) for block in blocks] == [
        (1, f"{FULL}\ndengan koefisien -5,64."),
        (1, f"{FULL}\n{FULL}\nsebesar 2,5."),
        (2, "Paragraf baru."),
    ]


def test_broken_words_are_mended(read):
    lines = [(0, f"{FULL} aku-"), (1, f"rasi {FULL} rata-"), (2, "rata 0,9.")]
    (block,) = read("a.pdf", pdf_of(lines, [])).blocks
    assert block.text == f"{FULL}\nakurasi {FULL}\nrata-rata 0,9."


@pytest.mark.parametrize("by_row", [False, True])
def test_two_columns_are_read_one_after_the_other(read, by_row):
    left = [f"baris kiri yang nomor {word} berlanjut" for word in "abcdef"]
    right = [f"baris kanan yang nomor {word} berlanjut" for word in "ghijkl"]
    texts = [(x, row, text) for x, side in ((0.1, left), (0.55, right)) for row, text in enumerate(side)]
    figure, saved = Figure(figsize=(8, 11)), io.BytesIO()
    for x, row, text in sorted(texts, key=lambda each: each[1] if by_row else 0):
        figure.text(x, 0.8 - row * 0.018, text)
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(saved, format="pdf")
    assert [block.text for block in read("a.pdf", saved.getvalue()).blocks] == ["\n".join(left + right)]

"""Reports whose results are only in a picture."""

import base64
import io
import json

import docx
import matplotlib
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from grader.document.read import read_document
from grader.document.screenshots import can_read
from grader.pipeline.report import check_report

SHOWN = "Model          Accuracy\nKNN              0.9123\nSVM              0.9561"
PROSE = "Akurasi KNN 91,23%, sedangkan akurasi SVM 98,25%."


def screenshot():
    figure, saved = Figure(figsize=(4, 1), dpi=110), io.BytesIO()
    figure.text(0.05, 0.2, SHOWN, family="monospace", size=12)
    figure.savefig(saved, format="png")
    return io.BytesIO(saved.getvalue())


def in_word(path):
    document = docx.Document()
    document.add_picture(screenshot())
    document.add_paragraph(PROSE)
    document.save(path)


def in_pdf(path):
    figure = Figure(figsize=(8, 11))
    figure.figimage(imread(screenshot()), 80, 700)
    figure.text(0.1, 0.5, PROSE)
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(path, format="pdf")


def in_notebook(path):
    picture = {"my shot.png": {"image/png": base64.b64encode(screenshot().read()).decode()}}
    source = f"![shot](attachment:my%20shot.png)\n\n{PROSE}"
    path.write_text(
        json.dumps({"cells": [{"cell_type": "markdown", "source": source, "attachments": picture}]})
    )


def test_a_picture_pasted_into_a_text_cell_is_kept(tmp_path):
    in_notebook(tmp_path / "a.ipynb")
    figure, prose = read_document(tmp_path / "a.ipynb").blocks
    assert base64.b64decode(figure.outputs[0].image.partition(",")[2]) == screenshot().read()
    assert prose.text == PROSE


@pytest.mark.skipif(not can_read(), reason="needs the `ocr` extra")
@pytest.mark.parametrize(("name", "write"), [("a.docx", in_word), ("a.pdf", in_pdf)])
def test_a_screenshot_supports_a_claim_or_raises_a_suggestion(tmp_path, name, write):
    write(tmp_path / name)
    checked = check_report(tmp_path / name, [], tmp_path)
    assert [claim.verdict for claim in checked.claims] == ["supported", "contradicted"]
    assert [(each.certain, each.message.values["shown"]) for each in checked.findings] == [(False, "0.9561")]

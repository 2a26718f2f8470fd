import random

import pytest

from grader.document.model import Block, Place
from grader.feedback.formulas import mathml
from grader.feedback.markup import block_html


def shown(text):
    return block_html(Block("prose", text, Place("work.ipynb", cell=1)), (), markdown=True)


def test_latex_is_set_as_a_formula():
    html = shown(
        r"$R^2$ and $$\text{RMSE} = \sqrt{\frac{1}{n}\sum_{i=1}^{n} (y_i - \hat{y}_i)^2} < \lambda$$"
    )
    assert "<msup><mi>R</mi><mn>2</mn></msup>" in html
    assert all(part in html for part in ('display="block"', "<msqrt>", "<mfrac>", "<msubsup>", "λ", "&lt;"))
    assert "$" not in html


@pytest.mark.parametrize("text", ["$5 and $6", "data$x and data$y", r"$\unknown{x}$", r"$\frac{1$", "$a}$"])
def test_anything_else_stays_as_typed(text):
    assert shown(text).strip() == f"<p>{text}</p>"


def test_no_formula_breaks_a_page_or_adds_a_tag():
    chance = random.Random(0)
    parts = r"{ } _ ^ & \\ \ \frac \sqrt \hat \begin{cases} \end{cases} \text{<b>} <b> x 1 \beta".split()  # noqa: SIM905
    for _ in range(2000):
        assert "<b>" not in (mathml(" ".join(chance.choices(parts, k=6))) or "")

import pytest

from grader.document.model import INLINE_VALUE, ChunkOptions, Output
from grader.document.rerun import with_outputs

TEXT, IMAGE, ERROR = Output("text", "[1] 1"), Output("image"), Output("error", "Error")


@pytest.mark.parametrize(
    ("chunk", "options"),
    [
        ("{r}", ChunkOptions()),
        ("{r nama, eval = F}", ChunkOptions(run=False)),
        ("{r, eval=file.exists('a'), results=FALSE}", ChunkOptions(show_text=False)),
        ("{r include=FALSE}", ChunkOptions(show_text=False, show_figures=False)),
        ("{r, fig.cap='a, eval=FALSE', results=\"hide\"}", ChunkOptions(show_text=False)),
        ("{R, error=TRUE, fig.show='hide'}", ChunkOptions(may_fail=True, show_figures=False)),
        ("{r}\n#| label: a\n#| output: false", ChunkOptions(show_text=False, show_figures=False)),
        ("{r}\n#| eval = FALSE, error = TRUE", ChunkOptions(run=False, may_fail=True)),
    ],
)
def test_chunk_options(read, chunk, options):
    assert read("a.Rmd", f"```{chunk}\n1\n```").code[0].options == options


def test_global_options_hold_for_later_chunks_unless_overridden(read):
    setup = "knitr::opts_chunk$set(fig.dim = c(1, 2),\n  results = FALSE)\n# opts_chunk$set(eval = FALSE)"
    document = read("a.Rmd", f"```{{r}}\n{setup}\n```\n```{{r}}\n1\n```\n```{{r results=TRUE}}\n2\n```")
    assert [(b.options.show_text, b.options.run) for b in document.code] == [(1, 1), (0, 1), (1, 1)]


def test_quarto_header_and_python(read):
    document = read("a.qmd", "---\nexecute:\n  output: false\n---\n```{python}\nprint(1)\n```\n`{python} x`")
    assert document.language == "python"
    assert [(b.text, b.options.show_text) for b in document.code] == [("print(1)", False), ("x", True)]


def test_parameters_are_defined_first(read):
    document = read("a.Rmd", "---\nparams:\n  k: 5\nauthor: Ani\n---\n```{r}\nparams$k\n```")
    assert 'knitr::knit_params(c("---", "params:", "  k: 5", "---"))' in document.code[0].text


def test_lines_captions_and_other_engines(read):
    source = "---\ntitle: a\n---\n\n# Hasil {.tabset}\n"
    source += '```{r, fig.cap="Gambar 1. A"}\nplot(1)\n```\n```{bash}\nls\n```'
    heading, plot, caption, shell = read("a.Rmd", source).blocks
    assert (heading.text, heading.place.line, plot.place.line) == ("Hasil", 5, 7)
    assert (caption.kind, caption.text) == ("caption", "Gambar 1. A")
    assert (shell.options.run, shell.options.other_engine) == (False, "bash")


def test_a_rerun_drops_what_options_hide(read):
    headers = ["{r}", "{r results='hide'}", "{r include=FALSE}", "{r eval=FALSE}", "{r}"]
    document = read("a.Rmd", "".join(f"```{header}\n1\n```\n" for header in headers))
    rerun = with_outputs(document, dict.fromkeys((1, 2, 3, 4), (TEXT, IMAGE, ERROR)))
    assert [b.outputs for b in rerun.code] == [(TEXT, IMAGE, ERROR), (IMAGE, ERROR), (ERROR,), (), ()]


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("[1] 2.71", "2.71"),
        ('[1] "2,71"', "2,71"),
        ("[1] 25 50\n[3] 100", "25, 50, 100"),
        ("    RMSE \n2.676701 ", "2.676701"),
        ("[1] setosa\nLevels: setosa virginica", "setosa"),
        ("k = 5 \\1", "k = 5 \\1"),
        ("np.float64(0.95)", "0.95"),
        ("", INLINE_VALUE),
    ],
)
def test_inline_values(read, printed, value):
    document = read("a.Rmd", "Nilai **`r round(a*b*c, 2)`** dan `r b`.")
    assert [block.text for block in document.code] == ["round(a*b*c, 2)", "b"]
    (prose,) = with_outputs(document, {1: (Output("text", printed),), 2: (TEXT,)}).blocks
    assert prose.text == f"Nilai {value} dan 1."


def test_inline_code_in_a_table_and_in_a_comment(read):
    document = read("a.Rmd", "<!-- `r stop()` -->\n\n| Model | MSE |\n|--|--|\n| A | `r a` |")
    (table,) = with_outputs(document, {1: (TEXT,)}).blocks
    assert table.rows == (("Model", "MSE"), ("A", "1"))

"""R Markdown runs as knitr would run it."""

import pytest

SHOW = "cat('value', 6 * 7)"


@pytest.mark.parametrize(
    ("header", "chunks", "files"),
    [
        ("params:\n  ks: [20, 22]", ["cat('value', sum(params$ks))"], {}),
        ("params:\n  ks: !r c(20, 22)", ["cat('value', sum(params$ks))"], {}),
        ("params:\n  show: yes", [f"if (params$show) {SHOW}"], {}),
        ("params:\n  tune: false", [(" eval=params$tune", "nowhere"), SHOW], {}),
        ("", [(" error=TRUE", f"log('a')\n{SHOW}")], {}),
        ("", ["lenient <- TRUE", (" error=lenient", f"log('a')\n{SHOW}")], {}),
        ("", [(" shown, eval=FALSE", SHOW), (" ref.label='shown'", "")], {}),
        ("", ["<<later>>", (" later, eval=FALSE", SHOW)], {}),
        ("", ["<<piped>>", "#| label: piped\n#| eval: false\n" + SHOW], {}),
        ("", [SHOW, "knitr::knit_exit()", "nowhere"], {}),
        ("", [(" eval=-1", f"nowhere\n{SHOW}")], {}),
        ("", ["knitr::opts_knit$set(root.dir = 'D:/kuliah')", (" cache=TRUE", SHOW)], {}),
        ("", [(" child='part.Rmd'", "")], {"part.Rmd": f"It is `r x`.\n\n```{{r}}\nx <- 1\n{SHOW}\n```\n"}),
        ("", ["cat(knitr::knit_child(text = 'value `r 6 * 7`', quiet = TRUE))"], {}),
        ("", [(" file='code.R'", "")], {"code.R": SHOW}),
    ],
)
def test_a_document_that_knits_runs(rmd, header, chunks, files):
    graded = rmd(*chunks, header=header, files=files)
    assert graded.answer("runs") == "passed"
    assert graded.printed.count("value 42") == 1


@pytest.mark.parametrize(("engine", "code"), [("r", SHOW), ("python", "print('value', 42)")])
def test_quarto_includes(hand_in, engine, code):
    work = f"```{{{engine}}}\nx = 1\n```\n\n{{{{< include _part.qmd >}}}}\n"
    graded = hand_in({"work.qmd": work, "_part.qmd": f"```{{{engine}}}\n{code}\n```\n"})
    assert (graded.answer("runs"), graded.printed.strip()) == ("passed", "value 42")


def test_a_child_that_was_not_handed_in_goes_to_a_person(rmd):
    graded = rmd("x <- 1", (" child='absent.Rmd'", ""))
    assert (graded.answer("runs"), graded.notes) == ("met?", ["obstacles.file"])


def test_an_error_that_only_a_default_allows_goes_to_a_person(rmd):
    graded = rmd("knitr::opts_chunk$set(error = TRUE)", "log('a')", SHOW)
    assert (graded.answer("runs"), graded.printed.count("value 42")) == ("lost?", 1)

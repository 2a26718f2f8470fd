import subprocess

import pytest

from grader.execution import r_kernel

# Whatever might give the probe away: calls, labels, printed functions, random numbers, the workspace.
ORDINARY_WORK = """
set.seed(1); d <- iris[sample(150, 60), ]
f <- function(k) {
  kmeans(scale(d[1:4]), k)$size  # a comment
}
f; f(2)
lm(Sepal.Length ~ ., data = d, subset = Petal.Width > 0.1)
update(glm(am ~ wt, binomial, mtcars), . ~ . + hp)$call
hclust(dist(d[1:4]))
rpart::rpart(Species ~ ., d)$call
summary(nnet::nnet(Species ~ ., d, size = 1, maxit = 5))
data.frame(sapply(1:2, function(i) i))
print.mine <- function(x) cat("mine\\n"); structure(1, class = "mine")
for (i in 1:2) { if (i == 1) next; print(i) }
flush.console(); flush(stdout())
runif(1); ls(all.names = TRUE)
"""


def test_work_prints_what_it_does_in_plain_r(watch, tmp_path):
    seen = watch(ORDINARY_WORK)
    (tmp_path / "work.R").write_text("options(keep.source = TRUE)\n" + ORDINARY_WORK)
    plain = subprocess.check_output(["Rscript", "--vanilla", tmp_path / "work.R"], text=True)
    assert seen.printed() == plain


def test_the_students_names_do_not_reach_the_probe(watch):
    seen = watch(
        "c <- nrow <- paste0 <- predict <- environment <- function(...) stop('mine')",
        "m <- lm(mpg ~ wt, mtcars)",
    )
    assert seen.one("fit").family == "linear"


def test_values_print_as_in_knitr(watch):
    seen = watch(
        "knitr::kable(data.frame(a = 1.5))", "tibble::tibble(a = 1.5)", "c(1 / 3, 2)",
        inline=frozenset({3}), needs="knitr tibble",
    )  # fmt: skip
    assert seen.printed(1).split() == ["|", "a|", "|---:|", "|", "1.5|"]
    assert seen.printed(2) == "# A tibble: 1 × 1\n      a\n  <dbl>\n1   1.5\n"
    assert seen.printed(3) == "0.3333333, 2"


def test_an_error_ends_its_statement_only(watch):
    seen = watch("cat('a'); lm(y ~ x, NULL); cat('b')", "lm(mpg ~ wt, mtcars)", flawed=True)
    assert seen.printed() == "ab"
    assert "object 'y' not found" in seen.run.cells[1].error.text
    assert seen.one("fit").cell == 2


@pytest.mark.parametrize(
    "code", ["sink()", "closeAllConnections()", "quit()", "graphics.off()", "options(OutDec = ',')"]
)
def test_the_kernel_outlives_tidying_up(watch, code):
    seen = watch(code, "x <- 0.5; cat('ada')")
    assert (seen.printed(2), seen.variable("x")) == ("ada", 0.5)


def test_kernels_share_no_state(watch):
    code = (
        "cat(exists('x'), length(list.files(tempdir(), 'mine'))); x <- file.create(tempfile('mine'), '~/a')"
    )
    assert [watch(code + "; cat('', x)").printed() for _ in range(2)] == ["FALSE 0 TRUE TRUE"] * 2


def test_a_warm_kernel_is_confined(watch, tmp_path):
    (tmp_path / "key.txt").write_text("kunci\n")
    seen = watch(f"readLines('{tmp_path}/key.txt')", flawed=True)
    assert "Permission denied" in seen.run.cells[1].error.text


def test_r_without_a_shared_library_starts_from_cold(watch, monkeypatch):
    monkeypatch.setattr(r_kernel.Installation, "embedding", lambda _: {})
    assert watch("lm(mpg ~ wt, mtcars)").one("fit").family == "linear"


def test_without_r_the_reason_names_the_install_command(monkeypatch):
    monkeypatch.setattr(r_kernel, "installation", lambda _: None)
    assert r_kernel.why_unavailable().key == "r.not_installed"


def test_deep_recursion_works_and_endless_recursion_is_an_error(watch):
    seen = watch(
        "f <- function(n) { if (n == 0) { 0 } else { 1 + f(n - 1) } }; f(700)", "f(-1)", "1", flawed=True
    )
    assert (seen.printed(1), seen.printed(3)) == ("[1] 700\n", "[1] 1\n")
    assert seen.run.cells[2].error


def test_a_cell_of_endless_refitting_does_not_hide_the_next(watch):
    seen = watch(
        "d <- data.frame(matrix(runif(2e5), ncol = 2)); for (i in 1:12) lm(X1 ~ X2, d[-i, ]); rm(d)",
        "lm(mpg ~ wt, mtcars)",
        flawed=True,
    )
    assert {gap.cell for gap in seen.events("gap")} == {1}
    assert seen.one("fit", cell=2)


def test_a_tibble_shows_its_last_row_and_column(watch):
    seen = watch("tibble::as_tibble(cbind(mtcars, mtcars * 2, last = 701:732), .name_repair = 'minimal')",
                 "getOption('width')", needs="tibble")  # fmt: skip
    assert seen.printed(1).split()[-1] == "732"
    assert seen.printed(2) == "[1] 80\n"


def test_a_widgets_table_is_printed_and_any_other_widget_is_an_unseen_plot(watch):
    widget = "structure(list(x = list(data = data.frame(rmse = 1.25))), class = c('{}', 'htmlwidget'))"
    seen = watch(widget.format("datatables"), widget.format("plotly"), flawed=True)
    assert seen.printed(1).split() == ["rmse", "1", "1.25"]
    assert seen.one("gap", cell=2).missed == "plots"


def test_an_error_never_quotes_the_probe(watch):
    seen = watch("predict(absent)", "set.seed(absent)", "kmeans(absent, 2)", flawed=True)
    assert {cell.error.text for cell in seen.run.cells.values()} == {"Error: object 'absent' not found"}

import numpy as np
import pytest


def test_tables_arrive_whole(watch):
    seen = watch(
        r"""d <- data.frame(n = c(1.5, NA), l = c(TRUE, FALSE), s = c('é"\\', 'b\n'), day = Sys.Date())"""
    )
    table = seen.record.table(seen.one("values").arrays["d"])
    assert table.columns == ("n", "l", "s")
    assert np.array_equal(table.values[:, :2], [[1.5, 1], [np.nan, 0]], equal_nan=True)
    assert table.labels(2).tolist() == ['é"\\', "b "]


def test_any_matrix_of_numbers_arrives_exactly(watch):
    generator = np.random.default_rng(4)
    matrices = [
        generator.normal(size=generator.integers(2, 6, 2)) * 10.0 ** generator.integers(-200, 200)
        for _ in range(20)
    ]
    code = [
        f"m{number} <- matrix(c({', '.join(map(float.hex, matrix.T.ravel()))}), {len(matrix)})"
        for number, matrix in enumerate(matrices)
    ]
    seen = watch("\n".join(code))
    assert all(np.array_equal(seen.variable(f"m{number}"), matrix) for number, matrix in enumerate(matrices))


def test_only_changed_globals_are_sent_and_lists_are_opened(watch):
    seen = watch("a <- 1:3; b <- 2", "b <- 3; parts <- list(x = list(4:5), baskets = list(c('p', 'q'), 'q'))")
    second = seen.one("values", cell=2)
    assert "a" not in second.arrays and second.scalars["b"] == 3
    assert seen.variable("parts[x][1]").ravel().tolist() == [4, 5]
    assert seen.variable("parts[baskets]").tolist() == [[1, 1], [0, 1]]


def test_a_function_reports_its_arguments_locals_and_result(watch):
    seen = watch(
        "f <- function(y, unused, absent) { e <- y - 1; return(mean(e)) }; f(1:3, stop('evaluated'))"
    )
    call = seen.one("values", scope="call")
    assert (call.function, call.arguments) == ("f", ["y", "unused", "absent"])
    assert (set(call.arrays), call.scalars) == ({"y", "e"}, {"return": 1})


def test_a_loop_reports_each_turn_with_the_counters_around_it(watch):
    seen = watch("for (a in 1:2) for (b in 3:4) total <- a * b")
    turns = seen.events("values", scope="loop", arguments=["b"])
    assert [turn.scalars["total"] for turn in turns] == [3, 4, 6, 8]
    assert turns[-1].scalars == {"a": 2, "b": 4, "total": 8}


def test_a_long_loop_ends_in_a_gap(watch):
    seen = watch("s <- 0; for (i in 1:1e5) s <- s + i", flawed=True)
    assert len(seen.events("values")) < 100
    assert seen.one("gap").missed == "values"
    assert seen.variable("s") == 5000050000


@pytest.mark.parametrize("code", ["nrow(iris)", "nrow(datasets::iris)", "data(iris)"])
def test_a_built_in_data_set_is_data(watch, code):
    seen = watch(code)
    assert seen.values(seen.one("values", scope="data").arrays["iris"]).shape == (150, 5)


def test_draws_are_unseeded_until_the_student_sets_a_seed(watch):
    seen = watch("x <- 1", "runif(1); set.seed(7)", "rpart::rpart(mpg ~ wt, mtcars); kmeans(mtcars, 2)")
    assert [(e.cell, e.source, e.seed, e.decisive) for e in seen.events("random")] == [
        (2, "R", None, True),
        (3, "rpart", 7, False),
        (3, "kmeans", 7, True),
    ]


def test_a_seed_inside_a_function_counts(watch):
    seen = watch("f <- function() { set.seed(3); runif(1) }; f()")
    assert seen.one("random").seed == 3


def test_a_librarys_own_seed_is_not_the_students(watch):
    seen = watch(
        "caret::train(mpg ~ wt, mtcars, 'lm', trControl = caret::trainControl('cv', 2))",
        "runif(1)",
        needs="caret",
    )
    assert {event.seeded for event in seen.events("random")} == {False}


def test_unseeded_work_repeats_even_after_the_workspace_is_emptied(watch):
    first, second = (watch("rm(list = ls(all.names = TRUE)); runif(2)").printed() for _ in range(2))
    assert first == second != ""


def test_loading_packages_and_plotting_decide_nothing(watch):
    seen = watch("library(ggplot2); ggplot(mtcars, aes(wt, mpg)) + geom_jitter()", needs="ggplot2")
    assert seen.events("random", decisive=True) == []


def test_a_data_table_that_is_changed_in_place_is_sent_again(watch):
    seen = watch("library(data.table); d <- data.table(a = 1:2)", "d[, b := a * 3]", needs="data.table")
    assert seen.variable("d").tolist() == [[1, 3], [2, 6]]

import numpy as np
import pytest
from pytest import approx


def kinds(plot):
    return [layer.kind for layer in plot.layers]


def test_base_graphics_are_a_panel_each_and_an_image_a_page(watch):
    seen = watch(
        "par(mfrow = 1:2); plot(mpg ~ wt, mtcars, main = 'Mobil'); abline(lm(mpg ~ wt, mtcars))\n"
        "legend('top', 'garis', pch = 1); barplot(c(a = 2, b = 5), horiz = TRUE); image(diag(2))"
    )
    scatter, bars, grid = seen.events("plot")
    assert kinds(scatter) == ["points", "straight"]
    assert scatter.layers[1].line == approx((37.2851, -5.3445), abs=1e-4)
    assert {"Mobil", "wt", "mpg", "garis"} <= set(scatter.text)
    assert seen.values(bars.layers[0].y).ravel().tolist() == [2, 5]
    assert np.array_equal(seen.values(grid.layers[0].y), np.eye(2))
    assert len(seen.images()) == 2


def test_trees_dendrograms_and_curves_are_recognised(watch):
    seen = watch(
        "m <- rpart::rpart(Species ~ ., iris); plot(m); text(m)",
        "h <- hclust(dist(iris[1:4])); plot(h); rect.hclust(h, 3)",
        "plot(pROC::roc(mtcars$am, mtcars$wt))",
        needs="pROC",
    )
    tree, dendrogram, curve = map(kinds, seen.events("plot"))
    assert "tree" in tree and "dendrogram" in dendrogram and "line" in curve
    assert seen.events("fit", name="cutree") == []


def test_rpart_plot_draws_a_tree(watch):
    seen = watch("rpart.plot::rpart.plot(rpart::rpart(Species ~ ., iris))", needs="rpart.plot")
    assert "tree" in kinds(seen.events("plot")[-1])


def test_a_later_cell_may_add_to_a_plot(watch):
    seen = watch("plot(1:3)", "abline(0, 1)", "dev.off(); dev.off()")
    assert kinds(seen.events("plot")[-1]) == ["points", "straight"]
    assert len(seen.images(2)) == 1


def test_many_panels_fit_whatever_the_figure_size(watch):
    seen = watch("par(mfrow = c(8, 2)); for (i in 1:16) hist(mtcars$wt)")
    assert len(seen.images()) == 1


def test_a_plot_that_is_only_saved_is_seen(watch):
    seen = watch("png('D:/Kuliah/plot.png'); plot(1:3); dev.off(); stopifnot(file.exists('plot.png'))")
    assert kinds(seen.one("plot")) == ["points"]


def test_ggplot_has_a_panel_a_facet_and_its_smoother_is_no_model(watch):
    seen = watch(
        "library(ggplot2); unshown <- ggplot(iris, aes(Species)) + geom_bar()\n"
        "ggplot(mtcars, aes(wt, mpg)) + geom_point() + geom_abline()"
        " + geom_smooth(method = lm) + facet_wrap(~am)",
        needs="ggplot2",
    )
    panels = seen.events("plot")
    assert [kinds(panel) for panel in panels] == [["points", "straight", "line"]] * 2
    assert [len(seen.values(panel.layers[0].x)) for panel in panels] == [19, 13]
    assert seen.events("fit") == []
    assert len(seen.images()) == 1


def test_ggplot_bars_and_tiles_hold_their_values(watch):
    seen = watch(
        "library(ggplot2); ggplot(data.frame(name = c('a', 'b'), v = c(-2, 5)), aes(v, name)) + geom_col()",
        "d <- as.data.frame(table(a = mtcars$am, b = mtcars$vs))\n"
        "ggplot(d, aes(a, b, fill = Freq)) + geom_tile() + geom_text(aes(label = Freq))",
        needs="ggplot2",
    )
    bars, tiles = seen.events("plot")
    assert seen.values(bars.layers[0].y).ravel().tolist() == [-2, 5]
    assert seen.values(tiles.layers[0].y).tolist() == [[12, 6], [7, 7]]
    assert tiles.numbers == ["12", "6", "7", "7"]


def test_lattice_panels_are_seen(watch):
    seen = watch(
        "lattice::xyplot(mpg ~ wt, mtcars, type = c('p', 'r'))",
        "lattice::barchart(c(a = 1, b = 3)); lattice::levelplot(diag(2))",
    )
    assert [kinds(plot) for plot in seen.events("plot")] == [["points", "straight"], ["bars"], ["grid"]]
    assert seen.events("fit") == []


def test_ggplot_values_are_in_data_units_on_any_axis(watch):
    seen = watch(
        "library(ggplot2); d <- data.frame(a = 1:2, b = c(10, 100))",
        "ggplot(d, aes(a, b)) + geom_point() + scale_x_reverse() + scale_y_log10()",
        needs="ggplot2",
    )
    (points,) = seen.one("plot").layers
    assert np.hstack([seen.values(points.x), seen.values(points.y)]) == approx(seen.variable("d"))


def test_parts_that_are_not_read_are_still_reported(watch):
    seen = watch(
        "plot(1:3); segments(1:2, 1, 3, 3)", "lattice::xyplot(1:3 ~ 1:3, panel = function(...) NULL)"
    )
    assert [kinds(plot) for plot in seen.events("plot")] == [["points", "other"]] * 2


@pytest.mark.parametrize("geom", ["geom_bin2d", "geom_count"])
def test_counts_that_ggplot_makes_are_a_grid(watch, geom):
    seen = watch(f"library(ggplot2); ggplot(mtcars, aes(factor(am), factor(vs))) + {geom}()", needs="ggplot2")
    assert seen.values(seen.one("plot").layers[0].y).tolist() == [[12, 6], [7, 7]]


def test_a_heat_maps_text_is_a_table_under_its_axes(watch):
    seen = watch(
        "library(ggplot2); d <- data.frame(x = c('a', 'b'), y = c('p', 'p', 'q', 'q'), v = 1:4)\n"
        "tiles <- function(d) ggplot(d, aes(x, y, fill = v, label = v)) + geom_tile() + geom_text()\n"
        "tiles(d); tiles(d[-1, ])",
        needs="ggplot2",
    )
    assert [plot.table for plot in seen.events("plot")] == [
        [["", "a", "b"], ["p", "1", "2"], ["q", "3", "4"]],
        [],
    ]


def test_a_pie_holds_its_values(watch):
    seen = watch("pie(c(a = 1, b = 3))")
    assert seen.values(seen.one("plot").layers[-1].y).ravel().tolist() == [1, 3]

# lattice, which also draws caret's plots.

lattice_layers <- function(plot, panel) {
  x <- panel[["x"]]
  y <- panel[["y"]]
  if (identical(plot$panel, "panel.histogram")) return(list(layer("histogram", y = x)))
  if (identical(plot$panel, "panel.bwplot")) return(list(layer("box")))
  if (!is.null(plot$panel.args.common[["z"]])) {
    cells <- lapply(plot$panel.args.common[c("z", "y", "x")], `[`, panel$subscripts)
    return(list(layer("grid", y = unname(tapply(cells$z, cells[-1], sum, default = 0)))))
  }
  if (is.numeric(x) && is.numeric(y)) {
    joined <- any(c("l", "b", "o") %in% plot$panel.args.common$type)
    return(list(layer(if (joined) "line" else "points", x, y)))
  }
  lengths <- Find(is.numeric, list(x, y))
  list(if (is.factor(x) || is.factor(y)) layer("bars", y = lengths) else layer("other"))
}

draws_more <- function(plot) {
  own_panel <- is.function(plot$panel) && identical(topenv(environment(plot$panel)), globalenv())
  own_panel || any(c("smooth", "spline", "a") %in% plot$panel.args.common$type)
}

# Whether it is asked for by type = "r" or by the student's panel function, a line is drawn here.
watch("lattice", "panel.abline", from = "nobody")

watch_drawing("lattice", "plot.trellis", keep = "x", function(call) {
  plot <- call$given$x
  panels <- lapply(plot$panel.args, lattice_layers, plot = plot)
  line <- call$inner$panel.abline$frame$coeff  # only the first is kept
  if (length(line) == 2) panels[[1]] <- c(panels[[1]], list(layer("straight", line = line)))
  unread <- if (draws_more(plot)) list(layer("other"))
  for (layers in panels) emit_panel(c(layers, unread), unclass(plot)[c("main", "xlab", "ylab")])
})

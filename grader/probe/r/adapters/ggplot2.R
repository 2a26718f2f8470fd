# ggplot2: the built data of each layer, a panel at a time.

TITLES <- c("title", "subtitle", "x", "y", "colour", "fill", "caption")

layer_kind <- function(source) {
  if (inherits(source$stat, "StatSum")) return("grid")  # geom_count()
  if (inherits(source$stat, "StatBin")) return("histogram")
  kinds <- c(
    GeomAbline = "straight", GeomHline = "straight", GeomBar = "bars", GeomTile = "grid", GeomRaster = "grid",
    GeomPoint = "points", GeomPath = "line", GeomSmooth = "line", GeomText = "text", GeomLabel = "text",
    GeomTextRepel = "text", GeomLabelRepel = "text", GeomSegment = "segment", GeomBoxplot = "box",
    GeomForecast = "line"
  )
  c(kinds[intersect(class(source$geom), names(kinds))], "other")[[1]]
}

bar_lengths <- function(rows) {
  ends <- if (isTRUE(rows$flipped_aes[1])) rows[c("xmin", "xmax")] else rows[c("ymin", "ymax")]
  ifelse(ends[[1]] < 0, -1, 1) * (ends[[2]] - ends[[1]])
}

# By now a tile's value has become a colour, so it is read again from the layer's own data.
tile_values <- function(source, plot, tiles) {
  counted <- tiles[["count"]] %||% tiles[["n"]]  # by geom_bin2d() or geom_count()
  if (!is.null(counted)) return(counted)
  fill <- source$computed_mapping$fill
  values <- if (rlang::is_quosure(fill) && rlang::quo_is_symbol(fill)) {
    rlang::eval_tidy(fill, source$layer_data(plot$data))
  }
  if (is.numeric(values) && length(values) == nrow(tiles)) values else NA_real_
}

tile_table <- function(rows) {
  tapply(rows$tile_value, list(as.numeric(rows$y), as.numeric(rows$x)), sum, default = 0)
}

ggplot_layers <- function(kind, rows) {
  xy <- function(rows) layer(kind, as.numeric(rows[["x"]]), as.numeric(rows[["y"]]))
  switch(kind,
    points = list(xy(rows)),
    line = lapply(utils::head(split(rows, rows$group), MAX_LAYERS), xy),
    straight = {
      lines <- unique(cbind(rows[["intercept"]] %||% rows$yintercept, rows$slope %||% 0))
      lapply(seq_len(min(nrow(lines), MAX_LAYERS)), function(row) layer(kind, line = lines[row, ]))
    },
    segment = {
      ends <- unname(data.matrix(unique(rows[c("x", "xend", "y", "yend")])))
      c(list(layer("other")), if (nrow(ends) == 1) list(layer("line", ends[1:2], ends[3:4])))
    },
    bars = list(layer(kind, y = bar_lengths(rows))),
    grid = list(if (anyNA(rows$tile_value)) layer("other") else layer(kind, y = unname(tile_table(rows)))),
    histogram = list(layer(kind), layer("bars", y = rows$count)),
    box = , other = list(layer(kind))
  )
}

legend_text <- function(plot) {
  scales <- plot$scales$non_position_scales()$scales
  lapply(scales, function(scale) if (scale$is_discrete()) unlist(scale$get_labels()))
}

# Undoes a reversed or logarithmic axis.
in_data_units <- function(table, layout) {
  for (axis in intersect(c("x", "y"), names(table))) {
    scale <- layout[[paste0("panel_scales_", axis)]][[1]]
    if (!is.null(scale$trans)) table[[axis]] <- as.numeric(scale$trans$inverse(table[[axis]]))
  }
  table
}

# A heat map's annotations, under the names on its axes. NULL unless each pair of names has one.
written_table <- function(written, layout, panel) {
  scales <- layout$get_scales(panel)
  if (length(written) != 1 || !scales$x$is_discrete() || !scales$y$is_discrete()) return(NULL)
  across <- as.character(unlist(scales$x$get_labels()))
  down <- as.character(unlist(scales$y$get_labels()))
  cells <- written[[1]]
  at <- cbind(as.numeric(cells$y), as.numeric(cells$x))
  is_full <- nrow(at) == length(across) * length(down) && !anyDuplicated(at)
  is_on_grid <- all(at[, 1] %in% seq_along(down), at[, 2] %in% seq_along(across))
  if (!is_full || !is_on_grid || !nrow(at) %in% 4:400) return(NULL)
  body <- replace(matrix("", length(down), length(across)), at, as.character(cells$label))
  table <- rbind(c("", across), cbind(down, body))
  replace(table, is.na(table), "")
}

report_ggplot <- function(built) {
  plot <- built$plot
  kinds <- vapply(plot$layers, layer_kind, "")
  tables <- lapply(built$data, in_data_units, built$layout)
  for (at in which(kinds == "grid")) {
    tables[[at]]$tile_value <- tile_values(plot$layers[[at]], plot, tables[[at]])
  }
  panels <- built$layout$layout
  facets <- setdiff(names(panels), c("PANEL", "ROW", "COL", "SCALE_X", "SCALE_Y", "COORD"))
  titles <- lapply(TITLES, function(name) plot$labels[[name]])
  text <- c(titles, legend_text(plot))
  for (panel in seq_len(nrow(panels))) {
    rows <- lapply(tables, function(table) table[table$PANEL == panels$PANEL[panel], , drop = FALSE])
    drawn <- vapply(rows, nrow, 0L) > 0
    emit_panel(
      unlist(Map(ggplot_layers, kinds[drawn], rows[drawn]), recursive = FALSE),
      c(text, as.list(panels[panel, facets, drop = FALSE])),
      lapply(rows[kinds == "text"], function(table) table$label),
      if ("grid" %in% kinds) written_table(rows[kinds == "text"], built$layout, panel)
    )
  }
}

# Watched so that the models which geom_smooth() fits are not taken for the student's.
watch("ggplot2", "ggplot_build", missed = "plots", from = "library", decisive = FALSE)

# Every plot that is printed, saved or arranged with others passes through here.
watch_drawing("ggplot2", "ggplot_gtable", keep = "data", function(call) report_ggplot(call$given$data))

# Gathers what is drawn, a panel at a time.

MAX_LAYERS <- 300  # of one panel

canvas <- list2env(list(panel = NULL, changed = FALSE))

layer <- function(kind, x = NULL, y = NULL, line = NULL) {
  list(kind = kind, x = array_id(x), y = array_id(y), line = if (length(line)) unname(line))
}

# Titles and labels may be numbers, plotmath, or a list of the text and its style.
label_text <- function(labels) {
  text <- unlist(lapply(labels, function(label) {
    if (is.list(label) && length(label)) label <- label[[1]]
    if (is.call(label) || is.name(label)) deparse(label) else if (!is.function(label)) as.character(label)
  }))
  utils::head(as.character(text[!is.na(text) & nzchar(text)]), 400)
}

emit_panel <- function(layers, text = NULL, numbers = NULL, table = NULL) {
  emit(
    event = "plot", layers = unname(as.list(layers)), text = I(label_text(text)), numbers = I(label_text(numbers)),
    table = lapply(seq_len(NROW(table)), function(row) I(unname(table[row, ])))
  )
}

# Base graphics add to the current panel.
draw <- function(layer = NULL, text = NULL, numbers = NULL) {
  panel <- canvas$panel
  if (length(panel$layers) >= MAX_LAYERS) return(gap("plots"))
  canvas$panel <- list(
    layers = c(panel$layers, if (!is.null(layer)) list(layer)),
    text = c(panel$text, label_text(text)), numbers = c(panel$numbers, label_text(numbers))
  )
  canvas$changed <- TRUE
}

# A panel is sent again if a later cell adds to it.
report_panel <- function() {
  panel <- canvas$panel
  if (canvas$changed) emit_panel(panel$layers %||% list(layer("other")), panel$text, panel$numbers)
  canvas$changed <- FALSE
}

# After par(new = TRUE) the next plot is drawn over this one.
setHook("before.plot.new", function() {
  if (record$busy || (grDevices::dev.cur() > 1 && graphics::par("new"))) return()
  guarded("plots", report_panel())
  canvas$panel <- NULL
})

watch_drawing <- function(package, names, report, keep = character()) {
  watch(package, names, report, keep, missed = "plots", from = "anyone", decisive = FALSE)
}

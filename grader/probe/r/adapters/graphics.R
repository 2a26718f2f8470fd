# Base graphics. Most plots, a library's included, are drawn with these few functions.

# A legend's keys are drawn as points and lines, and its labels as text.
within_legend <- function() any(vapply(watched$calls, function(call) call$name == "legend", NA))

watch_drawing("graphics", "legend", function(call) draw(text = list(call$frame$legend)))

# The student's own shapes are not read, but they might be what a rubric looks for.
watch("graphics", c("segments", "arrows", "polygon", "rect"), missed = "plots", function(call) {
  draw(layer("other"))
  ends <- lapply(c("x0", "x1", "y0", "y1"), variable, frame = call$frame)
  if (all(lengths(ends) == 1)) draw(layer("line", unlist(ends[1:2]), unlist(ends[3:4])))
})

watch_drawing("graphics", "plot.xy", function(call) {
  type <- call$frame$type %||% "p"
  xy <- call$frame$xy
  if (within_legend() || !length(xy$x)) return()
  if (type %in% c("p", "b", "o")) draw(layer("points", xy$x, xy$y))
  if (type %in% c("l", "b", "o", "c", "s", "S")) draw(layer("line", xy$x, xy$y))
  if (type == "h") draw(layer("bars", y = xy$y))
})

watch_drawing("graphics", "abline", function(call) {
  line <- c(variable(call$frame, "a"), variable(call$frame, "b"))
  if (length(line) == 2) draw(layer("straight", line = line))
  for (height in variable(call$frame, "h")) draw(layer("straight", line = c(height, 0)))
})

watch_drawing("graphics", "title", function(call) {
  draw(text = lapply(c("main", "sub", "xlab", "ylab"), variable, frame = call$frame))
})

watch_drawing("graphics", "text.default", function(call) {
  if (!within_legend()) draw(numbers = list(call$frame$labels))
})

watch_drawing("graphics", "barplot.default", keep = "height", function(call) {
  draw(layer("bars", y = as.vector(call$given$height)), list(variable(call$frame, "names.arg")))
})

watch_drawing("graphics", c("dotchart", "pie"), keep = "x", function(call) {
  draw(layer("bars", y = as.vector(call$given$x)))
})

watch_drawing("graphics", "bxp", function(call) draw(layer("box")))
watch_drawing("graphics", "plot.histogram", function(call) draw(layer("histogram")))
watch_drawing("graphics", "hist.default", keep = "x", function(call) {
  if (isTRUE(call$frame$plot)) draw(layer("histogram", y = as.vector(call$given$x)))
})

draw_grid <- function(table) draw(if (length(dim(table)) == 2) layer("grid", y = table) else layer("other"))

watch_drawing("graphics", "image.default", function(call) draw_grid(call$frame$z))
watch_drawing("graphics", c("mosaicplot.default", "fourfoldplot"), keep = "x", function(call) {
  draw_grid(call$given$x)
})
watch_drawing("corrplot", "corrplot", keep = "corr", function(call) draw_grid(call$given$corr))
watch_drawing("pheatmap", "pheatmap", keep = "mat", function(call) {
  emit_panel(list(layer("grid", y = call$given$mat)))
})
watch_drawing("stats", c("plot.hclust", "plot.dendrogram"), function(call) draw(layer("dendrogram")))

# It clusters rows and columns only to order them.
watch("stats", "heatmap", missed = "plots")

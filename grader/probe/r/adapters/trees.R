# Single trees: rpart and tree.

# Node n has the children 2n and 2n + 1.
tree_depth <- function(model) floor(log2(max(as.numeric(rownames(model$frame)))))

report_tree <- function(model, name, data) {
  classes <- attr(model, "ylevels")
  leaves <- model$frame$yval[model$where]
  depth <- model$control$maxdepth
  emit_fit(
    "tree", name, data, model,
    list(depth = if (isTRUE(depth < 30)) depth, cp = model$control$cp),  # 30 is rpart's "no limit"
    parameters = if (name == "rpart" && length(classes)) list(split = c("gini", "information")[model$parms$split]),
    task = if (is.null(classes)) "regression" else "classification",
    fitted = if (is.null(classes) || is.factor(leaves)) leaves else factor(classes[leaves], classes),
    depth = tree_depth(model),
    importance = if (length(model$variable.importance)) list(by_feature(model$variable.importance, data$x))
  )
}

# rpart draws only the folds of its complexity table, which leave the tree as it is.
watch_fit("rpart", "rpart", decisive = FALSE, function(call) {
  report_tree(call$result, "rpart", frame_data(call$frame$m))
})

watch_fit("tree", "tree", function(call) {
  if (inherits(call$result, "tree")) report_tree(call$result, "tree", frame_data(call$frame$m))
})

report_pruning <- function(call) {
  whole <- fit_of(call$given$tree)
  if (!is.null(call$result$frame) && is.null(known(call$result))) report_tree(call$result, whole$name, whole$data)
}

watch_fit("rpart", "prune.rpart", report_pruning, keep = "tree")
watch_fit("tree", c("prune.tree", "prune.misclass"), report_pruning, keep = "tree")
watch("tree", "cv.tree", sealed = TRUE)

report_tree_prediction <- function(call) {
  output <- call$result
  classes <- attr(call$given$object, "ylevels")
  if (!call$frame$type %in% c("vector", "prob", "class")) return()
  if (length(classes) && is.numeric(output) && is.null(dim(output))) output <- factor(classes[output], classes)
  report_prediction(call, output)
}

watch_predict("rpart", "predict.rpart", report_tree_prediction)
watch_predict("tree", "predict.tree", report_tree_prediction, decisive = FALSE)

draw_tree <- function(call) draw(layer("tree"))

watch_drawing("rpart", "plot.rpart", draw_tree)
watch_drawing("tree", "plot.tree", draw_tree)
watch_drawing("rpart.plot", c("rpart.plot", "prp"), draw_tree)
watch_drawing("rattle", "fancyRpartPlot", draw_tree)
for (package in c("party", "partykit")) {
  watch_drawing(package, c("plot.party", "plot.BinaryTree"), function(call) emit_panel(list(layer("tree"))))
}

# The steps before a model: scale(), statistics that may clean the data, principal components and recipes.

# By their centres and spreads, so that scale(test, center, scale) is known as a use of an earlier fit.
scalers <- new.env()

# Where the centres are of the student's own making, the grader works out their rows from the values.
watch("base", "scale.default", keep = c("x", "center", "scale"), missed = "values", function(call) {
  learns <- !is.numeric(call$given$center) && !is.numeric(call$given$scale)
  centres <- attr(call$result, "scaled:center")
  spreads <- attr(call$result, "scaled:scale")
  if (is.null(spreads) && NCOL(call$result) == 1) return()  # a way to write y - mean(y)
  key <- rlang::hash(list(as.double(centres), as.double(spreads)))
  if (learns) scalers[[key]] <- next_id()
  if (!is.null(scalers[[key]])) {
    kind <- if (is.null(centres) || is.null(spreads)) "other" else "standardise"
    emit_transform(scalers[[key]], kind, "scale", learns, call$given$x, call$result)
  }
})

# A median of all the rows often equals that of the training rows, so only the call tells them apart.
intercept("stats", "median.default", function(frame) {
  if (record$busy || !is.numeric(frame$x) || !anyNA(frame$x)) return()
  guarded("values", emit_once_a_cell(
    event = "average", line = call_text(frame), name = "median", rows = length(frame$x),
    values = numbers(stats::median(frame$x, na.rm = TRUE))
  ))
})

# A loop may take thousands, as a bootstrap does, so only the first few of a cell are looked at.
MOST_SPREADS <- 40
spreads <- list2env(list(cell = 0, count = 0))

for (name in c("quantile.default", "IQR", "sd")) local({
  generic <- sub("[.].*", "", name)
  intercept("stats", name, function(frame) {
    spreads$count <- if (spreads$cell == record$cell) spreads$count + 1 else 1
    spreads$cell <- record$cell
    if (record$busy || spreads$count > MOST_SPREADS || !called_by_student(frame)) return()
    rows <- length(frame$x)
    guarded("values", emit_once_a_cell(event = "spread", line = call_text(frame), name = generic, rows = rows))
  })
})

intercept("stats", "cor", function(frame) {
  if (record$busy || length(watched$calls) || is_missing("x", frame) || NCOL(frame$x) < 3) return()
  guarded("values", emit_once_a_cell(
    event = "ranking", line = call_text(frame), name = "cor", rows = NROW(frame$x), width = NCOL(frame$x)
  ))
})

# Components are a model of their own, and also a step before another.
components <- new.env()

report_projection <- function(call, rows) {
  scores <- call$result[["x"]] %||% call$result[["scores"]]
  id <- components[[rlang::hash(call$result$sdev)]] <- next_id()
  emit_transform(id, "other", generic_of(call), TRUE, rows, scores)
}

watch("stats", c("predict.prcomp", "predict.princomp"), keep = c("object", "newdata"), function(call) {
  id <- components[[rlang::hash(call$given$object$sdev)]]
  if (!is.null(id)) emit_transform(id, "other", class(call$given$object)[1], FALSE, call$given$newdata, call$result)
})

# The steps of a recipe that learn from its rows, by kind. Any other learns nothing that could leak.
RECIPE_KINDS <- c(
  other = "^step_(k?pca|pls|ica|nnmf|isomap|YeoJohnson|BoxCox|discretize|center|percentile|tfidf|lencode)",
  standardise = "^step_(normalize|scale)$", rescale = "^step_range$", impute = "impute"
)
recipes <- new.env()

recipe_key <- function(recipe) rlang::hash(recipe$template)

# The predictors that no step removes.
recipe_reads <- function(recipe) {
  predictors <- recipe$var_info$variable[recipe$var_info$role %in% "predictor"]
  setdiff(predictors, unlist(lapply(recipe$steps, `[[`, "removals")))
}

watch("recipes", "prep.recipe", keep = c("x", "training"), sealed = TRUE, decisive = FALSE, function(call) {
  recipe <- call$result
  classes <- vapply(recipe$steps, function(step) class(step)[1], "")
  kinds <- names(Filter(function(pattern) any(grepl(pattern, classes)), RECIPE_KINDS))
  learners <- unique(grep(paste(RECIPE_KINDS, collapse = "|"), classes, value = TRUE))
  step <- list(id = next_id(), kind = c(kinds, "encode")[1], name = paste(learners, collapse = " + "))
  recipes[[recipe_key(recipe)]] <- step
  rows <- call$given$training %||% call$given$x$template
  emit_transform(step$id, step$kind, step$name, TRUE, rows, recipe$template, recipe_reads(recipe))
})

watch("recipes", "bake.recipe", keep = c("object", "new_data"), sealed = TRUE, function(call) {
  recipe <- call$given$object
  step <- recipes[[recipe_key(recipe)]]
  if (length(step) && length(call$given$new_data)) {
    emit_transform(step$id, step$kind, step$name, FALSE, call$given$new_data, call$result, recipe_reads(recipe))
  }
})

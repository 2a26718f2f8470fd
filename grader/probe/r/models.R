# What the adapters share: finding a model's data, and sending fits, predictions and metrics.

# A model is known by the address of the part that holds what it learnt. Copies of the model share that
# part, and nothing has to be written on the student's object.
LEARNT_PARTS <- c(
  "finalModel", "wts", "frame", "trees", "mtrees", "forest", "coefs", "tables", "coefficients", "merge",
  "rotation", "loadings", "weights", "learn", "scaling"
)
FULL_FITS_IN_A_ROW <- 3

fits <- new.env()
streak <- list2env(list(x = NULL, count = 0, variance = Inf))

learnt_part <- function(model) {
  for (name in LEARNT_PARTS) if (!is.null(part <- .subset2(model, name))) return(part)
  model
}

remember <- function(model, fit) {
  part <- learnt_part(model)
  fits[[rlang::obj_address(part)]] <- c(fit, list(part = part))  # held, so that the address is not reused
  fit
}

known <- function(model) fits[[rlang::obj_address(learnt_part(model))]]

fit_of <- function(model) known(model) %||% stop("a model whose fit was not seen")

# Every formula goes through here, so its rows are seen without evaluating `data` a second time.
watch("stats", "model.frame.default", from = "nobody")

# The features and response of a model frame. `y ~ . - id` keeps `id` in the frame, but not in the model.
frame_data <- function(frame) {
  terms <- attr(frame, "terms")
  uses <- attr(terms, "factors")
  used <- if (length(uses)) which(rowSums(uses) > 0)
  list(x = frame[used], y = if (attr(terms, "response")) frame[[1]])
}

# A fit's data: from its formula if it had one, else its arguments named `x` and `y`.
training_data <- function(call, x = "x", y = "y") {
  given <- call$given[[x]]
  if (!is.null(given) && !inherits(given, "formula")) return(list(x = given, y = call$given[[y]]))
  frame_data(call$inner$model.frame.default$result)
}

task_of <- function(y) {
  if (is.null(y)) "unsupervised" else if (is.numeric(y)) "regression" else "classification"
}

# Boosting by hand refits the same rows to ever smaller residuals; see FitEvent.
continues_streak <- function(family, x, y) {
  variance <- if (family == "tree" && is.numeric(y)) stats::var(as.vector(y)) else NA
  falling <- identical(x, streak$x) && isTRUE(variance < streak$variance)
  streak$count <- if (falling) streak$count + 1 else 1
  streak$x <- x
  streak$variance <- variance
  streak$count > FULL_FITS_IN_A_ROW
}

# `...` are the fields of Learned. `model` is what later predictions will be made from.
emit_fit <- function(family, name, data, model = NULL, settings = list(), steps = NULL,
                     task = task_of(data$y), parameters = list(), ...) {
  x <- rows_id(data$x)
  brief <- continues_streak(family, x, data$y)
  id <- next_id()
  emit(
    event = "fit", id = id, family = family, name = name, task = task, settings = object(settings),
    parameters = object(parameters), x = x, y = if (!brief) array_id(data$y), steps = I(as.character(steps)),
    learned = if (!brief) object(learned(...))
  )
  fit <- list(id = id, family = family, name = name, task = task, x = x, brief = brief, settings = settings)
  fit <- c(fit, list(features = colnames(data$x), steps = steps, data = if (!brief) data))
  if (is.null(model)) fit else remember(model, fit)
}

learned <- function(coefficients = NULL, fitted = NULL, importance = list(), oob_prediction = NULL,
                    oob_error = NULL, clusters = NULL, variances = NULL, stopped_at = NULL, depth = NULL) {
  list(
    coefficients = numbers(coefficients), fitted = array_id(fitted),
    importance = unname(lapply(importance, numbers)), oob_prediction = array_id(oob_prediction),
    oob_error = oob_error, clusters = array_id(clusters), variances = numbers(variances),
    stopped_at = stopped_at, depth = depth
  )
}

# A value for each feature, in the features' order; those that the model never used get 0.
by_feature <- function(values, features) {
  values <- values[colnames(features)]
  replace(values, is.na(values), 0)
}

# The columns of `rows` that the model reads.
features_in <- function(rows, fit, call = NULL) {
  if (is.list(rows) && !is.data.frame(rows)) rows <- as.data.frame(rows, optional = TRUE)
  if (length(fit$features) && all(fit$features %in% colnames(rows))) {
    return(if (is.data.frame(rows)) as.data.frame(rows)[fit$features] else rows[, fit$features, drop = FALSE])
  }
  frame <- call$inner$model.frame.default$result
  if (!is.null(frame)) return(frame_data(frame)$x)
  if (is.null(dim(rows)) && NCOL(fit$data$x) > 1) matrix(rows, 1) else rows
}

emit_prediction <- function(fit, kind, rows, output, call = NULL, settings = list()) {
  x <- if (is.null(rows)) fit$x else rows_id(features_in(rows, fit, call))
  if (fit$brief && identical(x, fit$x)) return()
  emit(event = "predict", fit = fit$id, kind = kind, x = x, output = array_id(output), settings = object(settings))
}

kind_of <- function(output, fit) {
  if (fit$task == "regression") "value" else if (is.numeric(as.matrix(output))) "score" else "label"
}

report_prediction <- function(call, output = call$result) {
  fit <- fit_of(call$given$object)
  emit_prediction(fit, kind_of(output, fit), call$given$newdata, output, call)
}

watch_fit <- function(package, names, report, ...) watch(package, names, report, from = "library", ...)

watch_predict <- function(package, names, report = report_prediction, keep = c("object", "newdata"), ...) {
  watch(package, names, report, keep, from = "library", ...)
}

# A model from a package that has no adapter may be the one that a rubric asks for.
intercept("stats", "predict", function(frame) {
  if (record$busy || length(watched$calls) || is_missing("object", frame)) return()
  model <- frame$object
  if (!is.object(model) || !is.null(guarded("models", known(model))) || !called_by_student(frame)) return()
  has_method <- function(place) any(paste0("predict.", class(model)) %in% names(place))
  if (!has_method(globalenv()) && !has_method(asNamespace("stats"))) gap("models", class(model)[1])
})

# `candidates` is a list of list(settings, scores).
emit_validation <- function(family, data, metric, candidates, folds = NULL, steps = NULL, cap = NULL) {
  candidates <- lapply(unname(candidates), function(candidate) {
    list(settings = object(candidate$settings), scores = numbers(candidate$scores) %||% list())
  })
  emit(
    event = "validation", family = family, x = rows_id(data$x), y = array_id(data$y),
    steps = I(as.character(steps)), folds = folds, metric = metric, candidates = candidates, cap = cap
  )
}

emit_metric <- function(metric, truth, predicted, values, fit = NULL) {
  emit(
    event = "metric", metric = metric, truth = array_id(truth), predicted = array_id(predicted), fit = fit,
    values = numbers(values)
  )
}

emit_transform <- function(id, kind, name, fitted, x, output = NULL, used = NULL) {
  emit(
    event = "transform", id = id, kind = kind, name = name, fitted = fitted,
    x = rows_id(x, MAX_STEP_CELLS), output = rows_id(output, MAX_STEP_CELLS),
    used = if (!is.null(used)) I(which(names(columns_of(utils::head(x))) %in% used) - 1)
  )
}

# The libraries' names for the settings in grader/terms.py.
SETTING_NAMES <- c(
  k = "k", size = "neurons", layer1 = "neurons", maxit = "iterations", ntree = "trees", n.trees = "trees",
  num.trees = "trees", nrounds = "trees", nbagg = "trees", shrinkage = "rate", eta = "rate",
  maxdepth = "depth", max_depth = "depth", interaction.depth = "depth"
)

# A row of a tuning grid, or a list of arguments, as settings.
settings_from <- function(values) {
  values <- as.list(values)
  values <- values[lengths(values) == 1 & vapply(values, is_column, NA)]
  settings <- lapply(values, as_scalar)
  renamed <- names(settings) %in% names(SETTING_NAMES)
  names(settings)[renamed] <- SETTING_NAMES[names(settings)[renamed]]
  # gbm's depth counts splits.
  if (!is.null(values[["interaction.depth"]])) settings$leaves <- settings$depth + 1
  settings
}

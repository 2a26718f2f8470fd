# glmnet. A fit is named as scikit-learn names it, so that one rubric serves both languages.

penalty_name <- function(alpha) if (alpha == 0) "ridge" else if (alpha == 1) "lasso" else "elasticnet"

path_fits <- new.env()  # the fits for single values of lambda, by their path's fit and that value

# `path` has the data and the arguments; `model` is given for the whole path, and `lambda` for one point on it.
emit_glmnet <- function(path, model = NULL, lambda = NULL, coefficients = NULL) {
  emit_fit(
    if (path$classifies) "logistic" else "other", penalty_name(path$alpha), path$data, model,
    steps = if (path$standardises) "standardise", task = if (path$classifies) "classification" else "regression",
    parameters = list(lambda = lambda, alpha = lambda, l1_ratio = path$alpha), coefficients = coefficients
  )
}

glmnet_coefficients <- function(model, lambda) {
  if (!is.list(model$beta)) as.numeric(stats::coef(model, s = lambda))
}

report_glmnet <- function(call, model = call$result) {
  inner <- call_to(call, "glmnet")$frame
  path <- list(
    data = list(x = as.matrix(call$given$x), y = call$given$y), alpha = inner$alpha,
    standardises = isTRUE(inner$standardize), classifies = inherits(model, c("lognet", "multnet"))
  )
  lambda <- if (length(model$lambda) == 1) model$lambda
  fit <- emit_glmnet(path, NULL, lambda, if (length(lambda)) glmnet_coefficients(model, lambda))
  if (length(lambda)) path_fits[[paste(fit$id, lambda)]] <- fit
  remember(model, c(fit, list(path = path)))
}

watch_fit("glmnet", "glmnet", report_glmnet, keep = c("x", "y"))

GLMNET_METRICS <- c(mse = "mse", mae = "mae", auc = "auc", class = "accuracy")

watch_fit("glmnet", "cv.glmnet", keep = c("x", "y"), sealed = TRUE, function(call) {
  search <- call$result
  fit <- report_glmnet(call, search$glmnet.fit)
  remember(search, fit[names(fit) != "part"])
  measure <- names(search$name)
  candidates <- lapply(unique(c(search$lambda.min, search$lambda.1se)), function(lambda) {
    score <- search$cvm[search$lambda == lambda]
    if (measure == "class") score <- 1 - score
    list(settings = list(lambda = lambda, alpha = lambda), scores = numbers(score), recommended = TRUE)
  })
  emit(
    event = "validation", family = fit$family, name = fit$name, x = fit$x, y = array_id(fit$data$y),
    steps = I(as.character(fit$steps)), folds = call$frame$nfolds, candidates = candidates,
    metric = if (measure %in% names(GLMNET_METRICS)) GLMNET_METRICS[[measure]] else measure
  )
})

# The student picks lambda only as they ask for predictions or coefficients.
fit_on_path <- function(model, lambda) {
  whole <- fit_of(model)
  key <- paste(whole$id, lambda)
  path_fits[[key]] <- path_fits[[key]] %||% emit_glmnet(whole$path, NULL, lambda, glmnet_coefficients(model, lambda))
  path_fits[[key]]
}

watch_predict("glmnet", c("predict.glmnet", "predict.lognet", "predict.multnet"), keep = c("object", "newx", "s"),
  function(call) {
    lambda <- call$given[["s"]] %||% call$given$object$lambda
    if (length(lambda) > 1) return(if (!is.null(call$given$newx)) gap("models", "predictions along a path"))
    fit <- fit_on_path(call$given$object, lambda)
    if (is.null(call$given$newx) || call$frame$type %in% c("coefficients", "nonzero")) return()
    output <- drop(call$result)
    emit_prediction(fit, kind_of(output, fit), as.matrix(call$given$newx), output)
  }
)

# caret: train(), preProcess(), its splits and its metrics.

CARET_FAMILIES <- c(
  linear = "^lm$", logistic = "^(multinom|regLogistic|plr)$", knn = "^k?knn$", svm = "^svm",
  naive_bayes = "^(nb|naive_bayes)$", tree = "^(rpart|ctree|J48|C5.0Tree)", forest = "^(rf|ranger|parRF|cforest)$",
  bagging = "^treebag$", boosting = "^(gbm|xgbTree|ada|AdaBoost.M1)$", network = "^(nnet|avNNet|neuralnet|mlp)"
)
CARET_METRICS <- c(
  RMSE = "rmse", MAE = "mae", Rsquared = "r2", Accuracy = "accuracy", ROC = "auc", Sens = "recall",
  Spec = "specificity", F = "f1"
)

caret_family <- function(model, data) {
  final <- model$finalModel
  if (inherits(final, "glm")) return(glm_family(final))
  if (inherits(final, c("randomForest", "ranger"))) return(forest_family(final$mtry, data))
  c(names(CARET_FAMILIES)[vapply(CARET_FAMILIES, grepl, NA, model$method)], "other")[1]
}

preprocessing_kinds <- function(preprocessing) {
  methods <- setdiff(names(Filter(length, preprocessing$method)), "ignore")
  c(
    if ("scale" %in% methods) "standardise", if ("range" %in% methods) "rescale",
    if (any(grepl("Impute", methods))) "impute",
    if (!all(grepl("^(center|scale|range|remove)$|Impute", methods))) "other"
  )
}

# trainControl("oob") gives the mean of the single trees' errors, which is accepted as caret's R-squared is.
bagging_error <- function(model) model$finalModel[["err"]] %||% if (model$control$method == "oob") model$results$RMSE

# The final model has its own coding of classes, so only a numeric response is followed.
caret_fitted <- function(final, data) if (is.numeric(data$y)) final$fitted.values

# What the final model learnt, where it is one of the models known here.
caret_learned <- function(model, data) {
  final <- model$finalModel
  importance <- switch(model$method,
    nnet = nnet_importance(final),
    gbm = list(relative_influence(final, final$n.trees)),
    rf = , ranger = forest_importance(final)
  )
  list(
    importance = importance, fitted = if (inherits(final, c("lm", "nnet"))) caret_fitted(final, data),
    coefficients = if (inherits(final, "lm") && is.null(model$preProcess)) linear_coefficients(final),
    depth = if (inherits(final, "rpart")) tree_depth(final),
    oob_error = switch(model$method, treebag = bagging_error(model), rf = , ranger = forest_error(final))
  )
}

# Settings that were passed through train()'s dots, or are the final model's defaults.
fixed_settings <- function(model) {
  final <- model$finalModel
  passed <- c(model$dots, model$dots$control)
  settings <- settings_from(passed[names(passed) %in% names(SETTING_NAMES)])
  if (model$method == "treebag") settings$trees <- length(final$mtrees)
  if (model$method %in% c("rf", "ranger")) settings$trees <- final[["ntree"]] %||% final$num.trees
  if (model$method == "nnet") settings <- utils::modifyList(list(layers = 1, iterations = 100), settings)
  settings
}

report_search <- function(model, fit, data) {
  tried <- model$results
  if (!NROW(tried) || model$control$method == "none") return()
  candidates <- lapply(seq_len(nrow(tried)), function(row) {
    settings <- settings_from(tried[row, names(model$bestTune), drop = FALSE])
    list(settings = utils::modifyList(fit$settings, settings), scores = tried[[model$metric]][row])
  })
  metric <- if (model$metric %in% names(CARET_METRICS)) CARET_METRICS[[model$metric]] else model$metric
  folds <- if (grepl("cv$", model$control$method)) model$control$number else length(model$control$index)
  trees <- c(tried$n.trees, tried$nrounds)
  emit_validation(fit$family, data, metric, candidates, folds, fit$steps, if (length(unique(trees)) > 1) max(trees))
}

watch_fit("caret", c("train.formula", "train.default"), keep = c("x", "y"), sealed = TRUE, function(call) {
  model <- call$result
  data <- training_data(call)
  # kernlab's machines standardise by themselves.
  self_scaling <- inherits(model$finalModel, "ksvm") && length(model$finalModel@scaling)
  steps <- union(preprocessing_kinds(model$preProcess), if (self_scaling) "standardise")
  settings <- utils::modifyList(fixed_settings(model), settings_from(model$bestTune))
  described <- list(caret_family(model, data), paste("train", model$method), data, model, settings, steps)
  fit <- do.call(emit_fit, c(described, caret_learned(model, data)))
  if (is.list(model$finalModel) && is.null(model$preProcess)) remember(model$finalModel, fit)
  if (inherits(model$finalModel, "glm") && is.null(model$preProcess)) summarise_linear(model$finalModel, fit)
  report_search(model, fit, data)
  summarise_resamples(model, fit)
})

watch_predict("caret", "predict.train", sealed = TRUE, decisive = FALSE)

watch("caret", "varImp.train", keep = "object", sealed = TRUE, function(call) {
  fit <- fit_of(call$given$object)
  table <- call$result$importance
  for (column in table) {
    emit_metric("importance", NULL, NULL, by_feature(structure(column, names = rownames(table)), fit$data$x), fit$id)
  }
})

# Only the columns that are transformed: the response often comes along untouched.
transformed_columns <- function(rows, preprocessing) {
  rows[, setdiff(colnames(rows), preprocessing$method$ignore), drop = FALSE]
}

watch("caret", "preProcess.default", keep = "x", function(call) {
  kinds <- preprocessing_kinds(call$result)
  kind <- if ("other" %in% kinds) "other" else c(kinds, "other")[1]
  transform <- remember(call$result, list(id = next_id(), kind = kind))
  emit_transform(transform$id, kind, "preProcess", TRUE, transformed_columns(call$given$x, call$result))
})

watch("caret", "predict.preProcess", keep = c("object", "newdata"), function(call) {
  transform <- fit_of(call$given$object)
  tables <- lapply(list(call$given$newdata, call$result), transformed_columns, call$given$object)
  emit_transform(transform$id, transform$kind, "preProcess", FALSE, tables[[1]], tables[[2]])
})

watch("caret", "confusionMatrix.default", keep = c("data", "reference"), function(call) {
  emit_metric("confusion_matrix", call$given$reference, call$given$data, unclass(call$result$table))
  summarise_confusion(call$result, call$given$data, call$given$reference)
})

watch("caret", "postResample", keep = c("pred", "obs"), function(call) {
  for (name in intersect(names(call$result), names(CARET_METRICS))) {
    emit_metric(CARET_METRICS[[name]], call$given$obs, call$given$pred, call$result[[name]])
  }
})

# Dummy columns learn nothing that could leak, but predict() makes them.
watch("caret", "dummyVars.default", function(call) remember(call$result, list(id = next_id(), kind = "encode")))

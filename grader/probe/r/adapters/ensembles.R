# Bagging and forests: ipred, randomForest and ranger.

watch_fit("ipred", c("bagging.data.frame", "ipredbagg.factor", "ipredbagg.numeric"), function(call) {
  model <- call$result
  emit_fit(
    "bagging", "bagging", list(x = model$X, y = model$y), model, list(trees = length(model$mtrees)),
    oob_error = model[["err"]]
  )
})

# With no new rows, these models predict each training row from the trees that did not see it.
report_ensemble_prediction <- function(call) {
  output <- if (is.list(call$result)) call$result$aggregate else call$result
  if (!is.null(call$given$newdata)) report_prediction(call, output)
}

watch_predict("ipred", c("predict.regbagg", "predict.classbagg"), report_ensemble_prediction, decisive = FALSE)

forest_family <- function(tried, data) if (tried >= NCOL(data$x)) "bagging" else "forest"

forest_error <- function(model) {
  unname(if (model$type == "regression") sqrt(model$mse[model$ntree]) else model$err.rate[model$ntree, 1])
}

forest_importance <- function(model) {
  scaled <- if (!is.null(model$importanceSD)) columns_of(randomForest::importance(model))
  c(columns_of(model$importance), scaled)
}

watch_fit("randomForest", c("randomForest.formula", "randomForest.default"), keep = c("x", "y"), function(call) {
  model <- call$result
  data <- training_data(call)
  emit_fit(
    forest_family(model$mtry, data), "randomForest", data, model, list(trees = model$ntree, mtry = model$mtry),
    importance = forest_importance(model), oob_prediction = model$predicted, oob_error = forest_error(model)
  )
})

watch_predict("randomForest", "predict.randomForest", report_ensemble_prediction, decisive = FALSE)

watch_fit("ranger", "ranger", function(call) {
  model <- call$result
  data <- list(x = call$frame$x, y = call$frame$y)
  error <- if (model$treetype == "Regression") sqrt(model$prediction.error) else model$prediction.error
  emit_fit(
    forest_family(model$mtry, data), "ranger", data, model, list(trees = model$num.trees, mtry = model$mtry),
    importance = if (length(model$variable.importance)) list(model$variable.importance),
    oob_prediction = if (is.null(dim(model$predictions))) model$predictions, oob_error = error
  )
})

watch_predict("ranger", "predict.ranger", keep = c("object", "data"), decisive = FALSE, function(call) {
  fit <- fit_of(call$given$object)
  emit_prediction(fit, kind_of(call$result$predictions, fit), call$given$data, call$result$predictions)
})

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
  if (inherits(model, "ranger")) {
    return(if (model$treetype == "Regression") sqrt(model$prediction.error) else model$prediction.error)
  }
  unname(if (model$type == "regression") sqrt(model$mse[model$ntree]) else model$err.rate[model$ntree, 1])
}

forest_importance <- function(model) {
  if (inherits(model, "ranger")) return(columns_of(model$variable.importance))
  scaled <- if (!is.null(model$importanceSD)) columns_of(randomForest::importance(model))
  c(columns_of(model$importance), scaled)
}

report_random_forest <- function(call) {
  model <- call$result
  data <- training_data(call)
  fit <- emit_fit(
    forest_family(model$mtry, data), "randomForest", data, model, list(trees = model$ntree, mtry = model$mtry),
    importance = forest_importance(model), oob_prediction = model$predicted, oob_error = forest_error(model)
  )
  # Given `xtest`, it predicts those rows as it grows.
  for (output in object(model$test[c("predicted", "votes")])) {
    emit_prediction(fit, kind_of(output, fit), call_to(call, "randomForest.default")$given$xtest, output)
  }
}

watch_fit(
  "randomForest", c("randomForest.formula", "randomForest.default"), report_random_forest,
  keep = c("x", "y", "xtest")
)

watch_predict("randomForest", "predict.randomForest", report_ensemble_prediction, decisive = FALSE)

watch_fit("ranger", "ranger", function(call) {
  model <- call$result
  data <- list(x = call$frame$x, y = call$frame$y)
  emit_fit(
    forest_family(model$mtry, data), "ranger", data, model, list(trees = model$num.trees, mtry = model$mtry),
    importance = forest_importance(model), oob_error = forest_error(model),
    oob_prediction = if (is.null(dim(model$predictions))) model$predictions
  )
})

watch_predict("ranger", "predict.ranger", keep = c("object", "data"), decisive = FALSE, function(call) {
  fit <- fit_of(call$given$object)
  emit_prediction(fit, kind_of(call$result$predictions, fit), call$given$data, call$result$predictions)
})

# Support vector machines, naive Bayes and tune().

SVM_KERNELS <- c("linear", "poly", "rbf", "sigmoid")

report_svm <- function(model, data) {
  emit_fit(
    "svm", "svm", data, model, list(kernel = SVM_KERNELS[model$kernel + 1], cost = model$cost),
    steps = if (any(model$scaled)) "standardise", task = if (model$type < 3) "classification" else "regression",
    fitted = model$fitted
  )
}

watch_fit("e1071", c("svm.formula", "svm.default"), keep = c("x", "y"), function(call) {
  model <- call$result
  data <- training_data(call)
  fit <- report_svm(model, data)
  folds <- if (is.null(model$accuracies)) model$MSE else model$accuracies / 100
  if (length(folds)) {
    metric <- if (fit$task == "regression") "mse" else "accuracy"
    emit_validation("svm", data, metric, list(list(settings = fit$settings, scores = folds)), length(folds), fit$steps)
  }
})

watch_predict("e1071", "predict.svm", function(call) {
  report_prediction(call)
  for (name in c("probabilities", "decision.values")) {
    scores <- attr(call$result, name)
    if (!is.null(scores) && is.factor(call$result)) report_prediction(call, scores)
  }
})

report_bayes <- function(call) {
  emit_fit("naive_bayes", generic_of(call), training_data(call), call$result, task = "classification")
}

watch_fit("e1071", c("naiveBayes.formula", "naiveBayes.default"), report_bayes, keep = c("x", "y"))
watch_fit("naivebayes", c("naive_bayes.formula", "naive_bayes.default"), report_bayes, keep = c("x", "y"))
watch_predict("e1071", "predict.naiveBayes")
watch_predict("naivebayes", "predict.naive_bayes")

TUNED_FAMILIES <- c(svm = "svm", knn = "knn", rpart = "tree", randomForest = "forest", nnet = "network")

watch_fit("e1071", "tune", keep = c("train.x", "train.y"), sealed = TRUE, function(call) {
  search <- call$result
  data <- training_data(call, "train.x", "train.y")
  best <- search$best.model
  method <- sub("[.]wrapper$", "", intersect(c(class(best), search$method), c(names(TUNED_FAMILIES), "knn.wrapper")))
  family <- if (length(method)) TUNED_FAMILIES[[method[1]]] else "other"
  fit <- if (inherits(best, "svm")) {
    report_svm(best, data)
  } else {
    emit_fit(family, "tune", data, best, settings_from(search$best.parameters))
  }
  tried <- search$performances
  candidates <- lapply(seq_len(nrow(tried)), function(row) {
    error <- tried$error[row]
    list(
      settings = settings_from(tried[row, names(search$best.parameters), drop = FALSE]),
      scores = if (fit$task == "regression") error else 1 - error
    )
  })
  metric <- if (fit$task == "regression") "mse" else "accuracy"
  emit_validation(family, data, metric, candidates, length(search$train.ind), fit$steps)
})

# Nearest neighbours. In `class` and FNN, the fit and the prediction are one call.

# `prob` is the winner's share of the votes, which gives every share only when there are two classes.
vote_shares <- function(labels) {
  winning <- attr(labels, "prob")
  if (is.matrix(winning)) return(winning)
  if (is.null(winning) || nlevels(labels) != 2) return(NULL)
  second <- ifelse(as.integer(labels) == 2, winning, 1 - winning)
  structure(cbind(1 - second, second), dimnames = list(NULL, levels(labels)))
}

report_knn <- function(call) {
  data <- list(x = call$given$train, y = call$given$cl)
  fit <- emit_fit("knn", call$name, data, settings = list(k = call$frame$k %||% 1), task = "classification")
  fit$features <- NULL  # columns are matched by position
  emit_prediction(fit, "label", call$given$test, call$result)
  shares <- vote_shares(call$result)
  if (!is.null(shares)) emit_prediction(fit, "score", call$given$test, shares)
}

report_leave_one_out <- function(call) {
  data <- list(x = call$given$train, y = call$given$cl)
  accuracy <- mean(as.character(call$result) == as.character(data$y))
  candidate <- list(settings = list(k = call$frame$k), scores = accuracy)
  emit_validation("knn", data, "accuracy", list(candidate), NROW(data$x))
}

for (package in c("class", "FNN")) {
  watch_fit(package, c("knn", "knn1"), report_knn, keep = c("train", "test", "cl"))
  watch_fit(package, "knn.cv", report_leave_one_out, keep = c("train", "cl"))
}

watch_fit("caret", c("knn3.formula", "knn3.matrix", "knn3.data.frame", "knnreg.formula", "knnreg.default"),
  function(call) {
    model <- call$result
    emit_fit("knn", class(model)[1], list(x = model$learn$X, y = model$learn$y), model, list(k = model$k))
  }
)

watch_predict("caret", c("predict.knn3", "predict.knnreg"))

watch_fit("e1071", c("gknn.formula", "gknn.default"), keep = c("x", "y"), function(call) {
  model <- call$result
  emit_fit("knn", "gknn", training_data(call), model, list(k = model$k), if (model$scaled) "standardise")
})

watch_predict("e1071", "predict.gknn", decisive = FALSE)

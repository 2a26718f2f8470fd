# nnet and neuralnet.

# Olden's importance: the products of the weights along each path from an input to the first output.
# `layers` are weight matrices whose first row is the bias.
olden <- function(layers) Reduce(`%*%`, lapply(layers, function(weights) weights[-1, , drop = FALSE]))[, 1]

nnet_importance <- function(model) {
  sizes <- model$n
  hidden <- (sizes[1] + 1) * sizes[2]
  if (!sizes[2] || length(model$wts) != hidden + (sizes[2] + 1) * sizes[3]) return(list())  # skip-layer weights
  list(olden(list(matrix(model$wts[1:hidden], ncol = sizes[2]), matrix(model$wts[-(1:hidden)], ncol = sizes[3]))))
}

# Classes may be given as a 0/1 column, or as one such column a class.
is_indicator <- function(y) all(as.matrix(y) %in% 0:1)

with_class_labels <- function(data) {
  if (NCOL(data$y) > 1 && is_indicator(data$y)) {
    classes <- colnames(data$y) %||% seq_len(ncol(data$y))
    data$y <- factor(classes[max.col(data$y, "first")], classes)
  }
  data
}

network_task <- function(y) if (!is.numeric(as.matrix(y)) || is_indicator(y)) "classification" else "regression"

watch_fit("nnet", c("nnet.formula", "nnet.default"), keep = c("x", "y"), function(call) {
  model <- call$result
  data <- with_class_labels(training_data(call))
  settings <- list(neurons = model$n[2], layers = 1, iterations = call_to(call, "nnet.default")$frame$maxit)
  emit_fit(
    "network", "nnet", data, model, c(settings, decay = model$decay[1]), task = network_task(data$y),
    fitted = model$fitted.values, importance = nnet_importance(model)
  )
})

watch_fit("nnet", "multinom", function(call) {
  emit_fit("logistic", "multinom", training_data(call), call$result, task = "classification")
})

watch_predict("nnet", c("predict.nnet", "predict.multinom"), decisive = FALSE)

watch_fit("neuralnet", "neuralnet", function(call) {
  model <- call$result
  if (is.null(model$weights)) return()  # it did not converge
  data <- with_class_labels(list(x = model$covariate, y = model$response))
  colnames(data$x) <- model$model.list$variables
  hidden <- call$frame$hidden
  emit_fit(
    "network", "neuralnet", data, model,
    list(neurons = hidden[1], layers = length(hidden), iterations = call$frame$stepmax),
    task = network_task(data$y), fitted = model$net.result[[1]], importance = list(olden(model$weights[[1]])),
    stopped_at = model$result.matrix["steps", 1]
  )
})

watch_predict("neuralnet", "predict.nn", function(call) if (!is.list(call$result)) report_prediction(call))

watch_predict("neuralnet", "compute", keep = c("x", "covariate"), function(call) {
  fit <- fit_of(call$given$x)
  emit_prediction(fit, kind_of(call$result$net.result, fit), call$given$covariate, call$result$net.result)
})

# A modelling function that has no adapter is reported under its own name, if it takes a formula.
#
# Such a function builds a model frame. When that happens outside any watched call, the function that the
# student called is given a last step, which reports its result if that can predict.

at_exit <- function(frame, action) {
  step <- as.call(list(action, quote(base::returnValue(NULL))))
  do.call(on.exit, list(step, TRUE), envir = frame)
}

# The innermost call that the student made to a library, as its number among the frames.
library_call <- function(frames, calls) {
  is_library <- function(at) {
    home <- topenv(frames[[at]], NULL)
    is_function <- isNamespace(home) && !environmentName(home) %in% GO_BETWEENS
    is_function && !grepl("model[.](frame|matrix)", function_name(calls[[at]])) && called_by_student(frames[[at]])
  }
  Find(is_library, rev(seq_along(frames)))
}

function_name <- function(call) {
  name <- if (is.function(call[[1]])) "" else deparse(call[[1]])[1]
  sub("[.](formula|default)$", "", sub(".*::", "", name))
}

predict_method <- function(model) {
  methods <- lapply(class(model), utils::getS3method, f = "predict", optional = TRUE)
  at <- Position(Negate(is.null), methods)
  if (!is.na(at)) list(name = paste0("predict.", class(model)[at]), home = environment(methods[[at]]))
}

# The arguments that were given as one number or word, as the function ended.
plain_arguments <- function(call, frame) {
  names <- setdiff(names(call), "")
  values <- lapply(names, function(name) if (is.atomic(call[[name]])) call[[name]] else variable(frame, name))
  values <- Filter(function(value) is_column(value) && length(value) == 1, structure(values, names = names))
  lapply(values, as_scalar)
}

report_other_prediction <- function(call) {
  output <- if (is.list(call$result) && !is.data.frame(call$result)) call$result[[1]] else call$result
  fit <- fit_of(call$given$object)
  emit_prediction(fit, kind_of(output, fit), call$given$newdata, drop(output), call)
}

watch_predict_method <- function(method) {
  is_watched <- ".failed" %in% all.names(body(method$home[[method$name]]))  # see watch()
  if (isNamespace(method$home) && !is_watched) {
    watch_predict(environmentName(method$home), method$name, report_other_prediction)
  }
}

report_other_model <- function(model, call, frame, data) {
  method <- if (is.object(model) && is.list(model) && !is.null(data$y)) predict_method(model)
  if (is.null(method) || !is.null(known(model))) return()
  fitted <- if (is.numeric(data$y)) model[["fitted.values"]] %||% model[["fitted"]]
  fit <- emit_fit(
    "other", function_name(call), data, model, parameters = plain_arguments(call, frame),
    fitted = if (is.numeric(fitted) && length(fitted) == length(data$y)) as.vector(fitted)
  )
  terms <- model[["coefficients"]]
  if (is.numeric(terms) && takes_summary()) emit_summary(fit, reported_terms(names(terms), list(coefficient = terms)))
  watch_predict_method(method)
}

intercept("stats", "model.frame.default", function(frame) {
  if (record$busy || length(watched$calls)) return()
  frames <- sys.frames()
  calls <- sys.calls()
  at <- guarded("models", library_call(frames, calls))
  if (is.null(at)) return()
  data <- NULL
  known_before <- length(fits)
  at_exit(frame, function(rows) if (is.data.frame(rows)) data <<- guarded("models", frame_data(rows)))
  at_exit(frames[[at]], function(model) {
    only_wraps <- length(fits) > known_before  # as tidymodels does with a model that has its own adapter
    if (!only_wraps) guarded("models", report_other_model(model, calls[[at]], frames[[at]], data))
  })
})

# Forecasting models of base R and of the forecast package; see grader/facts/forecasting/forecasts.py.

SERIES_FAMILIES <- c(
  arima = "^(arima|Arima|auto.arima|ar|ar[.].*)$", smoothing = "^(HoltWinters|ets|ses|holt|hw)$",
  naive = "^(s?naive|rwf|meanf)$"
)
BASELINES <- c(naive = "last", rwf = "last", snaive = "seasonal", meanf = "mean")
ARIMA_ORDERS <- c("p", "q", "seasonal_p", "seasonal_q", "period", "d", "seasonal_d")

series_settings <- function(name, model, series) {
  if (length(model[["arma"]])) return(structure(as.list(model[["arma"]]), names = ARIMA_ORDERS))
  list(baseline = unname(BASELINES[names(BASELINES) == name]), period = attr(series, "tsp")[3])
}

series_fitted <- function(model, series) {
  fitted <- model[["fitted"]]
  errors <- model[["residuals"]] %||% model[["resid"]]
  if (is.matrix(fitted)) fitted <- fitted[, 1]  # HoltWinters() keeps the components beside it
  if (is.numeric(fitted)) c(fitted) else if (length(errors) == length(series)) c(series) - c(errors)
}

series_values <- function(model) {
  criteria <- list(aic = model[["aic"]][1], aicc = model[["aicc"]], bic = model[["bic"]])
  terms <- model[["coef"]] %||% model[["par"]]
  variances <- if (identical(NROW(model[["var.coef"]]), length(terms))) diag(model[["var.coef"]])
  c(
    reported(c(criteria, list(log_likelihood = model[["loglik"]]))),
    reported_terms(names(terms), list(coefficient = terms, standard_error = sqrt(as.numeric(variances))))
  )
}

emit_series_fit <- function(name, model, series) {
  if (is.data.frame(series)) series <- series[[1]]
  if (!is.numeric(series) || NCOL(series) > 1) return(NULL)
  family <- c(names(SERIES_FAMILIES)[vapply(SERIES_FAMILIES, grepl, NA, name)], "other")[1]
  fit <- emit_fit(
    family, name, list(y = as.vector(series)), model, series_settings(name, model, series), "in_time",
    "regression", fitted = series_fitted(model, series)
  )
  if (takes_summary()) emit_summary(fit, series_values(model))
  fit
}

# `fit$series` is set where a fitted model was carried over to other points.
emit_forecast <- function(fit, values, start = length(fit$series %||% fit$data$y)) {
  if (!"in_time" %in% fit$steps) return()
  emit(
    event = "predict", fit = fit$id, kind = "value", x = array_id(fit$series),
    output = array_id(as.vector(values)), settings = list(start = start)
  )
}

report_series_fit <- function(call) {
  series <- call$given[["y"]] %||% call$given[["x"]]
  earlier <- if (is.list(call$given[["model"]])) known(call$given[["model"]])
  if (is.null(earlier)) return(emit_series_fit(call$name, call$result, series))
  earlier$part <- NULL
  earlier$series <- as.vector(series)
  emit_forecast(remember(call$result, earlier), series_fitted(call$result, series), 0)
}

watch_fit("stats", c("arima", "HoltWinters", "ar", "StructTS"), report_series_fit, keep = "x", sealed = TRUE)
watch_fit(
  "forecast", c("Arima", "auto.arima", "ets", "tbats", "bats", "nnetar", "stlm", "arfima"), report_series_fit,
  keep = c("y", "x", "model"), sealed = TRUE
)

predictors <- paste0("predict.", c("Arima", "HoltWinters", "ar", "StructTS"))
watch_predict("stats", predictors, sealed = TRUE, function(call) {
  values <- if (is.list(call$result)) call$result$pred else as.matrix(call$result)[, 1]
  emit_forecast(fit_of(call$given$object), values)
})

# forecast() of a fitted model, or a function that fits and forecasts at once.
report_forecast <- function(call) {
  made <- call$result
  if (!inherits(made, "forecast")) return()
  model <- call$given[["object"]]
  fit <- if (is.list(model)) known(model)
  name <- if (inherits(made$model, "ets") && call$name == "forecast.ts") "ets" else call$name
  if (!"in_time" %in% fit$steps) fit <- emit_series_fit(name, made, made$x)
  emit_forecast(fit, made$mean)
}

watch_fit("forecast", keep = "object", sealed = TRUE, report = report_forecast, c(
  "naive", "snaive", "rwf", "meanf", "ses", "holt", "hw", "thetaf", "stlf", "croston", "splinef",
  paste0("forecast.", c(
    "Arima", "forecast_ARIMA", "ets", "HoltWinters", "ar", "StructTS", "bats", "tbats", "nnetar", "stl", "stlm",
    "fracdiff", "ts", "lm"
  ))
))

watch("forecast", "tslm", sealed = TRUE, function(call) {
  model <- call$result
  fit <- emit_fit(
    "linear", "tslm", list(y = as.vector(model$x)), model, steps = "in_time", task = "regression",
    fitted = as.vector(model$fitted.values)
  )
  summarise_linear(model, fit)
})

# These fit models of their own, which are not the student's.
watch("forecast", c("na.interp", "tsclean", "tsoutliers", "mstl", "ndiffs", "nsdiffs", "BoxCox.lambda"), sealed = TRUE)

ACCURACY_METRICS <- c(
  RMSE = "rmse", MAE = "mae", MAPE = "mape", ME = "mean_error", MPE = "mean_percentage_error", MASE = "mase"
)

watch("forecast", "accuracy.default", keep = c("object", "x"), function(call) {
  made <- call$given$object
  predicted <- as.vector(if (is.list(made)) made$mean else made)
  truth <- as.vector(call$given[["x"]])
  if (!"Test set" %in% rownames(call$result) || length(truth) != length(predicted)) return()
  for (name in intersect(names(ACCURACY_METRICS), colnames(call$result))) {
    value <- call$result["Test set", name] / if (name == "MAPE") 100 else 1
    emit_metric(ACCURACY_METRICS[[name]], truth, predicted, value)
  }
})

# lm, glm, and the discriminant analyses of MASS.

linear_coefficients <- function(model) {
  slopes <- stats::coef(model)
  if (is.matrix(slopes)) return(NULL)
  slopes[is.na(slopes)] <- 0
  if (attr(model$terms, "intercept")) slopes else c(0, slopes)
}

glm_family <- function(model) {
  family <- model[["family"]]
  if (is.null(family) || (family$family == "gaussian" && family$link == "identity")) return("linear")
  if (family$family %in% c("binomial", "quasibinomial")) "logistic" else "other"
}

# A model of counts is named as statsmodels names it, so that one rubric serves both languages.
count_model <- function(model) {
  family <- model[["family"]]$family %||% ""
  if (family == "poisson") "Poisson" else if (startsWith(family, "Negative Binomial")) "NegativeBinomial"
}

report_linear <- function(call) {
  model <- call$result
  if (!inherits(model, "lm")) return()  # method = "model.frame", or several error strata
  family <- glm_family(model)
  fit <- emit_fit(
    family, (if (startsWith(call$name, "glm")) count_model(model)) %||% call$name,
    frame_data(model[["model"]] %||% call$frame$mf %||% stats::model.frame(model)), model,
    task = if (family == "logistic") "classification" else "regression",
    parameters = list(
      family = model[["family"]]$family, direction = variable(call$frame, "direction")[1],
      offset = tolower(!is.null(model[["offset"]]))
    ),
    coefficients = linear_coefficients(model), fitted = model$fitted.values
  )
  summarise_linear(model, fit)
}

watch_fit("stats", c("lm", "glm"), report_linear)

# Each of these is one fit, however many it tries.
watch_fit("stats", c("aov", "step"), report_linear, keep = "object", sealed = TRUE)
watch_fit("MASS", c("stepAIC", "glm.nb"), report_linear, keep = "object", sealed = TRUE)

watch_predict("stats", c("predict.lm", "predict.glm"), function(call) {
  if (call$frame$type == "terms") return()
  model <- call$given$object
  output <- if (is.list(call$result)) call$result$fit else call$result
  # Probabilities tie where they reach 1, so the log-odds may have another AUC.
  if (identical(call$frame$type, "link") && glm_family(model) == "logistic") {
    report_prediction(call, stats::plogis(output))
  }
  if (!identical(colnames(output), c("fit", "lwr", "upr"))) return(report_prediction(call, output))
  report_prediction(call, output[, "fit"])
  if (call$frame$interval == "prediction") {
    limits <- output[, c("lwr", "upr"), drop = FALSE]
    emit_prediction(fit_of(model), "interval", call$given$newdata, limits, call, list(level = call$frame$level))
  }
})

watch_fit("MASS", c("lda.formula", "qda.formula", "lda.default", "qda.default"), keep = c("x", "grouping"),
  function(call) {
    data <- training_data(call, y = "grouping")
    emit_fit("other", generic_of(call), data, call$result, task = "classification")
  }
)

watch_predict("MASS", c("predict.lda", "predict.qda"), function(call) {
  report_prediction(call, call$result$class)
  report_prediction(call, call$result$posterior)
})

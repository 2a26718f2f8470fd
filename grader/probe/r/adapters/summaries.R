# What a library says of its own model; see grader/facts/statistics/summaries.py.

MAX_TERMS <- 100
MAX_UNASKED_SUMMARIES <- 25  # in a cell; the models of a bootstrap are summarised only if the student asks
MAX_SUMMARIES <- 300  # in a cell, tests included; more are a simulation, whose single results nobody shows

summaries_sent <- new.env()  # how many, by cell
summarised_fits <- new.env()

# Counts one more report in this cell, unless there have been `most`.
takes_summary <- function(most = MAX_SUMMARIES) {
  cell <- as.character(record$cell)
  count <- summaries_sent[[cell]] %||% 0
  if (count < most) summaries_sent[[cell]] <- count + 1
  count < most
}

# `by_metric` is a named list of numbers.
reported <- function(by_metric, of = "", rows = NULL) {
  by_metric <- Filter(function(value) length(value) && is.numeric(value), by_metric)
  unname(Map(
    function(metric, value) list(metric = metric, numbers = numbers(value), of = of, rows = rows),
    names(by_metric), by_metric
  ))
}

# Each of `columns` is a vector or a matrix, with an entry or a row for each term.
reported_terms <- function(terms, columns) {
  columns <- lapply(columns[lengths(columns) > 0], as.matrix)
  of_term <- function(row) reported(lapply(columns, function(column) column[row, ]), paste("term", terms[row]))
  unlist(lapply(utils::head(seq_along(terms), MAX_TERMS), of_term), recursive = FALSE)
}

emit_summary <- function(fit, values) emit(event = "summary", fit = fit$id, values = as.list(values))

# `table` has the four columns that R prints for coefficients. The intervals are at 95%.
coefficient_values <- function(table, degrees = Inf) {
  margin <- stats::qt(0.975, degrees) * table[, 2]
  reported_terms(rownames(table), list(
    coefficient = table[, 1], standard_error = table[, 2], statistic = table[, 3], p_value = table[, 4],
    interval = cbind(table[, 1] - margin, table[, 1] + margin)
  ))
}

likelihood_values <- function(model) {
  reported(list(aic = stats::AIC(model), bic = stats::BIC(model), log_likelihood = c(stats::logLik(model))))
}

lm_values <- function(model) {
  summary <- stats::summary.lm(model)
  f <- summary$fstatistic
  c(
    coefficient_values(summary$coefficients, model$df.residual),
    reported(list(r2 = summary$r.squared, adjusted_r2 = summary$adj.r.squared), rows = "train"),
    reported(list(residual_error = summary$sigma, df = model$df.residual, aic = stats::extractAIC(model)[2])),
    if (length(f)) reported(list(statistic = f[1], p_value = stats::pf(f[1], f[2], f[3], lower.tail = FALSE)))
  )
}

glm_values <- function(model) {
  # MASS takes a negative binomial's dispersion as known.
  table <- stats::summary.glm(model, dispersion = if (inherits(model, "negbin")) 1)$coefficients
  c(
    coefficient_values(table),
    if (glm_family(model) == "logistic") reported_terms(rownames(table), list(odds_ratio = exp(table[, 1]))),
    reported(list(deviance = model$deviance, null_deviance = model$null.deviance, df = model$df.residual)),
    reported(list(pseudo_r2 = 1 - model$deviance / model$null.deviance), rows = "train")
  )
}

# Once for each fit of lm() or glm().
summarise_linear <- function(model, fit, most = MAX_UNASKED_SUMMARIES) {
  key <- as.character(fit$id)
  is_plain <- !inherits(model, "mlm") && !is.null(model$qr)
  if (!is_plain || !is.null(summarised_fits[[key]]) || !takes_summary(most)) return()
  summarised_fits[[key]] <- TRUE
  values <- if (inherits(model, "glm")) glm_values(model) else lm_values(model)
  emit_summary(fit, c(values, likelihood_values(model)))
}

watch("stats", c("summary.lm", "summary.glm"), keep = "object", from = "library", function(call) {
  if (!is.null(fit <- known(call$given$object))) summarise_linear(call$given$object, fit, MAX_SUMMARIES)
})

report_limits <- function(call) {
  limits <- rbind(call$result)
  fit <- known(call$given$object)
  if (is.null(fit) || !takes_summary()) return()
  terms <- rownames(limits) %||% as.character(call$frame$parm)
  odds <- if (fit$family == "logistic") exp(limits)
  emit_summary(fit, reported_terms(terms, list(interval = limits, odds_interval = odds)))
}

# The limits of a glm are profiled, by MASS before R 4.4.
watch("stats", c("confint.lm", "confint.glm", "confint.default"), report_limits, "object", from = "library")
watch("MASS", "confint.glm", report_limits, "object", from = "library")

watch("car", c("vif.default", "vif.lm"), keep = "mod", function(call) {
  factors <- as.matrix(call$result)
  fit <- known(call$given$mod)
  if (!is.null(fit)) emit_summary(fit, reported_terms(rownames(factors), list(vif = factors[, 1])))
})

# caret prints these from a confusion matrix, and from the resamples of train().
PRINTED_BY_CARET <- c(
  Accuracy = "accuracy", Kappa = "cohen_kappa", AccuracyNull = "no_information_rate", AccuracyPValue = "p_value",
  McnemarPValue = "p_value", Sensitivity = "recall", Specificity = "specificity", "Pos Pred Value" = "precision",
  "Neg Pred Value" = "negative_predictive_value", Precision = "precision", Recall = "recall", F1 = "f1",
  "Balanced Accuracy" = "balanced_accuracy", RMSE = "rmse", Rsquared = "r2", MAE = "mae", ROC = "auc",
  Sens = "recall", Spec = "specificity", logLoss = "log_loss"
)

by_our_names <- function(values) {
  ours <- unname(PRINTED_BY_CARET[names(values)])
  structure(as.list(values), names = ifelse(is.na(ours), tolower(gsub(" ", "_", names(values))), ours))
}

summarise_confusion <- function(matrix, predicted, truth) {
  if (!takes_summary()) return()
  overall <- matrix$overall
  limits <- names(overall) %in% c("AccuracyLower", "AccuracyUpper")
  rates <- rbind(matrix$byClass)
  classes <- matrix$positive %||% sub("^Class: ", "", rownames(rates))
  of_class <- function(row) reported(by_our_names(rates[row, ]), paste("class", classes[row]))
  by_class <- unlist(lapply(seq_along(classes), of_class), recursive = FALSE)
  values <- c(reported(c(by_our_names(overall[!limits]), list(interval = overall[limits]))), by_class)
  emit(event = "summary", scored = array_id(predicted), truth = array_id(truth), values = values)
}

summarise_resamples <- function(model, fit) {
  tuned <- names(model$bestTune)
  scores <- model$results[setdiff(names(model$results), tuned)]
  is_best <- do.call(paste, model$results[tuned]) == do.call(paste, model$bestTune)
  of_candidate <- function(row) {
    reported(by_our_names(scores[row, , drop = FALSE]), if (is_best[row]) "" else paste("candidate", row), "validation")
  }
  rows <- utils::head(order(!is_best), MAX_TERMS)
  if (length(rows) && takes_summary()) emit_summary(fit, unlist(lapply(rows, of_candidate), recursive = FALSE))
}

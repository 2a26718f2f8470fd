# Gradient boosting with gbm.

MAX_STAGE_CELLS <- 250000

gbm_settings <- function(model) settings_from(unclass(model)[c("n.trees", "interaction.depth", "shrinkage")])

# Each feature's share of the improvement made by the first `trees` trees, in percent, as summary() has it.
relative_influence <- function(model, trees) {
  used <- model$trees[seq_len(trees)]
  features <- factor(unlist(lapply(used, `[[`, 1)), seq_along(model$var.names) - 1)
  gains <- tapply(unlist(lapply(used, `[[`, 6)), features, sum, default = 0)
  100 * gains / sum(gains)
}

report_gbm <- function(call, data) {
  model <- call$result
  loss <- model$distribution$name
  classifies <- loss %in% c("bernoulli", "adaboost", "huberized", "multinomial")
  best <- which.min(model$cv.error)
  emit_fit(
    "boosting", "gbm", data, model, gbm_settings(model),
    task = if (classifies) "classification" else "regression",
    importance = lapply(unique(c(model$n.trees, best)), relative_influence, model = model)
  )
  if (length(best)) {
    candidate <- list(settings = replace(gbm_settings(model), "trees", best), scores = model$cv.error[best])
    metric <- if (loss == "gaussian") "mse" else loss
    emit_validation("boosting", data, metric, list(candidate), model$cv.folds, cap = model$n.trees)
  }
}

watch_fit("gbm", "gbm", sealed = TRUE, function(call) report_gbm(call, frame_data(call$frame$mf)))
watch_fit("gbm", "gbm.fit", keep = c("x", "y"), function(call) report_gbm(call, training_data(call)))
watch_fit("gbm", "gbm.more", keep = "object", function(call) report_gbm(call, fit_of(call$given$object)$data))

watch_predict("gbm", "predict.gbm", function(call) {
  fit <- fit_of(call$given$object)
  trees <- call$frame$n.trees
  output <- drop(call$result)
  if (length(trees) == 1) {
    emit_prediction(fit, kind_of(output, fit), call$given$newdata, output, call, list(trees = unname(trees)))
  } else {
    fits_in <- length(output) <= MAX_STAGE_CELLS && has_spare_room()
    emit_prediction(fit, "stages", call$given$newdata, if (fits_in) output, call)
  }
})

# The influence depends on how many trees the student asks about.
watch("gbm", "summary.gbm", keep = "object", function(call) {
  model <- call$given$object
  shares <- call$result$rel.inf[match(model$var.names, call$result$var)]
  emit_metric("importance", NULL, NULL, shares, fit_of(model)$id)
})

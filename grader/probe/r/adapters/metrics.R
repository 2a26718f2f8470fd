# Libraries of metrics, and ROC curves.

# `metrics` maps each function to its name in grader/terms.py.
watch_metrics <- function(package, truth, predicted, metrics, from = "student") {
  watch(package, names(metrics), keep = c(truth, predicted), from = from, function(call) {
    given <- function(names) call$given[[intersect(names, names(call$given))[1]]]
    emit_metric(metrics[[call$name]], given(truth), given(predicted), call$result)
  })
}

same_names <- function(...) structure(c(...), names = c(...))

watch_metrics("caret", "obs", "pred", c(RMSE = "rmse", MAE = "mae", R2 = "r2"))
watch_metrics("caret", "reference", "data", c(
  sensitivity.default = "recall", specificity.default = "specificity", recall.default = "recall",
  precision.default = "precision", F_meas.default = "f1"
))
watch_metrics("Metrics", "actual", "predicted", same_names(
  "mse", "rmse", "mae", "mape", "accuracy", "precision", "recall", "auc"
))
watch_metrics("ModelMetrics", "actual", "predicted", c(
  mse.default = "mse", rmse.default = "rmse", mae.default = "mae", auc.default = "auc"
))
watch_metrics("MLmetrics", "y_true", "y_pred", c(
  MSE = "mse", RMSE = "rmse", MAE = "mae", MAPE = "mape", R2_Score = "r2", Accuracy = "accuracy",
  Precision = "precision", Recall = "recall", Sensitivity = "recall", Specificity = "specificity",
  F1_Score = "f1", AUC = "auc"
))

# yardstick's functions of a data frame pass their columns on to these.
watch_metrics("yardstick", "truth", "estimate", from = "library", c(
  rmse_vec = "rmse", mae_vec = "mae", mape_vec = "mape", rsq_vec = "r2", rsq_trad_vec = "r2",
  accuracy_vec = "accuracy", precision_vec = "precision", recall_vec = "recall", sens_vec = "recall",
  spec_vec = "specificity", f_meas_vec = "f1", kap_vec = "cohen_kappa", roc_auc_vec = "auc",
  bal_accuracy_vec = "balanced_accuracy", mn_log_loss_vec = "log_loss"
))

# pROC's curves are drawn with lines(), which graphics.R sees.
watch("pROC", c("roc.default", "roc.formula", "auc.default", "auc.formula"), function(call) {
  curve <- if (inherits(call$result, "roc")) call$result else attr(call$result, "roc")
  if (!is.null(curve$auc) || inherits(call$result, "auc")) {
    area <- as.numeric(curve$auc %||% call$result) / if (curve$percent) 100 else 1
    emit_metric("auc", curve$original.response, curve$original.predictor, area)
  }
})

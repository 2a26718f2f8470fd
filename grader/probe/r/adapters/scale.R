# scale(), as a transform.

# By their centres and spreads, so that scale(test, center, scale) is known as a use of an earlier fit.
scalers <- new.env()

# Where the centres are of the student's own making, the grader works out their rows from the values.
watch("base", "scale.default", keep = c("x", "center", "scale"), missed = "values", function(call) {
  learns <- !is.numeric(call$given$center) && !is.numeric(call$given$scale)
  centres <- attr(call$result, "scaled:center")
  spreads <- attr(call$result, "scaled:scale")
  if (is.null(spreads) && NCOL(call$result) == 1) return()  # a way to write y - mean(y)
  key <- rlang::hash(list(as.double(centres), as.double(spreads)))
  if (learns) scalers[[key]] <- next_id()
  if (!is.null(scalers[[key]])) {
    kind <- if (is.null(centres) || is.null(spreads)) "other" else "standardise"
    emit_transform(scalers[[key]], kind, "scale", learns, call$given$x, call$result)
  }
})

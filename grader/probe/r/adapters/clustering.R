# K-means, hierarchical clustering, DBSCAN, silhouettes and principal components.

watch_fit("stats", "kmeans", keep = "x", function(call) {
  model <- call$result
  rows <- if (inherits(call$given$x, "dist")) as.matrix(call$given$x) else call$given$x
  emit_fit(
    "kmeans", "kmeans", list(x = rows), settings = list(k = length(model$size), starts = call$frame$nstart),
    clusters = model$cluster, stopped_at = model$iter
  )
})

# The rows behind the latest distance matrices.
MAX_DISTANCES <- 8
distances <- list2env(list(latest = list()))

note_distances <- function(call) {
  entry <- list(distances = call$result, x = call$given$x)
  distances$latest <- utils::head(c(list(entry), distances$latest), MAX_DISTANCES)
}

# By their values, since as.dist(as.matrix(d)) has other attributes than `d`.
rows_behind <- function(x) {
  if (!inherits(x, "dist")) return(x)
  Find(function(entry) identical(c(entry$distances), c(x)), distances$latest)$x
}

for (package in c("stats", "proxy")) watch(package, "dist", note_distances, keep = "x", from = "library")
watch("cluster", "daisy", note_distances, keep = "x")

# A tree is known by the heights of its merges, which it keeps as a dendrogram and back again.
hierarchies <- new.env()
heights_of <- function(tree) rlang::hash(sort(as.double(tree$height)))

report_hierarchy <- function(call, rows, linkage, steps = NULL) {
  if (is.null(rows)) gap("models", "distances of unknown rows")
  fit <- emit_fit("hierarchical", call$name, list(x = rows), call$result, list(linkage = linkage), steps)
  hierarchies[[heights_of(call$result)]] <- fit
}

watch_fit("stats", "hclust", keep = "d", function(call) {
  linkage <- call$result$method
  report_hierarchy(call, rows_behind(call$given$d), if (linkage == "ward.D2") "ward" else linkage)
})

# `stand` divides by the mean absolute deviation, which is not standardising.
watch_fit("cluster", c("agnes", "diana"), keep = "x", function(call) {
  steps <- if (isTRUE(variable(call$frame, "stand"))) "other"
  report_hierarchy(call, rows_behind(call$given$x), call$result$method %||% "divisive", steps)
})

watch_fit("stats", "cutree", keep = "tree", function(call) {
  tree <- known(call$given$tree) %||% hierarchies[[heights_of(call$given$tree)]] %||% stop("a tree that was not seen")
  for (clusters in columns_of(call$result)) {
    settings <- c(tree$settings, k = length(unique(clusters)))
    emit_fit("hierarchical", "cutree", tree$data, NULL, settings, tree$steps, clusters = clusters)
  }
})

# These cut the tree only to draw its boxes and colours.
watch("stats", "rect.hclust")
watch("factoextra", "fviz_dend", sealed = TRUE)
watch("dendextend", c("color_branches", "color_labels", "rect.dendrogram"), sealed = TRUE)

watch_fit("cluster", c("pam", "clara", "fanny"), keep = "x", function(call) {
  if (!is.list(call$result)) return()
  clusters <- call$result$clustering
  data <- list(x = rows_behind(call$given$x))
  emit_fit("other", call$name, data, settings = list(k = length(unique(clusters))), clusters = clusters)
})

watch_fit("mclust", "Mclust", keep = "data", sealed = TRUE, function(call) {
  model <- call$result
  if (is.null(model)) return()
  fit <- emit_fit(
    "mixture", "Mclust", list(x = call$given$data), model, settings = list(k = model$G),
    parameters = list(modelName = model$modelName), clusters = model$classification
  )
  emit_summary(fit, reported(list(bic = model$bic, icl = model$icl, log_likelihood = model$loglik)))
})

# It clusters random data, for comparison.
watch("cluster", "clusGap", sealed = TRUE)

# These find components only to have two axes to draw on.
watch("factoextra", "fviz_cluster", sealed = TRUE)
watch("cluster", "clusplot.default", sealed = TRUE)

for (package in c("dbscan", "fpc")) {
  watch_fit(package, "dbscan", keep = c("x", "data"), function(call) {
    model <- call$result
    emit_fit(
      "dbscan", "dbscan", list(x = rows_behind(call$given[[1]])),
      settings = list(radius = model$eps, min_points = model$minPts %||% model$MinPts),
      clusters = model$cluster - 1
    )
  })
}

watch("cluster", "silhouette.default", keep = c("x", "dist"), function(call) {
  if (!is.matrix(call$result)) return()
  emit_metric("silhouette", rows_behind(call$given$dist), call$result[, "cluster"], mean(call$result[, "sil_width"]))
})

report_components <- function(call, standardised) {
  variances <- call$result$sdev^2
  emit_fit(
    "pca", generic_of(call), training_data(call), call$result,
    list(components = ncol(call$result$rotation %||% call$result$loadings)),
    steps = if (standardised) "standardise", variances = variances / sum(variances)
  )
  report_projection(call, training_data(call)$x)
}

watch_fit("stats", c("prcomp.default", "prcomp.formula"), keep = "x", function(call) {
  report_components(call, !isFALSE(call$result$scale))
})

watch_fit("stats", c("princomp.default", "princomp.formula"), keep = "x", function(call) {
  if (!is.null(call$result$scores)) report_components(call, any(call$result$scale != 1))
})

watch_fit("FactoMineR", "PCA", keep = "X", function(call) {
  steps <- if (call$result$call$scale.unit) "standardise"
  emit_fit("pca", "PCA", list(x = call$result$call$X), steps = steps, variances = call$result$eig[, 2] / 100)
})

# What the warm parent does once, so that each kernel forked from it need not. No student's code runs here.

warmed <- new.env()

# R loads a package's functions on first use, so each of these uses a package as ordinary work would.
EXERCISES <- list(
  IRkernel = function() {
    jsonlite::toJSON(list(a = "a", b = 1L, c = list()), auto_unbox = TRUE)
    jsonlite::fromJSON('{"a": [1]}')
    digest::hmac("key", "message", "sha256")
    loadNamespace("base64enc")
    rlang::hash(1)
    compiler::cmpfun(function(x) for (i in x) if (i > 1) x[i] <- -i)
    # No page is drawn: that would start the font library's threads.
    grDevices::png(tempfile())
    grDevices::dev.off()
  },
  knitr = function() print(knitr::kable(data.frame(a = 1.5, b = "b"), "pipe", digits = 1)),
  dplyr = function() {
    table <- dplyr::mutate(dplyr::tibble(a = c(1.5, 2), b = "b"), c = a)
    print(dplyr::arrange(dplyr::summarise(dplyr::group_by(dplyr::select(table, a, b), b), a = mean(a)), a))
  },
  ggplot2 = function() {
    grDevices::pdf(NULL)
    on.exit(grDevices::dev.off())
    plot <- ggplot2::ggplot(data.frame(a = 1:4, b = c("a", "b")), ggplot2::aes(a, a, colour = b)) +
      ggplot2::geom_point() + ggplot2::geom_line() + ggplot2::geom_col() + ggplot2::geom_abline() +
      ggplot2::facet_wrap(~b) + ggplot2::theme_minimal()
    print(plot)
    ggplot2::set_last_plot(NULL)
  }
)

# A package that is missing or broken is left for the student's own library() to report.
warm_up <- function(...) {
  packages <- setdiff(c("IRkernel", ...), names(warmed))
  if (!length(packages)) return()
  record$busy <- TRUE
  tempdir(check = TRUE)
  for (package in packages) {
    warmed[[package]] <- TRUE
    try(silent = TRUE, {
      loadNamespace(package)
      if (package %in% names(EXERCISES)) EXERCISES[[package]]()
    })
  }
  record$busy <- FALSE
  unlink(tempdir(), recursive = TRUE)  # each kernel makes its own
  gc()
}

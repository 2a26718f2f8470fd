# What the warm parent does once, so that each kernel forked from it need not. No student's code runs here.

warmed <- new.env()

# R loads a package's functions on first use, so each of these uses a package as ordinary work would.
EXERCISES <- list(
  IRkernel = function() {
    jsonlite::toJSON(list(a = "a", b = 1L, c = list(), d = list(e = "e")), auto_unbox = TRUE)
    jsonlite::fromJSON('{"a": [1]}')
    digest::hmac("key", "message", "sha256")
    loadNamespace("base64enc")
    rlang::hash(1)
    compiler::cmpfun(function(x) for (i in x) if (i > 1) x[i] <- -i)
    strftime(as.POSIXlt(Sys.time(), "UTC"))
    utils::packageVersion("IRkernel")
    # Not a whole kernel, whose sockets would start threads.
    asNamespace("IRkernel")$CommManager$new(send_response = identity)
    # No page is drawn: that would start the font library's threads.
    grDevices::png(tempfile())
    grDevices::dev.off()
  },
  stats = function() {
    table <- data.frame(x = c(1, 2, 4, 5), y = c(1, 3, 4, 7), z = factor(c("a", "b")))
    model <- stats::lm(y ~ x + z, table)
    for (shown in list(utils::head(table), summary(table), summary(model), stats::anova(model))) print(shown)
    print(table(table$z, stats::predict(model, table) > stats::median(table$y)))
    stats::cor(scale(table[1:2]))
    utils::str(utils::read.csv(text = "a,b\n1.5,x"))
  },
  graphics = function() {
    grDevices::pdf(NULL)
    on.exit(grDevices::dev.off())
    plot(1:3, main = "a")
    graphics::abline(h = 1)
    graphics::hist(1:3)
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
  packages <- setdiff(c("IRkernel", "stats", "graphics", ...), names(warmed))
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

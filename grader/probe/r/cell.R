# Runs one cell, printing each value as knitr would.

MAX_TIBBLE_ROWS <- 60

# Notebooks, RStudio and `df_print` show the rows and columns that the console leaves out.
print_tibble <- function(value) {
  before <- options(width = 1000)
  on.exit(options(before))
  print(value, n = MAX_TIBBLE_ROWS)
}

# A browser draws these. DT's table is printed in its place; any other might be a figure that is asked for.
print_widget <- function(widget) {
  if (inherits(widget, "datatables")) return(print_value(widget$x$data))
  accommodate("viewer", class(widget)[1])
  gap("plots", "a widget")
}

print_value <- function(value) {
  if (inherits(value, "data.table") && !data.table::shouldPrint(value)) return()  # the result of `:=`
  if (is.data.frame(value) || is.numeric(value)) guarded("values", emit_values("cell", list(`_` = value)))
  if (inherits(value, c("knit_asis", "kableExtra"))) return(cat(value, "\n", sep = "\n"))
  if (inherits(value, "htmlwidget")) return(print_widget(value))
  if (inherits(value, "tbl_df")) return(print_tibble(value))
  # From the global environment, so that the student's own print methods are found.
  eval(if (isS4(value)) quote(methods::show(x)) else quote(base::print(x)), list(x = value), globalenv())
}

print_inline <- function(value) {
  if (is.numeric(value)) value <- round(value, getOption("digits"))
  cat(paste(as.character(value), collapse = ", "))
}

show_warning <- function(condition) {
  if (getOption("warn") >= 2) return()
  if (grepl("there is no package called", conditionMessage(condition), fixed = TRUE)) {
    running$absent_packages <- union(running$absent_packages, conditionMessage(condition))
  }
  if (getOption("warn") >= 0) {
    send_printed()
    send_text("stderr", paste0("Warning: ", conditionMessage(condition), "\n"))
    running$warnings <- c(utils::tail(running$warnings, 2), conditionMessage(condition))
  }
  tryInvokeRestart("muffleWarning")
}

show_message <- function(condition) {
  send_printed()
  send_text("stderr", paste(conditionMessage(condition), collapse = ""))
  tryInvokeRestart("muffleMessage")
}

running <- list2env(list(warnings = character()))

# The kernel's own `error` message, with where the error arose.
note_failure <- function(error) {
  origin <- list(line = running$line, library = running$library, is_allowed = running$may_fail)
  failure <- list(ename = "ERROR", evalue = valid_text(error_text(error)), traceback = list())
  send_printed()
  console$send("error", c(failure, list(origin = origin)))
  running$failure <- running$failure %||% failure
}

# The innermost package that is running, apart from base R and those that only pass a call on.
raising_library <- function(frames) {
  owners <- vapply(frames, function(frame) environmentName(topenv(frame, NULL)), "")
  c(rev(setdiff(owners, c("base", "R_GlobalEnv", "R_EmptyEnv", "", "magrittr", "compiler"))), "")[1]
}

# A library() call that fails does not stop those beside it, as in suppressMessages({ ... }).
survive_missing_package <- function(error) {
  loading <- Find(function(call) call$name == "library" && call$outermost, watched$calls)
  if (is.null(loading)) return()
  if (!stand_in_for_package(error$package)) {
    note_failure(error)
    running$absent_packages <- union(running$absent_packages, conditionMessage(error))
  }
  rlang::eval_bare(quote(return(invisible())), loading$frame)
}

# Some packages draw a random tip to greet with.
watch("base", "library", decisive = FALSE)

# The error that the statement raised, or NULL.
run_statement <- function(code, show) {
  capture_printing()
  running$warnings <- character()
  running$library <- ""
  ours <- seq_len(sys.nframe())
  on.exit({
    watched$calls <- list()
    note_draws()
    send_printed()
    send_pages()
  })
  tryCatch(
    withCallingHandlers(
      {
        result <- withVisible(eval(code, globalenv()))
        if (result$visible) show(result$value)
        NULL
      },
      warning = show_warning, message = show_message, packageNotFoundError = survive_missing_package,
      error = function(error) running$library <- raising_library(as.list(sys.frames())[-ours])
    ),
    error = identity
  )
}

# In a script, abline() may be a cell away from its plot, whose device has been closed since.
wants_last_plot <- function(error) {
  !is.null(console$last_plot) && grepl("plot.new has not been called yet", conditionMessage(error), fixed = TRUE)
}

# The probe's steps evaluate the student's arguments, but are no place in the student's code.
OUR_CALLS <- c("eval(code, globalenv())", "get(name, frame)")

place_of <- function(call) {
  if (!is.call(call) || is.function(call[[1]])) return(NULL)
  text <- deparse(call, width.cutoff = 100, nlines = 1)
  if (!text %in% OUR_CALLS) paste(" in", text)
}

# R gives the cause of "cannot open the connection" only in a warning, and require() only warns.
error_text <- function(error) {
  place <- place_of(conditionCall(error))
  causes <- c(
    if (grepl("cannot open|cannot read", conditionMessage(error))) running$warnings,
    if (grepl("could not find function|object .* not found|no (applicable )?method|inherited method", conditionMessage(error))) running$absent_packages
  )
  paste(c(paste0("Error", place, ": ", conditionMessage(error)), causes), collapse = "\n")
}

# Goes on after a statement that fails. `lines` says where each line of `code` stands in the cell.
run_code <- function(code, lines, show) {
  statements <- tryCatch(parse(text = code, keep.source = TRUE), error = identity)
  if (inherits(statements, "error")) {
    at <- as.integer(sub("^<text>:([0-9]+):.*|.*", "0\\1", conditionMessage(statements)))
    running$line <- c(0L, lines)[min(at, length(lines)) + 1]
    reason <- sub("^<text>:[0-9:]+ ([^\n]*).*", "\\1", conditionMessage(statements))
    return(note_failure(simpleError(paste("bad syntax,", reason))))
  }
  for (index in seq_along(statements)) {
    running$line <- lines[attr(statements, "srcref")[[index]][1]]
    error <- run_patiently(statements[[index]], show)
    if (inherits(error, "quit")) break
    if (!is.null(error)) note_failure(error)
  }
}

run_patiently <- function(code, show) {
  runnable <- guarded("values", compiled(instrumented(without_absent_packages(code)))) %||% code
  error <- run_statement(runnable, show)
  if (is.null(error) || !wants_last_plot(error)) return(error)
  guarded("plots", grDevices::replayPlot(console$last_plot))
  run_statement(runnable, show)
}

# The cell's first error, or NULL.
run_cell <- function(source, inline) {
  if (knitting$has_ended) return(NULL)
  list2env(list(failure = NULL, line = 0L, library = "", may_fail = FALSE), running)
  renew_budget()
  on.exit({
    renew_budget()
    guarded("plots", close_devices())
    guarded("plots", report_panel())
    guarded("values", report_globals())
    guarded("values", flush_record())
  })
  written <- strsplit(source, "\n", fixed = TRUE)[[1]]
  for (piece in pieces_to_run(written)) {
    running$may_fail <- piece$may_fail
    run_code(piece$code, lines_among(piece$code, written), if (inline) print_inline else print_value)
  }
  running$failure
}

# knitr drops a chunk's `#|` lines, and may bring in code from elsewhere, which has no line here.
lines_among <- function(code, written) {
  ending <- utils::tail(seq_along(written), length(code))
  if (identical(trimws(written[ending]), trimws(code))) ending else match(code, written, nomatch = 0L)
}

# quit() ends its cell, not the kernel.
student_stand_ins$quit <- student_stand_ins$q <- function(...) stop(errorCondition("quit", class = "quit"))

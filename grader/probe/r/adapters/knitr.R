# Asks knitr what a chunk of R Markdown runs. It evaluates the options, and follows `child`, `file`,
# `ref.label` and `<<label>>`. The code comes back through an engine that runs nothing.

# Each of `chunks` is a cell's number, its header after `{r`, and its code.
knitting <- list2env(list(chunks = NULL, has_begun = FALSE, has_ended = FALSE, pieces = list()))

label_of <- function(header, code) {
  first_argument <- "^[ ,]*[\"']?([^,=\"']*[^,=\"' ])[\"']? *(,|$)"
  named <- "(^|[ ,])label *= *[\"']([^\"']+)|#[|] *label: *[\"']?([^\"'\n ]+)"
  text <- paste(header, code, sep = "\n")
  found <- c(regmatches(header, regexec(first_argument, header))[[1]][2], regmatches(text, regexec(named, text))[[1]][3:4])
  found[!is.na(found) & nzchar(found)][1]
}

keep_piece <- function(options) {
  code <- as.character(options$code)
  if (is.numeric(options$eval)) code <- as.character(parse(text = code))[options$eval]
  piece <- list(code = code, may_fail = isTRUE(options$error))
  if (!isFALSE(options$eval)) knitting$pieces <- c(knitting$pieces, list(piece))
  ""
}

begin_knitting <- function() {
  knitting$has_begun <- TRUE
  options(knitr.duplicate.label = "allow")
  knitr::pat_md()
  knitr::opts_knit$set(out.format = "markdown", progress = FALSE)
  knitr::opts_chunk$set(error = FALSE)
  knitr::knit_engines$set(keep_piece = keep_piece, skip_piece = function(options) "")
  for (row in seq_len(nrow(knitting$chunks))) {  # a chunk may refer to one further down
    chunk <- knitting$chunks[row, ]
    label <- label_of(chunk[2], chunk[3])
    code <- strsplit(chunk[3], "\n", fixed = TRUE)
    if (!is.na(label) && nzchar(trimws(chunk[3]))) knitr::knit_code$set(structure(code, names = label))
  }
}

to_our_engine <- function(options) {
  options$engine <- if (tolower(options$engine) == "r") "keep_piece" else "skip_piece"
  options$cache <- FALSE
  options
}

resolve_chunk <- function(header, code) {
  if (!knitting$has_begun) begin_knitting()
  knitting$pieces <- list()
  knitr::opts_knit$set(root.dir = getwd(), output.dir = getwd())  # not the student's, which is elsewhere
  # The student's own calls of knit_child() must find knitr as it was.
  hooks <- list(options = knitr::opts_hooks$get(), output = knitr::knit_hooks$get())
  on.exit({
    knitr::opts_hooks$restore(hooks$options)
    knitr::knit_hooks$restore(hooks$output)
  })
  knitr::opts_hooks$set(engine = to_our_engine)
  knitr::knit_hooks$set(evaluate.inline = function(code, envir) "")
  fence <- strrep("`", 8)
  text <- c(paste0(fence, "{r", header, "}"), if (!identical(code, "#")) code, fence)
  running$warnings <- character()
  withCallingHandlers(
    suppressMessages(knitr::knit_child(text = text, quiet = TRUE, envir = globalenv())),
    warning = function(condition) {  # only a warning says which file could not be opened
      running$warnings <- conditionMessage(condition)
      invokeRestart("muffleWarning")
    }
  )
  knitting$pieces
}

# Each piece has its `code` by lines, and says whether it `may_fail`.
pieces_to_run <- function(code) {
  as_written <- list(list(code = code, may_fail = FALSE))
  row <- if (length(knitting$chunks)) match(as.character(record$cell), knitting$chunks[, 1]) else NA
  if (is.na(row) || !nzchar(system.file(package = "knitr"))) return(as_written)
  capture_printing()
  tryCatch(resolve_chunk(knitting$chunks[row, 2], code), error = function(error) {
    running$library <- "knitr"
    note_failure(error)
    as_written
  })
}

stand_in("knitr", "knit_exit", function(...) invisible(knitting$has_ended <- TRUE))

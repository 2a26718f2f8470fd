# The record that grader/facts/events.py specifies: its lines, its arrays and its budget.

MAX_RECORD_BYTES <- 48e6
MAX_CELL_BYTES <- 20e6  # so that one cell of endless refitting does not hide the cells after it
MAX_ARRAY_CELLS <- 1e6
MAX_STEP_CELLS <- 2e5  # of a table that a step is given, beyond which its outline is sent
OUTLINE_CELLS <- 2e4
PACKED_CELLS <- 5e4  # a larger array is compressed
WIDE <- 256  # columns

record <- list2env(list(cell = 0L, lines = list(), bytes = 0, limit = 0, spare = 0, last_id = 0L, busy = FALSE))
sent_arrays <- new.env()
sent_once <- new.env()

`%||%` <- function(value, otherwise) if (is.null(value)) otherwise else value

next_id <- function() record$last_id <- record$last_id + 1L

renew_budget <- function() {
  record$limit <- min(record$bytes + MAX_CELL_BYTES, MAX_RECORD_BYTES)
  record$spare <- min(record$bytes + MAX_CELL_BYTES / 2, MAX_RECORD_BYTES / 2)
}

# Variables and staged predictions may fill half of either budget. The rest is kept for models and plots.
has_spare_room <- function() record$bytes < record$spare

write_line <- function(fields) {
  line <- to_json(fields)
  record$bytes <- record$bytes + nchar(line, "bytes")
  record$lines[[length(record$lines) + 1L]] <- line
  if (length(record$lines) >= 200) flush_record()
}

# The file is opened anew each time, since students call closeAllConnections().
flush_record <- function() {
  if (!length(record$lines)) return()
  lines <- unlist(record$lines)
  record$lines <- list()  # first, since file() is watched and may itself have something to report
  connection <- file(record$path, "ab")
  on.exit(close(connection))
  writeLines(lines, connection, useBytes = TRUE)
}

# The dots come first so that a field's name is never taken for an abbreviation of `event`.
emit <- function(..., event) {
  if (record$bytes > record$limit) stop("the record is full")
  write_line(list(event = event, cell = record$cell, line = record$line, ...))
}

emit_once_a_cell <- function(..., event) {
  fields <- list(event = event, cell = record$cell, ...)
  key <- rlang::hash(fields)
  if (is.null(sent_once[[key]])) write_line(fields)
  sent_once[[key]] <- TRUE
}

# The reason is for whoever reads the record by eye.
gap <- function(missed, reason = "budget") emit_once_a_cell(event = "gap", missed = missed, reason = reason)

accommodate <- function(kind, asked = "", used = "") {
  emit_once_a_cell(event = "accommodation", kind = kind, asked = toString(asked), used = used)
}

# Runs the probe's own work unseen: it is not watched, says nothing, and a failure is a gap.
guarded <- function(missed, work) {
  was_busy <- record$busy
  record$busy <- TRUE
  on.exit(record$busy <- was_busy)
  tryCatch(
    withCallingHandlers(
      keeping_random_state(work),
      warning = function(condition) invokeRestart("muffleWarning"),
      message = function(condition) invokeRestart("muffleMessage")
    ),
    error = function(condition) {
      gap(missed, substr(as.character(condition), 1, 200))
      NULL
    }
  )
}

is_column <- function(x) is.numeric(x) || is.logical(x) || is.factor(x) || is.character(x)

# A vector, matrix or data frame as a list of plain columns. Columns of lists or dates are left out.
columns_of <- function(x) {
  if (is.data.frame(x)) {
    x <- unclass(x)[vapply(x, is_column, NA)]
    pieces <- lapply(x, function(column) unname(columns_of(column)))
    return(unlist(pieces, recursive = FALSE))
  }
  if (!is_column(x) || length(dim(x)) > 2) return(NULL)
  if (length(dim(x)) < 2) return(list(x))
  x <- unclass(x)
  structure(lapply(seq_len(ncol(x)), function(column) x[, column]), names = colnames(x))
}

cells_in <- function(x) if (is.data.frame(x)) prod(dim(x)) else length(x)

as_bytes <- function(numbers) writeBin(as.double(numbers), raw(), endian = "little")

# The same number for the same name, and none that could be a row's position.
name_numbers <- function(names) {
  record$row_names <- union(record$row_names, names)
  -match(names, record$row_names)
}

# The rows' names as numbers from 0, unless they only count. A row that was taken twice is named `7` and `7.1`.
row_labels <- function(x) {
  names <- if (is.data.frame(x)) attr(x, "row.names") else rownames(x)
  if (is.character(names)) {
    numerals <- suppressWarnings(floor(as.double(names)))
    names <- if (anyNA(numerals)) name_numbers(names) else numerals
  }
  if (length(names) && !identical(as.double(names), as.double(seq_along(names)))) names - 1
}

# The id of a table whose rows are to be followed: of its outline, where it is too large. See ArrayEvent.
rows_id <- function(x, most = MAX_ARRAY_CELLS) {
  is_sparse <- isS4(x) && inherits(x, "Matrix")
  if (!is_sparse && (length(dim(x)) != 2 || cells_in(x) <= most)) return(array_id(x))
  index <- row_labels(x)
  if (is_sparse || (is.numeric(x) && ncol(x) > WIDE)) {
    return(array_id(as.vector(x %*% sin(seq_len(ncol(x)))), index, dim(x)))
  }
  first <- seq_len(min(max(OUTLINE_CELLS %/% ncol(x), 20), nrow(x)))
  if (is.data.frame(x)) x <- as.data.frame(x)[vapply(x, is_column, NA)]
  array_id(x[c(first, if (length(index)) order(index)[first]), , drop = FALSE], index, dim(x))
}

# Sends `x` unless it was sent before. NULL for what is empty or is no table.
array_id <- function(x, index = row_labels(x), outlines = NULL) {
  if (!(is.data.frame(x) || is_column(x)) || !cells_in(x)) return(NULL)
  if (cells_in(x) > MAX_ARRAY_CELLS || record$bytes > record$limit) stop("too large to send")
  columns <- columns_of(x)
  if (!length(columns)) return(NULL)
  columns <- lapply(columns, function(column) if (is.character(column)) factor(column) else column)
  labels <- structure(lapply(columns, levels), names = seq_along(columns) - 1L)
  labels <- lapply(labels[lengths(labels) > 0], I)
  numbers <- lapply(columns, function(column) as.double(unclass(column)) - is.factor(column))
  bytes <- as_bytes(unlist(numbers, use.names = FALSE))
  key <- rlang::hash(list(bytes, length(columns), names(columns), labels, index, outlines))
  if (is.null(sent_arrays[[key]])) {
    sent_arrays[[key]] <- next_id()
    packed <- length(bytes) / 8 + length(index) > PACKED_CELLS
    as_text <- function(bytes) base64enc::base64encode(if (packed) memCompress(bytes, "gzip") else bytes)
    write_line(list(
      event = "array", id = sent_arrays[[key]], rows = length(numbers[[1]]), width = length(numbers),
      data = as_text(bytes), packed = if (packed) TRUE, outlines = outlines,
      columns = I(as.character(names(columns))),
      levels = if (length(labels)) labels, index = if (length(index)) as_text(as_bytes(index))
    ))
  }
  sent_arrays[[key]]
}

# For a field that is a list of numbers, however many there are.
numbers <- function(x) if (length(x)) I(as.double(unlist(x, use.names = FALSE)))

# For a field that is an object: an empty list would be written as an array.
object <- function(fields) if (length(fields <- fields[lengths(fields) > 0])) fields

# Reads pieces of R code, each ended by a form feed, and writes a line of JSON for each. Nothing is evaluated.
#
# A name is {"name"}, a constant is itself, and a call is {"parts", "names"}, with the function first.

quoted <- function(text) paste0('"', gsub('([\\\\"])', "\\\\\\1", gsub("[^ -~]", " ", text, useBytes = TRUE)), '"')
listed <- function(items) paste0("[", paste(items, collapse = ","), "]")

tree <- function(code) {
  if (is.name(code)) return(paste0('{"name":', quoted(as.character(code)), "}"))
  if (is.character(code)) return(quoted(code))
  if (is.numeric(code) && isTRUE(is.finite(code))) return(as.character(code))
  if (!is.call(code) && !(is.pairlist(code) && length(code))) return("null")
  parts <- as.list(code)
  labels <- if (is.null(names(parts))) character(length(parts)) else names(parts)
  paste0('{"parts":', listed(vapply(parts, tree, "")), ',"names":', listed(quoted(labels)), "}")
}

statements <- function(text) {
  parsed <- parse(text = text, keep.source = TRUE)
  spans <- attr(parsed, "srcref")
  listed(vapply(seq_along(parsed), function(at) listed(c(spans[[at]][c(1, 3)], tree(parsed[[at]]))), ""))
}

input <- paste(readLines(file("stdin"), warn = FALSE), collapse = "\n")
for (text in strsplit(input, "\f", fixed = TRUE)[[1]]) {
  writeLines(tryCatch(statements(text), error = function(error) quoted(conditionMessage(error))))
}

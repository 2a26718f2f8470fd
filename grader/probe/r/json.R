# Writes the record's JSON. jsonlite takes milliseconds an event, and a loop may send thousands.

# A named list is an object, without its NULLs. A vector of one is a scalar unless it is wrapped in I().
to_json <- function(x) {
  if (is.list(x)) {
    x <- x[!vapply(x, is.null, NA)]
    items <- vapply(x, to_json, "", USE.NAMES = FALSE)
    if (is.null(names(x))) return(paste0("[", paste(items, collapse = ","), "]"))
    return(paste0("{", paste(json_text(names(x)), items, sep = ":", collapse = ","), "}"))
  }
  items <- if (is.character(x)) json_text(x) else if (is.logical(x)) tolower(x) else json_number(x)
  if (length(x) == 1 && !inherits(x, "AsIs")) items else paste0("[", paste(items, collapse = ","), "]")
}

json_number <- function(x) {
  text <- sprintf("%.17g", as.double(x))
  text[!is.finite(x)] <- "NaN"
  text
}

json_text <- function(x) {
  if (any(grepl("[^ !#-Z^-~]", x, perl = TRUE, useBytes = TRUE))) {
    x <- gsub("[\001-\037]", " ", gsub('(["\\\\])', "\\\\\\1", valid_text(x)))
  }
  sprintf('"%s"', x)
}

valid_text <- function(x) iconv(enc2utf8(as.character(x)), "UTF-8", "UTF-8", sub = "?")

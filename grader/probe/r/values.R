# Sends variables, so that work written from scratch is seen too.

MAX_VALUE_CELLS <- 2e5
MAX_ITEMS <- 40  # of one list
MAX_VISITS <- 60  # reports from one function or loop
MAX_SITE_BYTES <- 1.5e6  # likewise
MAX_REPORTS <- 2000  # from all of them

seen <- list2env(list(globals = list(), reports = 0))

# Lists of item names, as the 0/1 table that the record asks for.
baskets_table <- function(baskets) {
  items <- sort(unique(unlist(baskets)))
  table <- do.call(rbind, lapply(baskets, function(basket) items %in% basket))
  structure(table, dimnames = list(NULL, items))
}

is_baskets <- function(x) {
  length(x) > 1 && length(x) < 5000 && all(vapply(x, function(item) is.null(item) || is.character(item), NA)) &&
    any(lengths(x) > 1) && length(unique(unlist(x))) <= 200
}

# Plain lists and the student's own classes are opened. A library's objects are left to its adapter.
is_open_list <- function(x) {
  if (!is.list(x) || is.data.frame(x)) return(FALSE)
  printers <- paste0("print.", oldClass(x))
  !is.object(x) || !any(vapply(printers, exists, NA, envir = .__S3MethodsTable__., inherits = FALSE))
}

# The tables, vectors and scalars among `values`, by name, with lists opened `depth` levels.
flattened <- function(values, depth = 2) {
  found <- list()
  for (position in seq_along(values)) {
    name <- names(values)[position]
    value <- values[[position]]
    if (is.data.frame(value)) {
      found[[name]] <- value
      value <- Filter(is.list, unclass(value)[seq_along(value)])  # tidy work keeps predictions in list columns
    } else if (is_column(value) && !inherits(value, "dist")) {
      found[[name]] <- value
    }
    if (!is_open_list(value) || !length(value)) next
    value <- unclass(value)
    if (is_baskets(value)) {
      found[[name]] <- baskets_table(value)
    } else if (length(value) > 1 && all(lengths(value) == 1) && all(vapply(value, is.numeric, NA))) {
      found[[name]] <- unlist(value)
    }
    if (depth > 0) found <- c(found, flattened(items_of(name, value), depth - 1))
  }
  found
}

items_of <- function(name, items) {
  keys <- names(items) %||% character(length(items))
  keys[!nzchar(keys)] <- which(!nzchar(keys))
  names(items) <- sprintf("%s[%s]", name, keys)
  items[seq_len(min(length(items), MAX_ITEMS))]
}

as_scalar <- function(x) {
  if (is.numeric(x) || is.logical(x)) as.double(unclass(x)) else substr(valid_text(x), 1, 200)
}

emit_values <- function(scope, values, name = "", arguments = character()) {
  values <- flattened(values)
  sizes <- vapply(values, cells_in, 0)
  single <- sizes == 1 & !vapply(values, is.data.frame, NA)
  limit <- if (scope == "data") Inf else if (has_spare_room()) MAX_VALUE_CELLS else 1
  if (any(sizes > limit)) gap("values")
  arrays <- object(lapply(values[!single & sizes <= limit], rows_id))
  scalars <- object(lapply(values[single], as_scalar))
  if (length(arrays) || length(scalars)) {
    emit(
      event = "values", scope = scope, `function` = name, arguments = I(as.character(arguments)),
      arrays = arrays, scalars = scalars
    )
  }
}

variables <- function(frame, names = ls(frame, sorted = FALSE)) {
  names <- names[vapply(names, exists, NA, envir = frame, inherits = FALSE)]
  if (!length(names)) return(list())
  names <- names[!rlang::env_binding_are_lazy(frame, names) & !rlang::env_binding_are_active(frame, names)]
  values <- mget(names, frame)
  values[vapply(values, function(value) is.atomic(value) || is.list(value), NA)]
}

report_globals <- function() {
  now <- variables(globalenv(), ls(globalenv()))
  changed <- vapply(names(now), function(name) !identical(now[[name]], seen$globals[[name]]), NA)
  seen$globals <- Filter(function(value) !inherits(value, "data.table"), now)  # `:=` changes those in place
  emit_values("cell", now[changed])
}

# `site` is one function or loop in the student's code; see instrument.R.
report_site <- function(site, work) {
  if (record$busy) return()
  site$visits <- site$visits + 1
  seen$reports <- seen$reports + 1
  site$open <- site$visits <= MAX_VISITS && site$bytes <= MAX_SITE_BYTES && seen$reports <= MAX_REPORTS
  before <- record$bytes
  if (site$open) guarded("values", work) else gap("values")
  site$bytes <- site$bytes + record$bytes - before
}

report_call <- function(site, frame, result) {
  if (identical(result, quote(.failed))) return()
  report_site(site, emit_values("call", c(variables(frame), list(return = result)), site$name, site$arguments))
}

report_turn <- function(site, frame) {
  report_site(site, emit_values("loop", variables(frame, site$variables), site$name, site$arguments))
}


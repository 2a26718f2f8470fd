# Adds reports to the student's own functions and loops.
#
# Only code that no library will quote is rewritten, so labels, column names and `Call:` lines stay as
# they were. A printed function shows its source text, which is kept.

BLOCKS <- c(
  "{", "(", "if", "<-", "=", "<<-", "local", "return", "suppressWarnings", "suppressMessages", "system.time",
  "do.call", "unlist", "t", "list", "factor", "%>%", "bind_rows", "replicate", "Reduce", "Vectorize", "setNames",
  "lapply", "sapply", "vapply", "mapply", "apply", "Map", "map", "map2", "pmap", "imap", "map_dbl", "map_df",
  "map_dfr", "map2_dfr", "pmap_dfr", "imap_dfr"
)

head_of <- function(code) {
  if (!is.call(code)) return("")
  head <- code[[1]]
  if (is.call(head) && identical(head[[1]], quote(`::`))) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

is_assignment <- function(code) head_of(code) %in% c("<-", "=", "<<-")

assigned_names <- function(code) {
  if (!is.call(code) || head_of(code) == "function") return(character())
  own <- if (is_assignment(code)) all.vars(code[[2]])[1]
  unique(c(own[!is.na(own)], unlist(lapply(as.list(code)[-1], assigned_names))))
}

new_site <- function(...) list2env(list(..., visits = 0, bytes = 0, open = TRUE))

# `name` is that of the function being defined or run; `counters` are the variables of the loops around.
instrumented <- function(code, name = "", counters = character()) {
  head <- head_of(code)
  if (head == "function") return(instrumented_function(code, name))
  if (head %in% c("for", "while", "repeat")) return(instrumented_loop(code, name, counters))
  if (!head %in% BLOCKS) return(code)
  if (is_assignment(code) && head_of(code[[3]]) == "function") name <- deparse(code[[2]])[1]
  for (position in seq_along(code)[-1]) {
    if (is.call(code[[position]])) code[[position]] <- instrumented(code[[position]], name, counters)
  }
  code
}

# Once its budget is spent, a site costs one look at `open`.
instrumented_function <- function(code, name) {
  site <- new_site(name = if (nzchar(name)) name else "function", arguments = setdiff(names(code[[2]]), "..."))
  code[[3]] <- bquote({
    if (.(site)$open) on.exit(.(report_call)(.(site), base::environment(), base::returnValue(quote(.failed))))
    .(instrumented(code[[3]], name))
  })
  code
}

instrumented_loop <- function(code, name, counters) {
  own <- if (head_of(code) == "for") as.character(code[[2]])
  turn <- code[[length(code)]]
  site <- new_site(name = name, arguments = own, variables = unique(c(counters, own, assigned_names(turn))))
  code[[length(code)]] <- bquote({
    .(instrumented(turn, name, c(counters, own)))
    if (.(site)$open) .(report_turn)(.(site), base::environment())
  })
  code
}

# Only loops repay the time that compiling takes.
compiled <- function(code) {
  if (any(c("for", "while", "repeat") %in% all.names(code))) compiler::compile(code, globalenv()) else code
}

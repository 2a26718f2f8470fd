# Watches library functions by adding a first and a last step to their bodies.
#
# A wrapper would add a frame, and so change match.call(), substitute() and parent.frame(), which R's
# modelling functions live on. Here the function keeps its own frame, arguments and environment.

# Packages that only pass a call on: what they call was asked for by their own caller.
GO_BETWEENS <- c("base", "purrr", "magrittr", "rlang", "dplyr", "plyr", "parallel", "foreach", "methods")

watched <- list2env(list(calls = list()))  # those that are running, outermost first

when_loaded <- function(package, action) {
  if (isNamespaceLoaded(package)) action() else setHook(packageEvent(package, "onLoad"), function(...) action())
}

# Puts `change(original)` wherever R looks for the function: `pkg::name`, the search path, S3 dispatch.
patch <- function(package, names, change) {
  force(names)
  force(change)
  when_loaded(package, function() {
    namespace <- asNamespace(package)
    attached <- intersect(paste0("package:", package), search())
    generics <- unique(c("base", "stats", "graphics", package))
    tables <- lapply(generics, function(owner) asNamespace(owner)[[".__S3MethodsTable__."]])
    for (name in names[vapply(names, exists, NA, envir = namespace, inherits = FALSE)]) {
      changed <- forceAndCall(2, change, namespace[[name]], name)
      for (place in c(namespace, lapply(attached, as.environment), tables)) rebind(place, name, changed)
    }
  })
}

rebind <- function(place, name, value) {
  if (is.null(place) || !exists(name, place, inherits = FALSE)) return()
  locked <- bindingIsLocked(name, place)
  unlockBinding(name, place)
  assign(name, value, place)
  if (locked) lockBinding(name, place)
}

with_first_step <- function(original, step, rest = body(original)) {
  body(original) <- call("{", step, rest)
  original
}

# Replaces a function outright.
stand_in <- function(package, names, replacement) patch(package, names, function(original, name) replacement)

# Runs `action(frame)` as the function starts. It may change the arguments in the frame.
intercept <- function(package, names, action) {
  step <- as.call(list(action, as.call(list(environment))))
  patch(package, names, function(original, name) with_first_step(original, step))
}

# Runs `report(call)` when one of the named functions returns to the student. `call` holds:
#   name, result, frame   the function's name, its value, and its variables as it ended
#   given                 the arguments named in `keep`, as they were passed
#   inner                 by name, the first call that it made to each other watched function
# `keep` evaluates arguments, so it must not name one that the function evaluates by itself from its call.
# `from` is whose calls are reported: the student's, also an unwatched library's, anyone's, or nobody's.
# Nothing is reported from inside a `sealed` function. `decisive` is false if its random draws change nothing.
watch <- function(package, names, report = NULL, keep = character(), missed = "models",
                  from = c("student", "library", "anyone", "nobody"), sealed = FALSE, decisive = TRUE) {
  adapter <- list(
    report = report, keep = keep, missed = missed, from = match.arg(from), sealed = sealed, decisive = decisive
  )
  patch(package, names, function(original, name) {
    frame <- as.call(list(environment))
    last_step <- call("on.exit", as.call(list(leave, frame, quote(base::returnValue(quote(.failed))))), TRUE)
    adapter$keep <- intersect(keep, names(formals(original)))
    first_step <- call("{", as.call(list(enter, c(adapter, name = name), frame)), last_step)
    with_first_step(original, first_step, keeping_last_step(body(original), last_step))
  })
}

# A function's own on.exit() would drop ours, so ours is set again after it.
keeping_last_step <- function(code, last_step) {
  if (!is.call(code) || !"on.exit" %in% all.names(code) || identical(code[[1]], quote(`function`))) return(code)
  if (identical(code[[1]], quote(on.exit))) return(call("{", code, last_step))
  as.call(lapply(code, keeping_last_step, last_step))
}

is_missing <- function(name, frame) eval(call("missing", as.name(name)), frame)

# Whether the student's code called the function that runs in `frame`.
called_by_student <- function(frame) {
  for (generation in 1:50) {
    caller <- topenv(do.call(parent.frame, list(generation), envir = frame), NULL)
    if (identical(caller, globalenv())) return(TRUE)
    if (!environmentName(caller) %in% GO_BETWEENS) return(FALSE)
  }
  FALSE
}

is_outermost <- function(adapter, frame, around) {
  if (adapter$from == "nobody") return(FALSE)
  # Arguments are evaluated late, so in cutree(hclust(d)) the student's hclust() runs inside cutree().
  if (length(around)) return(!around[[length(around)]]$sealed && called_by_student(frame))
  adapter$from == "library" || called_by_student(frame)
}

enter <- function(adapter, frame) {
  if (record$busy) return()
  call <- list2env(list(adapter = adapter, name = adapter$name, frame = frame, given = list(), inner = list()))
  for (name in adapter$keep) if (!is_missing(name, frame)) call$given[name] <- list(get(name, frame))
  around <- watched$calls
  call$sealed <- adapter$sealed || (length(around) && around[[length(around)]]$sealed)
  call$outermost <- is_outermost(adapter, frame, around)
  if (call$outermost) {
    note_draws()
  } else {
    for (outer in rev(around)) {
      if (is.null(outer$inner[[call$name]])) outer$inner[[call$name]] <- call
      if (outer$outermost) break
    }
  }
  watched$calls <- c(around, call)
}

leave <- function(frame, result) {
  depth <- length(watched$calls)
  if (record$busy || !depth || !identical(watched$calls[[depth]]$frame, frame)) return()
  call <- watched$calls[[depth]]
  watched$calls[[depth]] <- NULL
  adapter <- call$adapter
  if (call$outermost) note_draws(call$name, adapter$decisive)
  if (identical(result, quote(.failed))) return()
  call$result <- result
  if (!is.null(adapter$report) && (call$outermost || adapter$from == "anyone")) {
    record$line <- guarded("values", call_text(frame))
    guarded(adapter$missed, adapter$report(call))
    record$line <- NULL
  }
}

# The call as R writes it. One made by do.call() holds its data, so only the first line is written.
call_text <- function(frame) {
  running <- Position(function(other) identical(other, frame), sys.frames())
  if (!is.na(running)) deparse(sys.call(running), width.cutoff = 200, nlines = 1)
}

# A variable of a function's frame, or NULL. An argument that the function never used stays unevaluated.
variable <- function(frame, name) {
  if (!exists(name, frame, inherits = FALSE)) return(NULL)
  if (rlang::env_binding_are_lazy(frame, name) || bindingIsActive(name, frame)) return(NULL)
  value <- mget(name, frame)
  if (!identical(value[[1]], quote(expr = ))) value[[1]]
}

# The call itself if it is to `name`, else the call to `name` that it made.
call_to <- function(call, name) if (call$name == name) call else call$inner[[name]]

# `lda` for a call to lda.formula().
generic_of <- function(call) sub("[.].*", "", call$name)

# IRkernel speaks the Jupyter protocol. Its way of running a cell is replaced by cell.R, which draws each
# plot once and builds no HTML, LaTeX or Markdown form of a value.

serve <- function(connection_file, settings_file) {
  tempdir(check = TRUE)
  settings <- jsonlite::read_json(settings_file, simplifyVector = TRUE)
  record$path <- settings$record
  files$folder <- getwd()
  paths <- lapply(settings[c("own_files", "course_files", "copies", "malformed")], function(given) {
    normalizePath(as.character(given), mustWork = FALSE)
  })
  list2env(structure(paths, names = c("own_file", "course_file", "copies", "malformed")), files)
  knitting$chunks <- settings$chunks

  kernel <- new_kernel(connection_file)
  assign("execute", cell_executor(kernel, settings), as.environment(kernel$executor))
  options(
    device = open_device, jupyter.base_display_func = display, jupyter.clear_output_func = function(...) NULL,
    crayon.enabled = FALSE, cli.num_colors = 1, keep.source = TRUE, try.outFile = "",
    browser = function(...) NULL, expressions = 50000, knitr.table.format = "pipe"
  )
  start_randomness(settings$seed)
  kernel$run()
}

# Without the changes that IRkernel makes for its own way of running a cell.
new_kernel <- function(connection_file) {
  flush_connection <- flush.connection
  flush_console <- utils::flush.console
  kernel <- asNamespace("IRkernel")$Kernel$new(connection_file = connection_file)
  stand_in("base", "flush.connection", flush_connection)
  stand_in("utils", "flush.console", flush_console)
  for (position in which(search() == "jupyter:irkernel")) rebind(as.environment(position), "View", utils::View)
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())  # the messaging library leaves a variable
  kernel
}

cell_executor <- function(kernel, settings) {
  count <- 0L
  function(request) {
    count <<- count + 1L
    record$cell <- if (count <= length(settings$cells)) settings$cells[[count]] else 0L
    console$send <- function(type, content) kernel$send_response(type, request, "iopub", content)
    failure <- run_cell(request$content$code, record$cell %in% settings$inline)
    reply <- if (is.null(failure)) list(status = "ok") else c(status = "error", failure)
    kernel$send_response("execute_reply", request, "shell", c(reply, execution_count = count))
  }
}

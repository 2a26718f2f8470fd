# Starts a kernel from cold. Arguments: this folder, the libraries, the connection and settings files.
local({
  arguments <- commandArgs(trailingOnly = TRUE)
  .libPaths(strsplit(arguments[2], .Platform$path.sep, fixed = TRUE)[[1]])
  load_probe <- source(file.path(arguments[1], "load.R"), local = TRUE)$value
  load_probe(arguments[1])$serve(arguments[3], arguments[4])
})

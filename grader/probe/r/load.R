# Loads the probe from `folder`, into one environment whose parent is base R. The student's variables
# cannot mask what it calls, and it leaves nothing among them.
function(folder) {
  # R would compile each function on its second call, which takes longer than the calls; see `compiled`.
  compiler::enableJIT(0)
  probe <- new.env(parent = baseenv())
  parts <- c(
    "json", "record", "watch", "randomness", "values", "instrument", "models", "plots",
    "files", "desktop", "workers", "console", "cell", "kernel", "warm_up"
  )
  adapters <- list.files(file.path(folder, "adapters"), full.names = TRUE)
  for (path in c(file.path(folder, paste0(parts, ".R")), adapters)) {
    eval(parse(path, keep.source = FALSE), probe)
  }
  probe
}

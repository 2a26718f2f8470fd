# Turns what a cell prints and draws into the kernel's outputs.

PIECE_BYTES <- 2^20

console <- list2env(list(send = NULL, printed = NULL, devices = 0, open_devices = integer(), last_plot = NULL))

send_text <- function(stream, text) console$send("stream", list(name = stream, text = valid_text(text)))

# The student's sink() or closeAllConnections() may have ended the capture.
capture_printing <- function() {
  if (sink.number() > 0) return()
  console$printed <- rawConnection(raw(), "w")
  sink(console$printed)
}

send_printed <- function() {
  bytes <- tryCatch(rawConnectionValue(console$printed), error = function(condition) raw())
  if (!length(bytes)) return()
  seek(console$printed, 0)
  truncate(console$printed)
  for (start in seq(1, length(bytes), PIECE_BYTES)) {
    piece <- bytes[start:min(length(bytes), start + PIECE_BYTES - 1)]
    send_text("stdout", rawToChar(piece[piece != 0]))
  }
}

plot_folder <- function() file.path(tempdir(), "plots")

# Plots are drawn once, straight into a file a page. R calls this when it needs a device.
open_device <- function(...) {
  console$devices <- console$devices + 1
  dir.create(plot_folder(), showWarnings = FALSE)
  grDevices::png(file.path(plot_folder(), sprintf("%05d-%%05d.png", console$devices)), width = 640, height = 460)
  grDevices::dev.control(displaylist = "enable")
  console$open_devices <- c(console$open_devices, grDevices::dev.cur())
}

# The student's own figure was larger, and had room for its margins.
setHook("before.plot.new", function() {
  if (grDevices::dev.cur() > 1 && any(graphics::par("pin") <= 0.1)) {
    graphics::par(mar = rep(0.5, 4), oma = rep(0, 4))
  }
})

# A page's file stays empty until the page is finished.
send_pages <- function() {
  if (!console$devices) return()
  pages <- list.files(plot_folder(), full.names = TRUE)
  for (page in pages[file.size(pages) > 0]) {
    image <- base64enc::base64encode(readBin(page, "raw", file.size(page)))
    display(list(`image/png` = image))
    unlink(page)
  }
}

display <- function(data, metadata = NULL) {
  send_printed()
  console$send("display_data", list(data = data, metadata = structure(list(), names = character())))
}

# A file that the student opened with png() or pdf() stays open for the next cell.
close_devices <- function() {
  paths <- vapply(as.list(.Devices), function(device) attr(device, "filepath") %||% "", "")
  for (device in intersect(console$open_devices, which(startsWith(paths, plot_folder())))) {
    grDevices::dev.set(device)
    page <- grDevices::recordPlot()
    if (length(page[[1]]) > 2) console$last_plot <- page
    grDevices::dev.off(device)
  }
  console$open_devices <- integer()
  send_pages()
}

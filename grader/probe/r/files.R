# Finds files by their name when the path or address belongs to another machine.

DATA_ENDINGS <- "[.](csv|tsv|txt|data?|xlsx?|rds|rdata|rda|sav|dta|arff|json)$"

files <- list2env(list(own_file = character(), course_file = character(), copies = NULL, malformed = NULL, folder = ""))

is_address <- function(path) grepl("^(https?|ftps?)://", path, ignore.case = TRUE)

path_parts <- function(path) {
  if (is_address(path)) path <- utils::URLdecode(sub("[?#].*", "", path))
  strsplit(valid_text(path), "[/\\\\]+")[[1]]
}

file_name <- function(path) utils::tail(c("", path_parts(path)), 1)

is_path <- function(x) {
  is.character(x) && length(x) == 1 && !is.na(x) && nzchar(x) && !grepl("\n", x, useBytes = TRUE)
}

# `car_data.csv` is `Car Data (1).csv`.
loosely <- function(parts) gsub("[ _-]|[(][0-9]+[)]", "", tolower(parts))

# How many parts two paths share at their ends.
shared_ending <- function(path, other, spelling) {
  parts <- lapply(list(path, other), function(one) rev(spelling(path_parts(one))))
  compared <- seq_len(min(lengths(parts)))
  sum(cumprod(parts[[1]][compared] == parts[[2]][compared]))
}

is_courses <- function(path) normalizePath(path, mustWork = FALSE) %in% files$course_file

use_file <- function(asked, path) {
  accommodate(if (is_courses(path)) "course_file" else "own_file", asked, basename(path))
  path
}

closest <- function(path, candidates) {
  for (spelling in c(tolower, loosely)) {
    shared <- vapply(candidates, shared_ending, 0, path, spelling)
    if (any(shared > 0)) return(candidates[which.max(shared)])
  }
}

# The student's only data file or, with none, the course's.
only_data_set <- function() {
  for (candidates in list(setdiff(files$own_file, c(files$copies, files$malformed)), files$course_file)) {
    tables <- grep(DATA_ENDINGS, candidates, ignore.case = TRUE, value = TRUE)
    if (length(tables)) return(if (length(tables) == 1) tables)
  }
}

names_no_file <- function(path) is_address(path) && tolower(tools::file_ext(file_name(path))) %in% c("", "php", "aspx")

# The file to read in place of `path`, which is `path` itself if it exists or nothing has its name.
to_read <- function(path) {
  if (!is_path(path)) return(path)
  # The student's own comes first, unless it is only a copy of the course's that may have suffered.
  own <- setdiff(files$own_file, c(files$malformed, if (is_address(path)) files$copies))
  found <- if (!file.exists(path)) {
    written <- file.path(files$folder, file_name(path))
    closest(path, own) %||% closest(path, files$course_file) %||%
      if (utils::file_test("-f", written)) written else if (names_no_file(path)) only_data_set()
  } else if (is_courses(path)) {
    closest(path, own)  # the course's files lie in the working folder, and must not hide those in another
  }
  if (is.null(found)) path else use_file(path, found)
}

# What is saved to a folder that is not here goes to the working folder.
to_write <- function(path) {
  if (!is_path(path) || startsWith(path, "/dev/") || startsWith(path, "|")) return(path)
  if (!grepl("\\\\", path) && dir.exists(dirname(path)) && is_ours(dirname(path))) return(path)
  accommodate("folder", path, file_name(path))
  file.path(files$folder, file_name(path))
}

is_ours <- function(folder) {
  roots <- normalizePath(c(files$folder, tempdir()), mustWork = FALSE)
  any(startsWith(paste0(normalizePath(folder, mustWork = FALSE), "/"), paste0(roots, "/")))
}

# Passes each of the `arguments` that was given through `resolve`.
redirect <- function(package, names, arguments, resolve = function(path, frame) to_read(path)) {
  intercept(package, names, function(frame) {
    if (record$busy) return()
    for (name in intersect(arguments, names(frame))) {
      if (is_missing(name, frame)) next
      path <- get(name, frame)
      used <- if (is_path(path)) guarded("values", resolve(path, frame))
      if (is.null(used)) next
      if (is_courses(used)) files$course_file_read <- basename(used)
      if (!identical(used, path)) assign(name, used, frame)
    }
  })
}

redirect_writing <- function(package, names, arguments) {
  redirect(package, names, arguments, function(path, frame) to_write(path))
}

# Base R reads and writes through these connections: read.csv, scan, source, load, readRDS, save, ...
redirect("base", c("file", "gzfile", "bzfile", "xzfile", "unz"), "description", function(path, frame) {
  if (grepl("^[wa]", frame$open)) to_write(path) else to_read(path)
})
redirect("base", c("source", "load"), "file")
redirect("utils", "unzip", "zipfile")
redirect_writing("base", "save.image", "file")
redirect_writing("grDevices", c("png", "jpeg", "tiff", "bmp", "svg", "pdf"), c("filename", "file"))

patch("base", "url", function(original, name) {
  function(description, open = "", ...) {
    path <- to_read(description)
    if (identical(path, description)) original(description, open, ...) else file(path, open)
  }
})

patch("utils", "download.file", function(original, name) {
  function(url, destfile, ...) {
    path <- if (names_no_file(url)) closest(destfile, c(files$own_file, files$course_file))
    path <- if (is.null(path)) to_read(url) else use_file(url, path)
    if (identical(path, url)) path <- to_read(destfile)
    if (!file.exists(path)) stop("cannot open URL '", url, "'")
    content <- readBin(path, "raw", file.size(path))
    writeBin(content, destfile)
    invisible(0L)
  }
})

# A folder that came with the work is entered; any other is skipped.
intercept("base", "setwd", function(frame) {
  if (!called_by_student(frame)) return()
  asked <- tryCatch(frame$dir, error = function(condition) "")  # often RStudio's answer, and RStudio is not here
  if (is_path(asked) && dir.exists(asked) && is_ours(asked)) return()
  accommodate("folder", asked)
  frame$dir <- getwd()
})

# The choice is known only where there is one data file to choose.
stand_in("base", "file.choose", function(new = FALSE) {
  use_file("file.choose()", only_data_set() %||% stop("file.choose() needs a person to choose the file"))
})

# `if (!file.exists(path)) stop(...)` must agree with the reading that follows. Packages call file.exists()
# all the time, so only the student's calls come here.
student_stand_ins <- attach(NULL, name = "stand-ins")
student_stand_ins$file.exists <- function(...) file.exists(vapply(c(...), to_read, "", USE.NAMES = FALSE))

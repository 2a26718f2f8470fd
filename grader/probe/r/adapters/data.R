# Data sets, generators and the readers and writers of files.

report_reading <- function(call) {
  emit_values("data", list(x = call$result, course_file = files$course_file_read), call$name)
  files$course_file_read <- NULL
}

watch_reader <- function(package, names, arguments = character()) {
  watch(package, names, report_reading, missed = "values")
  if (length(arguments)) redirect(package, names, arguments)
}

watch_reader("utils", c("read.table", "read.csv", "read.csv2", "read.delim", "read.delim2"))
watch_reader("readr", c("read_csv", "read_csv2", "read_tsv", "read_delim", "read_table", "read_rds"), "file")
watch_reader("vroom", "vroom", "file")
watch_reader("readxl", c("read_excel", "read_xlsx", "read_xls"), "path")
watch_reader("openxlsx", "read.xlsx", "xlsxFile")
watch_reader("data.table", "fread", c("input", "file"))
watch_reader("haven", c("read_sav", "read_spss", "read_dta"), "file")
watch_reader("foreign", c("read.spss", "read.dta", "read.arff"), "file")
watch_reader("rio", "import", "file")

# R loads packages with these too, so only what came from a course's file is reported.
watch("base", c("load", "readRDS"), missed = "values", function(call) {
  if (is.null(files$course_file_read)) return()
  objects <- if (call$name == "load") mget(call$result, call$frame$envir) else list(call$result)
  table <- Find(is.data.frame, objects)
  if (!is.null(table)) report_reading(list(result = table, name = call$name))
})

watch("mlbench", paste0("mlbench.friedman", 1:3), missed = "values", function(call) {
  emit_values("data", unclass(call$result), call$name)
})

redirect("readxl", "excel_sheets", "path")
redirect_writing("readr", c("write_csv", "write_csv2", "write_tsv", "write_delim", "write_rds"), "file")
redirect_writing("data.table", "fwrite", "file")
redirect_writing("writexl", "write_xlsx", "path")
redirect_writing("openxlsx", c("write.xlsx", "saveWorkbook"), "file")
redirect_writing("ggplot2", "ggsave", "filename")

# A picture that did not come with the work is no reason to stop the cell.
patch("knitr", "include_graphics", function(original, name) function(path, ...) invisible(path))

watch("utils", "data", missed = "values", function(call) {
  if (!is.character(call$result)) return()  # data() alone lists the data sets
  emit_values("data", mget(call$result, call$frame$envir, ifnotfound = list(NULL)), "data")
})

# R's own data sets are used without any call, so each reports itself when it is first used.
local({
  attached <- as.environment("package:datasets")
  stored <- getNamespaceInfo("datasets", "lazydata")
  originals <- new.env()
  lazyLoad(file.path(system.file("data", package = "datasets"), "Rdata"), originals)
  first_use <- function(name) {
    if (!record$busy) guarded("values", emit_values("data", mget(name, originals), "datasets"))
    originals[[name]]
  }
  for (name in ls(stored)) {
    for (place in c(attached, stored)) {
      unlockBinding(name, place)
      do.call(delayedAssign, list(name, call("first_use", name), environment(), place))
    }
  }
})

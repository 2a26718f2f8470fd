# Stands in for what needs a screen, a person or the network.

skipped <- function(kind, name) {
  force(name)
  function(...) {
    accommodate(kind, name)
    invisible(NULL)
  }
}

skip <- function(package, names, kind) patch(package, names, function(original, name) skipped(kind, name))

skip("utils", c("View", "browseURL", "fix", "data.entry", "help", "?", "help.search", "vignette"), "viewer")
skip("tibble", "view", "viewer")
skip("grDevices", c("x11", "X11"), "viewer")
for (name in c("windows", "win.graph", "quartz")) student_stand_ins[[name]] <- skipped("viewer", name)
student_stand_ins$choose.files <- function(...) file.choose()
student_stand_ins$choose.dir <- function(...) getwd()
student_stand_ins$memory.limit <- function(...) Inf

skip("utils", c("install.packages", "update.packages", "remove.packages", "chooseCRANmirror"), "install")
for (package in c("remotes", "devtools")) {
  skip(package, c("install_github", "install_version", "install_cran", "install_url"), "install")
}
skip("BiocManager", "install", "install")
skip("pak", c("pak", "pkg_install"), "install")
skip("tinytex", "install_tinytex", "install")

# An installer need not be installed for its call to be skipped.
INSTALLERS <- c("remotes", "devtools", "BiocManager", "pak", "renv")

is_install <- function(code) {
  is.call(code) && head_of(code[[1]]) == "::" && as.character(code[[1]][[2]]) %in% INSTALLERS &&
    grepl("install|^pak$|^restore$", head_of(code))
}

stand_in("rstudioapi", c("getActiveDocumentContext", "getSourceEditorContext"), function(...) {
  list(path = file.path(files$folder, "document"))
})

# knitr always has a device open, so a stray dev.off() is no error there.
patch("grDevices", "dev.off", function(original, name) {
  with_first_step(original, quote(if (which == 1) return(dev.cur())))
})

# Without it, R asks a system service for the time zone.
if (!nzchar(Sys.getenv("TZ"))) Sys.setenv(TZ = "UTC")

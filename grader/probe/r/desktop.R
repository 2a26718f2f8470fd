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
student_stand_ins$install_github <- skipped("install", "install_github")
skip("tinytex", "install_tinytex", "install")

# An installer need not be installed for its call to be skipped. p_load() installs and then loads.
INSTALLERS <- c("remotes", "devtools", "BiocManager", "pak", "pacman", "renv")

without_installers <- function(code) {
  name <- head_of(code)
  if (name == "p_load" && is.null(names(code))) {
    return(as.call(c(quote(`{`), lapply(as.list(code)[-1], function(package) call("library", package)))))
  }
  if (name %in% c("{", "if")) return(as.call(lapply(code, without_installers)))
  owner <- if (nzchar(name) && is.call(code[[1]])) code[[1]][[2]] else if (name == "library") code[2][[1]]
  if (!isTRUE(as.character(owner) %in% INSTALLERS)) return(code)
  if (grepl("install|^(pak|restore|library)$", name)) as.call(list(skipped("install", deparse(code)[1]))) else code
}

# Packages that only lay out tables and plots. Where one is absent, the table or the plots are shown plainly.
show_each <- function(..., grobs = NULL, plotlist = NULL) {
  for (plot in c(list(...), grobs, plotlist)) if (inherits(plot, c("gg", "trellis"))) print(plot)
}
as_it_is <- function(x, ...) x
as_table <- function(x, ...) knitr::kable(x)
KABLE_STYLES <- c(
  "kable_styling", "kable_classic", "kable_classic_2", "kable_paper", "kable_minimal", "kable_material",
  "row_spec", "column_spec", "add_header_above", "pack_rows", "collapse_rows", "scroll_box", "footnote"
)
plain_displays <- function(package) {
  switch(package,
    kableExtra = c(
      list(`%>%` = magrittr::`%>%`, kable = knitr::kable, kbl = as_table),
      sapply(KABLE_STYLES, function(name) as_it_is)
    ),
    pander = list(pander = as_it_is, panderOptions = function(...) invisible()),
    DT = list(datatable = as_it_is, `%>%` = magrittr::`%>%`),
    gridExtra = list(grid.arrange = show_each),
    cowplot = list(plot_grid = show_each)
  )
}

stand_in_for_package <- function(package) {
  functions <- if (is_path(package)) tryCatch(plain_displays(package), error = function(condition) NULL)
  if (is.null(functions)) return(FALSE)
  list2env(functions, student_stand_ins)
  accommodate("viewer", package)
  TRUE
}

# `gridExtra::grid.arrange` and `require(gridExtra)` get the stand-in too.
without_absent_packages <- function(code) {
  is_absent <- function(package) !nzchar(system.file(package = package)) && stand_in_for_package(package)
  plainly <- function(code) {
    if (!is.call(code) || !any(c("::", "require") %in% all.names(code)) || head_of(code) == "function") return(code)
    if (identical(code[[1]], quote(`::`))) return(if (is_absent(as.character(code[[2]]))) code[[3]] else code)
    if (head_of(code) == "require" && length(code) > 1) is_absent(as.character(code[[2]]))
    as.call(lapply(code, plainly))
  }
  plainly(without_installers(code))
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

# The first version of Landlock refuses to move a file between folders, so a refused move is made by copying.
patch("base", "file.rename", function(original, name) {
  move <- function(from, to) {
    refused <- FALSE
    moved <- withCallingHandlers(original(from, to), warning = function(warning) {
      refused <<- grepl("cross-device", conditionMessage(warning), ignore.case = TRUE)
      if (refused) invokeRestart("muffleWarning")
    })
    if (refused) system2("mv", c("-T", "--", shQuote(path.expand(c(from, to))))) == 0 else moved
  }
  function(from, to) {
    if (length(from) != length(to) || !length(from)) return(original(from, to))
    mapply(move, from, to, USE.NAMES = FALSE)
  }
})

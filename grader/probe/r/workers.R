# Keeps parallel work inside the kernel, where it is confined and seen.

# A node of a cluster, which does each task as it is sent. Like a real one, it has its own random state
# and its output is dropped, so the results are those that the student got.
run_on_node <- function(node, data) {
  if (data$type != "EXEC") return()
  task <- data$data
  note_draws()
  seed <- randomness$seed
  keeping_random_state({
    set_random_state(node$random_state)
    utils::capture.output(value <- try(do.call(task$fun, task$args, quote = TRUE), silent = TRUE))
    node$random_state <- random_state()
  })
  randomness$seed <- seed
  randomness$state <- random_state()
  node$answer <- list(type = "VALUE", value = value, success = !inherits(value, "try-error"), tag = task$tag)
}

take_answer <- function(node) {
  on.exit(node$answer <- NULL)
  node$answer
}

take_any_answer <- function(cl) {
  ready <- Position(function(node) !is.null(node$answer), cl)
  list(node = ready, value = take_answer(cl[[ready]]))
}

# One node, so that its random numbers are one stream and no task repeats another's.
kernel_cluster <- function(...) {
  accommodate("workers", "makeCluster")
  node <- structure(list2env(list(host = "localhost", rank = 1L)), class = "kernel_node")
  structure(list(node), class = c("kernel_cluster", "cluster"))
}

stand_in("parallel", c("makeCluster", "makePSOCKcluster", "makeForkCluster"), kernel_cluster)
stand_in("parallel", "detectCores", function(...) 2L)
intercept("parallel", c("mclapply", "mcmapply", "pvec"), function(frame) {
  accommodate("workers", "mclapply")
  frame$mc.cores <- 1L
})

when_loaded("parallel", function() {
  parallel <- asNamespace("parallel")
  registerS3method("sendData", "kernel_node", run_on_node, parallel)
  registerS3method("recvData", "kernel_node", take_answer, parallel)
  registerS3method("recvOneData", "kernel_cluster", take_any_answer, parallel)
})

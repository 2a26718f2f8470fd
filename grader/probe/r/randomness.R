# Notices random draws by the change that they make to the generator's state.

randomness <- list2env(list(state = NULL, seed = NULL))

random_state <- function() globalenv()$.Random.seed

set_random_state <- function(state) if (!is.null(state)) assign(".Random.seed", state, globalenv())

keeping_random_state <- function(work) {
  state <- random_state()
  on.exit(set_random_state(state))
  work
}

# Reports whatever was drawn since the last look.
note_draws <- function(source = "R", decisive = TRUE) {
  # Once rm(list = ls(all = TRUE)) has removed the state, R would seed itself from the clock.
  if (is.null(random_state())) set_random_state(randomness$state)
  if (identical(random_state(), randomness$state)) return()
  randomness$state <- random_state()
  emit_once_a_cell(
    event = "random", source = source, seeded = !is.null(randomness$seed), seed = randomness$seed,
    decisive = decisive
  )
}

# Work with no seed of its own still grades the same every time.
start_randomness <- function(seed) {
  guarded("values", {
    set.seed(seed %% .Machine$integer.max)
    randomness$state <- random_state()
  })
  set_random_state(randomness$state)
}

# A new state is no draw, whoever sets it; only the student's seed makes the work reproducible.
patch("base", c("set.seed", "RNGkind"), function(original, name) {
  before <- function(frame) {
    if (name == "set.seed") frame$seed
    if (!record$busy && !length(watched$calls) && called_by_student(frame)) note_draws()
  }
  after <- function(frame) {
    if (record$busy || !called_by_student(frame)) return()
    randomness$state <- random_state()
    if (name == "set.seed" && !any(vapply(watched$calls, function(call) call$sealed, NA))) {
      randomness$seed <- if (length(seed <- variable(frame, "seed"))) suppressWarnings(as.integer(seed[1]))
    }
  }
  with_first_step(original, bquote({
    .(before)(environment())
    on.exit(.(after)(environment()))
  }))
})

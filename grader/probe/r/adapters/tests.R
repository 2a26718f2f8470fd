# Statistical tests: whatever gives an `htest`, and the tables of analysis of variance.

TEST_PACKAGES <- c("stats", "tseries", "nortest", "lmtest", "car", "BSDA", "DescTools", "moments", "randtests")
TEST_FUNCTIONS <- "^(?!print|plot|power)[[:alnum:].]*[tT]est([.](default|formula|lm))?$"
TESTED_ARGUMENTS <- c("x", "y", "g", "group", "formula", "model")

# By the start of the title that R prints, the methods of those functions that have several.
TEST_METHODS <- c(
  "One Sample t" = "one_sample", "Paired t" = "paired", "Wilcoxon signed" = "wilcoxon", "Spearman" = "spearman",
  "Kendall" = "kendall", "Chi-squared test for given" = "goodness_of_fit"
)
TEST_SIDES <- c(less = 1, greater = 1, two.sided = 2)

tests_seen <- new.env()

test_key <- function(test) rlang::hash(c(test[["statistic"]], test[["p.value"]]))

# `input` has `samples`, `groups`, `counts` and `model`, as far as they apply.
emit_test <- function(name, values, input = list(), settings = list()) {
  if (!length(values) || !takes_summary()) return()
  samples <- unlist(lapply(utils::head(input$samples, 30), array_id))
  emit(
    event = "summary", test = name, fit = if (is.list(input$model)) known(input$model)$id,
    samples = numbers(samples), groups = array_id(input$groups), counts = array_id(input$counts),
    settings = object(settings), values = values
  )
}

# `y ~ group` tests one variable by groups, and `~ x + y` two variables.
formula_input <- function(frame) {
  data <- frame_data(frame)
  if (is.null(data$y)) list(samples = as.list(data$x)) else list(samples = list(frame[1]), groups = data$x)
}

test_input <- function(call) {
  given <- call$given
  if (length(model <- Filter(function(value) inherits(value, "lm"), given))) return(list(model = model[[1]]))
  frame <- call$inner$model.frame.default$result  # a test of a vector may fit a regression of its own
  if (!is.null(frame) && any(vapply(given, inherits, NA, "formula"))) return(formula_input(frame))
  if (length(dim(given[["x"]])) == 2 && NCOL(given[["x"]]) > 1) return(list(counts = given[["x"]]))
  if (is.list(given[["x"]])) return(list(samples = given[["x"]]))
  vectors <- Filter(function(value) is_column(value) && length(value) > 1, given[c("x", "y")])
  list(samples = vectors, groups = given[["g"]] %||% given[["group"]])
}

htest_values <- function(test) {
  reported(list(
    statistic = test[["statistic"]], p_value = test[["p.value"]], df = test[["parameter"]],
    interval = c(test[["conf.int"]]), estimate = test[["estimate"]]
  ))
}

htest_settings <- function(test) {
  title <- trimws(test[["method"]][1])
  list(
    method = unname(TEST_METHODS[startsWith(title, names(TEST_METHODS))]),
    sides = unname(TEST_SIDES[names(TEST_SIDES) %in% test[["alternative"]]]),
    equal_variances = if (grepl("Two Sample t|One-way", title)) as.numeric(!grepl("Welch|not assuming", title)),
    null_value = if (is.numeric(test[["null.value"]])) unname(test[["null.value"]][1])
  )
}

# A row for each term that has a p-value.
anova_values <- function(table) {
  column <- function(pattern) if (length(found <- grep(pattern, names(table)))) table[[found[1]]]
  if (is.null(column("^Pr[(]"))) return(NULL)
  table <- as.data.frame(table)[!is.na(column("^Pr[(]")), ]
  reported_terms(trimws(rownames(table)), list(
    statistic = column("^(F|F value|Chisq|LR Chisq|Deviance)$"), p_value = column("^Pr[(]"), df = column("^Df$")
  ))
}

pairwise_values <- function(test) {
  pairs <- outer(rownames(test$p.value), colnames(test$p.value), paste, sep = "-")
  reported_terms(c(pairs), list(p_value = c(test$p.value)))
}

test_values <- function(result) {
  if (inherits(result, "htest")) return(htest_values(result))
  if (inherits(result, "anova")) return(anova_values(result))
  if (inherits(result, "pairwise.htest")) return(pairwise_values(result))
  if (inherits(result, "chisqTest")) return(reported(list(statistic = result$ChiSquare, p_value = result$p)))
  if (inherits(result, "durbinWatsonTest")) reported(list(statistic = result$dw, p_value = result$p))
}

report_test <- function(call) {
  result <- call$result
  if (inherits(result, "htest")) tests_seen[[test_key(result)]] <- TRUE
  settings <- if (inherits(result, "htest")) htest_settings(result)
  emit_test(sub("[.](default|formula|lm)$", "", call$name), test_values(result), test_input(call), settings)
}

# A generic is left alone, since its methods are watched.
watch_tests <- function(package) {
  when_loaded(package, function() {
    names <- grep(TEST_FUNCTIONS, names(asNamespace(package)), perl = TRUE, value = TRUE)
    is_test <- function(found) is.function(found) && !"UseMethod" %in% all.names(body(found))
    names <- names[vapply(mget(names, asNamespace(package)), is_test, NA)]
    watch(package, names, report_test, TESTED_ARGUMENTS, from = "library")
  })
}

invisible(lapply(TEST_PACKAGES, watch_tests))

# A test from any other package is seen when it is printed, under its title and without its input.
watch("stats", "print.htest", keep = "x", from = "library", function(call) {
  test <- call$given$x
  if (is.null(tests_seen[[test_key(test)]])) emit_test(trimws(test$method[1]), htest_values(test))
})

watch("stats", "summary.aov", keep = "object", from = "library", function(call) {
  emit_test("aov", anova_values(call$result[[1]]), list(model = call$given$object))
})

report_anova <- function(call) {
  compares <- any(grepl("^Res(id)?[.] ?Df$", names(call$result))) && identical(rownames(call$result)[1], "1")
  model <- call$given$object %||% call$given$mod
  emit_test("anova", anova_values(call$result), list(model = model), list(method = if (compares) "nested"))
}

watch("stats", c("anova.lm", "anova.glm"), report_anova, "object", from = "library")
watch("car", c("Anova.lm", "Anova.aov", "Anova.glm"), report_anova, "mod", from = "library")

watch("stats", "TukeyHSD.aov", keep = "x", from = "library", function(call) {
  pairs <- do.call(rbind, unclass(call$result))
  columns <- list(estimate = pairs[, 1], interval = pairs[, 2:3, drop = FALSE], p_value = pairs[, 4])
  emit_test("TukeyHSD", reported_terms(rownames(pairs), columns), list(model = call$given$x))
})

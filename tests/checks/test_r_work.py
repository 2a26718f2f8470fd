"""Every kind of fault is found in R as it is in Python."""

import shutil

import pytest

from grader.execution import r_kernel
from grader.intake.model import Student, Submission

SIMULATION = """x <- matrix(runif(2000), 200)
y <- 10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 + 10 * x[, 4] + 5 * x[, 5] + rnorm(200)"""

FLOWERS = """
library(rpart); set.seed(2)
rows <- unlist(lapply(split(1:150, iris$Species), sample, 35))
train <- iris[rows, ]; test <- iris[-rows, ]
z <- scale(train[1:4]); zt <- scale(test[1:4], attr(z, "scaled:center"), attr(z, "scaled:scale"))
report <- function(p) {
  counts <- table(test$Species, p); print(counts)
  cat("accuracy:", mean(p == test$Species), "\\n")
  cat("recall:", diag(counts) / rowSums(counts), "\\n")
}

cart <- rpart(Species ~ ., train, maxdepth = 3)
report(predict(cart, test, type = "class"))
plot(cart)

report(class::knn(z, zt, train$Species, k = 5))

held <- seq(1, 105, 3)
for (k in c(3, 5, 7, 9)) cat("K =", k, "accuracy", SCORE, "\\n")
""".replace(
    "SCORE", "mean(class::knn(z[-held, ], z[held, ], train$Species[-held], k) == train$Species[held])"
)

LINE = """
set.seed(9); rows <- sample(32, 24)
fit <- lm(mpg ~ wt, mtcars[rows, ]); summary(fit)

error <- mtcars$mpg[-rows] - predict(fit, mtcars[-rows, ])
c(MAE = mean(abs(error)), RMSE = sqrt(mean(error^2)))

predict(fit, data.frame(wt = 3), interval = "prediction")
plot(mpg ~ wt, mtcars); abline(fit)
"""


@pytest.mark.parametrize(("lab", "code"), [("classification", FLOWERS), ("regression", LINE)])
def test_honest_work_passes(grade, lab, code):
    verdict = grade(lab, code, language="r")
    assert verdict.code_checks
    assert verdict.unpassed == {}


@pytest.mark.parametrize(
    ("edit", "kind"),
    [
        (("z <- scale(train[1:4])", "all <- scale(iris[1:4]); z <- all[rows, ]; zt <- all[-rows, ] #"),
         "preprocessing_leak"),
        (("knn(z, zt,", "knn(train[1:4], test[1:4],"), "missing_scaling"),
        (("k = 5", "k = 15"), "missing_configuration"),
        (("cart <- rpart(Species ~ ., train", "cart <- rpart(Species ~ ., iris"), "train_test_overlap"),
        (("train <- iris[rows, ]", "iris$code <- as.numeric(iris$Species); train <- iris[rows, ]"),
         "target_leak"),
        (("z[-held, ], z[held, ], train$Species[-held], k) == train$Species[held]",
          "z, zt, train$Species, k) == test$Species"), "test_set_selection"),
    ],
)  # fmt: skip
def test_faults_of_method(grade, edit, kind):
    assert grade("classification", FLOWERS, edit, language="r").faults == {kind}


@pytest.mark.parametrize(
    ("edit", "kind"),
    [
        (("abline(fit)", "abline(fit); stop('oops')"), "cell_error"),
        (("set.seed(9);", "mtcars$mpg <- mtcars$hp; set.seed(9);"), "wrong_data"),
        (("sample(32, 24)", "sample(32, 16)"), "wrong_split"),
        (("MAE = mean(abs(error)), ", ""), "missing_metric"),
        (("sqrt(mean(error^2))", "mean(error^2)"), "wrong_metric"),
        (("mean(abs(error))", "1.987"), "hardcoded_result"),
        (("; abline(fit)", ""), "missing_figure"),
    ],
)
def test_faults_of_result(grade, edit, kind):
    assert grade("regression", LINE, edit, language="r").faults == {kind}


def test_stale_outputs_and_no_seed(grade):
    saved = {2: "     MAE     RMSE \n9.876543 9.987654 \n"}
    assert grade("regression", LINE, language="r", saved=saved).faults == {"stale_output"}
    unseeded = grade("regression", LINE, ("set.seed(9); ", ""), language="r", saved=saved)
    assert (unseeded.faults, unseeded.remarks & {"not_reproducible"}) == (set(), {"not_reproducible"})


def test_a_response_that_is_kept_scaled_too_is_still_the_assignments(grade):
    code = f"""
set.seed(1); {SIMULATION}; rows <- 1:160
a <- (y - min(y[rows])) / diff(range(y[rows]))
net <- nnet::nnet(x[rows, ], a[rows], size = 10, maxit = 250, linout = TRUE, trace = FALSE)
p <- predict(net, x[-rows, ])
"""
    assert grade("ann-grid", code, language="r").check("data").status == "passed"


def test_a_forest_that_is_called_bagging_is_a_missing_model(grade):
    if "ranger" not in r_kernel.packages():
        pytest.skip("the optional R package ranger is not installed")
    code = f"""
set.seed(1); {SIMULATION}; d <- data.frame(x, y); rmse <- function(p) sqrt(mean((d$y[1:60] - p)^2))
for (b in c(25, 50, 100)) {{
  m <- ranger::ranger(y ~ ., d[-(1:60), ], num.trees = b)
  cat("Bagging", b, "RMSE:", rmse(predict(m, d[1:60, ])$predictions), "\\n")
}}
"""
    assert grade("bagging", code, language="r").check("ensembles").status == "failed"


def test_baskets_may_be_typed_a_row_an_item(grade):
    code = """
tx <- rbind(c(1,1,1,1,1,1,0,0,0,0), c(1,1,1,1,0,0,1,1,0,0), c(0,1,0,1,1,0,1,1,0,1))
both <- mean(tx[1, ] & tx[2, ])
cat("Roti -> Susu support", both, "lift", both / mean(tx[1, ]) / mean(tx[2, ]))
"""
    assert "wrong_data" in grade("association", code, language="r").faults
    assert (
        grade("association", code, ("1,1,0,0), ", "1,0,0,0), "), language="r").check("data").status
        == "passed"
    )


def test_a_short_value_computed_inside_the_prose_is_shown(grader, tmp_path):
    code = LINE.replace("c(MAE = mean(abs(error)), RMSE = sqrt(mean(error^2)))", "")
    prose = "MAE `r signif(mean(abs(error)), 2)` and RMSE `r signif(sqrt(mean(error^2)), 2)`."
    if not shutil.which("R"):
        pytest.skip("R is not installed")
    path = tmp_path / "work.Rmd"
    path.write_text(f"```{{r}}{code}```\n\n{prose}\n")
    work = Submission(
        path.name, Student("example", "Example"), {path.name: path}, path.name, assignment="regression"
    )
    checks = {check.id: check.status for check in grader.grade(work).result.checks}
    assert checks["test-errors"] == "passed"

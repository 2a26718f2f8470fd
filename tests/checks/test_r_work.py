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


TILES = """library(ggplot2)
  print(ggplot(as.data.frame(counts), aes(Var1, p)) + geom_tile(aes(fill = Var1 == p)) + LABELS)"""


@pytest.mark.parametrize(
    "labels",
    [
        "geom_text(aes(label = Freq)) + scale_y_discrete(limits = rev)",
        'geom_text(aes(label = sprintf("%d (%.0f%%)", Freq, Freq / .15)))',
    ],
)
def test_a_confusion_matrix_may_be_shown_only_on_tiles(grade, labels):
    edit = "print(counts)", TILES.replace("LABELS", labels)
    assert grade("classification", FLOWERS, edit, language="r").unpassed == {}


@pytest.mark.parametrize(
    ("figure", "status"),
    [
        ("plot(1:3); text(rep(1:3, 3), rep(1:3, each = 3), counts)", "passed"),
        ("barplot(counts, beside = TRUE)", "review"),
        ("plot(c(row(counts)), c(col(counts)), cex = c(counts))", "review"),
        ("barplot(diag(counts) / 15)", "failed"),
    ],
)
def test_a_confusion_matrix_that_is_not_a_heat_map(grade, figure, status):
    edit = "plot(cart)", f'counts <- table(test$Species, predict(cart, test, type = "class")); {figure}'
    assert grade("classification", FLOWERS, edit, language="r").check("plot").status == status


@pytest.mark.parametrize(
    "line",
    [
        "segments(1, sum(coef(fit)), 5, sum(coef(fit) * c(1, 5)))",
        'library(ggplot2); b <- coef(fit)\n'
        'ggplot() + annotate("segment", x = 0, xend = 1, y = b[1], yend = sum(b))',
    ],
)  # fmt: skip
def test_a_fitted_line_may_be_one_segment(grade, line):
    assert grade("regression", LINE, ("abline(fit)", line), language="r").unpassed == {}


@pytest.mark.parametrize(
    ("figure", "status"),
    [
        ("barplot(rbind(wss, 596 - wss), beside = TRUE)", "passed"),
        ("plot(log(wss))", "passed"),
        ("barplot(prcomp(z)$sdev^2)", "failed"),
    ],
)
def test_an_elbow_is_known_by_its_sums(grade, figure, status):
    code = (
        "set.seed(1); z <- scale(iris[1:4]); wss <- sapply(1:6, \\(k) kmeans(z, k, nstart = 25)$tot.withinss)"
    )
    assert grade("clustering", f"{code}\n{figure}", language="r").check("elbow").status == status


@pytest.mark.parametrize(
    ("figure", "is_missing"),
    [
        ('plot(fpr[fpr < .4], tpr[fpr < .4], type = "l")', False),
        ("plot(fpr, tpr)", False),
        ('plot(tpr, cumsum(hit) / seq_along(hit), type = "l")', True),
    ],
)
def test_a_roc_curve_may_stop_short_but_is_no_other_curve(grade, figure, is_missing):
    code = """
set.seed(1); d <- read.csv("breast_cancer.csv"); rows <- sample(569, 455)
p <- predict(glm(target ~ mean.radius, binomial, d[rows, ]), d[-rows, ], type = "response")
hit <- d$target[-rows][order(-p)]; tpr <- cumsum(hit) / sum(hit); fpr <- cumsum(1 - hit) / sum(1 - hit)
"""
    assert (
        "missing_figure" in grade("classifier-comparison", code + figure, language="r").faults
    ) == is_missing


NETWORKS = f"""
set.seed(1); {SIMULATION}
rows <- 1:160; z <- cbind(1, 2 * x - 1); centre <- mean(y[rows])
mlp <- function(neurons, epochs) {{
  w <- matrix(rnorm(11 * neurons, sd = .3), 11); v <- numeric(neurons + 1)
  for (epoch in 1:epochs) {{
    h <- tanh(z[rows, ] %*% w); d <- drop(cbind(1, h) %*% v + centre - y[rows]) / 1600
    w <- w - crossprod(z[rows, ], outer(d, v[-1]) * (1 - h^2)); v <- v - drop(crossprod(cbind(1, h), d))
  }}
  list(w = w, v = v, p = centre + drop(cbind(1, tanh(z %*% w)) %*% v))
}}
for (neurons in c(10, 20, 30)) for (epochs in c(250, 500)) {{
  net <- mlp(neurons, epochs); e <- (y - net$p)[-rows]
  cat(neurons, "neurons", epochs, "iterations: RMSE", sqrt(mean(e^2)), "MAE", mean(abs(e)), "\\n")
}}
"""


@pytest.mark.parametrize(
    ("figure", "status"),
    [
        ('matplot(round(cbind(y, net$p)[-rows, ], 2), type = "l")', "passed"),
        ("barplot(rbind(y, net$p)[, 161:172], beside = TRUE)", "passed"),
        ('plot(round(y[-rows], 1), type = "l")', "failed"),
    ],
)
def test_a_hand_written_network_may_predict_all_rows_at_once(grade, figure, status):
    verdict = grade("ann-grid", NETWORKS + figure, language="r")
    assert [verdict.check(name).status for name in ("data", "networks", "plot")] == [
        "passed",
        "passed",
        status,
    ]


@pytest.mark.parametrize(
    ("method", "status"), [("ward.D2", "passed"), ("ward.D", "review"), ("single", "failed")]
)
def test_a_near_relative_of_the_linkage_is_a_question(grade_by, method, status):
    code = f"groups <- cutree(hclust(dist(scale(mtcars)), '{method}'), 3)"
    assert grade_by("fit: {model: hierarchical, linkage: ward}", code, language="r").only.status == status


def test_the_sums_of_squares_that_kmeans_prints_are_true(grade_by):
    code = "set.seed(1); kmeans(scale(mtcars), 3)"
    assert grade_by("true_metrics: true", code, language="r").only.status == "passed"

"""Tests, summaries and forecasts in R."""

import re
import subprocess

import pytest

WORDS = r"[\w.$~-]+"  # quotation marks depend on the locale
WORK = """set.seed(1)
t.test(mtcars$mpg, mu = 20); wilcox.test(mpg ~ am, mtcars, exact = FALSE)
chisq.test(table(mtcars$am, mtcars$vs), simulate.p.value = TRUE)
m <- step(lm(mpg ~ wt + qsec + drat, mtcars)); summary(m); confint(m)
TukeyHSD(aov(mpg ~ factor(cyl), mtcars)); loess(mpg ~ wt, mtcars)
predict(arima(lh, c(1, 0, 0)), 3); predict(HoltWinters(co2), 2); runif(1)"""


def test_the_probe_changes_nothing_that_they_print(watch, tmp_path):
    seen = watch(WORK)
    (tmp_path / "work.R").write_text(WORK)
    plain = subprocess.run(["Rscript", tmp_path / "work.R"], capture_output=True, text=True, check=True)
    assert re.findall(WORDS, seen.printed()) == re.findall(WORDS, plain.stdout)


def test_a_test_from_an_unknown_package_is_seen_once_when_printed(watch):
    own = "structure(list(statistic = c(Z = 1.5), p.value = 0.13, method = 'Own test'), class = 'htest')"
    seen = watch("shapiro.test(mtcars$mpg)", own)
    assert [event.test for event in seen.events("summary")] == ["shapiro.test", "Own test"]


def test_caret_reports_its_resamples_and_its_confusion_matrix(watch):
    seen = watch(
        "library(caret); m <- train(iris[-5], iris[, 5], 'knn', trControl = trainControl('cv'))",
        "matrix <- confusionMatrix(predict(m, iris), iris$Species); kappa <- matrix$overall[['Kappa']]",
        needs="caret",
    )
    resamples, scores = seen.events("summary")
    assert {value.rows for value in resamples.values} == {"validation"}
    kappas = [value.numbers[0] for value in scores.values if value.metric == "cohen_kappa"]
    assert kappas == pytest.approx([seen.variable("kappa")])

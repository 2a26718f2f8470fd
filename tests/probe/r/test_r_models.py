import numpy as np
import pytest
from pytest import approx

SPLIT = "set.seed(1); rows <- sample(150, 100); train <- iris[rows, ]; test <- iris[-rows, ]"
CARS = "train <- mtcars[1:24, c('mpg', 'wt', 'hp', 'qsec')]; test <- mtcars[25:32, ]"

# The package, the family, and code that fits to `train` and predicts `test`.
CLASSIFIERS = [
    ("rpart", "tree", "predict(rpart(Species ~ ., train), test, type = 'class')"),
    ("tree", "tree", "predict(tree(Species ~ ., train), test, type = 'class')"),
    ("nnet", "network", "predict(nnet(Species ~ ., train, size = 2), test, type = 'class')"),
    ("nnet", "network", "predict(nnet.formula(Species ~ ., train, size = 2), test, type = 'class')"),
    ("nnet", "logistic", "predict(multinom(Species ~ ., train), test)"),
    ("class", "knn", "class::knn(train[1:4], test[1:4], train$Species, 3)"),
    ("e1071", "svm", "predict(svm(Species ~ ., train), test)"),
    ("e1071", "svm", "predict(svm(train[1:4], train$Species), test[1:4])"),
    ("e1071", "naive_bayes", "predict(naiveBayes(Species ~ ., train), test)"),
    ("e1071", "knn", "predict(gknn(Species ~ ., train, k = 3), test)"),
    (
        "randomForest",
        "forest",
        "randomForest(Species ~ ., train, xtest = test[1:4], ntree = 9)$test$predicted",
    ),
    ("ipred", "bagging", "predict(bagging(Species ~ ., train, nbagg = 3), test)"),
    ("randomForest", "forest", "predict(randomForest(Species ~ ., train, ntree = 9), test)"),
    (
        "randomForest",
        "bagging",
        "predict(randomForest(train[1:4], train$Species, ntree = 9, mtry = 4), test)",
    ),
    ("ranger", "forest", "predict(ranger(Species ~ ., train, num.trees = 9), test)$predictions"),
    ("MASS", "other", "predict(lda(Species ~ ., train), test)$class"),
    ("caret", "knn", "predict(knn3(Species ~ ., train), test, type = 'class')"),
    ("caret", "tree", "predict(train(Species ~ ., train, 'rpart', trControl = trainControl('cv', 2)), test)"),
]


@pytest.mark.parametrize(("package", "family", "code"), CLASSIFIERS)
def test_a_classifier_is_one_fit_with_its_own_rows_and_labels(watch, package, family, code):
    seen = watch(SPLIT, f"library({package}); labels <- {code}", needs=package)
    fit, prediction = seen.one("fit"), seen.one("predict", kind="label")
    assert (fit.family, fit.task, prediction.fit) == (family, "classification", fit.id)
    assert np.array_equal(seen.values(fit.x), seen.variable("train")[:, :4])
    assert np.array_equal(seen.values(fit.y), seen.variable("train")[:, 4:])
    assert np.array_equal(seen.values(prediction.x), seen.variable("test")[:, :4])
    assert np.array_equal(seen.values(prediction.output), seen.variable("labels"))


def test_a_linear_model_has_its_coefficients_and_only_a_prediction_interval(watch):
    seen = watch(
        "m <- lm(mpg ~ . - hp, mtcars[c('mpg', 'wt', 'hp')])",
        "predict(m, list(wt = 3, hp = 1), interval = 'prediction')",
        "predict(m, data.frame(wt = 3, hp = 1), interval = 'confidence')",
    )
    fit = seen.one("fit")
    assert seen.record.table(fit.x).columns == ("wt",)
    assert fit.learned.coefficients == approx([37.2851, -5.3445], abs=1e-4)
    assert seen.values(seen.one("predict", kind="interval").output)[0] == approx([14.93, 27.574], abs=1e-2)


def test_data_given_to_a_formula_is_evaluated_once(watch):
    seen = watch("m <- lm(mpg ~ wt, mtcars[sample(32, 9), ]); used <- m$model$wt")
    assert np.array_equal(seen.values(seen.one("fit").x), seen.variable("used"))


def test_log_odds_are_sent_as_probabilities_too(watch):
    seen = watch(
        "m <- glm(am ~ wt, binomial, mtcars); predict(m, mtcars); predict(m, mtcars, type = 'response')"
    )
    link, odds, response = seen.events("predict", kind="score")
    assert seen.one("fit").family == "logistic"
    assert seen.values(link.output) == approx(seen.values(response.output))
    assert seen.values(odds.output).min() < 0


def test_a_data_frame_of_probabilities_is_a_score(watch):
    fit = "m <- caret::train(Species ~ ., train, 'rpart', trControl = caret::trainControl('cv', 2))"
    seen = watch(SPLIT, fit, "predict(m, test, type = 'prob')", needs="caret")
    assert seen.one("predict").kind == "score"


def test_caret_ensembles_have_their_size_and_out_of_bag_error(watch):
    seen = watch(
        CARS + "; library(caret); oob <- trainControl('oob')",
        "grid <- data.frame(mtry = 3, splitrule = 'variance', min.node.size = 5)\n"
        "a <- train(mpg ~ ., train, 'ranger', num.trees = 30, tuneGrid = grid, trControl = oob)\n"
        "b <- train(mpg ~ ., train, 'treebag', nbagg = 30, keepX = TRUE, trControl = oob)\n"
        "errors <- c(sqrt(a$finalModel$prediction.error), b$results$RMSE)",
        needs="caret ranger ipred",
    )
    fits = seen.events("fit")
    assert [(fit.family, fit.settings["trees"]) for fit in fits] == [("bagging", 30)] * 2
    assert [fit.learned.oob_error for fit in fits] == approx(seen.variable("errors").ravel())


def test_a_model_with_no_adapter_is_seen_by_its_formula_or_is_a_gap(watch):
    own = "predict.mine <- function(object, ...) 1; predict(structure(list(), class = 'mine'))"
    seen = watch(own, "predict(loess(mpg ~ wt, mtcars, span = 0.9))")
    assert (seen.one("fit").name, seen.one("fit").parameters) == ("loess", {"span": 0.9})
    seen = watch("predict(MASS::lqs(mtcars['wt'], mtcars$mpg))", needs="MASS", flawed=True)
    assert seen.one("gap").missed == "models"


def test_staged_predictions_leave_room_for_the_models_after_them(watch):
    seen = watch(
        "library(gbm); d <- data.frame(a = runif(250), b = runif(250), y = runif(250))\n"
        "m <- gbm(y ~ ., 'gaussian', d[1:60, ], n.trees = 900)\n"
        "for (i in 1:10) predict(m, d[sample(250), ], n.trees = 1:900)\n"
        "last <- lm(y ~ a, d)",
        needs="gbm",
    )
    sent = [event.output is not None for event in seen.events("predict", kind="stages")]
    assert (len(sent), sent[0], sent[-1]) == (10, True, False)
    assert seen.one("fit", family="linear")


def test_distances_keep_their_rows_through_a_matrix(watch):
    seen = watch("z <- scale(iris[1:4]); d <- as.matrix(dist(z)); tree <- hclust(as.dist(d))")
    assert np.array_equal(seen.values(seen.one("fit").x), seen.variable("z"))


def test_a_network_has_its_settings_and_olden_importance(watch):
    seen = watch(
        CARS,
        "m <- nnet::nnet(mpg ~ ., train, size = 2, maxit = 7, linout = TRUE)",
        "w <- coef(m); first <- w[['i1->h1']] * w[['h1->o']] + w[['i1->h2']] * w[['h2->o']]",
    )
    fit = seen.one("fit", task="regression")
    assert (fit.settings["neurons"], fit.settings["iterations"]) == (2, 7)
    assert fit.learned.importance[0][0] == approx(seen.variable("first"))


def test_neuralnet_is_seen_through_predict_and_compute(watch):
    seen = watch(
        "library(neuralnet); set.seed(1); d <- data.frame(a = runif(20), b = runif(20)); d$y <- d$a + d$b",
        "m <- neuralnet(y ~ a + b, d, hidden = 2); p <- predict(m, d); compute(m, d[1:2])",
        needs="neuralnet",
    )
    assert seen.one("fit", family="network").settings["neurons"] == 2
    assert [seen.values(p.output) for p in seen.events("predict")] == [approx(seen.variable("p"))] * 2


def test_gbm_validates_inside_the_kernel_with_its_default_cores(watch):
    seen = watch(
        "library(gbm); set.seed(1); d <- as.data.frame(mlbench::mlbench.friedman1(150))",
        "m <- gbm(y ~ ., 'gaussian', d, n.trees = 40, interaction.depth = 2, cv.folds = 3)",
        "best <- gbm.perf(m, FALSE); predict(m, d, n.trees = 7); predict(m, d, n.trees = 1:9)",
        "influence <- unname(relative.influence(m, 40))",
        needs="gbm mlbench",
    )
    fit, search = seen.one("fit"), seen.one("validation")
    assert fit.settings == {"trees": 40, "depth": 2, "leaves": 3, "rate": 0.1}
    assert (search.cap, search.folds, search.candidates[0].settings["trees"]) == (
        40,
        3,
        seen.variable("best"),
    )
    assert seen.one("predict", kind="value").settings == {"trees": 7}
    assert seen.values(seen.one("predict", kind="stages").output).shape == (150, 9)
    influence = seen.variable("influence").ravel()
    assert fit.learned.importance[0] == approx(100 * influence / influence.sum())
    assert seen.printed(2) == ""


def test_ensembles_have_their_out_of_bag_error(watch):
    seen = watch(
        CARS,
        "bagged <- ipred::bagging(mpg ~ ., train, nbagg = 12, coob = TRUE)$err",
        "forest <- sqrt(tail(randomForest::randomForest(mpg ~ ., train, ntree = 30)$mse, 1))",
        needs="ipred randomForest",
    )
    assert [fit.learned.oob_error for fit in seen.events("fit")] == [
        seen.variable("bagged"),
        seen.variable("forest"),
    ]


def test_a_pruned_tree_is_a_fit_of_its_own(watch):
    seen = watch("library(rpart); m <- rpart(Species ~ ., iris, maxdepth = 3); predict(prune(m, 0.45), iris)")
    whole, pruned = seen.events("fit")
    assert (whole.settings["depth"], whole.learned.depth, pruned.learned.depth) == (3, 2, 1)
    assert seen.one("predict").fit == pruned.id


def test_boosting_by_hand_leaves_out_its_later_residuals(watch):
    seen = watch(
        "d <- mtcars[c('wt', 'mpg')]",
        "for (i in 1:6) d$mpg <- d$mpg - 0.1 * predict(rpart::rpart(mpg ~ wt, d), d)",
    )
    assert [fit.y is not None for fit in seen.events("fit")] == [True] * 3 + [False] * 3
    assert len(seen.events("predict")) == 3


def test_knn_scores_are_each_classes_share(watch):
    seen = watch("class::knn(cbind(c(1, 2, 3, 9)), cbind(c(1, 9)), c('a', 'a', 'b', 'b'), 3, prob = TRUE)")
    assert seen.values(seen.one("predict", kind="score").output)[:, 1] == approx([1 / 3, 2 / 3])


def test_searches_have_a_candidate_a_setting(watch):
    seen = watch(
        SPLIT,
        "alone <- mean(class::knn.cv(train[1:4], train$Species, 5) == train$Species)",
        "tuned <- e1071::tune(e1071::svm, Species ~ ., data = train, ranges = list(cost = 1:2))",
        "m <- caret::train(train[1:4], train$Species, 'knn', preProcess = c('center', 'scale'),"
        " tuneGrid = data.frame(k = c(3, 9)), trControl = caret::trainControl('cv', 3))",
        "means <- m$results$Accuracy",
        needs="caret e1071",
    )
    alone, tuned, trained = seen.events("validation")
    assert alone.candidates[0].scores == [seen.variable("alone")]
    assert [candidate.settings["cost"] for candidate in tuned.candidates] == [1, 2]
    assert [candidate.settings["k"] for candidate in trained.candidates] == [3, 9]
    assert [candidate.scores[0] for candidate in trained.candidates] == approx(seen.variable("means").ravel())
    assert [(fit.family, fit.steps) for fit in seen.events("fit")] == [
        ("svm", ["standardise"]),
        ("knn", ["standardise"]),
    ]


def test_clustering_knows_the_rows_behind_its_distances(watch):
    seen = watch(
        "z <- scale(iris[1:4]); k <- kmeans(z, 3, nstart = 4); cut <- cutree(hclust(dist(z), 'ward.D2'), 3)",
        "s <- cluster::silhouette(cut, dist(z)); cutree(cluster::agnes(z, method = 'ward'), 2)",
        "prcomp(iris[1:4], scale. = TRUE); princomp(~., iris[1:4], cor = TRUE)",
    )
    assert seen.one("fit", family="kmeans").settings == {"k": 3, "starts": 4}
    cuts = seen.events("fit", name="cutree")
    assert [cut.settings for cut in cuts] == [{"linkage": "ward", "k": 3}, {"linkage": "ward", "k": 2}]
    assert all(np.array_equal(seen.values(cut.x), seen.variable("z")) for cut in cuts)
    assert seen.one("metric").values == approx([0.4467], abs=1e-4)
    first, second = seen.events("fit", family="pca", steps=["standardise"])
    assert first.learned.variances[0] == approx(second.learned.variances[0]) == approx(0.7296, abs=1e-4)
    assert len(seen.events("transform", kind="standardise")) == 1


def test_a_tree_is_known_after_it_has_been_a_dendrogram(watch):
    seen = watch(
        "z <- scale(mtcars); ward <- cluster::agnes(z, method = 'ward'); single <- hclust(dist(z), 'single')",
        "for (tree in list(as.hclust(ward), single)) cutree(as.hclust(as.dendrogram(tree)), 3)",
    )
    assert [cut.settings["linkage"] for cut in seen.events("fit", name="cutree")] == ["ward", "single"]
    assert seen.events("gap") == []


def test_a_scaler_is_fitted_once_and_then_applied(watch):
    seen = watch(
        SPLIT,
        "z <- scale(train[1:4]); scale(test[1:4], attr(z, 'scaled:center'), attr(z, 'scaled:scale'))",
        "sum(scale(test$Sepal.Width, scale = FALSE)^2)",
        "predict(caret::preProcess(train, 'range'), test)",
        needs="caret",
    )
    events = seen.events("transform")
    assert [(e.kind, e.fitted, seen.values(e.x).shape) for e in events] == [
        ("standardise", True, (100, 4)),
        ("standardise", False, (50, 4)),
        ("rescale", True, (100, 4)),
        ("rescale", False, (50, 4)),
    ]
    assert events[0].id == events[1].id != events[2].id == events[3].id


def test_metrics_keep_what_was_passed_as_the_truth(watch):
    seen = watch(
        "truth <- c(0, 0, 1, 1); guess <- c(0.1, 0.6, 0.5, 0.9)",
        "caret::postResample(guess, truth); pROC::auc(pROC::roc(truth, guess))",
        needs="caret pROC",
    )
    assert [event.metric for event in seen.events("metric")] == ["rmse", "r2", "mae", "auc"]
    assert all(np.array_equal(seen.values(e.truth), seen.variable("truth")) for e in seen.events("metric"))
    assert seen.one("metric", metric="auc").values == [0.75]


def test_apriori_has_its_baskets_and_thresholds(watch):
    seen = watch(
        "library(arules); apriori(list(c('a', 'b'), 'a', 'b'), list(supp = 0.25, conf = 0.5))", needs="arules"
    )
    fit = seen.one("fit", family="rules")
    assert fit.settings == {"support": 0.25, "confidence": 0.5}
    assert seen.values(fit.x).tolist() == [[1, 1], [1, 0], [0, 1]]


def test_models_passed_to_apply_functions_are_the_students(watch):
    seen = watch(
        "models <- lapply(list(mpg ~ wt, mpg ~ hp), lm, data = mtcars); purrr::map(models, predict, mtcars)",
        needs="purrr",
    )
    assert [event.fit for event in seen.events("predict")] == [fit.id for fit in seen.events("fit")]
    assert len(seen.events("fit")) == 2


def test_a_caret_network_keeps_its_fitted_values(watch):
    seen = watch(
        CARS + "; library(caret); grid <- data.frame(size = 2, decay = .1); none <- trainControl('none')",
        "m <- train(mpg ~ wt, train, 'nnet', tuneGrid = grid, trControl = none, linout = TRUE)\n"
        "own <- train$mpg - c(resid(m$finalModel))",
        needs="caret",
    )
    assert seen.values(seen.one("fit").learned.fitted) == approx(seen.variable("own"))

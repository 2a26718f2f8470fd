"""The `split` check."""

import math

import numpy as np

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import fault, joined, met, unsure
from grader.checks.rules.data import for_each_model
from grader.course.data_specs import Split
from grader.facts.models import Model, Prediction
from grader.facts.tracing import Trace
from grader.language import Message, say

MOST_ROUNDED = 4  # rows; a split made within classes or quartiles rounds in each


def check_split(spec: Split, case: Case) -> Outcome:
    size = say("checks.split_label")
    if spec.train:
        size = say(
            "checks.split_rows" if spec.train >= 1 else "checks.split_share", train=_as_written(spec.train)
        )
    apart = say("checks.apart_label")

    some_tested = any(model.on("test") for versions in case.graded for model in versions)

    def is_exempt(model: Model) -> bool:
        """It needs no split; or it was never tested, which the `show` checks will say."""
        untested = some_tested and not model.on("test") and not _never_split(model, case)
        return model.task == "unsupervised" or untested

    def sized(model: Model) -> Outcome:
        return met(size) if is_exempt(model) else _has_sizes(model, spec, size, case)

    def separate(model: Model) -> Outcome:
        return met(apart) if is_exempt(model) else _is_apart(model, apart, case)

    return joined([for_each_model(size, case, sized), for_each_model(apart, case, separate)])


def _as_written(train: float) -> float:
    return train if train >= 1 else round(100 * train, 6)


def _test_rows(model: Model, case: Case) -> Trace | None:
    """The rows behind the shown test scores."""
    shown = [
        q.prediction for q in case.quantities(model) if q.rows == "test" and case.matcher.is_plainly_shown(q)
    ]
    tests: list[Prediction] = [*filter(None, shown), *model.on("test")]
    return next((prediction.trace for prediction in tests if prediction.trace), None)


def _never_split(model: Model, case: Case) -> bool:
    """It was fitted on every row, and predicted nothing else."""
    whole = model.trace is not None and bool(model.trace.mask.all())
    validated = not case.rubric.wanted and any(other.validation for other in case.all_models)
    return whole and not (model.on("test") or model.perturbed or validated or case.blind())


def _has_sizes(model: Model, spec: Split, label: Message, case: Case) -> Outcome:
    place, train, test = case.place_of(model), model.trace, _test_rows(model, case)
    if _never_split(model, case):
        return fault(label, "wrong_split", say("checks.no_split"), place)
    if spec.train is None and model.on("test"):
        return met(label, place=place)
    if not (train and test and spec.train):
        return unsure(label, case.blind() or say("checks.rows_unknown"), place)
    trained, tested, total = int(train.mask.sum()), len(test.rows), len(train.source)
    share = spec.train if spec.train < 1 else spec.train / total
    # Rows kept aside to validate, or missed by every bootstrap sample, are training rows too.
    kept_aside = model.known_by == "hand" or any(
        m.validation and m.validation.folds == 1 for m in case.all_models
    )
    if kept_aside or test.share_in(train) > 0:
        trained = total - tested
    off = abs(trained - share * (trained + tested))
    if off > (0.5 if spec.train >= 1 else min(MOST_ROUNDED, max(1, total / 50))):
        wanted = round(share * total)
        why = say("checks.other_split", train=trained, test=tested, wanted=wanted, rest=total - wanted)
        # A coin tossed for each row gives about the share, and seldom a round one.
        is_round = abs(20 * trained / total - round(20 * trained / total)) * total / 20 <= 1
        by_coin = spec.train < 1 and not is_round and off < 3 * math.sqrt(total * share * (1 - share))
        return unsure(label, why, place) if by_coin else fault(label, "wrong_split", why, place)
    if spec.stratified and model.response is not None:
        classes, sizes = np.unique(model.response.values, return_counts=True)
        counts = np.array([(model.response.values[test.rows] == name).sum() for name in classes])
        if (np.abs(counts - (1 - share) * sizes) >= 1 - 1e-6).any():
            return fault(label, "wrong_split", say("checks.not_stratified", counts=counts.tolist()), place)
    return met(label, f"{trained} / {tested}", place)


def _is_apart(model: Model, label: Message, case: Case) -> Outcome:
    place, train, test = case.place_of(model), model.trace, _test_rows(model, case)
    if train and test and len(test.sure) and not model.rows_assumed:
        if test.share_in(train) == 0:
            return met(label, place=place)
        # Only rows with no look-alike prove an overlap. The count adds those whose whole kind was trained on.
        left_out = np.bincount(test.kinds, weights=~train.mask)
        shared = int((left_out[test.kinds[test.rows]] == 0).sum())
        why = say("checks.overlap", shared=shared, test=len(test.rows))
        return fault(label, "train_test_overlap", why, place)
    if _never_split(model, case):
        return fault(label, "train_test_overlap", say("checks.no_split"), place)
    return unsure(label, case.blind() or say("checks.rows_unknown"), place)


SPLIT = CheckType(
    "split", Split, "data", check_split, "Training and test rows have these sizes, and are apart."
)

"""The `split` and `balance` checks."""

import math
import re
from typing import Literal

import numpy as np

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.each_model import fault_at, for_each_model, judged, tested_rows
from grader.checks.model import Outcome
from grader.checks.observing import clear, joined, met, suggested, unsure
from grader.course.data_specs import Split
from grader.course.spec import Yes
from grader.document.code import without_comments
from grader.facts.lineage.overlap import Overlap, find_overlap, holds_every_row
from grader.facts.lineage.sites import site_of, site_of_rows
from grader.facts.lineage.tracing import Trace
from grader.facts.models import UNKNOWN, Model
from grader.language import Message, say

OVERLAP = "train_test_overlap"
MOST_ROUNDED = 4  # rows; a split made within classes or quartiles rounds in each
NESTED_SLACK = 0.01  # of the rows; the share of a second cut is rounded, as 15/85 is to 0.18
BALANCED = 0.9  # the rarest class's rows, for each of the commonest's
_WEIGHTS = re.compile(r"(sample|class|pos)_weight|\bweights *= *[^'\" ]|(?i:balanced\w|is_unbalance)")
_DRAWS = r"[Ss]ample|Partition|split|permutation|shuffle|choice"


def check_split(spec: Split, case: Case) -> Outcome:
    size, apart = _size_label(spec), say("data.apart_label")
    some_tested = any(model.on("test") for versions in judged(case) for model in versions)

    def is_exempt(model: Model) -> bool:
        """Whether the model needs no split, or was never tested, which the `show` checks report."""
        untested = some_tested and not model.on("test") and not _never_split(model, case)
        return model.task == "unsupervised" or untested

    def sized(model: Model) -> Outcome:
        return met(size) if is_exempt(model) else _check_sizes(model, spec, size, case)

    def separate(model: Model) -> Outcome:
        if is_exempt(model) and _learnt_the_test_rows(model, case):
            why = say("data.fitted_on_test")
            return suggested(fault_at(site_of(model), case, apart, OVERLAP, why, cause=OVERLAP))
        return met(apart) if is_exempt(model) else _check_apart(model, apart, case)

    return joined([for_each_model(size, case, sized), for_each_model(apart, case, separate)])


def _learnt_the_test_rows(model: Model, case: Case) -> bool:
    """It was fitted on just the rows that another model is tested on."""
    own = model.trace if model.task != "unsupervised" else None
    tests = (tested_rows(other, case) for other in case.all_models if other.on("test"))
    return bool(own) and any(own and test and own.share_in(test) == test.share_in(own) == 1 for test in tests)


def _size_label(spec: Split) -> Message:
    if not spec.train:
        return say("data.split_label")
    if spec.validation:
        return say("data.split_parts", **_percentages(spec.train, spec.validation))
    if spec.train >= 1:
        return say("data.split_rows", train=spec.train)
    return say("data.split_share", train=round(100 * spec.train, 6))


def _percentages(train: float, validation: float) -> dict[str, float]:
    shares = {"train": train, "validation": validation, "test": 1 - train - validation}
    return {part: round(100 * share, 6) for part, share in shares.items()}


def _is_cross_validated(model: Model, case: Case) -> bool:
    source = model.trace and model.trace.source
    return any(other.validation and other.trace and other.trace.source is source for other in case.all_models)


def _never_split(model: Model, case: Case) -> bool:
    """Whether the model was fitted on every row, and predicted no others."""
    whole = model.trace is not None and not model.trace.splits and holds_every_row(model.trace)
    validated = not case.rubric.wanted and _is_cross_validated(model, case)
    return whole and not (
        model.on("test") or model.perturbed or model.validation or validated or case.blind()
    )


def _may_be_tested(model: Model, case: Case) -> bool:
    was_split = model.trace is None or bool(model.trace.splits) or _is_cross_validated(model, case)
    return was_split or bool(model.on("test") or model.perturbed or case.blind())


def _unsplit(model: Model, label: Message, kind: str, case: Case) -> Outcome:
    """The fault of no split. It is a question where cross-validation may stand in for one."""
    if _is_cross_validated(model, case) and not case.rubric.specs(Split)[0].train:
        return unsure(label, say("data.only_validated"), case.place_of(model), likely=True)
    return fault_at(site_of(model), case, label, kind, say("data.no_split"))


def _check_sizes(model: Model, spec: Split, label: Message, case: Case) -> Outcome:
    place, train, test = case.place_of(model), model.trace, _held_out(model, case)
    if _never_split(model, case):
        return _unsplit(model, label, "wrong_split", case)
    if not spec.train and not spec.stratified and model.on("test"):
        return met(label, place=place)
    if not (train and test):
        why = say("data.only_validated" if _is_cross_validated(model, case) else "data.rows_unknown")
        return unsure(label, case.blind() or why, place, likely=_may_be_tested(model, case))
    sizes = _sizes(train, test)
    if spec.train and spec.validation:
        if other := _other_parts(spec.train, spec.validation, model, train, test, label, case):
            return other
    elif spec.train and not any(_is_the_share(spec.train, *each) for each in sizes):
        return _other_sizes(spec.train, sizes[0], model, test, label, case)
    if spec.stratified and model.response and UNKNOWN in model.response.values[test.rows].tolist():
        return unsure(say("data.stratified_label"), say("data.rows_unknown"), place, likely=True)
    if spec.stratified and (counts := _unstratified(model, train, test)):
        site = site_of_rows(test, case.evidence.sources) or site_of(model)
        why = say("data.not_stratified", counts=counts)
        return fault_at(site, case, say("data.stratified_label"), "wrong_split", why, hint=_DRAWS)
    return met(label, "" if spec.validation else "{} / {}".format(*sizes[0]), place)


def _held_out(model: Model, case: Case) -> Trace | None:
    """The test rows or, beside a test file, those held out of the training file."""
    source = model.trace and model.trace.source
    found = [tested_rows(model, case), *(prediction.trace for prediction in model.on("validation"))]
    is_loaded = case.evidence.sources.is_loaded
    return next(
        (rows for rows in found if rows and (rows.source is source or not is_loaded(rows.source))), None
    )


def _sizes(train: Trace, test: Trace) -> list[tuple[int, int]]:
    """Each way to count the two sides. Rows kept to validate, or lost in resampling, may count as trained."""
    trained, tested, total = int(train.mask.sum()), len(test.rows), len(train.source)
    if test.source is not train.source:
        return [(trained, tested)]
    if test.splits and (first := test.splits[0]).given:
        total, tested = len(first.given.rows), test.splits[-1].taken
        return [(total - tested, tested), (total - first.taken, first.taken)][: 1 + (first.kind == "test")]
    rest = [(total - tested, tested)]
    if test.share_in(train) > 0:
        return [*rest, (len(train.rows), tested)]
    return [(trained, tested), *rest]


def _is_the_share(wanted: float, trained: int, tested: int) -> bool:
    total = trained + tested
    if wanted >= 1:
        return trained == wanted
    return abs(trained - wanted * total) <= min(MOST_ROUNDED, max(1, total / 50))


def _other_sizes(
    wanted: float, sizes: tuple[int, int], model: Model, test: Trace, label: Message, case: Case
) -> Outcome:
    (trained, tested), total = sizes, sum(sizes)
    share = wanted if wanted < 1 else wanted / total
    asked = round(share * total)
    why = say("data.other_split", train=trained, test=tested, wanted=asked, rest=total - asked)
    # A coin tossed for each row gives about the share, and seldom a round one.
    is_round = abs(20 * trained / total - round(20 * trained / total)) * total / 20 <= 1
    is_near = wanted < 1 and abs(trained - share * total) < 3 * math.sqrt(total * share * (1 - share))
    if is_near and not is_round and not test.splits:
        return unsure(label, why, likely=True)
    numbers = (trained, tested, *(f"{n / total:.2f}".strip("0") for n in sizes))
    hint = rf"(?<![1-9])({'|'.join(str(n).replace('.', '[.]') for n in numbers)})0?(?!\d)"
    site = site_of_rows(test, case.evidence.sources) or site_of(model)
    return fault_at(site, case, label, "wrong_split", why, hint=hint)


def _other_parts(
    share: float, validation: float, model: Model, train: Trace, test: Trace, label: Message, case: Case
) -> Outcome | None:
    """None if the three parts have their shares. After a refit, an earlier model shows the training part."""
    alike = [each for each in case.all_models if each.trace and each.trace.source is train.source]
    fitted = [each.trace for each in alike if each.trace and not each.trace.share_in(test)] or [train]
    trained = {int(rows.mask.sum()) for rows in fitted} | {s.taken for r in fitted for s in r.splits[-1:]}
    seen = [p.trace for each in alike for p in each.predictions if p.trace and p.trace.source is train.source]
    used = int(np.any([rows.mask for rows in (*fitted, *seen)], axis=0).sum())
    given = test.splits[0].given if test.splits else None
    totals = [len(given.rows)] if given else [used, len(train.source)]

    def has(wanted: float, *counts: int, sigmas: int = 0) -> bool:
        return any(
            abs(count - wanted * n) <= max(2, NESTED_SLACK * n, sigmas * math.sqrt(n * wanted * (1 - wanted)))
            for count in counts
            for n in totals
        )

    rest, tested = 1 - share - validation, len(test.rows)
    if has(share, *trained) and has(rest, tested):
        return None
    counts = {"trained": int(train.mask.sum()), "tested": tested, "total": totals[0]}
    why = say("data.other_parts", **counts, **_percentages(share, validation))
    if not given and has(share, *trained, sigmas=3) and has(rest, tested, sigmas=3):  # a coin for each row
        return unsure(label, why, case.place_of(model), likely=True)
    site = site_of_rows(test, case.evidence.sources) or site_of(model)
    found = fault_at(site, case, label, "wrong_split", why, hint=_DRAWS)
    # Where one part is right, another may have gone unseen, or been taken for the test rows.
    is_partly_right = has(share, *trained) or has(rest, tested) or has(validation, tested)
    return suggested(found) if is_partly_right or not (given or used == len(train.source)) else found


def _unstratified(model: Model, train: Trace, test: Trace) -> list[int]:
    """The test rows of each class, if those are not in proportion."""
    if model.response is None or model.task != "classification" or test.source is not train.source:
        return []
    given = test.splits[-1].given if test.splits else None
    both, everything = np.concatenate([train.rows, test.rows]), np.arange(len(train.source))
    pools = [given.rows] if given else [both, np.unique(both), everything]
    labels, counts = model.response.values, []
    for pool in pools:
        if UNKNOWN in labels[pool].tolist():
            pool = both
        classes, sizes = np.unique(labels[pool], return_counts=True)
        counts = [int((labels[test.rows] == name).sum()) for name in classes]
        slack = 1 + max(test.splits[-1].taken - len(test.rows), 0) if test.splits else 1
        if (np.abs(counts - sizes * len(test.rows) / len(pool)) < slack - 1e-6).all():
            return []
    return counts


def _check_apart(model: Model, label: Message, case: Case) -> Outcome:
    place, train, test = case.place_of(model), model.trace, tested_rows(model, case)
    if train and test and not model.rows_assumed:
        if overlap := find_overlap(model, train, test, case.evidence.sources):
            is_a_leak = overlap.is_learnt and case.rubric.has_check("no_leak")
            return clear(label) if is_a_leak else overlap_fault(overlap, test, label, case)
        if not test.share_in(train):
            return met(label, place=place)
    if _never_split(model, case):
        return _unsplit(model, label, OVERLAP, case)
    return unsure(label, case.blind() or say("data.rows_unknown"), place, likely=_may_be_tested(model, case))


def overlap_fault(overlap: Overlap, test: Trace, label: Message, case: Case) -> Outcome:
    step, kind = overlap.copied_by, OVERLAP
    if step and overlap.is_learnt:
        kind, why = "preprocessing_leak", say("data.resampled_first", step=step.name)
    elif step:
        why = say("data.copied_first", shared=overlap.shared, test=len(test.rows))
    else:
        why = say("data.overlap", shared=overlap.shared, test=len(test.rows))
    return fault_at(overlap.site, case, label, kind, why, hint=_DRAWS, basis=overlap.basis, cause=OVERLAP)


def check_balance(spec: Literal[True], case: Case) -> Outcome:
    label = say("data.balance_label")
    return for_each_model(
        label, case, lambda model: _check_classes(model, label, case), spares_may_differ=True
    )


def _check_classes(model: Model, label: Message, case: Case) -> Outcome:
    place = case.place_of(model)
    if "resample" in model.steps or model.task != "classification":
        return met(label, place=place)
    if model.y is None:
        return unsure(label, say("data.rows_unknown"), place, likely=True)
    counts = np.unique(model.y.labels(), return_counts=True)[1].tolist()
    if min(counts) >= BALANCED * max(counts):
        return met(label, " / ".join(map(str, counts)), place)
    why, rows = say("data.not_balanced", counts=counts), model.trace
    is_resampled = rows is not None and (
        rows.mask.sum() < len(rows.rows) or any(s.learns for s in rows.takes)
    )
    if is_resampled or model.parameters.get("class_weight", "none") != "none":
        return unsure(label, why, place, likely=is_resampled)
    found = fault_at(site_of(model), case, label, "missing_configuration", why)
    # The probe sees neither the weights of rows, nor a model that resamples by itself.
    may_weigh = _WEIGHTS.search(f"{model.name} {without_comments(case.evidence.code.source(model.cell))}")
    return suggested(found) if may_weigh else found


SPLIT = CheckType(
    "split", Split, "data", check_split, "Training and test rows have these sizes, and are apart."
)
BALANCE = CheckType(
    "balance", Yes, "method", check_balance, "The training rows were resampled until the classes are even."
)

"""scikit-learn's estimators, and those of any library that builds on its base class."""

import inspect
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from .. import kit, randomness, summaries
from ..kit import Call, record, watch, when_imported
from ..patching import attributes_used, hidden
from ..recorder import STAGES
from ..watching import running, safely
from . import estimators, sklearn_steps
from .estimators import is_a
from .sklearn_functions import TAKES_ROWS
from .sklearn_metrics import report_metric
from .sklearn_validation import cross_validated, report_search, searches_one_split

_LABEL_ENCODERS = ("LabelEncoder", "LabelBinarizer", "MultiLabelBinarizer", "TransactionEncoder")
_patched: set[tuple[type, str]] = set()


def install() -> None:
    when_imported("sklearn.base", _patch_estimators)
    when_imported("sklearn.model_selection", _patch_validation)


def _patch_validation(module: ModuleType) -> None:
    before = randomness.before_call
    watch(module, "cross_val_score cross_val_predict validation_curve", cross_validated, before=before)
    watch(module, "cross_validate", _cross_validated_and_kept, before=before, keep_inner=True)
    watch(module, "learning_curve permutation_test_score", _only_drew, before=before)


def _cross_validated_and_kept(call: Call) -> None:
    """The folds' models are the student's own, once they are handed back."""
    cross_validated(call)
    kept = {id(model) for model in call.result.get("estimator", ())}
    for inner in call.inner:
        if inner.name == "fit" and id(inner[0]) in kept:
            kept.remove(id(inner[0]))
            report_fit(inner[0], inner[1], inner[2])


def _only_drew(call: Call) -> None:
    randomness.after_call(estimators.random_sources(call["estimator"], call["cv"]))


def _patch_estimators(base: ModuleType) -> None:
    def on_subclass(cls: type, /, **options: Any) -> None:
        super(base.BaseEstimator, cls).__init_subclass__(**options)  # type: ignore[misc,unused-ignore]
        safely("models", _patch_class, cls)

    base.BaseEstimator.__init_subclass__ = classmethod(on_subclass)
    waiting = [base.BaseEstimator]
    while waiting:
        cls = waiting.pop()
        _patch_class(cls)
        waiting += cls.__subclasses__()


def _patch_class(cls: type) -> None:
    for owner in cls.__mro__:
        if owner.__module__ == "__main__":  # the student's own methods report their variables instead
            continue
        for name in vars(owner).keys() & _METHODS.keys():
            if (owner, name) not in _patched:
                _patched.add((owner, name))
                before = randomness.before_call if "fit" in name else None
                watch(owner, name, _METHODS[name], before=before, keep_inner=_needs_inner)


def _needs_inner(call: Call) -> bool:
    return call.name == "score" or (call.name == "fit" and searches_one_split(call[0]))


def _report_candidates(search: Any, inner: list[Call]) -> None:
    """Its refit has seen the held-out rows, and is reported as the search's own."""
    candidate_type, refit = type(search.estimator), getattr(search, "best_estimator_", None)
    made = None  # a pipeline's `score` asks its last step, and not itself, to predict
    for call in inner:
        made = call if _METHODS.get(call.name) is _predicted else made
        if call.args and type(call[0]) is candidate_type and call[0] is not refit:
            if call.name == "fit":
                report_fit(call[0], call[1], call[2])
            elif made and (call is made or call.name == "score"):
                _report_prediction(call[0], call[1], made)


def _fitted(call: Call) -> None:
    model, x = call[0], call[1]
    randomness.after_call(estimators.random_sources(model))
    if is_a(model, *_LABEL_ENCODERS) or sklearn_steps.is_sampler(model):
        return
    y = call[2] if len(call.args) > 2 else call.kwargs.get("y")
    last, _ = estimators.unwrap(model)
    if searches_one_split(model):
        _report_candidates(model, call.inner)
    if is_a(model, "BaseSearchCV") or type(last).__name__.endswith("CV"):
        report_search(model, x, y)
    if estimators.is_transformer(last):
        sklearn_steps.report_fit(model, x, call.result if call.name == "fit_transform" else None)
        if not estimators.is_reduction(last):
            return
    if not is_a(model, "BaseSearchCV") or model.refit:
        report_fit(model, x, y, call.result if call.name == "fit_predict" else None, _stopped_on(last, call))


def _stopped_on(model: Any, call: Call) -> Any:
    """xgboost and LightGBM stop by the last pair of their `eval_set`, and then have a best iteration."""
    if is_a(model, "XGBModel", "LGBMModel") and (pairs := call.kwargs.get("eval_set")):
        has_stopped = hasattr(model, "best_iteration") or bool(getattr(model, "best_iteration_", None))
        return (pairs if isinstance(pairs, tuple) else pairs[-1])[0] if has_stopped else None
    return call.kwargs.get("X_val") if getattr(model, "do_early_stopping_", False) else None


def report_fit(model: Any, x: Any, y: Any, clusters: Any = None, stopped_on: Any = None) -> None:
    last, steps = estimators.unwrap(model)
    _report_reductions(model, steps, x)
    learned = estimators.learned(last, y)
    if clusters is not None:
        learned["clusters"] = clusters
    if not steps and "oob_error" not in learned and _own_code_may_score_out_of_bag(last):
        learned["oob_prediction"] = estimators.out_of_bag(last, x)
    if is_a(model, "TransformedTargetRegressor"):  # the rest is on the scale of another response
        learned = {key: learned.get(key) for key in ("importance", "stopped_at")}
    kit.fit(
        model,
        estimators.family(last),
        estimators.task(last, y),
        x,
        y,
        name=type(last).__name__,
        settings=estimators.settings(last),
        parameters=estimators.parameters(last) | _of_wrappers(model),
        steps=sklearn_steps.kinds(steps),
        step_names=[type(step).__name__ for step in steps],
        used=sklearn_steps.used_columns(model, x),
        stopped_on=stopped_on,
        **learned,
    )
    if is_a(model, "VotingClassifier", "VotingRegressor"):  # its members can be asked one by one
        for member in model.estimators_:
            report_fit(member, x, model.le_.transform(y) if hasattr(model, "le_") else y)
    if is_a(model, "BaseSearchCV"):
        kit.fits[model.best_estimator_] = kit.fits.get(model)
    if not steps and is_a(model, "Pipeline"):
        kit.fits[last] = kit.fits.get(model)


def _of_wrappers(model: Any) -> dict[str, Any]:
    """A fixed threshold, and the function that the response is passed through."""
    if is_a(model, "BaseSearchCV"):
        return _of_wrappers(model.best_estimator_)
    if is_a(model, "Pipeline"):
        return _of_wrappers(model.steps[-1][1])
    if is_a(model, "TransformedTargetRegressor"):
        return {"response_through": getattr(model.func, "__name__", type(model.transformer).__name__)}
    return {"threshold": model.threshold} if is_a(model, "FixedThresholdClassifier") else {}


def _report_reductions(model: Any, steps: list[Any], x: Any) -> None:
    """A reduction inside a pipeline is a model too, as one outside is."""
    for at, step in enumerate(steps):
        if estimators.is_reduction(step):
            kit.fit(
                step, estimators.family(step), "unsupervised", x, name=type(step).__name__,
                settings=estimators.settings(step), parameters=estimators.parameters(step),
                steps=sklearn_steps.kinds(steps[:at]),
                step_names=[type(each).__name__ for each in steps[:at]],
                used=sklearn_steps.used_columns(model, x), **estimators.learned(step, None),
            )  # fmt: skip


def _own_code_may_score_out_of_bag(model: Any) -> bool:
    return (
        is_a(model, "BaggingRegressor", "RandomForestRegressor") and "estimators_samples_" in attributes_used
    )


def _transformed(call: Call) -> None:
    if not is_a(call[0], *_LABEL_ENCODERS) and estimators.is_transformer(estimators.unwrap(call[0])[0]):
        sklearn_steps.report_use(call[0], call[1], call.result)


def _resampled(call: Call) -> None:
    randomness.after_call(estimators.random_sources(call[0]))
    sklearn_steps.report_sampler(call[0], call[1], call[2], *call.result[:2])


def _undone(call: Call) -> None:
    sklearn_steps.report_inverse(call[0], call[1], call.result)


def _report_prediction(model: Any, x: Any, made_by: Call) -> None:
    if made_by.name == "predict":
        output = made_by.result[0] if isinstance(made_by.result, tuple) else made_by.result
        kit.predict(model, x, output)
    else:
        kit.predict(model, x, made_by.result, "score", classes=getattr(model, "classes_", None))


def _predicted(call: Call) -> None:
    # A model that was loaded or copied. An ensemble's single trees are not models of the student's.
    if call.by_student and not kit.fits.get(call[0]) and not is_a(call[0], "BaseDecisionTree"):
        record.gap("models", "a model predicts whose fit was not seen")
    _report_prediction(call[0], call[1], call)


def _scored(call: Call) -> None:
    """The outermost of the inner calls is the last to end."""
    made = [inner for inner in call.inner if _METHODS.get(inner.name) is _predicted]
    if made:
        _report_prediction(call[0], call[1], made[-1])
    if measured := [inner for inner in call.inner if inner.name not in (*_METHODS, TAKES_ROWS)]:
        report_metric(measured[-1])


def _judged_itself(call: Call) -> None:
    summaries.summary(call[0], summaries.values(**{call.name: call.result}))


def _staged(call: Call) -> None:
    if inspect.isgenerator(call.result):
        call.result = _pass_stages(call[0], call[1], call.result, probabilities=call.name != "staged_predict")


@hidden
def _pass_stages(model: Any, x: Any, stages: Iterator[Any], *, probabilities: bool) -> Iterator[Any]:
    kept: list[Any] = []
    count = 0
    try:
        while True:
            was_inside, running.inside = running.inside, True
            try:
                stage = next(stages, None)
            finally:
                running.inside = was_inside
            if stage is None:
                return
            count += 1
            if not probabilities and count * len(stage) <= STAGES.values:
                kept.append(np.array(stage))
            yield stage
    finally:
        safely("models", _report_stages, model, x, kept, count)


def _report_stages(model: Any, x: Any, kept: list[Any], count: int) -> None:
    output = np.column_stack(kept) if kept and len(kept) == count else None
    kit.predict(model, x, output, "stages", settings={"trees": count})


_METHODS = {
    **dict.fromkeys(("fit", "partial_fit", "fit_predict", "fit_transform"), _fitted),
    **dict.fromkeys(("predict", "predict_proba", "decision_function"), _predicted),
    **dict.fromkeys(("staged_predict", "staged_predict_proba", "staged_decision_function"), _staged),
    "transform": _transformed,
    "inverse_transform": _undone,
    "fit_resample": _resampled,
    "score": _scored,
    **dict.fromkeys(("aic", "bic"), _judged_itself),
    # Watched only so that the predictions inside it are not taken for the student's.
    "predict_log_proba": None,
}

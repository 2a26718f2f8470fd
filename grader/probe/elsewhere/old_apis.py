"""Old spellings that libraries have dropped, where a new one means the same."""

import copy
import functools
import inspect
import re
import sys
from types import ModuleType
from typing import Any

from ..kit import Call, when_imported
from ..patching import hidden, intercept, is_students
from ..watching import adjust
from .files import accommodated

_RENAMED = [  # module, classes, old argument, new argument
    ("sklearn.cluster", "AgglomerativeClustering", "affinity", "metric"),
    ("sklearn.preprocessing", "OneHotEncoder", "sparse", "sparse_output"),
    ("sklearn.ensemble", "BaggingRegressor BaggingClassifier", "base_estimator", "estimator"),
    ("sklearn.ensemble", "AdaBoostRegressor AdaBoostClassifier", "base_estimator", "estimator"),
    ("seaborn", "FacetGrid", "size", "height"),
]
_SOFTMAX = ("auto", "multinomial")  # for two classes, the second only had half the penalty
_DROPPED = [  # module, classes, an argument that is gone, and its values that mean what is now always done
    ("sklearn.ensemble", "AdaBoostClassifier", "algorithm", ("SAMME",)),
    ("sklearn.linear_model", "LinearRegression Ridge Lasso ElasticNet", "normalize", (False,)),
    ("sklearn.linear_model", "LogisticRegression LogisticRegressionCV", "multi_class", _SOFTMAX),
    ("sklearn.cluster", "KMeans", "n_jobs", (None, 1, -1)),
    ("sklearn.model_selection", "GridSearchCV RandomizedSearchCV", "iid", (False,)),
    ("imblearn.over_sampling", "SMOTE ADASYN BorderlineSMOTE SMOTENC", "n_jobs", (None, 1, -1)),
]
# Module, classes, and what `max_features="auto"` meant.
_AUTO_FEATURES: list[tuple[str, str, str | float]] = [
    ("sklearn.ensemble", "RandomForestClassifier ExtraTreesClassifier GradientBoostingClassifier", "sqrt"),
    ("sklearn.ensemble", "RandomForestRegressor ExtraTreesRegressor GradientBoostingRegressor", 1.0),
    ("sklearn.tree", "DecisionTreeClassifier", "sqrt"),
    ("sklearn.tree", "DecisionTreeRegressor", 1.0),
]
_NO_NUMBER = "(?i)could not convert|cannot convert|agg function failed|with (string )?dtype|does not support"
_DISPLAYS = {"plot_confusion_matrix": "ConfusionMatrixDisplay", "plot_roc_curve": "RocCurveDisplay"}
_SEABORN_ORDER = {  # the arguments that could once be given without their names
    "barplot boxplot boxenplot countplot pointplot stripplot swarmplot violinplot catplot": "x y hue data",
    "scatterplot lineplot relplot": "x y hue",
    "regplot lmplot residplot jointplot": "x y data",
    "kdeplot": "x y",
}
_SKLEARN_ORDER = [  # module, functions or classes, and the next arguments that once needed no name
    ("sklearn.feature_selection", "RFE", "n_features_to_select step"),
    ("sklearn.feature_selection", "SelectKBest", "k"),
    ("sklearn.feature_selection", "SelectPercentile", "percentile"),
    ("sklearn.metrics", "confusion_matrix classification_report", "labels"),
    ("sklearn.metrics", "roc_curve", "pos_label"),
    ("sklearn.model_selection", "KFold StratifiedKFold", "shuffle random_state"),
    ("sklearn.model_selection", "GridSearchCV", "scoring"),
]


def install() -> None:
    for module, classes, old, new in _RENAMED:
        when_imported(module, functools.partial(_patch_renamed, classes, old, new))
    for module, classes, old, harmless in _DROPPED:
        when_imported(module, functools.partial(_patch_dropped, classes, old, harmless))
    for module, classes, meant in _AUTO_FEATURES:
        when_imported(module, functools.partial(_patch_auto_features, classes, meant))
    for module, names, order in _SKLEARN_ORDER:
        when_imported(module, functools.partial(_patch_order, names, order.split()))
    when_imported("sklearn.metrics", _patch_metrics)
    when_imported("sklearn.feature_extraction.text", _patch_vectorizers)
    when_imported("sklearn.preprocessing", _patch_encoders)
    when_imported("pandas", _patch_pandas)
    when_imported("seaborn", _patch_seaborn)
    when_imported("matplotlib.style", _patch_styles)
    when_imported(
        "matplotlib.pyplot", lambda plt: _restore(sys.modules["matplotlib.cm"], "get_cmap", plt.get_cmap)
    )
    when_imported("matplotlib.axes", lambda axes: adjust(axes.Axes, "hist", _as_density))


def _accepts(function: Any, name: str) -> bool:
    return name in inspect.signature(function).parameters


def _patch_renamed(classes: str, old: str, new: str, module: ModuleType) -> None:
    def rename(call: Call) -> None:
        if old in call.kwargs:
            call.kwargs[new] = call.kwargs.pop(old)
            accommodated("old_api", f"{old}=", f"{new}=")

    for name in classes.split():
        if not _accepts(getattr(module, name), old):
            adjust(getattr(module, name), "__init__", rename)


def _patch_dropped(classes: str, old: str, harmless: tuple[Any, ...], module: ModuleType) -> None:
    def drop(call: Call) -> None:
        if old in call.kwargs and call.kwargs[old] in harmless:
            accommodated("old_api", f"{old}={call.kwargs.pop(old)!r}")

    for name in classes.split():
        if not _accepts(getattr(module, name), old):
            adjust(getattr(module, name), "__init__", drop)


def _patch_auto_features(classes: str, meant: str | float, module: ModuleType) -> None:
    def spell_out(call: Call) -> None:
        if str(call.kwargs.get("max_features")) == "auto":
            call.kwargs["max_features"] = meant
            accommodated("old_api", "max_features='auto'", repr(meant))

    for name in classes.split():
        adjust(getattr(module, name), "__init__", spell_out, direct=True)


def _patch_order(names: str, order: list[str], module: Any) -> None:
    def name_the_rest(unnamed: int, call: Call) -> None:
        rest = dict(zip(order, call.args[unnamed:], strict=False))
        if rest and unnamed + len(rest) == len(call.args) and rest.keys().isdisjoint(call.kwargs):
            call.args, call.kwargs = call.args[:unnamed], rest | call.kwargs
            accommodated("old_api", ", ".join(rest), ", ".join(f"{name}=" for name in rest))

    for name in names.split():
        target = getattr(module, name)
        owner, function = (target, "__init__") if isinstance(target, type) else (module, name)
        parameters = inspect.signature(getattr(owner, function)).parameters.values()
        unnamed = sum(each.kind is each.POSITIONAL_OR_KEYWORD for each in parameters)
        adjust(owner, function, functools.partial(name_the_rest, unnamed), direct=True)


class _ForStudents:
    """A method that libraries do not see, since they tell a table from a list by asking for `append`."""

    def __init__(self, function: Any) -> None:
        self.function = function

    def __get__(self, instance: Any, owner: type) -> Any:
        if not is_students(sys._getframe(1)):
            raise AttributeError
        return self.function.__get__(instance, owner)


def _restore(owner: Any, old: str, function: Any) -> None:
    @hidden
    def restored(*args: Any, **kwargs: Any) -> Any:
        accommodated("old_api", old, function.__qualname__)
        return function(*args, **kwargs)

    if not hasattr(owner, old):
        setattr(owner, old, _ForStudents(restored) if isinstance(owner, type) else restored)


def _patch_metrics(metrics: ModuleType) -> None:
    @hidden
    def around(call: Call) -> Any:
        if "squared" in call.kwargs:
            squared = call.kwargs.pop("squared")
            function = metrics.mean_squared_error if squared else metrics.root_mean_squared_error
            accommodated("old_api", f"mean_squared_error(squared={bool(squared)})", function.__name__)
            return function(*call.args, **call.kwargs)
        return call.run()

    if not _accepts(metrics.mean_squared_error, "squared"):
        intercept(metrics, "mean_squared_error", around)
    for old, display in _DISPLAYS.items():
        if not hasattr(metrics, old):
            _restore(metrics, old, getattr(metrics, display).from_estimator)


def _patch_vectorizers(text: ModuleType) -> None:
    def get_feature_names(vectorizer: Any) -> Any:
        return vectorizer.get_feature_names_out().tolist()

    _restore(text.CountVectorizer, "get_feature_names", get_feature_names)


def _patch_encoders(preprocessing: ModuleType) -> None:
    def names(encoder: Any, input_features: Any = None) -> Any:
        unnamed = copy.copy(encoder)  # the old method said x0 and x1, whatever the columns were called
        vars(unnamed).pop("feature_names_in_", None)
        return unnamed.get_feature_names_out(input_features)

    def listed(encoder: Any, input_features: Any = None) -> Any:
        return names(encoder, input_features).tolist()

    _restore(preprocessing.OneHotEncoder, "get_feature_names", names)
    _restore(preprocessing.PolynomialFeatures, "get_feature_names", listed)


def _patch_seaborn(seaborn: ModuleType) -> None:
    for functions, order in _SEABORN_ORDER.items():
        adjust(seaborn, functions, functools.partial(_name_arguments, order.split()))


def _name_arguments(order: list[str], call: Call) -> None:
    """A lone argument is left alone, since today's seaborn takes it for the data."""
    named = dict(zip(order, call.args, strict=False))
    is_refused = len(call.args) > 1 or (call.args and "data" in call.kwargs)
    if is_refused and len(named) == len(call.args) and named.keys().isdisjoint(call.kwargs):
        call.args, call.kwargs = [], named | call.kwargs
        accommodated("old_api", f"{call.name}(x, y)", "x=, y=")


def _as_density(call: Call) -> None:
    if "normed" in call.kwargs:
        call.kwargs["density"] = bool(call.kwargs.pop("normed"))
        accommodated("old_api", "normed=", "density=")


def _patch_styles(style: ModuleType) -> None:
    def renamed(name: Any) -> Any:
        new = name.replace("seaborn", "seaborn-v0_8", 1) if isinstance(name, str) else None
        if new not in style.library or name in style.library:
            return name
        accommodated("old_api", name, str(new))
        return new

    def rename(call: Call) -> None:
        call[0] = list(map(renamed, call[0])) if isinstance(call[0], list) else renamed(call[0])

    adjust(style, "use", rename)


def _patch_pandas(pandas: ModuleType) -> None:
    for table in (pandas.DataFrame, pandas.Series):
        _restore(table, "iteritems", table.items)
    _restore(pandas.DataFrame, "append", _append_rows)
    _restore(pandas.Series, "append", _append_values)
    intercept(pandas.Series, "_get_values_tuple", _around_new_axis)
    if not hasattr(pandas.DataFrame, "applymap"):
        _restore(pandas.DataFrame, "applymap", pandas.DataFrame.map)
    _retry(pandas.DataFrame, "drop", "Cannot specify both 'axis'", "drop(columns=, axis=)", axis=0)
    _retry(pandas.DataFrame, "corr", "could not convert string", "corr()", numeric_only=True)
    for name in ("mean", "median", "std"):  # these passed over the columns of text
        for owner in (pandas.DataFrame, pandas.core.groupby.GroupBy):
            _retry(owner, name, _NO_NUMBER, f"{name}()", numeric_only=True)
    _patch_order("drop", ["axis"], pandas.DataFrame)
    adjust(pandas.core.groupby.DataFrameGroupBy, "__getitem__", _as_a_list, direct=True)


def _as_a_list(call: Call) -> None:
    if isinstance(call[1], tuple) and len(call[1]) > 1:
        call[1] = list(call[1])
        accommodated("old_api", "groupby()[a, b]", "groupby()[[a, b]]")


def _append_rows(
    table: Any, other: Any, ignore_index: bool = False, verify_integrity: bool = False, sort: bool = False
) -> Any:
    import pandas

    if isinstance(other, dict):
        other = pandas.Series(other)
    if isinstance(other, pandas.Series):
        if other.name is None and not ignore_index:
            raise TypeError("Can only append a dict, or a Series with no name, if ignore_index=True")
        other = other.to_frame().T.infer_objects().rename_axis(table.index.name)
    elif isinstance(other, list) and other and not isinstance(other[0], pandas.DataFrame):
        other = pandas.DataFrame(other)
    parts = [table, *other] if isinstance(other, list | tuple) else [table, other]
    joined = pandas.concat(parts, ignore_index=ignore_index, verify_integrity=verify_integrity, sort=sort)
    return joined if len(table) else joined.infer_objects()  # an empty table had no say in the types


def _append_values(
    series: Any, to_append: Any, ignore_index: bool = False, verify_integrity: bool = False
) -> Any:
    import pandas

    parts = [series, *to_append] if isinstance(to_append, list | tuple) else [series, to_append]
    if not all(isinstance(part, pandas.Series) for part in parts):
        raise TypeError("to_append should be a Series, or a list of them")
    joined = pandas.concat(parts, ignore_index=ignore_index, verify_integrity=verify_integrity)
    return joined if len(series) else joined.infer_objects()


@hidden
def _around_new_axis(call: Call) -> Any:
    """`series[:, None]` gave an array."""
    try:
        return call.run()
    except ValueError as error:
        if "Multi-dimensional indexing" not in str(error):
            raise
    accommodated("old_api", "series[:, None]", "to_numpy()")
    return call[0].to_numpy()[call[1]]


def _retry(owner: type, name: str, refusal: str, old: str, **arguments: Any) -> None:
    """Where a newer library refuses what an older one accepted, ask again with `arguments`."""

    @hidden
    def around(call: Call) -> Any:
        try:
            return call.run()
        except (TypeError, ValueError) as error:
            if not (re.search(refusal, str(error)) and call.by_student):
                raise
        accommodated("old_api", old, ", ".join(f"{key}={value}" for key, value in arguments.items()))
        call.kwargs.update(arguments)
        return call.run()

    intercept(owner, name, around)

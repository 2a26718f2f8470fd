"""The probe's record: one JSON object a line, the same from Python and from R.

The probe reports what it saw and judges nothing. Which rows an array holds, how they were scaled and
what a model scored are all worked out on this side. Lines are flushed as each cell ends, and may refer
only to earlier lines. Every `ArrayId` is the `id` of an `array` line.
"""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, PositiveInt

from grader.catalog.metrics import metric_type
from grader.terms import Family, Settings

ArrayId = int


class ArrayEvent(BaseModel):
    """A vector or table, sent once however often it is used."""

    event: Literal["array"]
    id: ArrayId
    rows: int
    width: int  # 1 for a vector
    data: str  # base64 of little-endian float64, column after column; missing is NaN, true is 1
    columns: list[str] = []
    # Text and factor columns, by position from 0. Their values in `data` index these labels from 0.
    levels: dict[int, list[str]] = {}
    index: str = ""  # the rows' labels, written as `data` is, unless they only count from 0
    packed: bool = False  # `data` and `index` are compressed with zlib
    # The rows and columns of a table too large to send, for which this one stands in. It then holds one
    # number for each row of a wide table, or the first rows of a long one. If that has labels, `index`
    # holds them all, and the second half of the rows sent are those of the least labels.
    outlines: tuple[PositiveInt, PositiveInt] | None = None


class InCell(BaseModel):
    cell: int
    line: str = ""  # the student's line that made the call; in R, the call as R writes it


class ValuesEvent(InCell):
    """Variables at one moment, so that work written from scratch is seen too.

    `data`: what a library loaded, generated or sampled from, with `function` naming it.
    `call`: the arguments and locals of the student's own `function` as it returns.
    `loop`: the variables that a loop assigns, as one turn of it ends.
    `cell`: the globals that changed, as a cell ends.

    Lists, dicts and the student's own objects are opened two levels deep, as `name[key]` and
    `name.attribute`. A call's result is named `return`. A list of baskets (collections of item names)
    is sent as a 0/1 table with a column an item.
    """

    event: Literal["values"]
    scope: Literal["data", "call", "loop", "cell"]
    function: str = ""  # `Class.method` for a method
    arguments: list[str] = []  # which names are the call's arguments, or the loop's own variables
    arrays: dict[str, ArrayId] = {}
    scalars: dict[str, float | str] = {}  # for a loop, with the variables of the loops around it


class Learned(BaseModel):
    """What a fitted model holds, as far as it applies."""

    coefficients: list[float] = []  # of a linear model: the intercept (0 if it has none), then the slopes
    fitted: ArrayId | None = None  # predictions for its own rows, where the library keeps them
    importance: list[list[float]] = []  # each a value a feature: impurity, Olden, relative influence, ...
    oob_prediction: ArrayId | None = None  # a value a training row, NaN where there is none
    oob_error: float | None = None  # RMSE for regression, error rate for classification
    clusters: ArrayId | None = None  # a label a row; DBSCAN's noise is -1
    variances: list[float] = []  # PCA: each component's share, from 0 to 1
    depth: int | None = None  # that a single tree really reached
    stopped_at: int | None = None  # iterations or trees that were really used


class FitEvent(InCell):
    """A model that the student's code fitted; the fits that a library makes inside it are not sent.

    A pipeline, or a search with its refit, is one fit of its last step, with `x` as it entered the
    pipeline. A cut of a hierarchical tree is a fit of its own, with `k` and `clusters`.

    Boosting by hand fits thousands of trees on one `x`. From the fourth such fit in a row, `y` and the
    predictions for that same `x` are left out, until the variance of `y` rises again.
    """

    event: Literal["fit"]
    id: int
    family: Family
    name: str  # the library's own name for it
    task: Literal["regression", "classification", "unsupervised"]
    settings: Settings = {}  # named as in `grader.terms`. A forest that tries every feature is `bagging`.
    parameters: Settings = {}  # under the library's own names
    x: ArrayId | None = None  # the features alone: no response, no column of ones
    y: ArrayId | None = None
    # Steps inside the model, learnt from `x` alone: `standardise`, `rescale` (to a range),
    # `unit_rows` (which scales no feature), `resample`, `own` (the student's code), or a kind of
    # `TransformEvent`.
    steps: list[str] = []
    step_names: list[str] = []  # their classes
    used: list[int] | None = None  # the columns of `x` that its first step reads; empty if that is not known
    stopped_on: ArrayId | None = None  # the rows whose score decided when to stop, or which round to keep
    learned: Learned = Learned()


class PredictEvent(InCell):
    """`label` and `value` are one column. `score` is probabilities or decision values, with a column a
    class (named in `columns`) or a single one. `stages` has a column for each number of trees, and
    `output` is left out when that is too large. `interval` is the lower and upper prediction limits.

    A library's own scoring (`model.score`, a plot made from a model) sends the predictions it made.
    """

    event: Literal["predict"]
    fit: int
    kind: Literal["value", "label", "score", "stages", "interval"]
    x: ArrayId | None = None
    output: ArrayId | None = None
    settings: Settings = {}  # what was set for this prediction only, such as gbm's `trees`


class TransformEvent(InCell):
    """A step fitted on `x` outside any pipeline, or applied to `x`. Its output has the same rows.

    `encode` learns nothing that could leak. `inverse` undoes the step with this `id`.
    """

    event: Literal["transform"]
    id: int  # the same for a fit and for each later use of it
    kind: Literal["standardise", "rescale", "impute", "select", "encode", "inverse", "other"]
    name: str
    parts: list[str] = []  # the kinds of the steps that it is a chain of
    fitted: bool
    x: ArrayId | None = None
    output: ArrayId | None = None
    used: list[int] | None = None  # the columns of `x` that it reads; empty if that is not known


class TakeEvent(InCell):
    """Each of `outputs` holds the rows of its table at `positions`, which count from 0.

    `train` and `test` are the sides of a split. `sample` draws or shuffles. `resample` learns from its
    rows, as SMOTE does; a row that it made up has the position of a real row of the same class.
    """

    event: Literal["take"]
    kind: Literal["train", "test", "sample", "resample"]
    name: str
    tables: list[ArrayId | None]
    outputs: list[ArrayId | None]
    positions: ArrayId | None = None


class AverageEvent(InCell):
    """The mean, median or mode of each column of a table that has missing values. Text has no `values`."""

    event: Literal["average"]
    name: str
    rows: int
    values: list[float] = []


class SpreadEvent(InCell):
    """Quantiles, extremes, ranks or a deviation, by which the student's code may cut, bin or scale values."""

    event: Literal["spread"]
    name: str
    rows: int


class RankingEvent(InCell):
    """Columns were scored or correlated, which the student's code may go on to pick features by."""

    event: Literal["ranking"]
    name: str
    rows: int
    width: int


class Candidate(BaseModel):
    settings: Settings = {}
    scores: list[float] = []  # a score a fold where the library keeps them, else the one mean
    on_train: list[float] = []  # each fold's score on its own training rows, if that was asked for
    recommended: bool = False


class ValidationEvent(InCell):
    """Cross-validation or a search that a library ran on `x`, with a candidate for each setting tried.

    For boosting that validates every number of trees at once, the one candidate is the best number,
    and `cap` is the greatest that was tried.
    """

    event: Literal["validation"]
    family: Family
    name: str = ""
    x: ArrayId | None = None
    y: ArrayId | None = None
    steps: list[str] = []
    used: list[int] | None = None
    folds: int | None = None
    metric: str = ""  # errors are positive
    candidates: list[Candidate] = []
    cap: int | None = None


class MetricEvent(InCell):
    """A library's metric, as the student called it: `truth` is whatever was passed as the truth.

    Permutation importance is `importance`, with the `fit` that it measured and a value a feature.
    """

    event: Literal["metric"]
    metric: Annotated[str, AfterValidator(lambda name: metric_type(name).name)]
    truth: ArrayId | None = None
    predicted: ArrayId | None = None
    fit: int | None = None
    values: list[float] = []
    options: Settings = {}  # the `average` over the classes, and the `positive` class


class Layer(BaseModel):
    """Bars have their lengths in `y`, whichever way they lie. A `straight` line has its intercept and
    slope in `line`. A `grid` (heat map, image, mosaic) has its table in `y`. A `box` (or violin) and a
    `histogram` (or density) have in `y` the values that they summarise, where those are known."""

    kind: Literal[
        "points", "line", "straight", "bars", "grid", "tree", "dendrogram", "box", "histogram", "other"
    ]
    x: ArrayId | None = None
    y: ArrayId | None = None
    line: tuple[float, float] | None = None
    label: str = ""  # its name in the legend


class PlotEvent(InCell):
    """One panel of a figure that was displayed or saved."""

    event: Literal["plot"]
    layers: list[Layer] = []
    text: list[str] = []  # title, axis labels, legend
    numbers: list[str] = []  # text written inside the panel, such as a heat map's counts
    table: list[list[str]] = []  # the same by rows, with row and column names, where it forms a table


class RandomEvent(InCell):
    """Random numbers were drawn, with no seed behind them or with `seed`. Sent once a cell and source.

    A call is seeded by its own argument or by an earlier global seed. A draw that cannot change the
    result, such as the order in which a full tree tries its features, has `decisive` false.
    """

    event: Literal["random"]
    source: str
    seeded: bool
    seed: int | None = None
    decisive: bool = True


class AccommodationEvent(InCell):
    """Something done for code that was written on another machine. It costs no points.

    `own_file` and `course_file` stand in for the path or address in `asked`.
    """

    event: Literal["accommodation"]
    kind: Literal["own_file", "course_file", "folder", "install", "colab", "viewer", "workers", "old_api"]
    asked: str = ""
    used: str = ""


class GapEvent(InCell):
    """The probe missed something, through its budget or its own failure: absence proves nothing."""

    event: Literal["gap"]
    missed: Literal["values", "models", "plots"]


Event = (
    ArrayEvent
    | ValuesEvent
    | FitEvent
    | PredictEvent
    | TransformEvent
    | TakeEvent
    | AverageEvent
    | SpreadEvent
    | RankingEvent
    | ValidationEvent
    | MetricEvent
    | PlotEvent
    | RandomEvent
    | AccommodationEvent
    | GapEvent
)

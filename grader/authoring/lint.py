"""Finds what is wrong with a rubric that loads: sums, senseless requests, and tolerances."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from grader.authoring.folder import open_course
from grader.catalog.methods import METHODS, TASKS, Method, name_key
from grader.catalog.metrics import METRICS
from grader.checks.rules.manual import Criterion
from grader.checks.wording import wanted_name
from grader.course.course import Course
from grader.course.data_specs import Data, Split
from grader.course.expected import Value
from grader.course.rubric import Check, Rubric
from grader.course.specs import Best, Choose, Grid, NamedValue, Rules, Show, Tolerance, Wanted
from grader.course.typed_yaml import suggestion
from grader.document.words import use_course
from grader.errors import UserError
from grader.language import Translator

ROUNDING = 0.005  # a tolerance up to this share of a value only forgives rounding along the way
_OF_CLUSTERS = ("cluster_sizes", "cluster_means", "clusters", "silhouette", "wss")


@dataclass(frozen=True)
class Fault:
    text: str  # `file:LINE: what is wrong; what was meant`
    is_error: bool = True


def lint(folder: Path, targets: Sequence[str] = ()) -> tuple[int, list[Fault]]:
    """How many rubrics were read, and their faults. A target is an assignment's name or a file."""
    course = open_course(folder)
    try:
        use_course(folder)
        _ = course.settings, course.vocabulary, course.data
    except UserError as error:
        return 0, [Fault(str(error))]
    named = [_located(target, course) for target in targets] or [(course, n) for n in course.own_rubrics]
    faults = [fault for owner, name in named for fault in _faults(owner, name)]
    return len(named), list(dict.fromkeys(faults))  # a fragment's fault is in every rubric that includes it


def _located(target: str, course: Course) -> tuple[Course, str]:
    """A file is read with the course that it lies in, if any."""
    path = Path(target).absolute()
    if not path.is_file():
        if path.suffix.lower() in (".yaml", ".yml"):
            raise UserError(f"{target} does not exist. Give a rubric's file or an assignment's name.")
        return course, course.assignment(target)
    owner = open_course(path.parent.parent if path.parent.name == "rubrics" else course.folder)
    owner.rubric_files[path.stem] = path
    return owner, path.stem


def _faults(course: Course, name: str) -> Iterator[Fault]:
    try:
        rubric, values = course.rubric(name), course.expected(name).values
    except UserError as error:
        yield from map(Fault, str(error).splitlines())
        return
    total, stated = sum(check.entry.points for check in rubric.checks), rubric.header.total
    if stated is not None and abs(total - stated) > 1e-6:
        wrong = f"the points add up to {total:g}, not {stated:g}; change a check's `points`, or `total`"
        yield Fault(rubric.file.fault(("total",), wrong))
    for check in rubric.checks:
        senseless = list(_senseless(check, rubric))
        yield from (Fault(check.fault(text, check.type)) for text in senseless)
        unfitted = list(_unfitted_names(check, values))
        yield from (_warning(check, text, "fit") for text in dict.fromkeys(unfitted))
        if isinstance(check.spec, Show) and values and not senseless:
            yield from _against_reference(check, rubric, values)
        yield from (_warning(check, text, key) for key, text in _doubtful(check, rubric, course))


def _warning(check: Check, text: str, key: str) -> Fault:
    return Fault(check.fault(f"warning: {text}", key), is_error=False)


def _senseless(check: Check, rubric: Rubric) -> Iterator[str]:
    """What no student's work can meet. A model or a metric that has no record may have anything."""
    spec, fitted = check.spec, {family for wanted in rubric.wanted for family in wanted.families}
    if check.type in ("standardise", "scale") and fitted and fitted.isdisjoint([*TASKS, "any"]):
        for family in sorted(name for name in spec if name_key(name) not in map(name_key, fitted)):
            yield f"no `fit` check asks for `{family}`; {suggestion(family, fitted)}"
    if isinstance(spec, Grid):
        for wanted in spec.wanted():
            yield from _senseless_settings(wanted, spec)
        for family in dict.fromkeys(w.family for w in rubric.select(spec) if not w.or_else):
            yield from (
                _senseless_values(METHODS[family], spec) if family in METHODS.keys() - {"other"} else ()
            )


def _senseless_values(method: Method, spec: Grid) -> Iterator[str]:
    metrics = spec.metrics if isinstance(spec, Show) else (spec.by,) if isinstance(spec, Best) else ()
    own, family = _metrics_of(method), method.name
    for metric in filter(None, [*metrics, getattr(spec, "best_by", None)]):
        if metric not in own and any(metric in _metrics_of(other) for other in METHODS.values()):
            yield f"`{family}` has no `{metric}`; " + (
                f"it has {', '.join(sorted(own))}" if own else "use `rules`"
            )
    has_rows = method.task not in ("clustering", "other")
    rows = spec.rows if isinstance(spec, Show) else None
    if rows and not (has_rows and (rows != "oob" or family in ("forest", "bagging"))):
        yield f"`{family}` has no `{rows}` rows; change `rows`, or leave it out"
    if (isinstance(spec, Best) or getattr(spec, "best_by", None)) and not has_rows:
        yield f"the best model is told on test rows, which `{family}` has none of; ask for it in `manual`"


def _metrics_of(method: Method) -> set[str]:
    """Of those that only some methods have."""
    if method.task in ("clustering", "other"):
        return {*method.measures, *(_OF_CLUSTERS if method.task == "clustering" else ())}
    tasks = {"regression", "classification"} if method.task == "either" else {method.task}
    scores = {metric.name for metric in METRICS.values() if metric.task in tasks}
    return {
        *scores,
        *method.measures,
        "importance",
        *(["confusion_matrix"] if "classification" in tasks else []),
    }


def _senseless_settings(wanted: Wanted, spec: Grid) -> Iterator[str]:
    """A library's own parameters are not known beforehand."""
    method = METHODS.get(wanted.family, METHODS["other"])
    chosen = [spec.setting] if isinstance(spec, Choose) else []
    for name in [*wanted.settings, *dict(wanted.bounds), *chosen] if method.name != "other" else ():
        if (
            name in Grid.model_fields
            and name not in (*method.settings, *spec.parameters)
            and not wanted.or_else
        ):
            advice = f"it has {', '.join(method.settings)}" if method.settings else "try `parameters`"
            yield f"`{wanted.family}` has no setting `{name}`; {advice}"
    for name, bounds in wanted.bounds:
        if bounds.at_least is not None and not bounds.admits(bounds.at_least):
            yield f"`at_most` of `{name}` is below its `at_least`; swap them"


def _unfitted_names(check: Check, values: Sequence[Value]) -> Iterator[str]:
    """A library's name can be anything, so only the stored solution can tell a slip in one."""
    stored = {value.model for value in values}
    for wanted in check.spec.wanted() if check.type == "fit" and stored else ():
        names = [name for name in wanted.families if name not in (*METHODS, *TASKS, "any")]
        if names and set(map(name_key, wanted.families)).isdisjoint(map(name_key, stored)):
            yield (
                f"the stored solution fits no `{names[0]}`; correct the name, or "
                "store the solution again with `grade new NAME --from SOLUTION --update`"
            )


def _doubtful(check: Check, rubric: Rubric, course: Course) -> Iterator[tuple[str, str]]:
    """What is allowed, but is seldom what was meant; each with the key that says it."""
    spec = check.spec
    if check.entry.tolerance != Tolerance() and check.type in _WITHOUT_TOLERANCE:
        yield "tolerance", f"`{check.type}` takes no tolerance, so this does nothing; remove it"
    if isinstance(spec, Split) and spec.train and 50 <= spec.train <= 95 and spec.train % 5 == 0:
        data = next(iter(rubric.specs(Data)), Data())
        rows = data.rows or len(course.data.table(data.set[0]) or ())
        if not spec.train < rows <= 2 * spec.train:
            yield "split", f"this asks for {spec.train:g} rows; for a share, write {spec.train:g}%"
    if isinstance(spec, NamedValue) and not (spec.equals or course.expected(rubric.name).named(spec.name)):
        advice = "add `equals`, or name a variable of the solution and run `grade new` with --update"
        yield "value", f"`{spec.name}` has no number to compare, so all work goes to a person; {advice}"
    if isinstance(spec, Criterion) and any(level.points > check.entry.points for level in spec.levels):
        yield "manual", f"a level gives more than the check's {check.entry.points:g} points; lower it"
    if isinstance(spec, Rules) and spec.support == 0:
        yield "rules", "a support of 0 asks for every possible rule; give the least support"


_WITHOUT_TOLERANCE = ("runs", "data", "split", "fit", "standardise", "no_leak", "choose", "plot", "claims")


def _against_reference(check: Check, rubric: Rubric, values: Sequence[Value]) -> Iterator[Fault]:
    spec: Show = check.spec
    for metric in spec.metrics:
        found = {
            wanted: [value for value in values if value.metric == metric and _is_of(value, wanted, spec)]
            for wanted in rubric.select(spec)
            if wanted.family not in (*TASKS, "any") or any(value.model == wanted.family for value in values)
        }
        lacking = [wanted for wanted in found if not found[wanted]]
        if lacking and not spec.is_open and (len(lacking) == len(found) or not spec.best_by):
            rows = f" on the {spec.rows} rows" if spec.rows else ""
            text = (
                f"the reference does not compute `{metric}`{rows} for {_name(lacking[0])}; correct the "
                f"check, or add it to the reference and run `grade new {rubric.name} --from SOLUTION "
                f"--update` (for a reference module, `grade reference {rubric.name} --update`)"
            )
            yield Fault(check.fault(text, "show"))
        single = {wanted: own[0] for wanted, own in found.items() if own and len(own[0].numbers) == 1}
        if fault := next(_tolerance_faults(check, single), None):
            yield fault


def _is_of(value: Value, wanted: Wanted, spec: Show) -> bool:
    """A reference's value holds only the settings that tell its models apart."""
    on_rows = spec.rows is None or value.rows in (spec.rows, None)
    return (
        on_rows
        and name_key(value.model) in map(name_key, wanted.families)
        and wanted.has_exact(wanted.settings | value.settings)
    )


def _tolerance_faults(check: Check, values: dict[Wanted, Value]) -> Iterator[Fault]:
    """Values are compared with the student's own, so a wide tolerance only lets wrong ones pass."""
    tolerance = check.entry.tolerance
    wide = {wanted: value for wanted, value in values.items() if _is_wide(tolerance, value.numbers[0])}
    advice = "a value is compared with what the student's own model gives, on any seed, so 0.1% is enough"
    for (wanted, value), (other, rival) in permutations(values.items(), 2):
        right, wrong = value.numbers[0], rival.numbers[0]
        if wanted in wide and abs(wrong - right) > ROUNDING * abs(right) and tolerance.allows(wrong, right):
            text = f"this tolerance passes the {value.metric} of {_name(other)}, {wrong:.4g}, for that of "
            yield Fault(check.fault(f"{text}{_name(wanted)}, {right:.4g}; {advice}", "tolerance"))
    for value in wide.values():
        right = value.numbers[0]
        slack = max(tolerance.absolute, tolerance.relative * abs(right))
        text = f"this tolerance passes any {value.metric} from {right - slack:.4g} to {right + slack:.4g}"
        if value.spread and not all(tolerance.allows(end, right) for end in value.spread):
            least, most = value.spread
            text += f", yet the reference's spread over seeds, {least:.4g} to {most:.4g}, fails it"
        yield _warning(check, f"{text}; {advice}", "tolerance")


def _is_wide(tolerance: Tolerance, right: float) -> bool:
    return tolerance.relative > ROUNDING or tolerance.absolute > ROUNDING * abs(right) > 0


def _name(wanted: Wanted) -> str:
    return Translator("en")(wanted_name(wanted))

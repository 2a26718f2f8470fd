"""The `no_leak` check."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Literal

from grader.catalog.metrics import is_result
from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.each_model import Groups, fault_at, for_each_model, is_on_task, judged, tested_rows
from grader.checks.lines import depends_on
from grader.checks.lineup import by_method
from grader.checks.model import Outcome
from grader.checks.observing import best_of, clear, joined, met, suggested, suspected, unsure, worst_of
from grader.checks.rules.splitting import OVERLAP, overlap_fault
from grader.checks.wording import model_name
from grader.course.data_specs import Leaks, NoLeak, Split
from grader.course.specs import Choose
from grader.facts.forecasting.trends import reads_only_a_clock
from grader.facts.lineage.cleaning import calls_on_test, steps_on_both
from grader.facts.lineage.features import find_target_leak
from grader.facts.lineage.leaks import Leak, find_leaks, leaks_into_folds
from grader.facts.lineage.overlap import copies_across, find_overlap
from grader.facts.lineage.reuse import (
    picked_among,
    rivals_on,
    searched_with_test,
    was_stopped_on,
)
from grader.facts.lineage.sites import site_of, site_of_column, site_of_features
from grader.facts.lineage.tracing import Trace
from grader.facts.measurement import Measurement
from grader.facts.models import Model
from grader.facts.thresholds import swept_on_test
from grader.language import Message, say
from grader.reading.mention import Mention

Judge = Callable[[Model, Message, Case], Outcome]
NOTABLE_COPIES = 0.02  # of the test rows; fewer copies hardly move a score
FEWEST_COPIES = 3
_AVERAGES = r"(mean|median|std|sd|min|max|scale|[Mm]eans)\b"


def check_no_leak(spec: Literal[True] | Leaks, case: Case) -> Outcome:
    models = [model for versions in judged(case) for model in versions]
    parts: list[tuple[str, Judge]] = [("data.target_label", _without_target)]
    is_tested = any(model.on("test") for model in models)
    latest = _latest_reported(case)
    is_any_tested = is_tested or bool(latest)  # such as a vote among the asked models
    if is_any_tested or any(_validations(model, case) for model in models):
        parts.append(("data.statistics_label", partial(_learnt_apart, () if spec is True else spec.allow)))
    if is_any_tested and not case.rubric.specs(Split):
        parts.append(("data.apart_label", _tested_apart))
    outcomes = [_of_every_model(say(words), judge, latest, case) for words, judge in parts]
    doubts = _never_tested(case, is_tested)
    if is_tested:
        doubts = chain(_overlap_beside_a_sound_split(latest, case), doubts, _partly_trained(case))
    return joined([*outcomes, *islice(doubts, 1)])


def _overlap_beside_a_sound_split(latest: Groups, case: Case) -> list[Outcome]:
    """A `split` check is met by one sound model, and would leave a later one's overlap untold."""
    if not case.rubric.specs(Split):
        return []
    label = say("data.apart_label")
    (asked,) = for_each_model(label, case, lambda model: _tested_apart(model, label, case)).items
    found = _of_every_model(label, _tested_apart, latest, case)
    return [found] if asked.met and found.items[0].met is False else []


def _never_tested(case: Case, has_test_rows: bool) -> Iterator[Outcome]:
    """Suspect a method's last model whose shown scores all count its training rows, and do not say so."""
    final = [model for model in case.all_models if model.is_final and is_on_task(model, case)]
    for group in by_method(final):
        last = max(reversed(group), key=lambda model: model.cell)
        if _skips_its_holdout(last, group, has_test_rows) and (score := _unmarked_training_score(last, case)):
            why = say("data.never_tested", model=model_name(last))
            yield suspected(say("data.apart_label"), OVERLAP, why, score)


def _skips_its_holdout(model: Model, group: Sequence[Model], has_test_rows: bool) -> bool:
    rows = model.trace
    has_held_out = rows and not rows.mask.all() and (has_test_rows or rows.splits)
    roles = {each.role for other in group if _is_refit(other, model) for each in other.predictions}
    return bool(has_held_out) and (roles == {"train"} or "mixed" in roles) and model.known_by == "library"


def _unmarked_training_score(model: Model, case: Case) -> Mention | None:
    """Its first shown score, if all of them count the training rows and none is labelled so."""
    scores = (each for each in case.measurements(model) if each.prediction and is_result(each.metric))
    shown = [mention for score in scores for mention in _showing(score, case)]
    if any(each.subject.rows == "train" for each in shown):
        return None
    later = [each for each in shown if any(p.cell <= (each.place.cell or 0) for p in model.predictions)]
    own = [each for each in later if all(m.model is model for m in case.explanations_of(each))]
    rows = {m.rows for each in own for m in case.explanations_of(each)}
    return own[0] if own and rows <= {"train", "mixed"} else None


def _showing(score: Measurement, case: Case) -> Iterator[Mention]:
    """Where it is shown as itself, or as the same score of the test rows."""
    for link in case.linker.links([score, replace(score, rows="test")]):
        yield link.mentions[0]


def _is_refit(model: Model, other: Model) -> bool:
    """R's `knn` fits the same model again for each prediction."""
    is_set_alike = (model.settings, model.parameters) == (other.settings, other.parameters)
    return model is other or (is_set_alike and model.x is other.x)


def _partly_trained(case: Case) -> Iterator[Outcome]:
    """Suspect a shown score of a holdout that was drawn from all the rows, the training rows among them."""
    for model in (each for each in case.all_models if each.known_by == "library" and is_on_task(each, case)):
        for score in (each for each in case.measurements(model) if each.rows == "mixed"):
            train, rows = model.trace, score.prediction and score.prediction.trace
            is_a_holdout = train and rows and len(rows.rows) < len(train.rows) and rows.share_in(train) < 1
            if train and rows and is_a_holdout and (link := case.linker.find([score])):
                why = say("data.partly_trained", shared=int(train.mask[rows.rows].sum()), rows=len(rows.rows))
                yield suspected(say("data.apart_label"), OVERLAP, why, link.mentions[0])
                return


def _of_every_model(label: Message, judge: Judge, latest: Groups, case: Case) -> Outcome:
    """Judge the models, of which one sound version is enough. A leak in an unasked one is suggested."""
    asked = for_each_model(label, case, lambda model: judge(model, label, case))
    if not (case.observed and latest):
        return asked
    found = for_each_model(label, case, lambda model: judge(model, label, case), latest)
    return worst_of([asked, suggested(found)]) if found.items[0].met is False else asked


def _latest_reported(case: Case) -> Groups:
    """The last reported model of each method and width, asked for or not. Earlier ones may be mended."""
    tested = [model for model in case.all_models if model.on("test") and is_on_task(model, case)]
    groups = (
        by_method([model for model in tested if case.is_reported(model)] or tested) if judged(case) else []
    )
    in_order = (sorted(group, key=lambda model: model.cell) for group in groups)
    return [[model] for group in in_order for model in {m.x and m.x.width: m for m in group}.values()]


def _clear_if_seen(model: Model, label: Message, case: Case) -> Outcome:
    if model.trace or model.x or model.known_by == "hand":
        return clear(label)
    return unsure(label, say("data.rows_unknown"), case.place_of(model), likely=True)


def _without_target(model: Model, label: Message, case: Case) -> Outcome:
    leak = find_target_leak(model, case.data_spec.response)
    if leak is None:
        return _clear_if_seen(model, label, case)
    sources, x = case.evidence.sources, model.x or model.outline
    site = (
        site_of_column(model, leak.feature, sources) if leak.is_computed else site_of_features(model, sources)
    )
    name = (x.name(leak.feature) if x else "") or site.column
    feature = say("data.named_feature", name=name) if name else say("data.a_feature")
    words = (
        "part_of_target" if leak.is_a_part else "computed_from_target" if leak.is_computed else "target_leak"
    )
    why = say(f"data.{words}", feature=feature)
    return fault_at(site, case, label, "target_leak", why, basis=leak.basis, cause="target_leak")


def _validations(model: Model, case: Case) -> list[Model]:
    """The cross-validations that stand in for a test of this model, where it has none."""
    if model.validation or model.on("test"):
        return [model] if model.validation else []
    source = model.trace and model.trace.source
    alike = [other for other in case.all_models if other.trace and other.trace.source is source]
    if any(other.on("test") for other in alike):
        return []
    return [other for other in alike if other.validation and other.family == model.family]


def _learnt_apart(allowed: Sequence[str], model: Model, label: Message, case: Case) -> Outcome:
    train, test, sources = model.trace, tested_rows(model, case), case.evidence.sources
    if validations := _validations(model, case):
        return best_of(_folded_apart(allowed, validation, label, case) for validation in validations)
    if not model.on("test") or (not test and (model.known_by == "hand" or reads_only_a_clock(model))):
        return clear(label)
    record = case.evidence.record
    if not (train and test):
        leaks = _reaching(model, steps_on_both(model, record), case)
        if leak := next((leak for leak in leaks if not leak.is_among(allowed)), None):
            return _leak_fault(leak, "data.leak_step", label, case)
        return unsure(label, say("data.rows_unknown"), case.place_of(model), likely=True)
    if test.share_in(train) > 0:
        overlap = None if model.rows_assumed else find_overlap(model, train, test, sources)
        if overlap and overlap.is_learnt and case.rubric.specs(Split):
            return overlap_fault(overlap, test, label, case)
        return met(label)  # that the rows overlap is the one mistake
    by_hand = _reaching(model, calls_on_test(model, train, test, record), case)
    leaks = chain(find_leaks(model, train, test, sources), by_hand)
    if leak := next((leak for leak in leaks if not leak.is_among(allowed)), None):
        found = _leak_fault(leak, f"data.leak_{leak.how}", label, case)
        # A test file is commonly prepared on its own, and nothing of that reaches the training.
        is_harmless = leak.how == "on_test" and test.source is not train.source
        return Outcome((replace(found.items[0], met=None, likely=True, kind=""),)) if is_harmless else found
    doubts = {"duplicates": _copies, "choosing": _chosen_on_test}
    raised = (doubt(model, train, test, label, case) for name, doubt in doubts.items() if name not in allowed)
    return next(filter(None, raised), clear(label))


def _folded_apart(allowed: Sequence[str], validation: Model, label: Message, case: Case) -> Outcome:
    leaks = leaks_into_folds(validation, case.evidence.sources)
    leak = next((leak for leak in leaks if not leak.is_among(allowed)), None)
    return _leak_fault(leak, "data.leak_into_folds", label, case) if leak else clear(label)


def _leak_fault(leak: Leak, words: str, label: Message, case: Case) -> Outcome:
    why = say(words, step=leak.step or say("data.a_scaling"))
    return fault_at(leak.site, case, label, "preprocessing_leak", why, hint=_AVERAGES, basis=leak.basis)


def _reaching(model: Model, leaks: Iterator[Leak], case: Case) -> Iterator[Leak]:
    """Of the calls that saw the test rows, those whose answer reaches the fit."""
    for leak in leaks:
        if leak.site.cell <= model.cell and depends_on(site_of(model), leak.site, case.evidence.code):
            yield leak


def _copies(model: Model, train: Trace, test: Trace, label: Message, case: Case) -> Outcome | None:
    """Suspect duplicates across the split, unless the `data` check already asks to drop them."""
    copies = None if case.data_spec.distinct else copies_across(train, test, case.evidence.sources)
    if copies is None or copies.shared < max(NOTABLE_COPIES * len(test.rows), FEWEST_COPIES):
        return None
    why = say("data.copies_across", shared=copies.shared, test=len(test.rows))
    return fault_at(copies.site, case, label, OVERLAP, why, basis="read", cause=OVERLAP)


def _chosen_on_test(model: Model, train: Trace, test: Trace, label: Message, case: Case) -> Outcome | None:
    """Suspect tuning with the test rows, unless a `choose` check judges that."""
    kind = "test_set_selection"
    if was_stopped_on(model, test, case.evidence.sources):
        why = say("data.stopped_on_test", model=model_name(model))
        return fault_at(site_of(model), case, label, kind, why, basis="read", cause=kind)
    if sweep := swept_on_test(model, case.evidence.record):
        return fault_at(
            site_of(sweep), case, label, kind, say("data.threshold_on_test"), basis="read", cause=kind
        )
    choices = [wanted for spec in case.rubric.specs(Choose) for wanted in spec.wanted()]
    if any(case.is_of(model, f) for wanted in choices for f in wanted.families):
        return None
    tried = searched_with_test(model, test, case.all_models) or _picked_on_test(model, test, case)
    if not tried:
        return None
    why = say("data.searched_with_test" if tried[0].validation else "data.chosen_on_test", count=len(tried))
    return fault_at(site_of(tried[0]), case, label, kind, why, basis="read", cause=kind)


def _picked_on_test(model: Model, test: Trace, case: Case) -> list[Model]:
    """Among its settings or among methods, unless the rubric itself asks to compare those."""
    asked = [wanted for wanted in case.rubric.wanted if any(case.is_of(model, f) for f in wanted.families)]
    own = [other for other in case.all_models if other.name == model.name] if len(asked) <= 1 else []
    every = [] if case.asks_to_compare else case.all_models
    return picked_among(rivals_on(test, own), test) or picked_among(rivals_on(test, every), test)


def _tested_apart(model: Model, label: Message, case: Case) -> Outcome:
    train, test = model.trace, tested_rows(model, case)
    overlap = find_overlap(model, train, test, case.evidence.sources) if train and test else None
    if not (train and test and overlap) or model.rows_assumed:
        return clear(label)
    if test.is_set_aside or test.share_in(train) < 1 or overlap.is_of_a_file:
        return overlap_fault(overlap, test, label, case)
    # Some of the training rows may be scored for their own sake, so only a label makes them a test.
    found = (case.linker.find([each]) for each in case.measurements(model) if each.rows == "test")
    if any(mention.subject.rows in ("test", "validation") for link in found if link for mention in link[1]):
        return overlap_fault(replace(overlap, basis="read"), test, label, case)
    return clear(label)


NO_LEAK = CheckType(
    "no_leak", NoLeak, "method", check_no_leak, "Neither the response nor any test row reached the training."
)

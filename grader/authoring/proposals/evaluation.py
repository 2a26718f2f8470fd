"""What to ask where the handout wants the models evaluated, and leaves the metric to the student."""

from collections.abc import Iterator, Sequence
from typing import Any

from grader.authoring.proposals import results
from grader.authoring.proposals.proposal import Proposal
from grader.authoring.proposals.required import Required, models_of, which_models
from grader.authoring.request import Request
from grader.authoring.steps import Force, Step, Term
from grader.authoring.survey import Survey
from grader.catalog.metrics import ANY_SCORE, METRICS, is_result
from grader.checks.rules.showing import is_score
from grader.checks.wording import metric_name
from grader.facts.models import Model
from grader.language import say

WEIGHT = 20
_COMMENT = "Any one true score of each model passes. A person confirms each loss."


def asked(
    request: Request, required: Sequence[Required], found: Survey, named: Sequence[Proposal]
) -> Iterator[Proposal]:
    """`named` are the checks of metrics that the handout names. A model that has one needs no more.

    But a metric that is only mentioned is an example if the solution shows others too, and gives way.
    """
    scored = _scored(required, found)
    of_scores = [each for each in named if any(map(_is_a_score, each.topics))]
    examples = [each for each in of_scores if _is_an_example(each, _models_in(each, scored), found)]
    done = {one: each for each in of_scores if each not in examples for one in _models_in(each, scored)}
    for step in sorted(request.steps, key=lambda step: not _offered(step, request)):
        terms = [] if _names_its_metrics(step, request) else _asking(step)
        meant, of_the_best = results.models_meant(terms[-1], scored, required) if terms else ([], False)
        offered = _offered(step, request)
        if new := results.without_overlap([each for each in meant if offered or each not in done]):
            proposal = _any_one(terms, offered, new, required)
            proposal.confirm = proposal.confirm or of_the_best or not new[0].is_sure
            done |= dict.fromkeys(meant, proposal)
            yield proposal
        elif meant and (meant[1:] or not step.cues("compare")):
            done[meant[0]].also = [*done[meant[0]].also, *terms]
    for each in examples:
        _give_way(each, [done.get(one) for one in _models_in(each, scored)], named)


def _give_way(example: Proposal, others: Sequence[Proposal | None], named: Sequence[Proposal]) -> None:
    """`others` has the check of each of its models. All of them must leave the metric open."""
    if others and others[0] and all(other and other not in named for other in others):
        example.give_way_to(others[0])


def _scored(required: Sequence[Required], found: Survey) -> list[Required]:
    """The models of which the solution shows a score: those that are surely asked for, or else all."""
    scored = [each for each in required if any(map(is_score, found.shown(each.models)))]
    return [each for each in scored if each.is_sure] or scored


def _is_a_score(metric: str) -> bool:
    return is_result(metric) or metric == "confusion_matrix"


def _models_in(show: Proposal, required: Sequence[Required]) -> list[Required]:
    return [each for each in required if each.kinds[0] in show.specs[0].get("model", each.kinds)]


def _is_an_example(show: Proposal, of: Sequence[Required], found: Survey) -> bool:
    shown = {each.metric for each in found.labelled(models_of(of)) if is_score(each)}
    return show.confirm and all(map(_is_a_score, show.topics)) and not shown <= set(show.topics)


def _scores(step: Step) -> list[Term]:
    terms = (term for term in step.terms if is_result(term.name("metric") or "") and not term.is_denied)
    return [term for term in terms if results.is_to_be_shown(term)]


def _names_its_metrics(step: Step, request: Request) -> bool:
    alone = (c.terms[0] for c in request.choices("metric") if not (c.names[1:] or c.has_unnamed))
    return any(term in _scores(step) and not results.is_one_to_pick(term) for term in alone)


def _offered(step: Step, request: Request) -> list[str]:
    """As in `RMSE or MAE` and `two of accuracy, recall and F1`. Empty where another may do as well."""
    scores = [term for term in _scores(step) if term.force == Force.ASKED]
    lists = (choice for choice in request.choices("metric") if choice.names[1:] and not choice.has_unnamed)
    terms = (
        next((choice.terms for choice in lists if set(choice.terms) <= set(scores)), None) if scores else None
    )
    return list(dict.fromkeys(str(t.name("metric")) for t in terms or filter(results.is_one_to_pick, scores)))


def _asking(step: Step) -> list[Term]:
    """The words by which a step asks for scores. `Evaluate your understanding` has none."""
    verbs = step.cues("evaluating") or step.named("verb")
    is_to_show = step.verb == "show" or (step.verb == "test" and step.cues("evaluating"))
    if not (step.is_instruction and verbs and is_to_show) or step.cues("figure") or step.named("test"):
        return []
    if scores := _scores(step):
        return [verbs[0], *scores]
    is_open = step.cues("performance") or not step.named("metric")
    return verbs[:1] if _is_of_models(step) and is_open else []


def _is_of_models(step: Step) -> bool:
    """As in `evaluate it`, `report each model's performance` and `compare the results`."""
    is_bare = not any(term.is_plain or term.name("column") for term in step.terms)
    names_models = bool(step.cues("models") or step.named("family"))
    if step.verb == "test":
        return names_models and not step.cues("which")
    if step.cues("evaluating"):
        follows_a_fit = not step.cues("compare") and any(term.name("family") for term in step.sentence)
        return names_models or follows_a_fit or is_bare or bool(step.cues("metrics") or step.cues("split"))
    return bool(step.cues("performance", "metrics")) and (names_models or is_bare)


def _any_one(
    terms: list[Term], offered: list[str], meant: Sequence[Required], required: Sequence[Required]
) -> Proposal:
    which = which_models(meant, required, terms)
    listed = offered or _on_any_rows(models_of(meant))
    spec: dict[str, Any] = which | (
        {"metrics": listed, "any_one": True} if listed else {"metrics": ANY_SCORE}
    )
    is_on_test = results.rows_named(terms[-1]) == {"test"} or (offered and all(e.is_tested for e in meant))
    specs = [spec | {"rows": "test"}, spec] if is_on_test else [spec]
    title = (
        say("terms.any_of", names=list(map(metric_name, offered))) if offered else say("checks.evaluation")
    )
    topics = [str(term.name("metric")) for term in terms[1:]]
    return Proposal("evaluation", "show", specs, WEIGHT, _COMMENT, terms, title, topics=topics)


def _on_any_rows(models: Sequence[Model]) -> list[str]:
    """Where the solution holds no rows out, a student need not. `any` would ask for that."""
    if any(model.on("test") or model.validation or model.task == "unsupervised" for model in models):
        return []
    return [metric.name for metric in METRICS.values() if metric.better and metric.task == models[0].task]

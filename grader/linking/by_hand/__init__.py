"""Recognises methods that were written from scratch, from the values that the probe saw.

A method is recognised when replaying it on the student's own rows gives values that the student's code
also holds. The search is made only for a model that a rubric asks for and no library fitted.
"""

from collections.abc import Callable, Iterator

from grader.facts.models import Model
from grader.linking.by_hand import ensembles, guesses, lines, named, neighbours, unsupervised
from grader.linking.by_hand.workings import Workings
from grader.terms import Family, Settings

Recogniser = Callable[[Workings, Settings], Iterator[Model]]

RECOGNISERS: dict[Family, Recogniser] = {
    "linear": lines.least_squares_fits,
    "knn": neighbours.nearest_neighbours,
    "bagging": ensembles.bagged_trees,
    "boosting": ensembles.boosted_trees,
    "kmeans": unsupervised.kmeans_partitions,
    "hierarchical": unsupervised.hierarchical_cuts,
    "pca": unsupervised.principal_components,
}


def recognise(workings: Workings, family: Family, settings: Settings) -> list[Model]:
    replayed = list(RECOGNISERS[family](workings, settings)) if family in RECOGNISERS else []
    for model in replayed:
        guesses.add_permutations(workings, model)
    return replayed or named.named_methods(workings, family, settings)

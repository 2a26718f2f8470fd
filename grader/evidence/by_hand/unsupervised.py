"""K-means, hierarchical clustering and PCA."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader import metrics
from grader.evidence.by_hand.workings import Workings
from grader.evidence.models import Model
from grader.evidence.tables import Floats, same_partition
from grader.evidence.tracing import Origin, Trace
from grader.terms import Family, Settings

MOST_ROWS = 3000
LINKAGES = ("ward", "complete", "average", "single")


def kmeans_partitions(workings: Workings, settings: Settings) -> Iterator[Model]:
    """Partitions in which every row is nearest to its own cluster's mean, which is where k-means ends."""
    for clusters, cell in _partitions(workings, settings):
        for rows in _versions(workings):
            x = workings.problem.values(rows).values
            nearest = metrics.distances(x, metrics.cluster_means(x, clusters)).argmin(axis=1)
            if same_partition(nearest, clusters):
                yield _model(workings, "kmeans", settings, cell, rows, clusters)
                break


def hierarchical_cuts(workings: Workings, settings: Settings) -> Iterator[Model]:
    partitions = list(_partitions(workings, settings))
    if not partitions or settings.get("linkage") not in LINKAGES:
        return
    from scipy.cluster import hierarchy  # slow to import, and seldom needed

    for rows in _versions(workings):
        merges = hierarchy.linkage(workings.problem.values(rows).values, settings["linkage"])
        for clusters, cell in partitions:
            if same_partition(hierarchy.fcluster(merges, len(np.unique(clusters)), "maxclust"), clusters):
                yield _model(workings, "hierarchical", settings, cell, rows, clusters)


def principal_components(workings: Workings, settings: Settings) -> Iterator[Model]:
    for rows in _versions(workings):
        shares = metrics.variance_shares(workings.problem.values(rows).values)
        if all(map(workings.holds, shares[:2])):
            yield _model(workings, "pca", settings, 0, rows, None)
            return


def _versions(workings: Workings) -> list[Trace]:
    """The whole data as the student scaled it, then unscaled, then standardised out of the probe's sight."""
    problem = workings.problem
    if len(problem.source) > MOST_ROWS:
        return []
    held = sorted(workings.whole_tables, key=lambda rows: rows.raw)
    plain = problem.rows(held[0].rows if held else np.arange(len(problem.source)))
    x = problem.values(plain).values
    origins = tuple(map(Origin, problem.features, x.mean(axis=0), np.maximum(x.std(axis=0), 1e-12)))
    return [*{rows.origins: rows for rows in held}.values(), plain, replace(plain, origins=origins)]


def _partitions(workings: Workings, settings: Settings) -> Iterator[tuple[Floats, int]]:
    seen: set[bytes] = set()
    for table, cell in workings.first_cell.items():
        for column in (
            table.values.T if len(table) == len(workings.problem.source) and table.width < 12 else ()
        ):
            _, first, codes = np.unique(column, return_index=True, return_inverse=True)
            key = first[codes].tobytes()
            if 1 < len(first) == settings.get("k", min(len(first), 20)) and key not in seen:
                seen.add(key)
                yield codes.astype(float), cell


def _model(
    workings: Workings, family: Family, settings: Settings, cell: int, rows: Trace, clusters: Floats | None
) -> Model:
    model = workings.model(family, settings, cell, rows)
    return replace(model, task="unsupervised", response=None, clusters=clusters, cell=0)

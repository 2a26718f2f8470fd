"""K-means, hierarchical clustering and PCA."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader import metrics
from grader.evidence.by_hand.workings import Workings
from grader.evidence.models import Model
from grader.evidence.numbers import agrees
from grader.evidence.tables import Floats, same_partition
from grader.evidence.tracing import Trace
from grader.terms import Family, Settings

MOST_ROWS = 3000
MOST_CLUSTERS = 20
LINKAGES = ("ward", "complete", "average", "single")


def kmeans_partitions(workings: Workings, settings: Settings) -> Iterator[Model]:
    """Partitions in which every row is nearest to its own cluster's mean, which is where k-means ends."""
    for clusters in _partitions(workings, settings):
        for rows in _versions(workings):
            x = rows.values()
            nearest = metrics.distances(x, metrics.cluster_means(x, clusters)).argmin(axis=1)
            if same_partition(nearest, clusters):
                yield _model(workings, "kmeans", settings, rows, clusters)
                break


def hierarchical_cuts(workings: Workings, settings: Settings) -> Iterator[Model]:
    """A cut whose partition the student holds, or whose sizes are shown; of a library's tree, if any."""
    from scipy.cluster import hierarchy  # slow to import, and seldom needed

    linkage, k = settings.get("linkage"), settings.get("k")
    if linkage not in LINKAGES or not isinstance(k, float):
        return
    evidence, partitions = workings.evidence, list(_partitions(workings, settings))
    typed = {value for cell in evidence.code.cells for value in evidence.code.literals(cell)}
    shown = {each.number.value for each in evidence.printed}

    def cut(x: Floats) -> tuple[Floats, bool]:
        clusters = hierarchy.fcluster(hierarchy.linkage(x, linkage), int(k), "maxclust").astype(float)
        sizes = set(metrics.cluster_sizes(clusters).tolist())
        held = any(same_partition(clusters, partition) for partition in partitions)
        return clusters, held or (sizes <= shown and not sizes <= typed)

    uncut = [m for m in evidence.models if m.settings.get("linkage") == linkage and m.clusters is None]
    for tree in uncut:
        if tree.x and len(tree.x) <= MOST_ROWS and (found := cut(tree.x.values))[1]:
            yield replace(tree, settings=settings, clusters=found[0])
    for rows in () if uncut else _versions(workings):
        if (found := cut(rows.values()))[1]:
            yield _model(workings, "hierarchical", settings, rows, found[0])
            return


def principal_components(workings: Workings, settings: Settings) -> Iterator[Model]:
    for rows in _versions(workings):
        shares = metrics.variance_shares(rows.values())
        numbers = [shown.number for shown in workings.evidence.printed]
        listed = all(
            any(agrees(n, s) or agrees(n, 100 * s) for n in numbers if n.step < 1 or s > 0.1) for s in shares
        )
        if all(map(workings.evidence.holds, shares[:2])) or (listed and len(shares) > 2):
            yield _model(workings, "pca", settings, rows, None)
            return


def _versions(workings: Workings) -> list[Trace]:
    """The whole data as the student scaled it, then unscaled, then standardised out of the probe's sight."""
    problem = workings.problem
    if len(problem.source) > MOST_ROWS:
        return []
    held = sorted(workings.whole_tables, key=lambda rows: rows.raw)
    plain = problem.rows(held[0].rows if held else np.arange(len(problem.source)))
    return [*{rows.origins: rows for rows in held}.values(), plain, plain.standardised()]


def _partitions(workings: Workings, settings: Settings) -> Iterator[Floats]:
    """The student's columns that part the whole data into the wanted number of groups."""
    seen: set[bytes] = set()
    for table in workings.first_cell:
        for column in table.values.T if len(table) == len(workings.problem.source) else ():
            _, first, codes = np.unique(column, return_index=True, return_inverse=True)
            key = first[codes].tobytes()
            if 1 < len(first) == settings.get("k", min(len(first), MOST_CLUSTERS)) and key not in seen:
                seen.add(key)
                yield codes.astype(float)


def _model(
    workings: Workings, family: Family, settings: Settings, rows: Trace, clusters: Floats | None
) -> Model:
    return replace(
        workings.model(family, settings, 0, rows), task="unsupervised", response=None, clusters=clusters
    )

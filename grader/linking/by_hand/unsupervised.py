"""K-means, hierarchical clustering and PCA."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import cast

import numpy as np

from grader import metrics
from grader.facts.events import ValuesEvent
from grader.facts.lineage.tracing import Trace
from grader.facts.measuring import standardised
from grader.facts.models import Model
from grader.facts.tables import Floats, Table, same_partition
from grader.linking.by_hand.workings import Workings
from grader.reading.numbers import agrees
from grader.terms import Family, Settings

MOST_ROWS = 3000
MOST_CLUSTERS = 20
LINKAGES = ("ward", "complete", "average", "single")


def kmeans_partitions(workings: Workings, settings: Settings) -> Iterator[Model]:
    """Partitions in which every row is nearest to its own cluster's mean, which is where k-means ends."""
    for clusters in _partitions(workings, settings):
        for rows in _versions(workings):
            if _is_settled(rows.values(), clusters):
                starts = _starts(workings, rows.values(), len(np.unique(clusters)))
                yield replace(_model(workings, "kmeans", settings, rows, clusters), starts_seen=starts)
                break


def _is_settled(x: Floats, clusters: Floats) -> bool:
    nearest = metrics.distances(x, metrics.cluster_means(x, clusters)).argmin(axis=1)
    return bool((nearest == np.unique(clusters, return_inverse=True)[1]).all())


def _starts(workings: Workings, x: Floats, k: int) -> int:
    """The turns of a loop, or calls of a function, that each end in a settled partition.

    The steps within one start hold partitions too, but the first of those are not settled.
    """
    settled: dict[tuple[object, ...], list[bool]] = defaultdict(list)

    def judged(vectors: Iterable[Floats]) -> list[bool]:
        return [_is_settled(x, vector) for vector in vectors if len(set(vector.tolist())) == k]

    in_table = cache(lambda table: judged(_labellings(table)) if len(table) == len(x) else [])
    for event in (event for event in workings.events if event.scope in ("call", "loop")):
        site = event.cell, event.scope, event.function, *event.arguments
        if len(settled.get(site, ())) >= 2 and not all(settled[site][:2]):
            continue
        held = [each for table in workings.tables([event]) for each in in_table(table)]
        if partitions := held + judged(_from_groups(workings, event)):
            settled[site].append(any(partitions))
    return max((len(turns) for turns in settled.values() if all(turns[:2])), default=0)


def hierarchical_cuts(workings: Workings, settings: Settings) -> Iterator[Model]:
    """Find a cut whose partition is held or whose sizes are shown, using a library's tree if any."""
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
    # Where nothing was cut at all, the tree is the model, and it is the groups that are never shown.
    is_only_drawn = not any(m.family == "hierarchical" and m.clusters is not None for m in evidence.models)
    for tree in (tree for tree in uncut if tree.x and len(tree.x) <= MOST_ROWS):
        clusters, is_held = cut(cast(Table, tree.x).values)
        if is_held or is_only_drawn:
            yield replace(tree, settings=settings, clusters=clusters)
    for rows in () if uncut else _versions(workings):
        if (found := cut(rows.values()))[1]:
            yield _model(workings, "hierarchical", settings, rows, found[0])
            return


def principal_components(workings: Workings, settings: Settings) -> Iterator[Model]:
    for rows, x in _with_gaps_handled(workings):
        shares = metrics.variance_shares(x)
        numbers = [mention.number for mention in workings.evidence.printed]
        listed = all(
            any(agrees(n, s) or agrees(n, 100 * s) for n in numbers if n.step < 1 or s > 0.1) for s in shares
        )
        forms = shares, np.sqrt(shares) / np.sqrt(shares).sum()  # the second is the usual slip
        if any(all(map(workings.evidence.holds, form[:2])) for form in forms) or (listed and len(shares) > 2):
            yield replace(_model(workings, "pca", settings, rows, None), x=Table(x))
            return


def _with_gaps_handled(workings: Workings) -> Iterator[tuple[Trace, Floats]]:
    """Each version of the data with its values; then its complete rows, and its gaps filled."""
    problem, versions = workings.problem, _versions(workings)
    yield from ((rows, rows.values()) for rows in versions)
    x = problem.source.table.numbers[:, problem.features]
    gaps = np.isnan(x)
    if versions and gaps.any() and not gaps.any(axis=1).all():
        complete = problem.rows(np.flatnonzero(~gaps.any(axis=1))).standardised()
        yield complete, complete.values()
        for middle in np.nanmean, np.nanmedian:
            yield versions[-1], standardised(np.where(gaps, middle(x, axis=0), x))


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
    rows = len(workings.problem.source)
    columns = (column for table in workings.first_cell if len(table) == rows for column in _labellings(table))
    for column in chain(columns, *(_from_groups(workings, event) for event in workings.events)):
        _, first, codes = np.unique(column, return_index=True, return_inverse=True)
        key = first[codes].tobytes()
        if 1 < len(first) == settings.get("k", min(len(first), MOST_CLUSTERS)) and key not in seen:
            seen.add(key)
            yield codes.astype(float)


def _labellings(table: Table) -> list[Floats]:
    """A table's columns or, if each row marks one cluster with a 1, the column that is marked."""
    values = table.values
    is_marked = table.width > 1 and (values.sum(axis=1) == 1).all() and (values == values**2).all()
    return [values.argmax(axis=1).astype(float)] if is_marked else list(values.T)


def _from_groups(workings: Workings, event: ValuesEvent) -> Iterator[Floats]:
    """A partition that is kept as a list of row numbers for each cluster."""
    lists = defaultdict(list)
    for name, array in event.arrays.items():
        if name.endswith("]") and (table := workings.evidence.record.table(array)) and table.width == 1:
            lists[name.rpartition("[")[0]].append(table.vector)
    for groups in lists.values():
        rows = np.concatenate(groups)
        if np.array_equal(np.sort(rows), np.arange(len(workings.problem.source))):
            yield np.repeat(np.arange(len(groups), dtype=float), list(map(len, groups)))[rows.argsort()]


def _model(
    workings: Workings, family: Family, settings: Settings, rows: Trace, clusters: Floats | None
) -> Model:
    return replace(
        workings.model(family, settings, 0, rows), task="unsupervised", response=None, clusters=clusters
    )

"""After DBSCAN, `Clusters: 2` and `Noise: 5` are results. Anywhere else they are settings."""

from collections.abc import Sequence
from dataclasses import replace

from grader.facts.events import FitEvent
from grader.reading.mention import Mention
from grader.reading.vocabulary import Vocabulary
from grader.terms import Metric

COUNTED: tuple[Metric, ...] = ("clusters", "noise_points")  # each has a cue of its name


def with_counts(
    numbers: Sequence[Mention], fits: Sequence[FitEvent], vocabulary: Vocabulary
) -> list[Mention]:
    first = min((fit.cell for fit in fits if fit.family == "dbscan"), default=None)
    if first is None:
        return list(numbers)
    with_k = {fit.cell for fit in fits if fit.family in ("kmeans", "hierarchical")}
    by_density = {fit.cell for fit in fits if fit.family == "dbscan"}

    def read(mention: Mention) -> Mention:
        cell, subject = mention.place.cell or 0, mention.subject
        if (
            cell < first
            or subject.metric
            or subject.family not in (None, "dbscan")
            or mention.number.step < 1
        ):
            return mention
        if cell in with_k - by_density and not subject.family:
            return mention
        words = vocabulary.words(mention.label)
        metric = next((metric for word in reversed(words) for metric in COUNTED if word.cues(metric)), None)
        return (
            replace(mention, subject=replace(subject, metric=metric), is_setting=False) if metric else mention
        )

    return list(map(read, numbers))

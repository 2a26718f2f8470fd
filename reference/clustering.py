"""K-means, Ward's method and principal components on the four standardised iris measurements."""

import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans

from grader import metrics
from grader.course.expected import Value
from grader.metrics import Array

from .common import read_table, standardise

VARIANTS = ("course", "scikit-learn")  # R's `scale` divides by n - 1, and `StandardScaler` by n
SEEDS = 10


def solve(seed: int | None = None, variant: str = "course") -> list[Value]:
    seed = 123 if seed is None else seed
    centimetres = read_table("iris.csv").drop(columns="Species").to_numpy()
    x = standardise(centimetres, by=centimetres, ddof=1 if variant == "course" else 0)

    by_k = {k: KMeans(k, n_init=25, random_state=seed).fit_predict(x) for k in range(1, 7)}
    clusters = in_order(by_k[3])
    ward = in_order(fcluster(linkage(x, "ward"), 3, "maxclust"))
    means = metrics.cluster_means(centimetres, clusters)
    return [
        Value("cluster_sizes", tuple(metrics.cluster_sizes(clusters)), "kmeans", {"k": 3}),
        Value("cluster_means", tuple(means.ravel()), "kmeans", {"k": 3}),
        Value("silhouette", (metrics.silhouettes(x, clusters).mean(),), "kmeans", {"k": 3}),
        *(Value("wss", (metrics.wss(x, labels),), "kmeans", {"k": k}) for k, labels in by_k.items()),
        Value("cluster_sizes", tuple(metrics.cluster_sizes(ward)), "hierarchical", {"linkage": "ward"}),
        Value("variance_share", tuple(metrics.variance_shares(x)), "pca"),
    ]


def in_order(clusters: Array) -> Array:
    """Cluster numbers mean nothing, so number the clusters as they first appear."""
    codes: Array = pd.factorize(clusters)[0]
    return codes

"""The names that probes, rubrics, references and the vocabulary agree on."""

from typing import Literal

# How a fact is known. A conclusion has the weakest basis among its inputs.
Basis = Literal["observed", "derived", "read"]

# Both lists are open. `grader.catalog` has a record for those of which the grader knows more than the name.
Family = str
Metric = str

# Which rows a value was measured on. `oob` is out-of-bag.
Rows = Literal["train", "test", "validation", "oob"]

# A model's settings, under the same names whatever the library calls them:
#   k           neighbours of kNN; number of clusters
#   trees       trees, replicates or boosting rounds
#   depth       greatest depth of a tree; `leaves` is its greatest number of leaves
#   rate        learning rate (shrinkage)
#   neurons     units in the first hidden layer; `layers` is the number of hidden layers
#   iterations  greatest number of iterations or epochs
#   starts      random starts of k-means
#   linkage     ward, complete, average, single, ... (R's `ward.D2` is ward; `ward.D` keeps its name)
#   radius      DBSCAN's eps; `min_points` is its least neighbourhood
#   components  components that PCA keeps
#   kernel      an SVM's kernel
Setting = float | str
Settings = dict[str, Setting]

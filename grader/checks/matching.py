"""Names that are on their way to `grader.linking`."""

from grader.catalog.metrics import METRICS
from grader.linking.labels import agreement as binding
from grader.linking.labels import names_other_model
from grader.linking.links import TELLING_DIGITS, telling_digits
from grader.linking.links import Linker as Matcher
from grader.terms import OF_A_CLASSIFIER, OF_A_REGRESSION

ERRORS, RATES = set(OF_A_REGRESSION), set(OF_A_CLASSIFIER)
COUNTS = {name for name, metric in METRICS.items() if metric.is_count}
__all__ = [
    "COUNTS",
    "ERRORS",
    "RATES",
    "TELLING_DIGITS",
    "Matcher",
    "binding",
    "names_other_model",
    "telling_digits",
]

"""What code shows by its text alone, without being run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.document.code import open_brackets, without_text
from grader.document.model import Block, Document, Place
from grader.document.printed import below
from grader.reading.vocabulary import Vocabulary

_SEED = re.compile(
    r"\b(?:set\.seed|with_seed|local_seed|seed|set_seed|manual_seed|set_random_seed)\( *[^\s)]"
)
_RANDOM_IN_R = re.compile(
    r"(?<![\w.$])(sample(?:\.int|\.split|_n|_frac)?|slice_sample|r(?:norm|unif|binom|pois|exp)|mlbench\.\w+"
    r"|createDataPartition|createFolds|initial_split|vfold_cv|kmeans|nnet(?:\.formula)?|neuralnet|randomForest"
    r"|bagging|gbm)\("
)
_RANDOM_IN_PYTHON = re.compile(
    r"\b(random\.(?:rand[nt]?|randint|random|uniform|normal|choice|permutation|shuffle|sample)|default_rng"
    r"|RandomState|train_test_split|make_(?:friedman\d|regression|classification|blobs|moons)|KMeans|ShuffleSplit"
    r"|(?:RandomForest|ExtraTrees|Bagging|MLP)(?:Classifier|Regressor))\("
)
_OWN_SEED = re.compile(r"\b(?:random_state|seed) *= *(?!None)|\bshuffle *= *False|\*\*\w")
# In R a bare name may as well hold the number of clusters.
_GIVEN_CENTRES = re.compile(
    r"\binit *= *[A-Za-z_\[]|(?:centers *=|,) *(?:[\w.]+\[[^\]]*,|matrix\(|rbind\(|"
    r"\w*(?:start|init|cent|awal|pusat)\w* *[,)])"
)
_GENERATORS = ("default_rng", "RandomState")
_DEFINES = re.compile(r"\s*(?:def |class )|.*(?:<-|=) *(?:function *\(|lambda\b)")
_WHOLE_NUMBER = re.compile(r"(?<![\w.])([A-Za-z][\w.]*+) *(?:=|<-) *(\d{2,6})L?(?![\w.:]| *[-+*/])")


@dataclass(frozen=True)
class Draw:
    """A call that uses random numbers."""

    function: str
    place: Place
    line: str


def _running(document: Document) -> list[Block]:
    return [block for block in document.code if block.options.run]


def first_unseeded_draw(document: Document) -> Draw | None:
    """A draw inside a function happens when the function is called, so any seed in the code may cover it."""
    blocks = _running(document)
    has_seed = any(_SEED.search(without_text(block.text)) for block in blocks)
    for block in blocks:
        lines = without_text(block.text).split("\n")
        for index, in_function in enumerate(_in_function(lines)):
            if _SEED.search(lines[index]):
                return None
            function = _unseeded_call(lines[index : index + 30], document.language == "r")
            if function and not (in_function and has_seed):
                return Draw(function, below(block.place, index), block.text.split("\n")[index].strip())
    return None


def _in_function(lines: list[str]) -> Iterator[bool]:
    inside, depth = False, 0
    for line in lines:
        if depth <= 0 and line[:1].strip():
            inside = False
        inside = inside or bool(_DEFINES.match(line[:300]))
        depth += open_brackets(line)
        yield inside


def _unseeded_call(lines: list[str], is_r: bool) -> str | None:
    """The random function that the first of `lines` calls without a seed of its own."""
    call = (_RANDOM_IN_R if is_r else _RANDOM_IN_PYTHON).search(lines[0])
    if not call:
        return None
    arguments = lines[0][call.end() :]
    for line in lines[1:]:
        if open_brackets(arguments) >= 0:
            arguments += line
    if call[1] in _GENERATORS:
        return call[1] if arguments.lstrip().startswith(")") else None
    is_fixed = call[1].lower() == "kmeans" and _GIVEN_CENTRES.search(arguments)
    return None if is_fixed or _OWN_SEED.search(arguments) else call[1]


def greatest_rounds(document: Document, vocabulary: Vocabulary) -> int | None:
    """The greatest single number of trees or iterations that the code sets."""
    code = without_text("\n".join(block.text for block in _running(document)))
    return max(
        (
            int(value)
            for name, value in set(_WHOLE_NUMBER.findall(code))
            if vocabulary.setting_named(name) in ("trees", "iterations")
        ),
        default=None,
    )

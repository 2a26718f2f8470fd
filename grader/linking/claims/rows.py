"""Which rows (training, test, validation, out-of-bag) a sentence speaks of."""

from grader.linking.claims.runs import Run, measure_of
from grader.linking.claims.sentences import Sentence


def rows_near(sentence: Sentence, at: int) -> str | None:
    """The rows named right beside the measure at `at`: `test MSE`, `RMSE data uji`."""
    for index in range(at + 1, at + 5):
        token = sentence.at(index)
        if "rows" in token.meaning and not (measure_of(sentence.at(index + 1)) and index > at + 1):
            return token.name("rows")
        if token.cues("and") or not (token.cues("filler", "same", "least", "most") or token.key == "("):
            break
    for index in (at - 1, at - 2):
        token = sentence.at(index)
        if "rows" in token.meaning and not measure_of(sentence.at(index - 1)):
            is_before = index == at - 1 or sentence.at(at - 1).key in ("set", "data")
            return token.name("rows") if is_before else None
    return None


def rows_around(sentence: Sentence, run: Run, start: int) -> str | None:
    """The rows named right after a value (`3.1 on the test data`), or between `start` and it."""
    for index in range(run.last + 1, run.last + 5):
        token = sentence.at(index)
        if "rows" in token.meaning and not measure_of(sentence.at(index + 1)):
            return token.name("rows")
        if token.cues("and", "with") or not (token.cues("filler") or token.key == "("):
            break
    between = {token.name("rows") for token in sentence.tokens[start : run.first]} - {None}
    return between.pop() if len(between) == 1 and between != {"train"} else None  # `trained on` is no claim


def rows_in_scope(sentence: Sentence, at: int) -> str | None:
    """The rows that a whole clause is about: `On the test data, ...`."""
    for start in (sentence.clause(at).start, 0):
        loose = [
            index
            for index in range(start, sentence.clause(at).stop)
            if "rows" in sentence.tokens[index].meaning and not _is_tied(sentence, index)
        ]
        kinds = {sentence.tokens[index].name("rows") for index in loose}
        if len(kinds) == 1 and (
            kinds == {"test"} or (loose[0] - start <= 2 and sentence.at(start).cues("for"))
        ):
            return kinds.pop()
        if kinds:
            break
    return None


def rows_hinted(sentence: Sentence, at: int) -> frozenset[str]:
    """The rows that a clause names away from any metric."""
    loose = (sentence.at(index) for index in sentence.clause(at) if not _is_tied(sentence, index))
    return frozenset(rows for token in loose if (rows := token.name("rows")))


def _is_tied(sentence: Sentence, index: int) -> bool:
    near = (*sentence.tokens[max(index - 2, 0) : index], sentence.at(index + 1))
    return any("metric" in token.meaning for token in near)

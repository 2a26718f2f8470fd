"""Whether a claim is put so plainly that all of it was understood.

Any word that is not known to be harmless may narrow a claim, deny it, or make it someone else's. So the
words are checked against what is harmless, and no list of qualifiers is kept.
"""

from collections.abc import Collection, Iterator

from grader.linking.claims.sentences import Sentence, Token

_HARMLESS = (
    "plain", "filler", "link", "is", "and", "or", "to", "of", "for", "with", "by", "among", "between", "same",
    "whose", "so", "own", "person", "some_model", "best", "worst", "chosen", "least", "most", "performance",
    "most_important", "error", "respectively", "ranges", "explains", "variance", "component", "correct",
    "rows", "group", "interval", "used", "contrast",
)  # fmt: skip
_NAMED_THINGS = ("metric", "rows", "family", "setting", "linkage", "kernel", "quantity", "number", "name")


def unread_words(sentence: Sentence, first: int, last: int, names: Collection[str] = ()) -> list[int]:
    """The tokens that may change the claim from `first` to `last`. `names` are the outputs' own words."""
    return [at for at in reach(sentence, first, last) if not _is_harmless(sentence, at, names)]


def reach(sentence: Sentence, first: int, last: int) -> list[int]:
    """The tokens that bear on a claim. One past the last token stands for an `if` that was cut off."""
    is_bracketed = (sentence.at(first - 1).key, sentence.at(last + 1).key) == ("(", ")")
    return [
        *_before(sentence, first),
        *range(first, last + 1),
        *(() if is_bracketed else _after(sentence, last)),
    ]


def _is_harmless(sentence: Sentence, at: int, names: Collection[str]) -> bool:
    token = sentence.at(at)
    if not token.is_word:
        return bool(token.number or token.key)
    if sentence.at(at - 3).number and sentence.at(at - 2).cues("of") and sentence.at(at - 1).number:
        return True  # `48 of 54 wines`
    if token.cues("because"):
        return _speaks_of_scores(sentence.tokens)
    if token.cues("other"):
        return sentence.says("compared", start=at - 4, end=at)
    if token.cues("compared"):
        following = sentence.tokens[at + 1 : at + 5]
        has_rival = any(t.cues("other") or t.name("family") or t.name("setting") for t in following)
        return has_rival and not token.cues("except")
    if token.cues("cap") and sentence.at(at + 1).number and sentence.at(at + 2).name("setting"):
        return True  # `up to 500 iterations`
    is_term = not token.meaning.keys().isdisjoint(_NAMED_THINGS) and token.name("quantity") != "limit"
    return is_term or token.cues(*_HARMLESS) or token.key in names


def _before(sentence: Sentence, first: int) -> Iterator[int]:
    """Its clause, and an opening such as `Among the trees,`, which holds for every clause."""
    start, opening = sentence.clause(first).start, sentence.stretch(0)
    if opening.stop < min(start, sentence.clause(0).stop - 1):
        yield from opening
    if sentence.at(start - 1).cues("although"):
        start = min(sentence.stretch(start).stop, sentence.stretch(first).start)
    for at in range(first - 1, start, -1):
        if sentence.at(at).cues("so") and _speaks_of_scores(sentence.tokens[start:at]):
            start = at
            break
    yield from range(start, first)


def _after(sentence: Sentence, last: int) -> Iterator[int]:
    """The rest of its clause, as far as a word that goes on to something else."""
    stop = sentence.clause(last).stop
    for at in range(last + 1, stop):
        if _goes_on(sentence, at):
            return
        yield at
    if sentence.is_cut_short and stop == len(sentence.tokens):
        yield stop


def _goes_on(sentence: Sentence, at: int) -> bool:
    token = sentence.at(at)
    if token.cues("because"):
        return _speaks_of_scores(sentence.tokens)
    gives_scores = token.cues("with") and _speaks_of_scores(sentence.tokens[at : at + 5])
    adds = token.cues("whose", "goes_on") or (token.cues("is") and not token.cues("for")) or gives_scores
    return token.cues("so", "and") or (sentence.at(at - 1).key == "," and adds)


def _speaks_of_scores(tokens: tuple[Token, ...]) -> bool:
    """A reason that does not, as in `best because it is simple`, is a criterion of its own."""
    return any("metric" in token.meaning or token.cues("performance", "error") for token in tokens)

"""Ways to say `best` that are spread over several words, rewritten as the one word."""

from dataclasses import replace
from typing import TypeVar

from grader.reading.vocabulary import Word

_Token = TypeVar("_Token", bound=Word)

_FARTHEST = 6  # tokens between the two halves of an idiom


def with_idioms(tokens: list[_Token]) -> list[_Token]:
    tokens = list(tokens)
    for at, token in enumerate(tokens):
        if token.cues("beats"):
            _read_unbeaten(tokens, at)
        if tokens[at].cues("beats"):
            _read_beats_all(tokens, at)
    return tokens


def _as(token: _Token, *cues: str) -> _Token:
    return replace(token, meaning={"cue": cues})


def _read_unbeaten(tokens: list[_Token], at: int) -> None:
    """`Nothing in the grid beats X` is `the best is X`. `Nothing beats X by much` is not."""
    if any(token.cues("degree") for token in tokens[max(at - _FARTHEST, 0) : at + _FARTHEST]):
        return
    for start in range(at - 1, max(at - _FARTHEST, -1), -1):
        token = tokens[start]
        if token.cues("nobody"):
            tokens[start], tokens[at] = _as(token, "best", "beats"), _as(tokens[at], "is")
            for between in range(start + 1, at):
                if tokens[between].cues("other"):
                    tokens[between] = _as(tokens[between], "plain")
            return
        if not (_is_any_model(token) or token.cues("link")):
            return


def _read_beats_all(tokens: list[_Token], at: int) -> None:
    """`X beats the other two` is `X is best of the three`."""
    end = at + 1
    while end < min(at + _FARTHEST, len(tokens)) and _is_any_model(tokens[end]):
        end += 1
    rivals = tokens[at + 1 : end]
    if not any(token.cues("the_rest") for token in rivals):
        return
    tokens[at] = _as(tokens[at], "best", "beats", "predicate")
    for index, token in enumerate(rivals, at + 1):
        if count := token.name("number"):
            tokens[index] = replace(token, meaning={"number": (str(int(count) + 1),)})
        elif token.cues("the_rest") or "setting" in token.meaning:
            tokens[index] = _as(token, "plain")


def _is_any_model(token: Word) -> bool:
    is_noun = token.cues("filler", "plain", "some_model", "the_rest") or "setting" in token.meaning
    is_more = "family" in token.meaning or token.cues("kind", "and", "with", "agent")
    return (is_noun or "number" in token.meaning) and not is_more

import pickle
import random
from dataclasses import replace

import pytest

from benchmarks.similarity import by_grader, disguised, honest, make_class
from grader.document.model import Block, Document, Place
from grader.language import LANGUAGES, Translator
from grader.similarity.fingerprint import fingerprint
from grader.similarity.model import Fingerprint
from grader.similarity.pairs import MAX_PAIRS, similar_pairs


def printed(work):
    return fingerprint([work.document()], [], [])


def honest_class(size, seed=0):
    rng = random.Random(seed)
    return {f"{at:03}": printed(honest(rng)) for at in range(size)}


def listed(*arguments):
    return [(pair.first, pair.second) for pair in similar_pairs(*arguments)]


@pytest.mark.parametrize("seed", range(100, 105))
def test_planted_copies_and_nothing_else_are_listed(seed):
    works, planted = make_class(40, seed)
    assert set(by_grader(works)) == planted


@pytest.mark.parametrize("size", [0, 1, 5, 30])
def test_an_honest_class_lists_nobody(size):
    assert listed(honest_class(size)) == []


def test_a_pair_has_reasons_and_passages_side_by_side():
    rng = random.Random(7)
    work = honest(rng)
    copy = disguised(work, ("renamed",), rng)
    prints = pickle.loads(pickle.dumps(honest_class(12) | {"a": printed(work), "b": printed(copy)}))
    (pair,) = similar_pairs(prints)
    assert (pair.first, pair.second, pair.code, pair.prose) == ("a", "b", 1, 1)
    assert all("100%" in Translator(language)(pair.reasons[0]) for language in LANGUAGES)
    assert {each.kind for each in pair.passages} == {"code", "prose"}
    for each in pair.passages:
        assert each.first.text in work.document().blocks[each.first.place.cell - 1].text
        assert each.second.text in copy.document().blocks[each.second.place.cell - 1].text


def test_a_shared_comment_is_shown_as_code_even_if_the_prose_repeats_it():
    words = "pohon ini sengaja dipangkas supaya tidak terlalu hafal data latih kami"
    blocks = Block("code", f"# {words}", Place(cell=1)), Block("prose", words, Place(cell=2))
    same = fingerprint([Document("a.ipynb", "notebook", blocks, "python")], [2110512], [])
    (pair,) = similar_pairs(honest_class(6) | {"a": same, "b": same})
    assert [(each.kind, each.first.place.cell) for each in pair.passages] == [("code", 1), ("prose", 2)]


def test_renaming_in_r_changes_nothing():
    def hashes(code):
        document = Document("a.R", "script", (Block("code", code, Place(line=1)),), "r")
        return fingerprint([document], [], []).hashes["code"]

    first = hashes("galat <- function(a) mean(a^2)\nfit.lm <- lm(y ~ ., data = d) # x\ngalat(fit.lm$res)")
    assert first == hashes("f = function(z) mean(z^2)\n\nm = lm(y~., data=latih)\nf(m$res)")
    assert first == hashes("hitung.mse <- function(z) mean(z^2)\nm = lm(y~., data=latih)\nhitung.mse(m$res)")
    assert first != hashes("f = function(z) median(z^2)\nm = glm(y~., data=latih)\nf(m$res)")


def test_the_handout_and_a_teams_copies_do_not_count():
    same = printed(honest(random.Random(99)))
    prints = honest_class(6) | {"a": same, "b": same}
    assert listed(prints) == [("a", "b")]
    assert listed(prints, same) == []
    assert listed(prints, None, {"a": "Tim", "b": "Tim", "000": None}) == []


@pytest.mark.parametrize(
    ("shared", "expected"),
    [
        ({"seeds": frozenset({2110512})}, ["similarity.seed"]),
        ({"seeds": frozenset({42, 2027, 12345, 100000, 123123, 731})}, []),
        ({"results": frozenset({"7.3164", "12,0871"})}, ["similarity.results"]),
        ({"results": frozenset({"7.3164"})}, []),
        ({"results": frozenset({"0.9667", "0.9333", "97.78%", "0.5"})}, []),
        ({"results": frozenset({"96.67", "93,33", "97.78"})}, []),
    ],
)
def test_coincidences(shared, expected):
    prints = honest_class(8) | dict.fromkeys("ab", replace(Fingerprint(), **shared))
    assert [reason.key for pair in similar_pairs(prints) for reason in pair.reasons] == expected


def test_the_list_is_bounded_and_does_not_depend_on_order():
    prints = {f"{name}-{copy}": each for name, each in honest_class(110).items() for copy in "ab"}
    assert len(listed(prints)) == MAX_PAIRS
    assert listed(prints) == listed(dict(reversed(prints.items())))


@pytest.mark.parametrize(("others", "copies"), [(3, 4), (0, 5), (10, 20)])
def test_work_that_most_of_the_class_copied_is_listed(others, copies):
    rng = random.Random(99)
    work = honest(rng)
    ring = {
        f"copy {n}": printed(disguised(work, ("renamed",), rng) if n % 2 else work) for n in range(copies)
    }
    assert {source for pair in listed(honest_class(others) | ring) for source in pair} == set(ring)


def test_an_unknown_starter_is_no_copy_even_if_two_hand_it_in_unchanged():
    rng = random.Random(5)
    starter = honest(rng).document()
    prints = {f"{n}": fingerprint([starter, honest(rng).document()], [], []) for n in range(5)}
    assert listed(prints | dict.fromkeys("ab", fingerprint([starter], [], []))) == []

"""Plant one error at a time in true reports, and count how many the checker finds on their line.

    python benchmarks/planted_errors.py [--misses] [FILE ...]

With no file it uses the reports in `reports/`, where every claim has evidence, so an error is planted in
each. In other files only supported claims get one. The exit status is 1 below the targets.
"""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from grader.document.model import Document
from grader.document.read import read_document
from grader.linking.claim import Claim
from grader.linking.claims import read_claims
from grader.linking.claims.work import Work
from grader.linking.evidence import Evidence
from grader.linking.work_claims import work_of
from grader.reading.mention import Mention, Number
from grader.reading.numbers import read_numbers
from grader.reading.vocabulary import load_vocabulary

REPORTS = Path(__file__).parent / "reports"
LEAST_FOUND, MOST_FALSE_ALARMS = 0.95, 0.01

_ORDERED = re.compile("berturut-turut|masing-masing|respectively")


@dataclass(frozen=True)
class Error:
    kind: str
    claim: Claim
    sentence: str  # as it reads with the error


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--misses", action="store_true", help="print each miss and false alarm")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    planted, found, true = Counter[str](), Counter[str](), Counter[str]()
    for path in arguments.files or sorted(REPORTS.iterdir()):
        report = read_document(path)
        evidence = Evidence(report, load_vocabulary())
        shown, work = evidence.read, work_of(evidence)
        claims = read_claims(report, work)
        true.update(claim.verdict for claim in claims)
        chosen = [claim for claim in claims if claim.verdict != "contradicted"]
        chosen = [claim for claim in chosen if claim.verdict == "supported" or not arguments.files]
        problems = [f"false alarm: {claim.text} in {claim.sentence}" for claim in _contradicted(claims)]
        for error in errors(chosen, shown, random.Random(f"{arguments.seed} {path.name}")):
            planted[error.kind] += 1
            if _is_found(error, report, work, claims):
                found[error.kind] += 1
            else:
                problems.append(f"missed {error.kind} (was {error.claim.text}): {error.sentence}")
        for problem in problems if arguments.misses else ():
            print(f"{path.name}: {' '.join(problem.split())}")
    for kind in sorted(planted):
        print(f"{kind:<18}{found[kind]:>5} of {planted[kind]}")
    share, false_alarms = found.total() / max(planted.total(), 1), true["contradicted"] / max(true.total(), 1)
    print(f"found {found.total()} of {planted.total()} planted errors ({share:.1%})")
    print(f"false alarms on {true['contradicted']} of {true.total()} true claims ({false_alarms:.1%})")
    return int(share < LEAST_FOUND or false_alarms >= MOST_FALSE_ALARMS)


def errors(claims: list[Claim], shown: list[Mention], chance: random.Random) -> Iterator[Error]:
    for claim in claims:
        if claim.kind in ("winner", "ranking"):
            wrong = _wrong_winner(claim, shown, chance)
        else:
            wrong = _wrong_numbers(claim, shown, chance)
        for kind, text in wrong:
            yield Error(kind, claim, _with(claim.sentence, claim, text))
    for first, second in pairwise(claims):
        is_list = first.sentence == second.sentence and second.start - first.start - len(first.text) <= 6
        if is_list and first.kind == second.kind == "number" and first.text != second.text:
            swapped = _with(_with(first.sentence, second, first.text), first, second.text)
            yield from [Error("swapped list", first, swapped)] * bool(_ORDERED.search(swapped))


def _wrong_numbers(claim: Claim, shown: list[Mention], chance: random.Random) -> Iterator[tuple[str, str]]:
    numbers = read_numbers(claim.text, prose=True)
    if not numbers:
        return
    number = numbers[0]
    if len(numbers) == 2:  # a split
        yield "setting", "55:45"
        return
    if (number.step >= 1 and not number.percent) or claim.kind == "setting":
        kind = "setting" if claim.kind == "setting" else "count"
        said = {each.value for each in read_numbers(claim.sentence, prose=True)}
        used = said | {value for each in shown for value in each.subject.settings.values()}
        unit = max(number.step, 10 ** (len(str(int(number.value))) - 2)) * (5 if number.value % 5 == 0 else 1)
        values = [number.value + count * unit for count in range(1, 12)]
        yield kind, _written(chance.choice([value for value in values if value not in used][:3]), number)
        return
    yield "digit slip", _slipped(number, chance)
    if number.value < 0:
        yield "dropped sign", claim.text[1:]
    subject = claim.subject
    if subject.metric and (subject.family or subject.settings):
        rivals = [each for each in shown if each.subject.metric == subject.metric and _is_rival(claim, each)]
        scaled = [
            each.number.value * (100 if number.percent and each.number.value <= 1 else 1) for each in rivals
        ]
        others = [
            value for value in scaled if 2 * number.step < abs(value - number.value) < 20 * abs(number.value)
        ]
        if others:
            yield "another's value", _written(chance.choice(others), number)


def _slipped(number: Number, chance: random.Random) -> str:
    """One significant digit changed by two or more, or two neighbours exchanged."""
    digits = list(number.text)
    places = [at for at, digit in enumerate(digits) if digit.isdigit()][-number.digits :]
    pairs = [(a, b) for a, b in pairwise(places[1:]) if digits[a] != digits[b]]
    if pairs and chance.random() < 0.5:
        a, b = chance.choice(pairs)
        digits[a], digits[b] = digits[b], digits[a]
    else:
        at = chance.choice(places[1:] or places)
        digits[at] = chance.choice([each for each in "123456789" if abs(int(each) - int(digits[at])) >= 2])
    return "".join(digits)


def _wrong_winner(claim: Claim, shown: list[Mention], chance: random.Random) -> Iterator[tuple[str, str]]:
    """Name a model that is ahead of the winner in nothing, or for the worst one, behind it in nothing."""
    scores = [each for each in shown if each.subject.metric in ("mse", "rmse", "accuracy", "auc")]
    scores = [each for each in scores if claim.subject.metric in (None, each.subject.metric)]
    own = [each for each in scores if not _is_rival(claim, each) and _names_model(each)]
    texts = set()
    for rival in (each for each in scores if _is_rival(claim, each)):
        sign = 1 if (rival.subject.metric in ("mse", "rmse")) == (claim.kind == "winner") else -1
        alike = [
            each
            for each in own
            if each.subject.metric == rival.subject.metric and each.subject.rows != "train"
        ]
        if alike and all(sign * rival.number.value > sign * each.number.value for each in alike):
            texts.add(_renamed(claim, rival))
    if texts := texts - {claim.text, ""}:
        yield "wrong winner", chance.choice(sorted(texts))


def _renamed(claim: Claim, rival: Mention) -> str:
    if not claim.subject.settings:
        return rival.row if load_vocabulary().subject(rival.row).family else rival.context.strip("> ")
    text = claim.text
    for number in reversed(read_numbers(text, prose=True)):
        for name, value in claim.subject.settings.items():
            if value == number.value and isinstance(other := rival.subject.settings.get(name), float):
                mark = "," if "," in number.text else "."
                text = text[: number.start] + f"{other:g}".replace(".", mark) + text[number.end :]
    return text


def _names_model(shown: Mention) -> bool:
    return bool(shown.subject.family or shown.subject.settings)


def _is_rival(claim: Claim, shown: Mention) -> bool:
    said, other = claim.subject, shown.subject
    if other.rows == "train" or (said.rows and other.rows not in (None, said.rows)):
        return False
    differs = any(other.settings.get(name, value) != value for name, value in said.settings.items())
    return differs or (None not in (said.family, other.family) and said.family != other.family)


def _written(value: float, like: Number) -> str:
    decimals = len(f"{like.step:f}".rstrip("0").partition(".")[2])
    text = f"{value:.{decimals}f}"
    return (text.replace(".", ",") if "," in like.text else text) + "%" * like.percent


def _with(sentence: str, claim: Claim, text: str) -> str:
    return sentence[: claim.start] + text + sentence[claim.start + len(claim.text) :]


def _contradicted(claims: list[Claim]) -> list[Claim]:
    return [claim for claim in claims if claim.verdict == "contradicted"]


def _is_found(error: Error, report: Document, work: Work, true: list[Claim]) -> bool:
    blocks = [
        replace(block, text=block.text.replace(error.claim.sentence, error.sentence))
        for block in report.blocks
    ]
    before, after = (
        sum(claim.place == error.claim.place for claim in _contradicted(claims))
        for claims in (true, read_claims(replace(report, blocks=tuple(blocks)), work))
    )
    return after > before


if __name__ == "__main__":
    sys.exit(main())

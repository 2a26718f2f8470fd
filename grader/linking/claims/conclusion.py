"""A conclusion as a whole may name its winner beyond doubt, where one sentence of it does not."""

from dataclasses import dataclass, field, replace

from grader.linking.claim import Claim
from grader.linking.claims.models import Phrase, is_model, likeness
from grader.linking.claims.sentences import Sentence
from grader.linking.claims.superlatives import RANKS_MODELS
from grader.linking.claims.verdict import Verdict
from grader.reading.mention import Subject


@dataclass
class Conclusion:
    models: list[Subject] = field(default_factory=list)  # that it names
    scored: list[Subject] = field(default_factory=list)  # whose true scores it quotes
    has_taste: bool = False  # it gives a reason such as speed or simplicity
    suspicions: dict[tuple[str, int], Verdict] = field(
        default_factory=dict
    )  # by a claim's sentence and start

    def follow(self, sentence: Sentence, phrases: list[Phrase], claims: list[Claim]) -> None:
        if sentence.section != "conclusion":
            return
        named = [model for phrase in phrases for model in phrase.models if is_model(model)]
        self.models += named
        self.has_taste = self.has_taste or sentence.says("taste")
        self.scored += [
            claim.subject
            for claim in claims
            if (claim.kind, claim.verdict) == ("number", "supported") and claim.subject.metric in RANKS_MODELS
        ]

    def settled(self, claims: list[Claim]) -> list[Claim]:
        """A loser is called best if it stands alone with its scores, and no sentence names the winner."""
        if self.has_taste or any((claim.kind, claim.verdict) == ("winner", "supported") for claim in claims):
            return claims
        return [self._settled(claim) for claim in claims]

    def _settled(self, claim: Claim) -> Claim:
        verdict = self.suspicions.get((claim.sentence, claim.start)) if claim.kind == "winner" else None
        is_scored = verdict and any(likeness(claim.subject, each) != "other" for each in self.scored)
        if not verdict or not is_scored or any(_are_rivals(claim.subject, each) for each in self.models):
            return claim
        return replace(
            claim, verdict=verdict.word, evidence=verdict.evidence, reason=verdict.reason, stands_alone=True
        )


def _are_rivals(model: Subject, other: Subject) -> bool:
    """A model named by a setting competes only with those that have that setting."""
    competes = not model.settings or not model.settings.keys().isdisjoint(other.settings)
    return competes and likeness(model, other) == "other"

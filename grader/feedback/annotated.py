"""The work with its findings and claims in place."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from grader.checks.model import Finding
from grader.document.model import Place
from grader.feedback.layout import Locator, Piece
from grader.linking.claim import Claim


class AnnotatedWork:
    def __init__(
        self, pieces: Sequence[Piece], findings: Sequence[Finding], dismissed: Sequence[Finding] = ()
    ) -> None:
        self.pieces = pieces
        self.files = list(dict.fromkeys(piece.file for piece in pieces))
        self._locate = Locator(pieces)
        self._findings: dict[int | None, list[Finding]] = defaultdict(list)
        for finding in findings:
            here = self._findings[self._locate(finding.place, finding.quote)]
            if finding not in here:
                here.append(finding)
        withdrawn = {self._locate(finding.place, finding.quote) for finding in dismissed}
        self.cleared = withdrawn - set(self._findings)  # no claim in these pieces is shown as wrong
        self.verdicts = Counter(
            claim.verdict for index in range(len(pieces)) for claim in self.claims_at(index)
        )

    def address(self, place: Place | None, quote: str = "") -> str:
        """A link to the piece at `place`; empty when there is none."""
        index = self._locate(place, quote)
        return "" if index is None else f"#p{index}"

    def discussion(self) -> str:
        """A link to where the student is likeliest to discuss the results."""
        prose = [
            (
                piece.section in ("results", "conclusion"),
                piece.section != "bibliography",
                len(piece.text),
                index,
            )
            for index, piece in enumerate(self.pieces)
            if piece.kind == "prose"
        ]
        return f"#p{max(prose)[-1]}" if prose else ""

    def findings_at(self, index: int) -> list[Finding]:
        return self._findings.get(index, [])

    def claims_at(self, index: int) -> list[Claim]:
        claims = self.pieces[index].claims
        return [claim for claim in claims if claim.verdict != "contradicted" or index not in self.cleared]

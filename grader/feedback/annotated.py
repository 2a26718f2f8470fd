"""The work with its findings and claims in place."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.checks.model import Annotation, Finding
from grader.document.model import Place
from grader.feedback.inline import claim_attributes
from grader.feedback.layout import Locator, Piece
from grader.feedback.quoting import with_quote_marked
from grader.linking.claim import Claim


@dataclass
class PieceHtml:
    """A piece's HTML, with what is quoted from it marked."""

    html: str
    saved_html: str


class AnnotatedWork:
    def __init__(
        self,
        pieces: Sequence[Piece],
        findings: Sequence[Finding],
        dismissed: Sequence[Finding] = (),
        annotations: Sequence[Annotation] = (),
    ) -> None:
        self.pieces = pieces
        self.files = list(dict.fromkeys(piece.file for piece in pieces))
        self._locate = Locator(pieces)
        self._findings, self._dismissed = self._by_piece(findings), self._by_piece(dismissed)
        self.cleared = set(self._dismissed) - set(self._findings)  # no claim in these is shown as wrong
        self._marked = [PieceHtml(self._with_verdicts(n), piece.saved_html) for n, piece in enumerate(pieces)]
        self._anchors: dict[tuple[int | None, str], str] = {}
        for finding in findings:
            self._mark(self._locate(finding.place, finding.quote), finding.place, finding.quote)
        self.annotations = [(each, self._piece_of(each)) for each in annotations]
        for annotation, index in self.annotations:
            self._mark(index, annotation.place, annotation.quote)
        claims = [(index, claim) for index, piece in enumerate(pieces) for claim in piece.claims]
        self.verdicts = Counter(self.verdict(index, claim) for index, claim in claims)
        self.compared = {self._locate(claim.evidence) for _, claim in claims} | set(self._findings)

    def address(self, place: Place | None, quote: str = "") -> str:
        """A link to the quoted words if they are marked, or else to their piece; empty if there is none."""
        return self.address_of(self._locate(place, quote), quote)

    def address_of(self, index: int | None, quote: str = "") -> str:
        return "" if index is None else "#" + self._anchors.get((index, quote), f"p{index}")

    def discussion(self) -> str:
        """A link to where the student is likeliest to discuss the results."""
        prose = [
            (piece.section in ("results", "conclusion"), piece.section != "bibliography", len(piece.text), at)
            for at, piece in enumerate(self.pieces)
            if piece.kind == "prose"
        ]
        return f"#p{max(prose)[-1]}" if prose else ""

    def marked_at(self, index: int) -> PieceHtml:
        return self._marked[index]

    def findings_at(self, index: int) -> list[Finding]:
        return self._findings.get(index, [])

    def annotations_at(self, index: int) -> list[Annotation]:
        return [annotation for annotation, at in self.annotations if at == index]

    def claims_at(self, index: int) -> list[Claim]:
        """A piece's claims, without those whose finding a person withdrew."""
        return [claim for claim in self.pieces[index].claims if not self._is_withdrawn(index, claim)]

    def verdict(self, index: int, claim: Claim) -> str:
        """The verdict to show. A contradiction is only `doubted` until a certain finding bears it out."""
        if claim.verdict != "contradicted":
            return claim.verdict
        if self._is_withdrawn(index, claim):
            return "withdrawn"
        is_certain = any(each.certain and _is_about(each, claim) for each in self.findings_at(index))
        return "contradicted" if is_certain else "doubted"

    def differs_now(self, claim: Claim) -> bool:
        """Whether a claim was compared with a saved output whose numbers the fresh run does not show."""
        index = self._locate(claim.evidence)
        if index is None or claim.kind == "setting" or not self.pieces[index].saved_html:
            return False
        return not re.search(rf"\b{re.escape(claim.text.replace(',', '.'))}\b", self.pieces[index].html)

    def _by_piece(self, findings: Sequence[Finding]) -> dict[int | None, list[Finding]]:
        found: dict[int | None, list[Finding]] = defaultdict(list)
        for finding in findings:
            here = found[self._locate(finding.place, finding.quote)]
            if finding not in here:
                here.append(finding)
        return dict(found)

    def _piece_of(self, annotation: Annotation) -> int | None:
        """The piece of an annotation. One made on earlier work goes to the nearest that has its words."""
        index = self._locate(annotation.place, annotation.quote)
        if not annotation.stale:
            return index
        nearest = sorted(range(len(self.pieces)), key=lambda other: abs(other - (index or 0)))
        return next(
            (n for n in nearest if with_quote_marked(self.pieces[n].html, annotation.quote, "")), None
        )

    def _is_withdrawn(self, index: int, claim: Claim) -> bool:
        if claim.verdict != "contradicted" or any(_is_about(each, claim) for each in self.findings_at(index)):
            return False
        return index in self.cleared or any(_is_about(each, claim) for each in self._dismissed.get(index, ()))

    def _with_verdicts(self, index: int) -> str:
        html = self.pieces[index].html
        for number, claim in enumerate(self.pieces[index].claims):
            if (shown := self.verdict(index, claim)) != claim.verdict:
                html = html.replace(claim_attributes(claim.verdict, number), claim_attributes(shown, number))
        return html

    def _mark(self, index: int | None, place: Place, quote: str) -> None:
        if index is None or not quote or (index, quote) in self._anchors:
            return
        marked, anchor = self._marked[index], f"p{index}-{len(self._anchors)}"
        first_line = self.pieces[index].place.line
        line = place.line - first_line if place.line and first_line else None
        if html := with_quote_marked(marked.html, quote, anchor, line):
            marked.html = html
        elif html := with_quote_marked(marked.saved_html, quote, anchor):
            marked.saved_html = html
        else:
            return
        self._anchors[index, quote] = anchor


def _is_about(finding: Finding, claim: Claim) -> bool:
    quote, sentence = " ".join(finding.quote.strip("…").split()), " ".join(claim.sentence.split())
    return finding.message == claim.reason or (bool(quote) and (quote in sentence or sentence in quote))

"""`grade report FILE`"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.errors import UserError
from grader.files import write_whole
from grader.language import LANGUAGES, Translator

if TYPE_CHECKING:
    from grader.pipeline.report import CheckedReport

_QUOTED = 300  # characters of the student's text, in the terminal


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, help="a notebook, Rmd, qmd, HTML, DOCX, PDF, Markdown or text file"
    )
    parser.add_argument(
        "--with",
        dest="companions",
        type=Path,
        action="append",
        default=[],
        metavar="NOTEBOOK",
        help="the notebook that the report was written from; may be given more than once",
    )
    parser.add_argument("--json", action="store_true", help="print the findings and every claim as JSON")
    parser.add_argument("--page", type=Path, metavar="OUT.html", help="also write the report, marked up")
    parser.add_argument(
        "--lang", choices=LANGUAGES, default="en", help="language of the messages (default: en)"
    )


def run(arguments: argparse.Namespace) -> int:
    from grader.course.folder import find_course
    from grader.pipeline.report import check_report

    page, words = arguments.page, Translator(arguments.lang)
    if page and page.resolve() in [path.resolve() for path in (arguments.file, *arguments.companions)]:
        raise UserError(f"--page would overwrite {page}. Give the page another name.")
    checked = check_report(arguments.file, arguments.companions, find_course())
    lines = _as_text(checked, arguments.file.name, words)
    if page and checked.document:
        from grader.feedback.report import report_page

        write_whole(page, report_page(checked.document, checked.claims, checked.findings, arguments.lang))
        lines.append(words("claims.page_written", path=str(page)))
    if arguments.json:
        print(json.dumps(_as_json(checked, words), indent=1))
    else:
        print("\n".join("".join(filter(str.isprintable, line)) for line in lines))
    return 0


def _as_text(checked: "CheckedReport", name: str, words: Translator) -> list[str]:
    lines = []
    for finding in checked.findings:
        quote = " ".join(finding.quote.split())
        doubt = "" if finding.certain else f" ({words('claims.suggestion')})"
        lines.append(f"{finding.place.file or name}, {words(finding.place.message())}: {finding.kind}{doubt}")
        lines.append(f"  {words(finding.message)}")
        lines += [f"  > {quote[:_QUOTED]}{'…' * (len(quote) > _QUOTED)}"] * bool(quote) + [""]
    if checked.document is None:
        return lines
    counts = Counter(claim.verdict for claim in checked.claims)
    total, supported, contradicted = counts.total(), counts["supported"], counts["contradicted"]
    if supported or contradicted:
        lines += [words("claims.no_findings")] * (not checked.findings)
        verdicts = {"supported": supported, "contradicted": contradicted}
        lines.append(words("claims.tally", checked=supported + contradicted, total=total, **verdicts))
    else:
        lines.append(
            words("claims.nothing_checked", total=total) if total else words("claims.nothing_stated")
        )
    lines += [words("claims.screenshots_unread")] * checked.has_unread_pictures
    return lines + [words("claims.no_outputs")] * (counts["unverified"] > 0 and not checked.has_outputs)


def _as_json(checked: "CheckedReport", words: Translator) -> dict[str, Any]:
    from grader.feedback.sheets import finding_json

    claims = [
        {"text": each.text, "verdict": each.verdict, "kind": each.kind, "quote": each.sentence}
        | each.place.as_json()
        | ({"evidence": each.evidence.as_json()} if each.evidence else {})
        | ({"message": words(each.reason)} if each.reason else {})
        for each in checked.claims
    ]
    return {"findings": [finding_json(each, words) for each in checked.findings], "claims": claims}

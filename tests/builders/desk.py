"""An assistant at the desk, and classes for them to mark."""

from dataclasses import dataclass, replace
from pathlib import Path

from playwright.sync_api import Page

from grader.checks.model import Finding, Item, MarkingItem, Passage
from grader.document.model import Place
from grader.gradebook.book import Gradebook
from grader.language import verbatim
from tests.builders.results import check, result

LEVELS = (
    MarkingItem("full", "Explains the error", 20),
    MarkingItem("half", "Only names it", 10),
    MarkingItem("units", "No units", 3, "deduction"),
)


@dataclass
class Sitting:
    page: Page
    out: Path

    def settled(self):
        self.page.wait_for_selector("body[aria-busy=false]", state="attached")
        return self

    def type(self, *keys):
        """Text as it is, or a named key in <angle brackets>. It waits for nothing until the end."""
        for key in keys:
            if key.startswith("<"):
                self.page.keyboard.press(key[1:-1])
            else:
                self.page.keyboard.type(key)
        return self.settled()

    def click(self, text):
        self.page.get_by_text(text).locator("visible=true").first.click()
        return self.settled()

    def text(self, selector):
        return self.page.locator(selector).first.text_content()

    def value(self, name):
        return self.page.locator(f"#decision [name={name}]").input_value()

    def finals(self):
        with Gradebook(self.out) as book:
            return book.final_results()

    def checks(self, name="discussion"):
        return [each for final in self.finals() for each in final.checks if each.id == name]

    def points(self, name="discussion"):
        return [each.points for each in self.checks(name)]

    def comments(self):
        return [each.mark and each.mark.comment for each in self.checks()]


def discussing(name, items=(), answer="Our RMSE is 7.16.", **fields):
    passages = (Passage(answer, Place("work.ipynb", cell=3)),)
    discussion = check(
        "discussion", None, 20, manual=True, marking_items=items, passages=passages, evidence=answer
    )
    return result(name, checks=(check("fit", 10), discussion), **fields)


def suspected(name):
    """Half of `claims` is in doubt, with the suggestion that it is lost."""
    finding = Finding(
        "number_mismatch", verbatim("7.16 is the MSE"), Place(cell=3), "RMSE is 7.16", certain=False
    )
    items = (Item(verbatim("MAE"), True), Item(verbatim("RMSE"), None, why=finding.message, likely=False))
    claims = check("claims", None, items=items, findings=(finding,), suggested_points=5)
    return replace(discussing(name), checks=(claims, *discussing(name).checks))

"""The student's page and the overview in Chromium: on three screens, on paper and in the dark."""

import base64
from dataclasses import replace

import pytest

from grader.checks.model import Finding
from grader.document.model import Block, Document, Output, Place
from grader.feedback.paths import page_path
from grader.feedback.style import Style
from grader.intake.model import Student
from grader.language import verbatim
from tests.builders.browser import chromium
from tests.builders.results import check, graded, result

SCREENS = {"laptop": (1366, 768), "tablet": (820, 1180), "phone": (390, 844)}
PAPER_WIDTH = 673  # A4 less its margins, in pixels
PLOT = base64.b64encode(b'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="480"/>').decode()
LEAK = "scaler.fit(X)"


def wide_table(columns):
    row = "".join(f"<td>{n}.123456</td>" for n in range(columns))
    return Output("text", "table", f"<table><tr>{row}</tr><tr>{row}</tr></table>")


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    code = "\n".join([*(f"step_{n} = {n}" for n in range(80)), LEAK, "done = True"])
    outputs = Output("image", image=f"data:image/svg+xml;base64,{PLOT}"), wide_table(12), wide_table(30)
    blocks = (Block("code", code, Place("w.ipynb", 1), outputs=(*outputs, Output("text", "0.5 " * 90))),)
    leak = Finding("preprocessing_leak", verbatim("Leak"), Place("w.ipynb", 1), LEAK)
    ani = result("Ani", checks=(check("no_leak", 0, findings=(leak,)), check("talk", None, manual=True)))
    others = [result(name) for name in ("Budi", "Cici", "Dodi")]
    others += [replace(result(f"d{n}", f"week-{n}"), student=Student("d", "Déwi")) for n in range(8)]
    graded(out, [ani, *others], [Document("w.ipynb", "notebook", blocks)], style=Style("id"))
    return {"student": (out / page_path(ani)).as_uri(), "overview": (out / "index.html").as_uri()}


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def visit(tab, pages):
    def go(name, size=SCREENS["laptop"], media="screen", theme="light"):
        tab.set_viewport_size({"width": size[0], "height": size[1]})
        tab.emulate_media(media=media, color_scheme=theme)
        tab.goto(pages[name])
        return tab

    return go


def is_in_view(element):
    """Nothing covers it, and it is not scrolled away."""
    return element.evaluate("""it => {
        const box = it.getClientRects()[0];
        return it.contains(document.elementFromPoint(box.x + 2, box.y + box.height / 2));
    }""")


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("name", ["student", "overview"])
def test_no_page_is_wider_than_the_screen(visit, name, screen):
    assert visit(name, SCREENS[screen]).evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("screen", SCREENS)
def test_a_findings_link_brings_its_line_into_view(visit, screen):
    page = visit("student", SCREENS[screen])
    page.click(".fixes .place")
    assert page.inner_text(":target") == LEAK
    assert is_in_view(page.locator(":target"))


def test_a_tap_enlarges_a_plot_on_a_phone_and_another_puts_it_back(visit):
    plot = visit("student", SCREENS["phone"]).locator(".picture img")
    small = plot.bounding_box()["width"]
    plot.click()
    assert plot.bounding_box()["width"] > 2 * small
    plot.click()
    assert plot.bounding_box()["width"] == small


@pytest.mark.parametrize("name", ["student", "overview"])
def test_nothing_is_cut_off_on_paper(visit, name):
    page = visit(name, (PAPER_WIDTH, 1000), "print", "dark")
    edges = "all => all.map(it => it.getBoundingClientRect().left + it.scrollWidth)"
    assert max(page.eval_on_selector_all("td, pre, img", edges)) <= PAPER_WIDTH
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(28, 36, 48)"


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("name", ["student", "overview"])
def test_all_text_can_be_read_in_both_themes(visit, name, theme):
    lightness, faint = visit(name, theme=theme).evaluate("""() => {
        const linear = (value) => ((value / 255 + 0.055) / 1.055) ** 2.4;
        const light = (colour) => {
            const [red, green, blue] = colour.match(/[\\d.]+/g).map(Number).map(linear);
            return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
        };
        const behind = (it) => {
            const colour = getComputedStyle(it).backgroundColor;
            return colour.startsWith("rgba") ? behind(it.parentElement) : light(colour);
        };
        const contrast = (it) => Math.abs(Math.log(light(getComputedStyle(it).color) / behind(it)));
        const worded = [...document.querySelectorAll("main :not(.histogram *)")].filter((it) => it.innerText);
        const faint = worded.filter((it) => contrast(it) < Math.log(4.5));
        return [behind(document.body), faint.map((it) => it.outerHTML)];
    }""")
    assert (lightness < 0.2) == (theme == "dark")
    assert faint == []


def test_the_overview_is_searched_and_filtered(visit):
    page = visit("overview")
    names = page.locator(".sheet td:first-child a:visible")
    page.select_option("#chosen", "lab")
    assert names.all_inner_texts() == ["Ani", "Budi", "Cici", "Dodi"]
    page.fill("#search", "praproses")
    assert names.all_inner_texts() == ["Ani"]
    page.fill("#search", "DEWI")
    assert page.is_visible("#no-match")
    page.select_option("#chosen", "*")
    assert set(names.all_inner_texts()) == {"Déwi"}
    assert not page.is_visible(".alarm")


def test_a_name_stays_in_view_on_a_phone_and_leads_to_the_students_page(visit):
    page = visit("overview", SCREENS["phone"])
    sheet = page.locator("#course + .wide")
    sheet.scroll_into_view_if_needed()
    assert sheet.evaluate("it => (it.scrollLeft = it.scrollWidth, it.scrollLeft)") > 0
    name = sheet.get_by_role("link", name="Ani")
    assert is_in_view(name)
    name.click()
    assert page.inner_text("h1") == "Ani"

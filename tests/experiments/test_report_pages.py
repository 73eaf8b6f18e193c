"""The reports of tournaments and studies, in a browser."""

import pytest

from citadels_experiments.reports.page import render_html
from citadels_experiments.study.report import describe
from citadels_experiments.tournament import run_tournament
from tests.experiments.accessibility import serious_problems
from tests.experiments.reports import HOUSE_RULES, NAMES, RIVALS, odd_study
from tests.experiments.tournaments import against_greedy

pytestmark = pytest.mark.integration

PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1200, "height": 800}}
# Words that are off the screen, too small or on top of their neighbours. A table may scroll within its frame.
UNREADABLE = """() => [...document.querySelectorAll("figure :is(text, span, li, figcaption), h1, h2, p, pre, .scrolls")]
  .filter((part) => {
    const box = part.getBoundingClientRect(), next = part.nextElementSibling;
    const overlaps = part.matches(".ticks text") && next && next.getBoundingClientRect().left < box.right;
    return box.left < 0 || box.right > screen.width || parseFloat(getComputedStyle(part).fontSize) < 12 || overlaps;
  })
  .map((part) => part.outerHTML)"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    run_tournament(RIVALS, folder / "rivals")
    run_tournament(HOUSE_RULES, folder / "house_rules")
    (folder / "study").mkdir()
    (folder / "study" / "report.html").write_text(render_html(describe(odd_study())), "utf-8")
    return folder


def opened(browser, folder, device):
    page = browser.new_context(offline=True, **device).new_page()
    page.requests = []
    page.on("request", lambda request: page.requests.append(request.url))
    page.goto((folder / "report.html").as_uri(), timeout=300_000)
    return page


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize("name", ["rivals", "house_rules", "study"])
def test_all_of_a_report_can_be_read_with_no_request(browser, reports, name, device):
    page = opened(browser, reports / name, device)
    page.eval_on_selector_all("details", "all => all.forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= device["viewport"]["width"]
    assert page.evaluate(UNREADABLE) == []
    assert page.requests == [page.url]
    if name != "house_rules":
        assert set(NAMES) <= set(page.locator(".label").all_text_contents())
        assert page.locator("script").count() == 0


@pytest.mark.parametrize("name", ["rivals", "house_rules", "study"])
def test_a_report_has_no_serious_problem_of_accessibility(browser, reports, name):
    assert serious_problems(opened(browser, reports / name, PHONE)) == []


def swipe(page, selector, right, down):
    page.locator(selector).first.scroll_into_view_if_needed()
    box = page.locator(selector).first.bounding_box()
    x, y = 300, min(max(box["y"], 0) + 40, 700)
    touch = page.context.new_cdp_session(page)
    for step in range(11):
        point = {"x": x + right * step / 10, "y": y + down * step / 10}
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_swipe_scrolls_the_page_from_a_chart_and_a_wide_grid_sideways(browser, reports):
    page = opened(browser, reports / "house_rules", PHONE)
    swipe(page, "#settings svg", 0, -150)
    page.wait_for_function("() => scrollY > 50")
    page = opened(browser, reports / "house_rules", PHONE)
    swipe(page, "#seat_edges .scrolls", -200, 0)
    page.wait_for_function("() => document.querySelector('#seat_edges .scrolls').scrollLeft > 50")


def test_the_chance_that_a_setting_wins_shows_its_interval_without_a_pop_up(browser, reports):
    cell = opened(browser, reports / "study", PHONE).locator("#chances_1 tr").nth(2).locator("td").first
    value, low, _, high = cell.inner_text().split()
    assert (value, high) == ("100%", "100)")
    assert int(low.removeprefix("(")) < 50


class FailsInRoundTwo:
    def act(self, view, rng):
        if view.round == 2:
            raise RuntimeError("the second round")
        return view.legal_actions()[0]


def test_the_link_from_a_fault_opens_the_step_at_which_it_happened(browser, tmp_path):
    results = run_tournament(against_greedy(FailsInRoundTwo, games=4, on_fault="forfeit"), tmp_path)
    frames = results.replay(0, policies=False).frames
    (step,) = [number for number, frame in enumerate(frames) if "fault" in (frame.note or {})]
    page = opened(browser, tmp_path, DESKTOP)
    page.locator("#faults a").first.click()
    page.wait_for_url(f"**/fault-0.html#step={step}")
    assert step > 1
    page.get_by_text("the second round").first.wait_for()

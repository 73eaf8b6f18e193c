"""Whole games in a second engine. Playwright drives only its own build of Firefox, so this uses Mozilla's client."""

import random
import shutil

import pytest

from tests.experiments.web.browsing import HOSTILE, PLAYER, SIZES, sensible
from tests.experiments.web.servers import GREEDY, Person, serving

pytestmark = pytest.mark.integration

ENTER, ESCAPE, RIGHT = "\ue007", "\ue00c", "\ue014"  # as WebDriver numbers keys
_WAIT_FOR = """
const [selector, done] = arguments;
const timer = setInterval(() => {
  const found = document.querySelector(selector);
  if (found?.checkVisibility() && !document.querySelector(".cover")) clearInterval(timer), done(found);
}, 10);
"""


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url, size):
        width, height = SIZES[size]
        self.driver.set_window_rect(width=width, height=height)
        self.driver.navigate(url)
        self.driver.set_window_rect(width=width, height=2 * height - self.run("return innerHeight"))
        assert self.run("return [innerWidth, innerHeight]") == [width, height]

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None)

    def find(self, selector):
        return self.driver.execute_async_script(_WAIT_FOR, [selector], sandbox=None)

    def has(self, selector):
        return self.run("return document.querySelector(arguments[0]) !== null", selector)

    def tap(self, selector):
        self.run("arguments[0].scrollIntoView({ block: 'center' })", element := self.find(selector))
        self.driver.actions.sequence("pointer", "finger", {"pointerType": "touch"}).click(element).perform()

    def press(self, *keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def next_decision(self, after=None):
        script = PLAYER.read_text() * (after is None) + "return player.next(arguments[0])"
        return self.run(script, after and after["ticket"])


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    marionette = pytest.importorskip("marionette_driver.marionette")
    binary = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("firefox is not on the PATH")
    folder = str(tmp_path_factory.mktemp("firefox"))
    settings = {"headless": True, "workspace": folder, "gecko_log": folder, "startup_timeout": 300}
    driver = marionette.Marionette(
        port=0, bin=binary, app="fxdesktop", app_args=["-remote-allow-system-access"], **settings
    )
    try:
        driver.start_session()
        driver.timeout.script = 300
        with driver.using_context("chrome"):  # Its toolbar would keep the window wider than a phone.
            driver.execute_script("document.documentElement.style.minWidth = 0")
        yield Firefox(driver)
    finally:
        driver.cleanup()


def test_a_newcomer_plays_a_whole_game_by_touch(firefox, tmp_path):
    rng = random.Random(0)
    with serving(tmp_path) as site:
        (ada,) = site.table({"name": HOSTILE}, *[GREEDY] * 7, house_rules={"city_size": 2})
        firefox.open(site.url + ada.link, "phone")
        firefox.tap("#begin")
        firefox.run("document.getElementById('pace').value = 'instant'")
        decision, played = firefox.next_decision(), []
        firefox.tap("#dock .face")
        firefox.tap("dialog header button")
        while decision["decision"] != "game_over":
            firefox.run("player.choices().forEach(player.reach)")
            played.append(sensible(decision["actions"], rng))
            firefox.tap(f'#dock [data-action="{played[-1]}"]')
            if firefox.has("#end-anyway"):
                firefox.tap("#end-anyway")
            decision = firefox.next_decision(decision)
        replay = ada.replay()
        assert [frame.action for frame in replay.frames if frame.seat == 0] == played
        assert f"with {max(replay.rerun().scores)} points" in firefox.find("#question").text
        assert not firefox.has("img")


def test_a_whole_game_by_keyboard_from_the_lobby_to_the_review_and_the_replay(firefox, tmp_path):
    with serving(tmp_path, hints="mcts,simulations=40") as site:
        firefox.open(site.url, "desktop")
        firefox.run(PLAYER.read_text())
        firefox.find("#house summary").send_keys(ENTER)
        firefox.find("[data-rule=city_size]").send_keys("3")
        firefox.run("document.getElementById('form').elements.players.value = 2")
        firefox.find("#start").send_keys(ENTER)
        while "/seat/" not in (url := firefox.driver.get_url()):
            pass
        decision = firefox.next_decision()
        while decision["decision"] != "game_over":
            firefox.press(*["e"] if "end turn" in decision["actions"] else [RIGHT, ENTER])
            if firefox.has("#end-anyway"):
                firefox.find("#end-anyway").send_keys(ENTER)
            decision = firefox.next_decision(decision)
        firefox.find("#review").send_keys(ENTER)
        firefox.find("#mistakes button").send_keys(ENTER)
        firefox.press(RIGHT)
        mistake = Person(site, url.removeprefix(site.url)).request("/review", {}).data["review"]["mistakes"][1]
        assert firefox.find("[data-action].best").get_attribute("data-action") == mistake["best"]
        firefox.press(ESCAPE)
        firefox.find("#mistakes")
        firefox.driver.navigate(f"{url}/replay")
        firefox.press(RIGHT)
        assert firefox.find("#step").text.startswith("step 1 of")

"""Whole games in Chromium."""

import json
import random
import re
from contextlib import ExitStack
from itertools import accumulate

import pytest

from tests.experiments.accessibility import serious_problems
from tests.experiments.web.browsing import HOSTILE, click, new_page, next_decision, play, sensible, watched
from tests.experiments.web.servers import ADA, BEN, GREEDY, Person, serving

pytestmark = pytest.mark.integration


def set_up_table(page, site, players, cast, city_size):
    page.goto(site.url)
    page.check(f"#sizes [value='{players}']")
    page.fill("#places input >> nth=0", HOSTILE)
    page.select_option("#cast-name", cast)
    if city_size:
        page.click("#house summary")
        page.fill("[data-rule=city_size]", str(city_size))
        page.select_option("#add-district", "manor")
        page.fill("[data-district=manor] [data-rule=cost]", "0")
    page.click("#start")
    page.wait_for_url("**/seat/*")
    return Person(site, page.url.removeprefix(site.url))


@pytest.mark.parametrize(
    ("players", "width", "cast", "city_size"),
    [
        (2, "desktop", "cunning_agents", 3),
        (4, "phone", "first_game", None),
        (8, "sideways", "random", 3),
        (8, "phone", "tenacious_delegates", 3),
    ],
)
def test_a_whole_game_with_a_reload_and_a_restart(pages, tmp_path, players, width, cast, city_size):
    with watched(pages[width]) as page, ExitStack() as server:
        site = server.enter_context(serving(tmp_path))
        person = set_up_table(page, site, players, cast, city_size)
        played, decision = play(page, 3), next_decision(page)
        page.reload()
        assert next_decision(page) == decision
        played, decision = played + play(page, 3), next_decision(page)
        server.close()
        click(page, decision["actions"][0])
        page.wait_for_selector("#problem:has-text('does not answer')")
        server.enter_context(serving(tmp_path, port=site.port))
        page.wait_for_selector("#problem", state="hidden")
        assert next_decision(page) == decision
        played += play(page, 10_000)
        replay = person.replay()
        game = replay.rerun()
        assert len(played) > 6
        assert [frame.action for frame in replay.frames if frame.seat == 0] == played
        assert (game.players, game.options.cast, game.truncated) == (players, cast, False)
        assert page.locator("#seats .score b").all_inner_texts() == [str(score) for score in game.scores]
        assert page.locator("#standings .winner .name").text_content() == replay.names[game.winner]
        assert page.locator("#log li").count() == len(replay.sentences(0))
        assert page.locator("#seats .name").first.text_content() == HOSTILE
        page.click("#guide")
        assert ("Manor: cost 0" in page.inner_text("dialog")) == bool(city_size)


def test_a_newcomer_plays_a_whole_game_by_touch_and_then_a_rematch(browser, tmp_path):
    rng = random.Random(0)
    with serving(tmp_path) as site, watched(new_page(browser, "phone", is_newcomer=True)) as page:
        page.goto(site.url)
        page.tap("#house summary")
        page.fill("[data-rule=city_size]", "3")
        assert serious_problems(page) == []
        page.tap("#start")
        assert "When a city has 3 districts" in page.inner_text("#lesson")
        assert page.evaluate("[...document.querySelectorAll('dialog')].every(d => d.scrollHeight <= d.clientHeight)")
        assert serious_problems(page) == []
        page.tap("#begin")
        decision, person = next_decision(page), Person(site, page.url.removeprefix(site.url))
        assert page.locator("#seats .tag").all_inner_texts() == ["you", *["easy bot"] * 3]
        page.select_option("#pace", "instant")
        while decision["decision"] != "game_over":
            assert page.inner_text("#consequence")
            page.locator(f'#dock [data-action="{sensible(decision["actions"], rng)}"]').first.tap()
            if page.locator("#end-anyway").count():
                page.tap("#end-anyway")
            decision = next_decision(page, decision)
        replay = person.replay()
        scores = (game := replay.rerun()).scores
        rival = 0 if game.winner else max(range(1, 4), key=scores.__getitem__)
        assert f"with {max(scores)} points" in page.inner_text("#question")
        assert f"finished {max(scores) - scores[rival]} point" in page.inner_text("#consequence")
        assert serious_problems(page) == []
        page.tap("#rematch")
        page.wait_for_url(lambda url: url != site.url + person.link)
        assert next_decision(page)["decision"] == "pick"
        assert page.locator("dialog").count() == 0
        assert (page.input_value("#pace"), page.locator("#seats .name").all_inner_texts()) == (
            "instant",
            [*replay.names],
        )


def test_a_whole_game_by_keyboard_and_its_review(pages, tmp_path):
    with serving(tmp_path, hints="mcts,simulations=40") as site, watched(pages["desktop"]) as page:
        (ada,) = site.table(ADA, GREEDY, house_rules={"city_size": 3})
        page.goto(site.url + ada.link)
        decision = next_decision(page)
        while decision["decision"] != "game_over":  # Never building is a mistake that any bot finds.
            for key in ["e"] if "end turn" in decision["actions"] else ["ArrowRight", "Enter"]:
                page.keyboard.press(key)
            if page.locator("#end-anyway").count():
                page.press("#end-anyway", "Enter")
            decision = next_decision(page, decision)
        for key in ("Tab", "Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        page.wait_for_selector("#chances polyline", state="attached")
        assert serious_problems(page) == []
        mistakes, frames = ada.request("/review", {}).data["review"]["mistakes"], ada.replay().frames
        assert page.locator("#mistakes li").count() == len(mistakes) > 1
        page.press("#mistakes button >> nth=0", "Enter")
        assert serious_problems(page) == []
        for number, move in enumerate(mistakes, 1):
            assert page.inner_text("#question") == f"Mistake {number} of {len(mistakes)}"
            marked = [page.locator(f"[data-action].{mark}").first for mark in ("played", "best")]
            assert [button.get_attribute("data-action") for button in marked] == [
                frames[move["step"]].action,
                move["best"],
            ]
            players = frames[move["step"] - 1].position["players"]
            assert page.locator("#seats .gold").all_text_contents() == [f"{player['gold']} gold" for player in players]
            assert page.locator("[data-action]:enabled").count() == 0
            told = sum(event.is_told for frame in frames[: move["step"]] for event in frame.events)
            assert page.locator("#log li").count() == told
            page.keyboard.press("ArrowRight")
        page.keyboard.press("Escape")
        page.wait_for_selector("#mistakes")
        page.keyboard.press("Escape")
        page.press("#watch", "Enter")
        page.wait_for_selector("#step:has-text('step 0 of')")
        page.press("#return", "Enter")
        assert next_decision(page)["decision"] == "game_over"


def words_in(text):
    return re.sub(r"[^a-z]+", " ", text.lower().replace("'", ""))


def test_all_that_a_guests_browser_receives_holds_no_secret(pages, tmp_path):
    seed, rng, received = 7_654_321_987_654, random.Random(0), []
    table = [ADA, BEN, GREEDY, GREEDY]
    options = {"cast": "cunning_agents", "house_rules": {"city_size": 3}}
    with serving(tmp_path, hints="mcts,simulations=40", seed=seed) as site, watched(pages["phone"]) as page:
        ada, ben = site.table(*table, **options)

        def relay(route):
            asks_for_all = route.request.url.replace("?", "?beats&")
            reply = route.fetch(url=asks_for_all, timeout=0)
            received.append((route.request.url.removeprefix(site.url), reply.text(), json.dumps(reply.headers)))
            route.fulfill(response=reply)

        page.route("**/*", relay)
        page.goto(site.url + ben.link)
        decision = None
        while True:
            while (state := ada.state())["decision"]:
                ada.move(state, sensible([choice["action"] for choice in state["decision"]["choices"]], rng))
            if (decision := next_decision(page, decision))["decision"] == "game_over":
                break
            if decision["ticket"] == "0":
                page.click("#hint")
                page.wait_for_selector("#advice")
            click(page, sensible(decision["actions"], rng))
            page.wait_for_selector(f"#dock:not([data-ticket='{decision['ticket']}'])")
        page.click("#review")
        page.wait_for_selector("#chances")
        page.goto(f"{site.url}{ben.link}/replay")
        page.unroute_all(behavior="ignoreErrors")
        replay = ben.replay()
        _, other = site.table(*table, **options)
        other_guide = other.request("/guide").data

    game, log = replay.rerun(), replay.sentences(1)
    assert game.seed == seed
    seen = {card for event in game.events(1) for card in (event.subject, *event.secrets)}
    unseen = {card for event in game.events() for card in event.secrets if card not in game.cast} - seen
    assert unseen  # districts that only the others held
    lengths = accumulate(sum(event.is_told for event in frame.events) for frame in replay.frames)
    positions = {length: frame.position for length, frame in zip(lengths, replay.frames, strict=True)}
    states = 0
    for path, text, headers in received:
        assert not any(secret in text + headers for secret in (str(seed), ada.link[-32:])), path
        if path.endswith("/guide"):
            assert json.loads(text) == other_guide | {"file": json.loads(text)["file"]}
        elif path.endswith("/replay"):
            text = json.dumps(json.loads(re.search(r'application/json">(.*?)</script>', text)[1])["pool"])
        elif not path.startswith("/api/"):
            continue  # a file that is the same for every game
        if not path.endswith("/guide"):
            assert [card for card in unseen if f" {words_in(card)} " in words_in(text)] == [], path
        if '"log_start"' in text:
            states += 1
            state = json.loads(text)
            length = state["log_start"] + len(state["log"])
            lines = [line[1].removesuffix(" That is you.") for line in state["log"]]
            assert lines == log[state["log_start"] : length]
            for lines, scene in [*state["beats"], (length, state["scene"])]:
                revealed = positions[lines].get("turn", {}).get("revealed") or [[]] * 4
                for seat in (0, 2, 3):
                    assert {name for name, _ in scene["seats"][seat]["characters"]} <= {None, *revealed[seat]}
                    assert not any(scene["seats"][seat]["drawn"])
                for card in scene["cast"]:
                    assert card["holder"] in (None, 1) or card["name"] in revealed[card["holder"]]
    assert states > 10

"""Single moments in Chromium: reading cards, keys, watching the others, friends and the lobby."""

import random

import pytest

from citadels_env import Decision, Game, Replay
from citadels_env.catalogue.cards import CARDS
from citadels_experiments.play.web import friends
from tests.experiments.accessibility import serious_problems
from tests.experiments.web.browsing import HOSTILE, SIZES, click, new_page, next_decision, watched
from tests.experiments.web.servers import ADA, GREEDY, Person, full_disk, saved_table, serving

pytestmark = pytest.mark.integration

NAMES = [HOSTILE, "Ben", "A rather long name for a small screen", *"DEFGH"]


@pytest.fixture
def site(tmp_path):
    with serving(tmp_path, hints="mcts,simulations=40") as site:
        yield site


def sit(page, site, players, **position):
    """Open seat 0 of a table of people. Returns them all."""
    game = Game.from_position({"players": players, **position})
    people = [Person(site, link) for link in saved_table(site.folder, game)]
    page.goto(site.url + people[0].link)
    return people


def games_at_each_decision():
    found, rng = {}, random.Random(0)
    for seed in range(1000):
        rules = {"starting_gold": 6, "starting_cards": 6}
        game = Game(seed, players=(8, 8, 2)[seed % 3], cast="random", uniques="random", max_rounds=5, house_rules=rules)
        while not game.is_over:
            if game.decision not in found and len(game.legal_actions()) > 1:
                found[game.decision] = game.clone()
            game.step(rng.choice(game.legal_actions()))
        if len(found) == len(Decision) - 1:
            return found
    raise AssertionError(f"random play met only: {', '.join(found)}")


def on_the_table(action):
    """Where the choice's card lies among the characters and cities, if it does."""
    verb, card = action.split()[0], action.split()[-1]
    if verb == "target":
        coin = ".beautified" if "beautified" in action else ":not(.beautified)"
        return f'#seats .offered{coin}[title^="{CARDS[card].title}:"] >> nth=0'
    return f"#cast [data-key={card}]" if verb in ("pick", "discard", "name") else None


def test_every_kind_of_decision_and_every_city_can_be_reached_on_a_phone_both_ways_up(browser, site):
    with watched(new_page(browser, "phone", reduced_motion="reduce")) as page:
        for number, (kind, game) in enumerate(games_at_each_decision().items()):
            person = Person(site, saved_table(site.folder, game, NAMES, number)[game.actor])
            page.goto(site.url + person.link)
            legal = [str(action) for action in game.legal_actions()]
            for width, height in (SIZES["sideways"], SIZES["phone"]):
                page.set_viewport_size({"width": width, "height": height})
                decision = next_decision(page)
                assert (decision["decision"], set(decision["actions"])) == (kind, set(legal))
                page.evaluate(
                    "[...player.choices(), ...document.querySelectorAll('#seats .city')].forEach(player.reach)"
                )
            if card := on_the_table(legal[-1]):
                page.dispatch_event(card, "click")
            page.dispatch_event("[data-confirm]" if card else f'#dock [data-action="{legal[-1]}"]', "click")
            page.evaluate("document.getElementById('end-anyway')?.click()")
            page.wait_for_selector(f"#dock:not([data-ticket='{decision['ticket']}'])")
            assert person.replay().actions[len(game.history) :] == legal[-1:], kind


def test_with_eight_players_a_laptop_shows_every_city_at_once(pages, site):
    with watched(pages["desktop"]) as page:
        cities = ["manor castle", "tavern market", "temple church", "watchtower prison"] * 2
        game = Game.from_position({"players": [{"city": city.split()} for city in cities]})
        page.goto(site.url + saved_table(site.folder, game, NAMES)[game.actor])
        next_decision(page)
        assert page.evaluate("table.scrollHeight <= table.clientHeight && choices.scrollHeight <= choices.clientHeight")
        assert serious_problems(page) == []


def test_tapping_a_card_only_reads_it_and_a_double_tap_moves_once(pages, site):
    with watched(pages["phone"]) as page:
        own = {"gold": 9, "hand": ["keep"], "characters": ["warlord"]}
        ada, _ = sit(page, site, [own, {"city": ["tavern"]}])
        box = page.locator("[data-action='gather gold']").bounding_box()
        page.evaluate("window.setTimeout = () => {}")  # However slow this machine, the second tap comes in time.
        page.touchscreen.tap(box["x"] + 30, box["y"] + 20)
        page.wait_for_selector("#dock[data-ticket='1']")
        page.touchscreen.tap(box["x"] + 30, box["y"] + 20)
        page.reload()
        for action, card in (
            ("use warlord", "#hand .face"),
            ("seat +1", "#seats .plot:has(svg)"),
            (None, ".plot.offered"),
        ):
            ticket = next_decision(page)["ticket"]
            page.tap(card)
            assert (page.locator("dialog .card").count(), ada.state()["ticket"]) == (1, int(ticket))
            if action:
                page.tap("dialog header button")
                click(page, action)
                page.wait_for_selector(f"#dock:not([data-ticket='{ticket}'])")
        assert serious_problems(page) == []
        page.tap("dialog :text('Destroy the Tavern')")
        page.wait_for_selector(".ruin")
        assert ada.replay().actions == ["gather gold", "use warlord", "seat +1", "target tavern"]


def test_a_digit_is_a_rank_and_a_key_pressed_twice_moves_once(browser, site):
    with watched(new_page(browser, "desktop")) as page:
        own = {"gold": 9, "hand": ["manor"], "characters": ["thief"]}
        ada, _ = sit(page, site, [own, {}], deck=["castle", "palace"])
        page.add_init_script("Object.defineProperty(Event.prototype, 'timeStamp', { get: () => 1000 })")  # all at once
        page.reload()
        decision = next_decision(page)
        for key in "4dj":
            page.keyboard.press(key)
            decision = next_decision(page, decision)
        assert page.locator("[aria-keyshortcuts=J]").get_attribute("data-action") == "build manor"
        for key in "jcj":
            page.keyboard.press(key)
        assert "Rank 8 cannot touch the Keep" in page.inner_text("dialog")
        assert serious_problems(page) == []
        assert ada.replay().actions == ["name king", "gather cards", "choose castle"]


def test_ending_a_turn_offers_the_income_that_would_be_lost(pages, site):
    with watched(pages["phone"]) as page:
        ada, _ = sit(page, site, [{"city": ["manor", "castle"], "characters": ["king"]}, {}])
        page.tap("[data-action='gather gold']")
        page.tap("[data-action='end turn']")
        page.tap("dialog :text('Take income: +2 gold')")
        page.wait_for_selector("#dock[data-ticket='2']")
        page.tap("[data-action='end turn']")
        page.wait_for_selector("#dock[data-ticket='3']")
        assert ada.replay().actions == ["gather gold", "take income", "end turn"]


def test_a_hint_says_when_choices_are_level(pages, site):
    with watched(pages["desktop"]) as page:
        city = ["manor", "castle", "palace", "temple", "church", "cathedral", "harbor", "fortress"]
        sit(page, site, [{"city": city, "completed": "first", "characters": ["warlord"]}, {}])  # Nothing can lose it.
        next_decision(page)
        page.keyboard.press("h")
        assert "These choices are level" in page.inner_text("#advice")
        assert page.locator("[data-action]:not(.best)").count() == 0
        assert serious_problems(page) == []


def test_an_error_goes_with_the_next_good_move_and_back_outlasts_a_restart(pages, tmp_path, monkeypatch):
    with watched(pages["desktop"]) as page:
        with serving(tmp_path) as site:
            sit(page, site, [{"gold": 5, "characters": ["warlord"]}, {"city": ["tavern"]}])
            with full_disk(monkeypatch):
                click(page, "use warlord")
                page.wait_for_selector("#problem:has-text('cannot be saved')")
            click(page, "use warlord")
            click(page, "seat +1")
            page.wait_for_selector("#dock[data-decision=rank8_district]")
            assert page.inner_text("#problem") == ""
        page.wait_for_selector("#problem:has-text('does not answer')")
        with serving(tmp_path, port=site.port):
            page.wait_for_selector("#problem", state="hidden")
            page.click("#back")
            page.wait_for_selector("#dock[data-decision=rank8_seat]")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_the_round_is_shown_step_by_step_where_it_lands(browser, site, motion):
    own = {"gold": 3, "city": ["tavern"], "characters": ["magician"]}
    others = [{"gold": 0, "characters": [name]} for name in ("assassin", "thief", "warlord")]
    with watched(new_page(browser, "desktop", reduced_motion=motion)) as page:
        _, ben, cy, di = sit(page, site, [own, *others])
        page.wait_for_selector("#question:has-text('Waiting for Ben')")
        page.select_option("#pace", "fast")
        page.evaluate("player.listen()")
        for person, ability in ((ben, "name king"), (cy, "name magician")):
            for action in (ability, "gather gold", "end turn"):
                person.move(action=action)
        click(page, "gather gold")
        click(page, "end turn")
        page.wait_for_selector("#question:has-text('Waiting for Di')")
        for action in ("use warlord", "seat +1", "target tavern"):
            di.move(action=action)
        page.wait_for_selector("#dock[data-showing=waiting]:has(.alerts:has-text('destroys'))")
        told = {line.pop("line"): line for line in page.evaluate("player.told")}
        calls = [name for line in told.values() for name in line["called"]]
        assert list(dict.fromkeys(calls)) == [CARDS[name].title for name in Game().cast]
        assert told["Ben kills the King."]["struck"] == ["King"]
        assert told["The King was killed, so it has no turn."]["called"] == ["King"]
        assert told["Cy gathers 2 gold."]["gold"] == [3, 2, 2, 0]
        assert told["Cy robs Ada of 3 gold."]["struck"] == ["Ada", "robbed of 3 gold"]
        assert told["Di destroys the Tavern of Ada."]["struck"] == ["Ada", "Tavern"]
        assert any(line["moving"] for line in told.values()) == (motion == "no-preference")
        assert serious_problems(page) == []


def test_the_others_moves_can_be_skipped(pages, site):
    with watched(pages["phone"]) as page:
        (ada,) = site.table(ADA, GREEDY, GREEDY, GREEDY)
        page.goto(site.url + ada.link)
        decision = next_decision(page)
        page.select_option("#pace", "slow")
        page.evaluate("window.setTimeout = (end, time) => time < 400 && end()")  # No line's pause ends by itself.
        click(page, decision["actions"][-1])
        page.wait_for_selector("#skip")
        assert page.locator("[data-action]").count() == 0
        assert serious_problems(page) == []
        page.tap("#skip")
        assert next_decision(page, decision)["decision"] == "turn"


def test_a_friend_who_does_not_come_or_loses_the_link_holds_nobody_up(pages, site, monkeypatch):
    with watched(pages["desktop"]) as host, watched(pages["phone"]) as guest:
        host.goto(site.url)
        host.check("#sizes [value='2']")
        host.select_option("#who-1", "")
        host.click("#start")
        invitation = host.input_value("dialog input")
        host.click("#enter")
        host.click("#friends")
        assert host.input_value("dialog input") == invitation
        assert serious_problems(host) == []
        host.click("dialog :text('Let a bot play')")
        host.wait_for_selector(".tag:text('a bot plays')")
        guest.goto(invitation)
        guest.fill("#name", HOSTILE)
        assert serious_problems(guest) == []
        guest.tap("#sit")
        host.wait_for_selector("dialog :text('is here')")
        guest.wait_for_selector(".tag:text('you')")
        lost, hand = guest.url, Person(site, guest.url.removeprefix(site.url)).state()["hand"]
        guest.evaluate("localStorage.clear()")
        guest.goto(invitation)
        guest.wait_for_selector("#problem:has-text('has been used')")
        monkeypatch.setattr(friends, "PATIENCE_SECONDS", -1)
        host.reload()
        host.click("#friends")
        host.click("dialog :text('new invitation')")
        invitation = host.input_value("dialog input")
        host.goto(invitation)
        host.wait_for_selector("#problem:has-text('you have another seat')")
        guest.goto(invitation)
        guest.tap("#sit")
        guest.wait_for_selector(".tag:text('you')")
        assert Person(site, guest.url.removeprefix(site.url)).state()["hand"] == hand
        guest.goto(lost)
        guest.wait_for_selector("#problem:has-text('leads to no seat')")


def test_the_lobby_speaks_to_players_follows_the_rule_set_and_remembers(pages, site):
    with watched(pages["desktop"]) as page:
        page.goto(site.url)
        page.check("#sizes [value='5']")
        page.click("#house summary")
        page.select_option("#rules", "character_guide")
        page.select_option("#add-district", "map_room")
        page.fill("[data-district=map_room] [data-rule=copies]", "2")
        page.click("#start")
        page.wait_for_selector("#problem:has-text('The copies of the Map Room')")
        assert "_" not in page.inner_text("main")
        page.fill("[data-district=map_room] [data-rule=copies]", "0")
        assert page.inner_text("#problem") == ""
        page.click("#start")
        page.wait_for_url("**/seat/*")
        next_decision(page)
        assert page.locator("#cast li").count() == 9
        page.click("#guide")
        rules = page.inner_text("dialog")
        assert ("The Cardinal's income is in gold." in rules, "_" in rules) == (True, False)
        page.goto(site.url)
        page.click("#start")
        page.wait_for_url("**/seat/*")
        one, two = (Replay.load(file).options for file in site.folder.glob("game-*"))
        assert one == two

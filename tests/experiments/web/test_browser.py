import hashlib
import json
import random
import re
from contextlib import ExitStack, contextmanager
from itertools import accumulate
from pathlib import Path

import pytest

from citadels_env import Decision, Game, Replay
from citadels_env.catalogue.cards import CARDS
from citadels_env.render.questions import named_seat
from citadels_experiments.play.match import Match, SaveFile
from citadels_experiments.play.match.saving import MatchSeats
from tests.experiments.web.servers import ADA, BEN, GREEDY, Person, serving

pytestmark = pytest.mark.integration

WIDTHS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 800}}
HOSTILE = "<img src=x onerror='window.hacked=1'>"


@pytest.fixture(scope="module")
def pages(browser):
    """A page at each width. A new one for each test would take longer than the test."""
    pages = {}
    for width, size in WIDTHS.items():
        context = browser.new_context(viewport=size, has_touch=width == "phone", reduced_motion="reduce")
        context.add_init_script(path=Path(__file__).with_name("player.js"))
        context.set_default_timeout(300_000)
        pages[width] = context.new_page()
    return pages


@contextmanager
def watched(page):
    """The page must raise no error, run no name as code and call no other host."""
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: "Failed to load" in message.text or problems.append(message.text),
        "request": lambda request: request.url.startswith("http://127.0.0.1:") or problems.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    try:
        yield page
        assert (problems, page.evaluate("window.hacked"), page.locator("img").count()) == ([], None, 0)
    finally:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        page.goto("about:blank")


def next_decision(page, after=None):
    return page.evaluate("ticket => player.next(ticket)", after and after["ticket"])


def play(page, moves):
    return page.evaluate("moves => player.play(moves)", moves)


def sensible(actions, rng):
    return rng.choice(
        [a for a in actions if a.startswith("build")] or [a for a in actions if a != "end turn"] or actions
    )


def click(page, action):
    page.locator(f'#dock [data-action="{action}"]').first.click()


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
        (2, "phone", "illustrious_emissaries", 3),
        (4, "desktop", "devious_dignitaries", 3),
        (4, "phone", "first_game", None),
        (8, "desktop", "random", 3),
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


def games_at_each_decision():
    found, rng = {}, random.Random(0)
    for seed in range(1000):
        rules = {"starting_gold": 6, "starting_cards": 7}
        game = Game(seed, players=2 + seed % 3, cast="random", uniques="random", max_rounds=5, house_rules=rules)
        while not game.is_over:
            if game.decision not in found and len(game.legal_actions()) > 1:
                found[game.decision] = game.clone()
            game.step(rng.choice(game.legal_actions()))
        if len(found) == len(Decision) - 1:
            return found
    raise AssertionError(f"random play met only: {', '.join(found)}")


def saved_table(folder, number, game):
    """The game as a server would have left it, with a person in every seat. Returns its file and the mover's link."""
    tokens = [f"{number:012}{seat:032}" for seat in range(game.players)]
    seating = MatchSeats.of([None] * game.players, [hashlib.sha256(token.encode()).hexdigest() for token in tokens])
    file = SaveFile(folder / f"game-{number:012}.json", is_new=True)
    Match(
        game, [HOSTILE, "Ben", "A rather long name for a small screen", "Di"][: game.players], seating, {}, file
    ).save()
    file.close()
    return file.path, f"/seat/{tokens[game.actor]}"


def on_the_table(game, action):
    """Where the choice can be clicked among the characters, seats and cities, if it can."""
    verb, card = action.split()[0], action.split()[-1]
    if verb == "seat":
        return f"#seats > li:nth-child({named_seat(action, game.actor, game.players) + 1})"
    if verb == "target":
        coin = ".beautified" if "beautified" in action else ":not(.beautified)"
        return f'#seats .offered{coin}[title^="{CARDS[card].title}:"] >> nth=0'
    return f"#cast [data-key={card}]" if verb in ("pick", "discard", "name") else None


def test_every_kind_of_decision_fits_a_phone_and_can_be_clicked(pages, tmp_path):
    games = games_at_each_decision()
    with serving(tmp_path) as site, watched(pages["phone"]) as page:
        for number, (kind, game) in enumerate(games.items()):
            file, link = saved_table(tmp_path, number, game)
            page.goto(site.url + link)
            legal = [str(action) for action in game.legal_actions()]
            decision = next_decision(page)
            assert (decision["decision"], set(decision["actions"])) == (kind, set(legal))
            page.evaluate("player.choices().forEach(player.reach)")
            if on_the_table(game, legal[-1]):
                page.evaluate("document.getElementById('fold').click()")
            page.click(on_the_table(game, legal[-1]) or f'#dock [data-action="{legal[-1]}"]')
            page.wait_for_selector("#dock[data-ticket='1']")
            assert Replay.load(file).actions[len(game.history) :] == legal[-1:], kind


def test_keys_double_clicks_stale_tabs_hints_and_the_review(pages, tmp_path):
    with serving(tmp_path, hints="mcts,simulations=40") as site, watched(pages["desktop"]) as page:
        (ada,) = site.table(ADA, GREEDY, house_rules={"city_size": 2})
        page.goto(site.url + ada.link)
        decision = next_decision(page)
        page.locator("#dock [data-action]").first.dblclick(delay=200)
        decision = next_decision(page, decision)
        assert ada.state()["ticket"] == 1
        ada.move()  # in another tab
        page.keyboard.press("1")
        page.wait_for_selector("#problem:has-text('moved on')")
        decision = next_decision(page, decision)
        assert ada.state()["ticket"] == 2
        page.keyboard.press("h")
        page.wait_for_selector("#advice")
        assert page.locator("#dock .chance").count() == len(decision["actions"])
        page.keyboard.press("g")
        page.keyboard.press("1")
        assert "Rank 8 cannot touch the Keep" in page.inner_text("dialog")
        page.keyboard.press("Escape")
        assert ada.state()["ticket"] == 2
        while decision["decision"] != "game_over":
            for key in ["e"] if "end turn" in decision["actions"] else ["ArrowRight", "Enter"]:
                page.keyboard.press(key)
            decision = next_decision(page, decision)
        page.click("#review")
        page.wait_for_selector("#chances polyline", state="attached")
        page.keyboard.press("Escape")
        page.click("#watch")
        page.wait_for_selector("#step:has-text('step 0 of')")


def words_in(text):
    return re.sub(r"[^a-z]+", " ", text.lower().replace("'", ""))


def test_all_that_a_guests_browser_receives_holds_no_secret(pages, tmp_path):
    seed, rng, received = 7_654_321_987_654, random.Random(0), []
    table = [ADA, BEN, GREEDY, GREEDY]
    options = {"cast": "cunning_agents", "house_rules": {"city_size": 3}}
    with serving(tmp_path, hints="mcts,simulations=40", seed=seed) as site, watched(pages["phone"]) as page:
        ada, ben = site.table(*table, **options)

        def relay(route):
            reply = route.fetch(timeout=0)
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
        if '"scene"' in text:
            states += 1
            state = json.loads(text)
            length = state["log_start"] + len(state["log"])
            lines = [line[1].removesuffix(" That is you.") for line in state["log"]]
            assert lines == log[state["log_start"] : length]
            turn = positions[length].get("turn", {})
            revealed = turn.get("revealed") or [[]] * 4
            for seat in (0, 2, 3):
                assert {name for name, _ in state["scene"]["seats"][seat]["characters"]} <= {None, *revealed[seat]}
                assert not any(state["scene"]["seats"][seat]["drawn"])
            for card in state["scene"]["cast"]:
                assert card["holder"] in (None, 1) or card["name"] in revealed[card["holder"]]
    assert states > 10

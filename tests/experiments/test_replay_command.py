import json
import re
from dataclasses import replace

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_env import Game, Replay, play_game
from citadels_experiments.replay_page import render_page
from citadels_experiments.replay_page.scenes import scenes
from tests.experiments.command_line import run

HOSTILE = ["</script><script>window.hacked=1</script>", "<img src=x onerror='window.hacked=1'>", "[red]\x1b[2J{{7*7}}"]


def random_game(players, cast, seed=1, max_rounds=100):
    return play_game(
        [make_agent("random")] * players, seed, {"players": players, "cast": cast, "max_rounds": max_rounds}
    )


def page_data(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.DOTALL)[1])


def one_round(hand, deck, kept, signed, decoy, killed_holder="warlord", seed=0):
    """Seat 0 only watches, while seat 1 places warrants and draws."""
    players = [
        {"hand": ["manor"], "characters": ["merchant"]},
        {"hand": hand, "characters": ["magistrate"]},
        {"hand": ["tavern"], "characters": [killed_holder]},
        {"hand": ["church"], "characters": ["thief"]},
    ]
    cast = ["magistrate", "thief", "magician", "king", "bishop", "merchant", "architect", "warlord"]
    game = Game.from_position({"deck": deck, "players": players}, seed, cast=cast, uniques="cunning_agents")
    for action in ("gather cards", f"choose {kept}", f"name {signed}", f"name {decoy}", "name bishop", "end turn"):
        game.step(action)
    return Replay.from_game(game, notes={1: {"policy": dict.fromkeys([f"choose {card}" for card in deck], 0.5)}})


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    game = play_game([make_agent("greedy")] * 3, 5, {"players": 3})
    notes = {0: {"policy": {str(game.history[0]): 0.75, "pick king": 0.25}, "values": [0.1, 0.2, 0.7]}}
    path = tmp_path_factory.mktemp("replay") / "game.json"
    Replay.from_game(game, HOSTILE, notes).save(path)
    return path, game


def test_a_seats_page_and_text_are_the_same_whatever_the_others_secrets(tmp_path, capsys):
    one = one_round(["secret_vault", "palace"], ["castle", "temple"], "castle", "king", "architect")
    other = one_round(["harbor", "docks"], ["prison", "market"], "market", "architect", "king", "architect", seed=9)
    assert render_page(one, seat=0) == render_page(other, seat=0)
    assert render_page(one, seat=1) != render_page(other, seat=1)
    texts = []
    for replay in (one, other):
        replay.save(tmp_path / "game.json")
        texts.append(run(capsys, "replay", tmp_path / "game.json", "--seat", "0").out)
    assert texts[0] == texts[1]
    assert "Player 1 draws 2 cards." in texts[0]


@pytest.mark.parametrize(
    ("players", "cast"), [(2, "cunning_agents"), (3, "devious_dignitaries"), (7, "illustrious_emissaries")]
)
def test_each_scene_agrees_with_that_seats_view(players, cast):
    finished = random_game(players, cast, max_rounds=8)
    game = Game(finished.seed, **finished.options.as_dict())
    swaps = [event for event in finished.events() if event.kind == "theater_card"]
    steps = scenes(Replay.from_game(finished), range(players))
    for action, step in zip([None, *finished.history], steps, strict=True):
        if action is not None:
            game.step(action)
        truth = game.position()["players"]
        for seat, (table, cast_strip, _, _, *seats) in enumerate(step):
            view = game.view(seat)
            swapped = {card for event in swaps for card in event.seen_by(seat).secrets}
            known_hands, hand_sizes, revealed = view.known_hands, view.hand_sizes, view.revealed
            assert not table["top"]
            for other, shown in enumerate(seats):
                assert list(filter(None, shown["hand"])) == known_hands[other]
                assert len(shown["hand"]) == hand_sizes[other]
                characters = {name for name, _ in shown["characters"] if name}
                assert characters <= set(truth[other]["characters"])
                assert other == seat or characters <= {*revealed[other], *swapped}
            for card in cast_strip:
                assert "signed warrant" not in card["marks"] or view.signed_warrant == card["name"]
                assert "real threat" not in card["marks"] or view.real_threat == card["name"]
    assert [shown["score"] for shown in seats] == game.scores


def test_a_replay_of_other_rules_still_shows(saved, tmp_path, capsys):
    path, game = saved
    replace(Replay.load(path), env_version=99).save(tmp_path / "old.json")
    result = run(capsys, "replay", tmp_path / "old.json", "--html", tmp_path / "old.html")
    assert (result.status, "version 99" in result.err) == (0, True)
    data = page_data((tmp_path / "old.html").read_text())
    assert [data["pool"][index]["score"] for index in data["steps"][-1][0][4:]] == game.scores
    assert run(capsys, "replay", tmp_path / "old.json", "--check").status == 2


def test_the_text_tells_the_whole_game_and_keeps_names_as_text(saved, capsys):
    path, game = saved
    result = run(capsys, "replay", path, "--check")
    assert result.status == 0
    assert result.out.count("reveals the") == sum(event.kind == "reveal" for event in game.events())
    assert "75%" in result.out
    assert "[red]\\x1b[2J{{7*7}}" in result.out
    assert "\x1b" not in result.out


def test_mistakes_exit_2_and_replace_no_file(saved, tmp_path, capsys):
    path, _ = saved
    before = path.read_bytes()
    (tmp_path / "cut.json").write_bytes(before[: len(before) // 2])
    for arguments, cause in [
        ([tmp_path / "none.json"], "cannot read"),
        ([tmp_path / "cut.json"], "not valid JSON at step"),
        ([path, "--seat", "3"], "a seat from 0 to 2"),
        ([path, "--html", path], "not a replay page"),
        ([path, "--html", path / "page.html"], "cannot write"),
    ]:
        result = run(capsys, "replay", *arguments)
        assert (result.status, cause in result.err) == (2, True)
    assert path.read_bytes() == before
    for _ in range(2):
        assert run(capsys, "replay", path, "--html", tmp_path / "page.html", "--seat", "1").status == 0
    assert page_data((tmp_path / "page.html").read_text())["viewers"] == [1]


@pytest.mark.integration
@pytest.mark.parametrize("players", [2, 8])
def test_the_page_in_a_browser(browser, tmp_path, players):
    game = random_game(players, "cunning_agents", max_rounds=4)
    names = [*HOSTILE, *"DEFGH"][:players]
    note = {"policy": {str(game.history[0]): 0.625}, "visits": {str(game.history[0]): 41}, "fault": HOSTILE[1]}
    (tmp_path / "game.html").write_text(render_page(Replay.from_game(game, names, {0: note}), title=HOSTILE[0]))
    page, problems, requests = browser.new_page(), [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "game.html").as_uri())

    def press(key):
        page.keyboard.press(key)
        return int(page.inner_text("#step").split()[1])

    assert page.locator("#seats .back").count() == 0
    assert press("ArrowRight") == 1
    assert all(text in page.inner_text("#move") for text in ("62.5%", "41", HOSTILE[1]))
    assert (press("ArrowLeft"), press("ArrowLeft")) == (0, 0)
    page.select_option("#viewer", index=1)
    assert page.locator("#seats > li").first.locator(".back").count() == 0
    assert page.locator("#seats .back").count() == 4 * (players - 1)
    assert press("Shift+ArrowRight") > 0
    assert "reveals" in page.inner_text("#log")
    press("PageDown")
    assert "Round 2" in page.inner_text("#status")
    for key in np.random.default_rng(0).choice(["v", "Shift+ArrowRight", "ArrowRight", "ArrowLeft"], 30):
        press(key)
    assert press("End") == len(game.history)
    assert page.locator("#seats .score b").all_inner_texts() == [str(score) for score in game.scores]
    assert "wins" in page.inner_text("#status")
    assert page.locator("#chart polyline:not(.future)").count() == players
    page.click("#play")
    page.wait_for_selector("#step:text('step 1 of')")
    assert page.locator("#seats .name").nth(1).text_content() == HOSTILE[1]
    assert page.evaluate("window.hacked") is None
    assert page.locator("img").count() == 0
    assert problems == []
    assert requests == [(tmp_path / "game.html").as_uri()]

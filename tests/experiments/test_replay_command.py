import json
import re
from dataclasses import replace

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_env import Game, Replay, play_game
from citadels_experiments.play.display.words import seat_names
from citadels_experiments.play.replay_page import render_page
from citadels_experiments.play.replay_page.scenes import scenes
from tests.experiments.accessibility import serious_problems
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


def last_table(replay):
    *_, ((table, *_),) = scenes(replay, [None])
    return table


@pytest.mark.parametrize("is_old", [False, True])
def test_a_forfeited_seat_does_not_win(saved, tmp_path, capsys, is_old):
    _, game = saved
    names, step = ["A", "B", "C"], [frame.seat for frame in Replay.from_game(game).frames[1:]].index(game.winner)
    note = {"fault": f"{names[game.winner]} raised KeyError"} | ({} if is_old else {"forfeits": [game.winner]})
    replay = Replay.from_game(game, names, {step: note})
    second = max((seat for seat in range(3) if seat != game.winner), key=game.scores.__getitem__)
    table = last_table(replay)
    assert (table["winner"], table["ending"]["order"][-1]) == (second, game.winner)
    replay.save(tmp_path / "game.json")
    for shown in (run(capsys, "replay", tmp_path / "game.json").out, render_page(replay, seat=second)):
        assert f"{names[game.winner]} forfeited" in shown
        assert f"{names[second]} wins" in shown
        assert f"{names[game.winner]} wins" not in shown


def test_a_game_that_the_limit_on_rounds_ended_says_so(saved):
    remarks = last_table(Replay.from_game(random_game(4, "first_game", max_rounds=2)))["ending"]["remarks"]
    assert "The limit on rounds ended the game after round 2." in remarks
    assert "limit" not in str(last_table(Replay.load(saved[0]))["ending"])


def test_with_two_players_only_what_was_in_neither_pack_is_not_offered():
    game = Game(1, players=2, crown=0)
    first_pack = {str(action).removeprefix("pick ") for action in game.legal_actions()}
    for _ in range(3):  # a pick, and the rival's pick and discard
        game.step(game.legal_actions()[0])
    *_, ((_, cast, *_),) = scenes(Replay.from_game(game), [0])
    places = {card["name"]: card["place"] for card in cast if card["holder"] is None}
    assert {name for name in places if places[name] == "not offered"} == set(game.cast) - first_pack
    assert sorted(places.values()) == ["in the pack"] * 4 + ["not offered"] + ["passed on"] * 2


def test_the_page_and_the_text_show_the_house_rules(tmp_path, capsys):
    rules = {"city_size": 3, "districts": {"tavern": {"cost": 2, "points": 5}}}
    players = [{"city": ["tavern"], "characters": ["king"]}, {}]
    replay = Replay.from_game(Game.from_position({"players": players}, house_rules=rules))
    for shown in (replay, replace(replay, env_version=99)):
        data = page_data(render_page(shown))
        seat = data["pool"][data["steps"][0][0][4]]
        assert (data["cards"]["tavern"]["number"], seat["score"], seat["vacant"]) == (2, 5, 2)
        assert "Tavern: cost 2, points 5" in data["changes"][0]
    replay.save(tmp_path / "game.json")
    assert "Tavern (trade 2, scores 5)" in run(capsys, "replay", tmp_path / "game.json").out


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


def test_long_names_are_told_apart_by_where_they_differ():
    long = "champion,checkpoint=runs/a_long_study_of_rates/rate-{}/model,simulations={}"
    cases = [(rate, count) for rate in ("0.1", "0.3") for count in (200, 800)]
    for name, (rate, count) in zip(seat_names([long.format(*case) for case in cases]), cases, strict=True):
        assert (name[:8], rate in name, name.endswith(f"={count}")) == ("champion", True, True)
        assert len(name) < 45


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

    cards_shown = page.locator("#seats [data-key^='hand ']")
    assert cards_shown.count() == 4 * players
    assert press("ArrowRight") == 1
    assert all(text in page.inner_text("#move") for text in ("62.5%", "41", "fresh search", HOSTILE[1]))
    assert serious_problems(page) == []
    assert (press("ArrowLeft"), press("ArrowLeft")) == (0, 0)
    page.select_option("#viewer", index=1)
    assert cards_shown.count() == page.locator("#seats [data-key^='hand 0']").count() == 4
    assert page.locator("#chart .future").count() == 0
    assert press("Shift+ArrowRight") > 0
    assert page.url.endswith(f"#step={press('Shift')}&seat=0")
    assert "reveals" in page.inner_text("#log")
    press("PageDown")
    assert "Round 2" in page.inner_text("#status")
    for key in np.random.default_rng(0).choice(["v", "Shift+ArrowRight", "ArrowRight", "ArrowLeft"], 30):
        press(key)
    assert press("End") == len(game.history)
    assert page.locator("#seats .score b").all_inner_texts() == [str(score) for score in game.scores]
    assert "wins" in page.inner_text("#status")
    assert page.locator("#chart polyline:not(.future)").count() == players
    assert page.locator("#log li").count() == len(Replay.from_game(game).sentences())
    page.focus("#cast button >> nth=0")
    page.keyboard.press("Enter")
    assert "Gather, then name another character" in page.inner_text("dialog")
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 390, "height": 700})
    assert all(0 < page.locator(part).bounding_box()["y"] < 700 for part in ("#move", "#next"))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.click("#first")
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Pause"
    page.wait_for_selector("#step:not(:has-text('step 0 of'))")
    assert page.locator("#seats .name").nth(1).text_content() == HOSTILE[1]
    assert page.evaluate("window.hacked") is None
    assert page.locator("img").count() == 0
    assert problems == []
    assert requests == [(tmp_path / "game.html").as_uri()]

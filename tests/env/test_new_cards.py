"""The recipe in CONTRIBUTING.md is applied, as written, to a copy of the source, where the checks then run."""

import json
import re
import shutil

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_env import ACTIONS, Character, Game, Replay, reference
from citadels_env.render.questions import question
from tests.env import frozen
from tests.env.table import cast_with, uniques_with
from tests.project import DOCS, ROOT, SAMPLES, run_python

pytestmark = pytest.mark.integration

OPTIONS = {
    "cast": [name.replace("merchant", "bard") for name in cast_with([], 4)],
    "uniques": ["mint", *uniques_with([])[:13]],
}


def follow_the_recipe(package):
    """In each block, a comment names the file, and an added line goes below the line before it."""
    recipe = (ROOT / "CONTRIBUTING.md").read_text("utf-8").partition("## Adding a card")[2].partition("\n## ")[0]
    files = set()
    for block in re.findall(r"^ *```diff\n(.*?)^ *```", recipe, re.DOTALL | re.MULTILINE):
        for name, edits in re.findall(r"^# (\S+)\n((?:[ +].*\n)+)", block, re.MULTILINE):
            path = package / name
            lines, place = path.read_text("utf-8").splitlines() if path.exists() else [], 0
            for edit in edits.splitlines():
                if edit.startswith("+"):
                    lines.insert(place, edit[1:])
                    place += 1
                else:
                    place = lines.index(edit[1:], place) + 1
            path.write_text("\n".join(lines) + "\n", "utf-8")
            files.add(name)
    return files


def test_a_character_and_a_district_can_be_added_by_the_recipe(tmp_path):
    shutil.copytree(ROOT / "citadels_env", tmp_path / "citadels_env", ignore=shutil.ignore_patterns("__pycache__"))
    assert len(follow_the_recipe(tmp_path / "citadels_env")) == 7
    program = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); from {__name__} import check_all; check_all()"
    done = run_python("-c", program, NUMBA_DISABLE_JIT="1")
    assert done.returncode == 0, done.stderr
    assert done.stdout.split() == [name for name in globals() if name.startswith("check_that")]


def check_all():
    for name, check in globals().items():
        if name.startswith("check_that"):
            check()
            print(name)


def table():
    bard = {"characters": ["bard"], "gold": 1, "hand": ["mint", "temple"]}
    others = [{"gold": 0}, {"gold": 4, "city": ["tavern"]}, {"gold": 2, "characters": ["warlord"]}]
    return Game.from_position({"players": [bard, *others]}, **OPTIONS)


def play(game, actions):
    for action in actions.split(", "):
        game.step(action)
        assert game.legal_actions() == sorted(game.legal_actions())
    return [str(action) for action in game.legal_actions()]


def check_that_nothing_released_has_changed():
    released = json.loads((SAMPLES / "frozen_v0.json").read_text("utf-8"))
    added = "pick bard, discard bard, name bard, use bard, build mint, choose mint, target mint, target beautified mint"
    assert [str(action) for action in ACTIONS] == [*released["numbering"]["actions"], *added.split(", "), "use mint"]
    first_game = released["tables"][2]
    for encoding, shapes in first_game["shapes"].items():
        assert frozen.observed(encoding, first_game["options"], shapes) == first_game["observed"][encoding]
    assert frozen.played("heuristic", first_game["options"], 2) == first_game["played"]["two of heuristic"]


def check_that_the_bard_takes_a_coin_from_the_opponent_chosen():
    game = table()
    assert play(game, "use bard") == ["seat +2", "seat +3"]
    assert game.decision == "bard_seat"
    assert question(game.view(0), "ABCD") == "Bard seat?"
    assert game.view(1).sample_world(0).legal_actions() == game.legal_actions()
    assert play(game, "seat +2") == ["gather gold", "gather cards"]
    assert game.stashes == [2, 0, 3, 2]


def check_that_the_mint_yields_a_coin_once_a_turn_and_scores_two_more():
    game = table()
    assert play(game, "gather gold") == ["build temple", "end turn", "use bard", "build mint"]
    assert play(game, "build mint") == ["end turn", "use bard", "use mint"]
    assert play(game, "use mint") == ["end turn", "use bard"]
    assert (game.stashes[0], game.scores[0]) == (1, 3 + 2)
    assert play(game, "end turn, use warlord, seat +1") == ["target mint"]
    play(game, "target mint")
    assert (game.cities[0], game.stashes[3]) == ([], 0)
    assert Replay.from_game(game).rerun().position() == game.position()
    assert "Mint" in Replay.from_game(game).sentences()[-1]
    assert "`mint`" in reference.refreshed((DOCS / "cards.md").read_text("utf-8"))


def check_that_bots_and_the_shipped_network_finish_games_with_them():
    bots, rng = [make_agent(name) for name in ("heuristic", "ppo", "greedy", "random")], np.random.default_rng(0)
    asked = table()
    asked.step("use bard")
    for bot in (*bots, make_agent("mcts", simulations=3)):
        assert bot.act(asked.view(0), rng) in asked.legal_actions()
    for lineup in (bots, [bots[1], bots[0], *bots[2:]]):  # Each starts with both cards.
        game = Game.from_position(table().position(), **OPTIONS, house_rules={"city_size": 4})
        while not game.is_over:
            game.step(lineup[game.actor].act(game.view(game.actor), rng))
        assert any(game.completed)
    assert make_agent("heuristic", weights={"pick_bard": 5}).parameters[-1] == 5
    assert len(Character) == 28


def test_a_card_left_half_added_is_named_at_import(tmp_path):
    shutil.copytree(ROOT / "citadels_env", tmp_path / "citadels_env", ignore=shutil.ignore_patterns("__pycache__"))
    follow_the_recipe(tmp_path / "citadels_env")
    program = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import citadels_env"
    for name, line, message in [
        ("characters/bard.py", "\nquestion(", "no card handles Decision.BARD_SEAT"),
        ("actions.py", "\nadd_card(Character.BARD", "the bard has no actions"),
    ]:
        path = tmp_path / "citadels_env" / "engine" / name
        path.write_text(path.read_text("utf-8").replace(line, "\n# "), "utf-8")
        assert message in run_python("-c", program, NUMBA_DISABLE_JIT="1").stderr

import io
import os
import re
import shutil
import signal
import sys
import time
from pathlib import Path

import numpy as np
import pexpect
import psutil
import pytest

from citadels_agents.specs import BotSpec
from citadels_env import Decision, Game, Replay
from citadels_env.render.questions import QUESTIONS, question
from citadels_experiments.play.display.terminal import make_console
from citadels_experiments.play.match import SaveFile
from citadels_experiments.play.terminal import menu, screen, typed
from citadels_experiments.play.terminal.dialogue import Dialogue
from citadels_experiments.play.terminal.opening import new_match, player
from citadels_experiments.referee.jobs import Limits
from tests.experiments.command_line import in_terminal, run
from tests.experiments.web.servers import full_disk
from tests.project import SAMPLES

SAMPLE = SAMPLES / "saved_game_v1.json"
QUICK = ["--bot", "greedy", "--hints", "greedy", "--seed", "3"]
NAMES = list("ABCDEFGH")


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def play(lines, *options):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return run(capsys, "play", *options)

    return play


def converse(game, path, adviser):
    match = new_match(game, 0, "Me", ["greedy"], SaveFile(path, is_new=False), Limits())
    Dialogue(match, player(BotSpec.parse(adviser), game, 0, Limits()), make_console()).run()
    match.file.close()
    return match


def test_every_decision_has_a_question():
    assert set(QUESTIONS) == {decision.name.lower() for decision in Decision} - {"game_over"}


def test_every_menu_of_random_games_can_be_shown_and_typed():
    rng, console, seen = np.random.default_rng(0), make_console(), set()
    for seed in range(28):
        game = Game(seed, players=2 + seed % 7, cast="random", uniques="random", max_rounds=12)
        while not game.is_over:
            if (game.decision, game.called) not in seen:
                seen.add((game.decision, game.called))
                view = game.view(game.actor)
                choices = menu.choices(view, NAMES)
                assert [typed.meant(choice.words.upper(), choices) for choice in choices] == choices
                console.print(screen.table(view, NAMES), screen.menu(question(view, NAMES), choices))
            game.step(int(rng.choice(game.legal_actions())))
    assert len({decision for decision, _ in seen}) >= 30


def test_typing_mistakes_hints_and_resuming_leave_the_game_as_it_was(play):
    assert play(["1"] * 30, *QUICK, "--save", "plain.json").status == 0
    noise = ["", "0", "99", "-1", "1.5", "²", "9" * 5000, "kign", "\x1b[A", "[/bold]", "back", "hint", "? zzz", "?keep"]
    noise += ["help", "guide", "log", "table", "save", "save plain.json", "save plain.json/x", "save \0"]
    result = play([*["1"] * 9, *noise, "1", "quit"], *QUICK, "--save", "noisy.json")
    assert "would choose" in result.out
    assert "Rank 8 cannot touch the Keep" in result.out
    assert "plain.json already exists" in result.out
    assert play(["1"] * 20, "--resume", "noisy.json", "--hints", "greedy").status == 0
    assert Replay.load("noisy.json").actions == Replay.load("plain.json").actions


def test_the_screen_and_hints_do_not_depend_on_secrets(tmp_path, monkeypatch, capsys):
    screens = []
    for hand, character in ((["palace", "keep"], "king"), (["temple", "docks"], "bishop")):
        players = [{"gold": 3, "hand": ["manor"], "characters": ["thief"]}, {"hand": hand, "characters": [character]}]
        monkeypatch.setattr(sys, "stdin", io.StringIO("log\ngold\ntable\nhint\n"))
        converse(Game.from_position({"players": players, "deck": hand[:1]}), tmp_path / "game.json", "heuristic")
        screens.append(capsys.readouterr().out)
    assert screens[0] == screens[1]
    assert re.search(r"build Manor \(noble 3\) +-3 gold", screens[0])


@pytest.mark.parametrize(
    ("bot", "measures", "hinted"),
    [
        ("heuristic", set(), r"would choose \d"),
        ("mcts,simulations=20", {"visits", "values"}, r"\): \d+ visits, value [01]\.\d\d"),
        ("champion,simulations=20", {"visits", "values"}, r"\): \d+ visits, value [01]\.\d\d"),
        ("ppo", {"policy"}, r"\): \d+%"),
    ],
)
def test_a_bots_numbers_show_in_hints_and_are_recorded(play, bot, measures, hinted):
    result = play(["hint", *["1"] * 6], "--bot", bot, "--hints", bot, "--seed", "3", "--save", "game.json")
    assert re.search(hinted, result.out), result.err
    noted = [frame for frame in Replay.load("game.json").frames[1:] if frame.note]
    assert {key for frame in noted for key in frame.note} == measures
    for frame in noted:
        if policy := frame.note.get("policy"):
            assert sum(policy.values()) == pytest.approx(1, abs=0.01)
        else:
            assert frame.note["visits"][frame.action] == max(frame.note["visits"].values())


def test_a_warlord_whose_only_target_is_his_own_can_go_back(tmp_path, monkeypatch):
    game = Game.from_position({"players": [{"city": ["tavern"], "characters": ["warlord"]}, {}]})
    monkeypatch.setattr(sys, "stdin", io.StringIO("warlord\n1\nback\nback\ngather gold\n"))
    match = converse(game, tmp_path / "game.json", "greedy")
    assert Replay.load(tmp_path / "game.json").actions[0] == "gather gold"
    assert match.game.cities[0] == ["tavern"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_saved_game_of_each_version_plays_on_to_the_end(play, version):
    sample = Replay.load(shutil.copy(SAMPLES / f"saved_game_v{version}.json", "saved.json"))
    assert "wins with" in play(["1"] * 400, "--resume", "saved.json").out
    finished = Replay.load("saved.json")
    assert finished.rerun().is_over
    assert (finished.names, finished.actions[: len(sample.actions)]) == (sample.names, sample.actions)


def test_each_move_is_on_disk_before_the_next_question_and_no_second_terminal_gets_the_file(play, monkeypatch, capsys):
    moves, refusals = [], []

    def answer(prompt):
        moves.append(sum(frame.seat == 0 for frame in Replay.load("game.json").frames))
        if len(moves) == 4:
            os.symlink("game.json", "link.json")
            refusals.extend(run(capsys, "play", "--resume", name) for name in ("game.json", "link.json"))
            raise EOFError
        return "1"

    monkeypatch.setattr("builtins.input", answer)
    assert play([], *QUICK, "--players", "2", "--save", "game.json").status == 0
    assert moves == [0, 1, 2, 3]
    assert [(result.status, "another terminal" in result.err) for result in refusals] == [(2, True)] * 2
    assert sorted(os.listdir()) == ["game.json", "link.json"]


def test_a_saved_game_a_page_of_it_and_a_new_folder_are_the_owners_alone(play, capsys):
    assert play(["1", "save other.json", "1"], *QUICK, "--save", "mine/game.json").status == 0
    assert run(capsys, "replay", "other.json", "--html", "page.html").status == 0
    modes = [os.stat(name).st_mode & 0o777 for name in ("mine", "mine/game.json", "other.json", "page.html")]
    assert modes == [0o700, 0o600, 0o600, 0o600]


def test_a_move_that_cannot_be_saved_is_not_made(play, monkeypatch):
    def answers():
        with full_disk(monkeypatch):
            yield "2"
        yield from ("1", "quit")

    play(["1"], *QUICK, "--players", "2", "--save", "plain.json")
    lines = answers()
    monkeypatch.setattr("builtins.input", lambda _: next(lines))
    assert "cannot be saved (No space left" in play([], *QUICK, "--players", "2", "--save", "game.json").out
    assert Replay.load("game.json").actions == Replay.load("plain.json").actions


def test_back_is_still_open_after_resuming_and_income_left_behind_is_pointed_out(play, monkeypatch):
    game = Game.from_position({"players": [{"city": ["watchtower"], "characters": ["warlord"]}, {}]})
    monkeypatch.setattr(sys, "stdin", io.StringIO("gather gold\nwarlord\n1\n"))
    converse(game, Path("game.json"), "greedy")
    result = play(["back", "back"], "--resume", "game.json")
    assert Replay.load("game.json").actions == ["gather gold"]
    assert "You have not taken your income" in result.out


def test_a_small_variant_is_played_to_its_ordinary_end(play):
    result = play(["1"] * 20, *QUICK, "--variant", "tiny")
    assert ("wins with" in result.out, "cut short" in result.out) == (True, False)


def test_house_rules_are_played_shown_and_saved(play):
    Path("ours.yaml").write_text("starting_gold: 9\ndistricts:\n  Castle: {cost: 7}\n")
    result = play(["? castle"], *QUICK, "--house-rules", "ours.yaml", "--house-rules", "city_size=5,types_bonus=0")
    assert all(text in result.out for text in ("reaches 5 districts", "Your gold: 9", "Castle (noble 7)"))
    rules = {"starting_gold": 9, "city_size": 5, "types_bonus": 0, "districts": {"castle": {"cost": 7}}}
    assert Replay.load("citadels-game-1.json").options["house_rules"] == rules
    assert "Castle: cost 7" in play([], "--resume", "citadels-game-1.json").out


@pytest.mark.parametrize("bot", ["ppo,network=mine.py:Net", "greedy,base_url=http://127.0.0.1:9/v1"])
def test_a_saved_file_cannot_run_code_or_call_a_host_through_a_built_in_bot(play, bot):
    Path("saved.json").write_text(SAMPLE.read_text().replace('"bots":["greedy"]', f'"bots":["{bot}"]'))
    result = play([], "--resume", "saved.json")
    assert (result.status, "give --bot again" in result.err) == (2, True)


def test_a_users_bot_plays_but_a_saved_file_cannot_load_it(play):
    Path("mine.py").write_text(
        "class Bad:\n    def __init__(self, n): pass\n    def act(self, view, rng): return 1 / 0\n"
    )
    result = play(["1"] * 5, "--bot", "mine.py:Bad,n=2", "--hints", "greedy")
    assert (result.status, "ZeroDivisionError" in result.err, "--resume citadels-game-1.json" in result.out) == (
        2,
        True,
        True,
    )
    assert "give --bot again" in play([], "--resume", "citadels-game-1.json").err
    assert play(["1"], "--resume", "citadels-game-1.json", "--bot", "greedy").status == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--players", "9"], "from 2 to 8"),
        (["--seat", "4"], "0 to 3"),
        (["--cast", "king,thief"], "no character of rank 1"),
        (["--rules", "oficial"], "Did you mean 'official'?"),
        (["--bot", "gredy"], "Did you mean 'greedy'?"),
        (["--bot", "greedy", "--bot", "random"], "each of the 3 opponents"),
        (["--house-rules", "city_sise=8"], "Did you mean 'city_size'?"),
        (["--house-rules", "none.yaml"], "cannot read"),
        (["--resume", SAMPLE, "--house-rules", "city_size=8"], "--house-rules is fixed"),
        (["--save", SAMPLE], "already exists"),
        (["--resume", "none.json"], "cannot read"),
        (["--resume", SAMPLE, "--players", "3"], "fixed by the saved game"),
    ],
)
def test_a_mistaken_option_exits_2_and_writes_nothing(play, options, cause):
    result = play([], *options)
    assert (result.status, os.listdir()) == (2, [])
    assert cause in result.err


@pytest.mark.integration
def test_a_whole_game_in_a_terminal_with_interruptions(tmp_path):
    def start(*options):
        return in_terminal("play", *options, term="xterm")

    def follow_hint(child):
        child.sendline("hint")
        child.expect(r"would choose (\d+) ")
        number = child.match[1]
        child.expect("> ")
        child.sendline(number)

    path, steps = str(tmp_path / "game.json"), 0
    child = start("--players", "3", "--cast", "cunning agents", "--seed", "1", "--name", "Ada", "--save", path)
    for ending in (signal.SIGINT, signal.SIGHUP):
        for _ in range(5):
            child.expect("> ")
            follow_hint(child)
        child.expect("> ")
        # Python's `input` misses a signal that comes between its prompt and its read, until the next line.
        while psutil.Process(child.pid).status() != psutil.STATUS_SLEEPING:
            time.sleep(0.01)
        child.kill(ending)
        child.expect("To go on")
        child.expect(pexpect.EOF)
        assert child.wait() == 130
        assert steps < (steps := len(Replay.load(path).actions))
        child = start("--resume", path)
    child.delaybeforesend = None
    while child.expect(["> ", r"wins with (\d+) points"]) == 0:
        follow_hint(child)
    points = int(child.match[1])
    child.expect(pexpect.EOF)
    assert child.wait() == 0
    assert max(Replay.load(path).rerun().scores) == points


@pytest.mark.integration
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_game_in_the_middle_of_a_long_search(tmp_path, ending):
    path, options = tmp_path / "game.json", ["--players", "2", "--seed", "3", "--hints", "greedy"]
    child = in_terminal("play", *options, "--bot", "mcts,simulations=5000000", "--save", path, term="xterm")
    child.expect("> ")
    child.sendline("1")
    process = psutil.Process(child.pid)
    asked = process.cpu_times().user
    while process.cpu_times().user < asked + 1:
        time.sleep(0.1)
    child.kill(ending)
    child.expect("To go on", timeout=60)
    child.expect(pexpect.EOF, timeout=60)
    assert (child.wait(), len(Replay.load(path).actions)) == (130, 1)

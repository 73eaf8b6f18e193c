import json
from typing import Literal

import pytest

from citadels_experiments.config_files import MAX_BYTES, Settings, load_config, read_mapping
from citadels_experiments.errors import UserError


class Table(Settings):
    players: int = 4
    reward: Literal["win", "rank"] = "win"


class Config(Settings):
    games: int
    table: Table = Table()
    others: dict[str, Table] | None = None


CLEAN = "games: 10000\ntable:\n  players: 5\nothers:\n  café: {players: 2}\n"
MEANING = {"games": 10000, "table": {"players": 5}, "others": {"café": {"players": 2}}}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "config.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\t\n")),
        *(CLEAN.replace("  ", indent) for indent in ("\t", "\u00a0\u00a0")),
        *(CLEAN.replace("10000", number) for number in ("1e4", "1E+4", "1.0e4", "10_000", "010000")),
        json.dumps(MEANING, indent="\t"),
        json.dumps(MEANING, separators=(",", ":")),
    ],
)
def test_a_file_means_the_same_however_it_was_saved(saved, content):
    data = read_mapping(saved(content))
    assert data == MEANING
    assert type(data["games"]) is int


def test_keys_dates_and_times_stay_text(saved):
    data = read_mapping(saved('no: 2024-01-02\n7: 1:30\nrate: 3e-4\nface: "\\ud83d\\ude00"'))
    assert data == {"no": "2024-01-02", "7": "1:30", "rate": 0.0003, "face": "\U0001f600"}


def test_merged_keys_may_be_replaced(saved):
    assert read_mapping(saved("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}"))["b"] == {"x": 1, "y": 3}


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 30))
ALIAS_TOWER = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 99))
REFUSED = {
    "repeated": ("games: 1\ngames: 2", "line 2: the key 'games' is repeated"),
    "unknown": ("gmaes: 1", "unknown key 'gmaes'. Did you mean 'games'?"),
    "unknown inside": ("games: 1\nothers: {a: {player: 1}}", "others.a: unknown key 'player'. Did you mean 'players'?"),
    "text for number": ("games: many", "games: should be a valid integer, but found 'many'"),
    "boolean for number": ("games: yes", "games: should be a number"),
    "misspelt choice": ("games: 1\ntable: {reward: rnak}", "Did you mean 'rank'?"),
    "missing": ("table: {}", "games: this key is required"),
    "newer": ("version: 2\ngames: 1", "has version 2"),
    "empty": ("", "empty"),
    "list": ("- 1", "expected lines of `key: value`"),
    "a Markdown fence": ("```yaml\ngames: 1\n```", "line 1: while scanning for the next token, found character '`'"),
    "unclosed": ("games: [1", "line 1"),
    "mixed indents": ("table:\n  players: 1\n\treward: win", "line 3: indented with a tab"),
    "python tag": ("games: !!python/name:os.getcwd", "is not supported"),
    "binary": (b"\x89PNG\x1a\x00\x81", "save the file as UTF-8"),
    "Windows-1250": ("games: 1\nothers: {Łukasz: {}}".encode("cp1250"), "line 2 is not Unicode text; save the file as"),
    "Windows-1251": ("games: 1\nothers: {Иван: {}}".encode("cp1251"), "line 2 is not Unicode text; save the file as"),
    "oversized": ("#" * (MAX_BYTES + 1), "limit of 1,000,000 bytes"),
    "deep brackets": ("games: " + "[" * 100_000, "more than 32 levels"),
    "deep dashes": ("games:\n" + "- " * 100_000, "more than 32 levels"),
    "deep aliases": (ALIAS_TOWER, "more than 32 levels"),
    "cycle": ("games: &a [*a]", "without end"),
    "alias bomb": (ALIAS_BOMB, "more than 50,000 values"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_mistake_names_the_file_and_the_cause(saved, case):
    content, message = REFUSED[case]
    with pytest.raises(UserError) as caught:
        load_config(saved(content), Config)
    assert "config.yaml: " in str(caught.value)
    assert message in str(caught.value)


def test_an_override_changes_one_key_even_under_an_alias(saved):
    path = saved("games: 1\ntable: &t {players: 3}\nothers: {a: *t}")
    config = load_config(path, Config, ["games=2e3", "table.players=6"])
    assert (config.games, config.table.players, config.others["a"].players) == (2000, 6, 3)


@pytest.mark.parametrize("override", ["games", "games.x=1", "=1", "games=["])
def test_a_malformed_override_is_refused(saved, override):
    with pytest.raises(UserError, match="override"):
        load_config(saved("games: 1"), Config, [override])


def test_an_unknown_name_is_refused():
    with pytest.raises(UserError, match="no such file, and no shipped config"):
        load_config("nowhere", Config)

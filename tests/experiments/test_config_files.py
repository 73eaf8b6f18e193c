import json
from typing import Literal

import pytest

from citadels_env.common.overrides import laid_over
from citadels_experiments.commands._options import house_rules_from
from citadels_experiments.config_files import Settings, apply_overrides, load_config, read_mapping
from citadels_experiments.config_files.loading import MAX_BYTES
from citadels_experiments.config_files.sweeps import sweep_points
from citadels_experiments.errors import UserError
from citadels_experiments.tournament.config import TournamentConfig
from citadels_experiments.tuning.cma_es import TuneConfig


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
    "no colon": ("games: 1\ntable: {players:5}", "line 2: 'players:5' can be read as a key or as part of a value"),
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


def test_only_shipped_configs_of_the_right_kind_are_suggested():
    with pytest.raises(UserError, match=r"for another command\. The choices are: tune_heuristic\.$"):
        load_config("quickstart", TuneConfig)
    with pytest.raises(UserError, match="Did you mean 'quickstart'") as caught:
        load_config("quikstart", TournamentConfig)
    assert "tune_heuristic" not in str(caught.value) and "selfplay_quick" not in str(caught.value)


BASE = {"rules": {"size": 8, "districts": {"castle": {"cost": 5}}}, "network": {"type": "mlp", "hidden": [8, 8]}}


@pytest.mark.parametrize(
    ("key", "change", "result"),
    [
        ("rules", {"districts": {"keep": {}}}, {"size": 8, "districts": {"castle": {"cost": 5}, "keep": {}}}),
        ("rules", {"districts": None, "size": 9}, {"size": 9}),
        ("network", {"hidden": [4]}, {"type": "mlp", "hidden": [4]}),
        ("network", {"hidden": None}, {"type": "mlp", "hidden": None}),
        ("network", {"type": "mine", "depth": None}, {"type": "mine", "depth": None}),
    ],
)
def test_a_layer_an_override_and_a_sweep_merge_alike(key, change, result):
    before, wanted = json.dumps(BASE), BASE | {key: result}
    assert laid_over(BASE, {key: change}) == wanted
    assert apply_overrides(BASE, [f"{key}={json.dumps(change)}"]) == wanted
    assert [merged for _, merged in sweep_points(BASE, {key: [change, {}]}, 2)] == [wanted, BASE]
    assert json.dumps(BASE) == before


def test_an_override_can_take_a_key_out_or_empty_it():
    assert apply_overrides(BASE, ["rules=null", "network={}"]) == {"network": {}}


def test_house_rules_from_several_places_all_take_effect(tmp_path):
    (tmp_path / "a.yaml").write_text("city_size: 8\ndistricts: {Castle: {cost: 5}}")
    (tmp_path / "b.yaml").write_text("house_rules: {city_size: 9}\ndistricts: {manor: {cost: 1}}")
    given = [str(tmp_path / "a.yaml"), str(tmp_path / "b.yaml"), "{districts: {castle: {points: 6}}}", "first_bonus=5"]
    districts = {"castle": {"cost": 5, "points": 6}, "manor": {"cost": 1}}
    assert house_rules_from(given) == {"city_size": 9, "first_bonus": 5, "districts": districts}


@pytest.mark.parametrize(("beside", "message"), [("city_size: 9", "keep only one"), ("players: 5", "rule 'players'")])
def test_nothing_beside_the_house_rules_of_a_file_is_ignored(saved, beside, message):
    with pytest.raises(UserError, match=message):
        house_rules_from([str(saved("house_rules: {city_size: 8}\n" + beside))])

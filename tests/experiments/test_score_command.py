import json

import pexpect
import pytest

from citadels_agents import make_agent
from citadels_env import District, play_game
from tests.experiments.command_line import in_terminal, run
from tests.project import SAMPLES

SAMPLE = SAMPLES / "table_v1.yaml"
# Ana: 21 + five types 3 + first 4 + Statue 5. Björn: 28 + coin 1 + five types 3 + complete 2 + Map Room 3 + Museum 2
# + Secret Vault 3. Chen: 19 + Dragon Gate 2 + Treasury 4. Dara: 11 + Ivory Tower 5.
SAMPLE_SCORES = [33, 42, 25, 16]
SEVEN = "manor, castle, palace, tavern, market, docks, harbor"  # 22 points


@pytest.fixture
def score(tmp_path, capsys):
    def score(content, *options):
        (tmp_path / "table.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return run(capsys, "score", tmp_path / "table.yaml", "--json", *options)

    return score


def table(*players, **facts):
    seats = zip("ABCD", [*players, {}, {}, {}], strict=False)
    entries = [{"name": name, "city": []} | player for name, player in seats]
    return json.dumps({"players": entries, **facts})


def scores_and_winner(result):
    assert result.status == 0, result.err
    return json.loads(result.out)["scores"], json.loads(result.out)["winner"]


@pytest.mark.parametrize("entry", ["{gold: 2}", "{city: }", ""])
def test_a_forgotten_city_is_asked_for(score, entry):
    sheet = f"players:\n  A: {SEVEN}\n  C: Temple\n  D: Church\n  B: "
    result = score(sheet + entry)
    assert (result.status, "What has B built?" in result.err) == (2, True)
    assert scores_and_winner(score(sheet + "none")) == ([26, 1, 2, 0], 0)


def test_a_list_inside_braces_is_not_read_as_keys(score):
    result = score("players:\n  Ann: {city: Manor, Museum}\n  Ben: Castle")
    assert (result.status, "line 2: 'Museum' can be read as a key" in result.err) == (2, True)
    assert scores_and_winner(score("players:\n  Ann: {city: [Manor, Museum], museum: 0}\n  Ben: Castle")) == ([7, 4], 0)


def test_the_json_holds_the_notes(score):
    assert json.loads(score(table({"city": "manor, manor"})).out)["notes"] == [
        "No city is complete, so the table is scored as it stands.",
        "A has more than one Manor, which takes the Quarry or the Wizard.",
    ]


def test_the_sheet_lists_every_line(capsys):
    result = run(capsys, "score", SAMPLE)
    words = " ".join(result.out.split())
    for line in [
        "Ana 33 Districts 21",
        "Five types 3",
        "Completion 4",
        "Statue 5",
        "Haunted Quarter counts as military",
        "Beautified 1",
        "Completion 2",
        "Map Room 3",
        "Museum 2",
        "Secret Vault 3",
        "Björn wins with 42",
    ]:
        assert line in words
    assert "Note" not in result.err


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("'", "\u2019").encode(),
        lambda text: text.upper().encode(),
        lambda text: text.replace("Temple", "**Temple**").encode(),
        lambda text: text.replace("Ana", "Zoë", 1).replace("Ana", "Zoe\u0308").encode(),
        lambda text: text.replace(", ", "; ").replace("Harbor", "the harbour").encode(),
        lambda text: text.replace("gold: 4", 'gold: "4"').replace("crown: Ana", "crown: 0").encode(),
        lambda text: text.replace("Manor", "Manor (noble 3)").replace("Statue,", "Statue (3), and").encode(),
        lambda text: text.replace("beautified Church", "Church*").encode(),
        lambda text: text.replace("beautified ", "").replace("museum: 2", "museum: 2\n    beautified: church").encode(),
        lambda text: text.replace("- name: ", "").replace("\n    city", ":\n    city").encode(),
    ],
)
def test_a_file_scores_the_same_however_it_was_typed_and_saved(score, save):
    assert scores_and_winner(score(save(SAMPLE.read_text("utf-8")))) == (SAMPLE_SCORES, 1)


@pytest.mark.parametrize("players", range(2, 9))
def test_a_finished_games_position_scores_as_the_game_did(score, players):
    options = {"players": players, "cast": "random", "uniques": "random"}
    game = play_game([make_agent("random")] * players, players, options)
    assert scores_and_winner(score(json.dumps(game.position()))) == (game.scores, game.winner)


def test_every_unique_is_accepted_without_a_cast(score):
    counts = {"gold": 0, "hand": 0, "museum": 0}
    for district in list(District)[17:]:
        place = "hand" if district == District.SECRET_VAULT else "city"
        scores, winner = scores_and_winner(score(table(counts | {place: district.name.replace("_", " ")}, crown="B")))
        assert (scores[0] >= 2, winner) == (True, 0)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (table({"city": SEVEN}, {"city": "manor"}), ([26, 3, 0, 0], 0)),
        (table({"city": "statue"}, {"characters": "King"}), ([3, 0, 0, 0], 0)),
        (table({"city": "statue", "character": "patrician"}), ([8, 0, 0, 0], 0)),
        (table({"city": "castle"}, {"city": "manor"}, {"city": "manor"}), ([4, 3, 3, 0], 0)),
        (table({"city": "manor"}, {"city": "docks", "characters": "artist"}), ([3, 3, 0, 0], 1)),
        (table({"city": "manor", "characters": "none"}, {"city": "docks", "characters": "spy"}), ([3, 3, 0, 0], 1)),
        (
            table({"city": "manor", "characters": "warlord"}, {"city": "docks", "characters": "spy"}, killed="Warlord"),
            ([3, 3, 0, 0], 1),
        ),
    ],
)
def test_nothing_is_asked_that_makes_no_difference_or_can_be_deduced(score, content, expected):
    assert scores_and_winner(score(content)) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table({"city": SEVEN}, {"city": SEVEN}), "Who completed first?"),
        (table({"city": "imperial treasury"}), "How much gold does A have?"),
        (table({"city": "map room"}), "How many cards does A hold?"),
        (table({"city": "museum"}), "How many cards has A under the Museum?"),
        (table({"character": "king", "characters": "thief"}), "both given"),
        ("players:\n  Ann: Manor\n  hand: Castle, Palace\n  Ben: Temple", "'hand' can be read as a player"),
        (table({"city": "statue"}), "Who holds the crown?"),
        (table({"city": "manor", "characters": "king"}, {"city": "docks"}), "Which characters did B reveal"),
        (table({"city": "keep"}, {"hand": "keep"}), "2 copies of keep"),
        (table({}, {"city": "secret vault"}), "B: the secret_vault cannot be built"),
        (table({"city": "manor", "beautified": "castle"}), "A: beautified, but not in the city"),
        (table({"city": "manor", "museum": 2}), "A: there are cards under a museum"),
        (table({"city": "Cathedrall"}), "Did you mean 'cathedral'?"),
        (table({"gold": -1}), "A: gold"),
        (table({"hand": 60}, {"hand": 60}), "more cards than the box has"),
        (table({"characters": "king"}, {"characters": "emperor"}), "both hold rank 4"),
        (table({"city": SEVEN, "completed": "first"}, {"city": SEVEN, "completed": "first"}), "A and B are marked"),
        (table({"city": SEVEN, "completed": "later"}), "needs another city"),
        (table({"city": "manor"}, crown="Zoe"), "no player is 'Zoe'"),
        (table({"citty": "manor"}), "Did you mean 'city'?"),
        (table({"city": "manor"}, version=3), "version"),
        ("players: [{city: manor}]", "2 to 8 players"),
        ("crown: 0", "`players` must list"),
    ],
)
def test_an_impossible_or_undecided_table_gets_its_cause(score, content, cause):
    result = score(content)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.integration
def test_in_a_terminal_it_asks(tmp_path):
    (tmp_path / "table.json").write_text(table({"city": f"{SEVEN}, statue"}, {"city": f"{SEVEN}, map room"}))
    child = in_terminal("score", tmp_path / "table.json", term="dumb")
    for question, answer in [
        ("Who completed first", "C"),
        ("must be one of A and B", "a"),
        ("How many cards does B hold", "0"),
        ("Who holds the crown", "D"),
        ("Which characters did A reveal", "Thief"),
        ("Which characters did B reveal", "the bishop"),
    ]:
        child.expect(question)
        child.sendline(answer)
    child.expect("B wins with 29 points, level with A")  # 22 + 3 + 4 against 22 + 5 + 2
    child.expect(pexpect.EOF)
    assert child.wait() == 0

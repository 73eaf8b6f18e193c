"""What a seat's page is told."""

import random

import pytest

from citadels_agents import make_agent
from citadels_env import Decision, Game, Replay, play_game
from citadels_env.catalogue.presets import SWITCHES
from citadels_experiments.play.display.choices import obstacles
from citadels_experiments.play.display.guide import SWITCH_WORDS
from citadels_experiments.play.replay_page.scenes import scenes
from citadels_experiments.play.web.pages import SeatPage
from tests.env.secrets import with_other_secrets

NAMES = list("ABCDEFGH")


def state_of(game, seat):
    return SeatPage(game.view(seat), NAMES[: game.players]).state(0, can_go_back=False)


@pytest.mark.parametrize(
    ("players", "cast"), [(2, "cunning_agents"), (3, "devious_dignitaries"), (8, "ambitious_aristocrats")]
)
def test_a_page_shows_what_that_seats_replay_shows_whatever_the_secrets(players, cast):
    options = {"players": players, "cast": cast, "max_rounds": 5, "house_rules": {"starting_gold": 8}}
    finished = play_game([make_agent("random")] * players, 2, options)
    game, rng = Game(2, **options), random.Random(0)
    steps = scenes(Replay.from_game(finished, NAMES[:players]), [1])
    page = SeatPage(game.view(1), NAMES[:players])
    for action, ((table, cast, _, _, *seats),) in zip([None, *finished.history], steps, strict=True):
        if action is not None:
            game.step(action)
            page.see(game.view(1))
        assert page.state(0, can_go_back=False)["scene"] == {"table": table, "cast": cast, "seats": seats}
        if rng.random() < 0.1 and not game.is_over:
            assert state_of(with_other_secrets(game, 1, 0), 1) == state_of(game, 1)


def test_every_decision_says_what_follows_and_every_choice_what_it_does():
    rng, seen = random.Random(0), set()
    for seed in range(1000):
        rules = {"starting_gold": 6, "starting_cards": 7}
        game = Game(seed, players=2 + seed % 3, cast="random", uniques="random", max_rounds=5, house_rules=rules)
        while not game.is_over:
            if (game.decision, game.called) not in seen:
                seen.add((game.decision, game.called))
                decision = state_of(game, game.actor)["decision"]
                labels = [choice["label"] for choice in decision["choices"]]
                assert decision["consequence"].endswith("."), game.decision
                assert len(set(labels)) == len(labels)
                assert not [label for label in labels if label.startswith("Choose") or "_" in label or "+" in label]
            game.step(rng.choice(game.legal_actions()))
        if len({decision for decision, _ in seen}) == len(Decision) - 1:
            return
    raise AssertionError("random play did not meet every decision")


def test_every_switch_has_players_words():
    assert tuple(SWITCH_WORDS) == SWITCHES


def test_a_vault_in_a_rivals_hand_is_counted_only_at_the_end():
    players = [{"characters": ["thief"]}, {"hand": ["secret_vault"], "characters": ["king"]}]
    game = Game.from_position({"players": players}, uniques="cunning_agents", max_rounds=1)
    for action in ("gather gold", "end turn") * 2:
        assert state_of(game, 0)["scene"]["seats"][1]["score"] == 0
        game.step(action)
    assert state_of(game, 0)["scene"]["seats"][1]["lines"] == [["Secret Vault", 3]]


def test_a_person_is_told_when_their_character_is_killed():
    game = Game(0, players=4, crown=0)
    while "pick assassin" not in map(str, game.legal_actions()):
        game = Game(game.seed + 1, players=4, crown=0)
    game.step("pick assassin")
    while game.decision == "pick":
        game.step(game.legal_actions()[0])
    (victim,) = game.view(1).characters
    game.step(f"name {victim}")
    alerts = [[text for _, text, _, alert, *_ in state_of(game, seat)["log"] if alert] for seat in (1, 2)]
    assert alerts == [[f"A kills the {victim.title()}. That is you."], []]


@pytest.mark.parametrize(
    ("character", "city", "actions", "card", "reason"),
    [
        ("king", [], [], "tavern", "Gather first."),
        ("king", [], ["gather gold"], "manor", None),
        ("king", [], ["gather gold"], "palace", "You need 1 more gold."),
        ("king", [], ["gather gold"], "castle", "You need 3 more gold."),  # the house rule's 7
        ("king", ["factory"], ["gather gold"], "library", "You need 1 more gold."),
        ("king", ["manor"], ["gather gold"], "manor", "Your city has one already."),
        ("king", ["palace", "quarry"], ["gather gold"], "palace", "You need 1 more gold."),
        ("king", [], ["gather gold", "build tavern"], "manor", "No builds left this turn."),
        ("trader", [], ["gather gold", "build manor"], "harbor", "You need 3 more gold."),
        ("navigator", [], ["gather gold"], "manor", "The Navigator does not build."),
        ("witch", [], ["gather gold"], "manor", "The Witch does not build."),
        ("king", [], ["gather gold"], "secret_vault", "It can never be built."),
        ("king", ["temple", "church", "docks", "prison", "market"], [], "monument", "Your city is too large for it."),
    ],
)
def test_why_a_card_cannot_be_built(character, city, actions, card, reason):
    cast = ["witch", "thief", "magician", "king", "bishop", "trader", "navigator", "warlord"]
    uniques = (
        "factory library quarry secret_vault monument keep park smithy statue stables theater museum armory basilica"
    )
    hand = sorted({card, "manor", "tavern"})
    players = [{"gold": 2, "hand": hand, "city": city, "characters": [character]}, {}]
    rules = {"districts": {"castle": {"cost": 7}}}
    game = Game.from_position({"players": players}, cast=cast, uniques=uniques.split(), house_rules=rules)
    for action in actions:
        game.step(action)
    assert obstacles(game.view(0)).get(card) == reason


def test_gathering_is_the_only_obstacle_where_the_page_says_so():
    rng, checked = random.Random(0), 0
    for seed in range(20):
        game = Game(seed, players=2 + seed % 7, cast="random", uniques="random", max_rounds=8)
        while not game.is_over:
            for card, reason in obstacles(view := game.view(game.actor)).items():
                if reason == "Gather first.":
                    assert "gather gold" in map(str, view.legal_actions())
                    after = game.clone()
                    after.step("gather gold")
                    assert after.decision == "bribe" or f"build {card}" in map(str, after.legal_actions())
                    checked += 1
            game.step(rng.choice(game.legal_actions()))
    assert checked > 100

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_agents.champion import BestResponse
from citadels_agents.champion.belief import Belief
from citadels_agents.champion.past import PastTable, past_rounds
from citadels_agents.champion.policies import PolicyModel, load_model
from citadels_agents.champion.rollouts import FIRST_RIVAL, OWN, simulate
from citadels_agents.champion.worlds import likelihoods, resample, rivals_picks, sample_drafts
from citadels_env import Game
from citadels_env.bot_api import MAX_SEATS


class Likes:
    """Takes its favourite actions whenever it can, and otherwise plays at random."""

    def __init__(self, *favourites):
        self.favourites, self.seen = favourites, []

    def act(self, view, rng):
        return rng.choice(list(self.policy(view)))

    def policy(self, view):
        self.seen.append(view)
        names = [str(action) for action in view.legal_actions()]
        names = [name for name in names if name in self.favourites] or names
        return dict.fromkeys(names, 1 / len(names))


def rng():
    return np.random.default_rng(0)


def draft(players, **options):
    """Seat 0 picks first, and the Bishop and the Magician lie face up."""
    position = {"crown": 0, "face_up": ["bishop", "magician"], "players": players}
    games = (Game.from_position(position, seed=seed, **options) for seed in range(99))
    return next(game for game in games if {"assassin", "king", "warlord"} <= set(game.view(0).packs[0]))


def chances(view, rival, actions, count, own=None):
    network, worlds = PolicyModel(load_model(None)), sample_drafts(view, view.record, count, rng())
    worlds["policy"] = np.where(np.arange(MAX_SEATS) == view.seat, OWN, FIRST_RIVAL)
    worlds = resample(worlds, np.ones(count), count, rng())
    return simulate(view, [network, own or network, rival], worlds, np.array(actions, np.int64), threads=1)


@pytest.mark.parametrize("rival", ["ppo", "heuristic", "v0"])
@pytest.mark.parametrize("players", [2, 7])
def test_branches_share_their_random_numbers_and_worlds_differ(players, rival):
    game = Game(seed=1, players=players, cast="random")
    found = chances(game.view(game.actor), PolicyModel.of_bot(make_agent(rival)), game.legal_actions()[:1] * 2, 6)
    assert found[:, 0] == pytest.approx(found[:, 1], abs=1e-5)
    assert found.sum(axis=2) == pytest.approx(1)
    assert len(np.unique(found[:, 0], axis=0)) == 6


def test_rivals_and_the_searcher_play_by_their_policies():
    """Seat 1 takes the King, and in this last round its Palace overtakes the searcher."""
    players = [{"city": ["tavern", "temple", "watchtower"]}, {"gold": 20, "hand": ["palace"]}, {}, {}]
    view = draft(players, max_rounds=1).view(0)
    assassin = [action for action in view.legal_actions() if str(action) == "pick assassin"]
    rival = PolicyModel(
        Likes("pick king", "gather gold", *(f"build {name}" for name in ("palace", "castle", "harbor")))
    )
    killed, spared = (
        chances(view, rival, assassin, 30, PolicyModel(Likes(name)))[:, 0, 1].mean()
        for name in ("name king", "name warlord")
    )
    assert killed == 0
    assert spared > 0.1


def test_worlds_favour_the_picks_that_the_rivals_would_make():
    game = Game(seed=0, players=3, crown=0)
    for _ in range(2):
        game.step(game.legal_actions()[0])
    view = game.view(2)
    missing = min(set(view.cast) - set(view.packs[0]))  # one such lies face down, and seats 0 and 1 have the others

    def odds(*favourites):
        return BestResponse(Likes(*favourites), simulations=2000).character_odds(view, rng())

    rank = view.cast.index(missing) + 1
    assert odds().sum(axis=1) == pytest.approx([1, 1, 0])
    assert odds()[0, rank] == pytest.approx(1 / 3, abs=0.05)
    # Of eight cards seat 0 takes its favourite with 0.94 + 0.06 / 8, and another with 0.06 / 8. Likewise seat 1 of 7.
    # So it is seat 0's with weight 0.9475 / 7, seat 1's with 0.0075 * 0.9486, and face down with 1 / 8 / 7.
    assert odds(f"pick {missing}")[0, rank] == pytest.approx(0.844, abs=0.04)


@pytest.mark.parametrize("players", [2, 3, 4, 8])
def test_a_pick_is_judged_on_the_table_that_its_seat_saw(players):
    game, real, model = Game(seed=2, players=players, crown=1), [], Likes()
    while game.decision in ("pick", "discard_character"):
        view = game.view(game.actor)
        real += [view] * (game.decision == "pick")
        game.step(game.legal_actions()[-1])
    worlds = sample_drafts(view, view.record, 1, rng())
    likelihoods(view, worlds, rivals_picks(view, view.record.now.slot), [PolicyModel(model)], rng())

    def outline(view):
        public = view.seat, view.decision, view.crown, tuple(view.face_up), tuple(view.stashes)
        return *public, tuple(map(len, view.packs)), len(view.characters), len(view.legal_actions())

    assert sorted(map(outline, model.seen)) == sorted(outline(each) for each in real if each.seat != view.seat)


def test_belief_moves_to_the_model_that_foretold_each_rivals_pick():
    game = draft([{}] * 4)
    belief = Belief([PolicyModel(Likes("pick king")), PolicyModel(Likes("pick assassin"))])
    for action in ("pick warlord", "pick king", "pick assassin"):
        game.step(action)
    while game.round == 1:
        game.step(next(action for action in game.legal_actions() if not str(action).startswith("name")))
    belief.see(game.view(0))
    # Seat 1 had both among four cards. Seat 2 had three, and no King, so the first model would pick at random.
    assert belief.evidence[1] == pytest.approx([1, 0.015 / 0.955])
    assert belief.evidence[2] == pytest.approx([1 / 3 / 0.96, 1])
    drawn = belief.draw(4000, rng()).mean(axis=0)
    assert drawn[1] < 0.25 < drawn[2]


@pytest.mark.parametrize("players", range(2, 9))
def test_the_log_gives_back_the_table_of_an_earlier_moment(players):
    for seed in range(3):
        game, bot, stream = Game(seed, players=players, cast="random", uniques="random"), make_agent("random"), rng()
        while not game.is_over:
            if game.decision == "pick":
                since, then = len(game.events()), PastTable(game.view(0)).position()
            game.step(bot.act(game.view(game.actor), stream))
            if game.decision == "confiscate" or stream.random() < 0.2:
                table = PastTable(game.view(0))
                for event in reversed(game.view(0).events(since)):
                    table.undo(event)
                assert table.position() == then


@pytest.mark.parametrize("options", [{"players": 2}, {"players": 3}, {"players": 8}, {"variant": "mini"}])
def test_a_past_draft_is_the_one_that_the_seat_saw(options):
    def outline(view):
        return view.round, view.crown, view.face_up, view.stashes, view.hand_sizes, view.cities

    game, bot, tables, picks = Game(1, **options), make_agent("greedy"), {}, {}
    while not game.is_over:
        if game.decision == "pick":
            tables[game.round] = outline(game)
        else:
            picks[game.round] = list(game.view(0).record.secrets.slot_rank)
        game.step(bot.act(game.view(game.actor), rng()))
    view = game.view(0)
    rounds = past_rounds(view, view.events())
    assert [outline(past.table(view)) for past in rounds] == list(tables.values())
    assert [list(past.shown(past.table(view)).secrets.slot_rank) for past in rounds] == list(picks.values())


def test_the_searchers_own_moves_tell_it_nothing_about_the_picks():
    game, champion = draft([{"gold": 6, "hand": ["palace"]}, {}, {}, {}]), make_agent("champion")
    game.step("pick assassin")
    while game.decision == "pick":
        game.step(game.legal_actions()[0])
    before = champion.character_odds(game.view(0), rng())
    for action in ("gather gold", "build palace"):
        game.step(action)
        assert champion.character_odds(game.view(0), rng()) == pytest.approx(before)

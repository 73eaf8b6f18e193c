"""The statistics against simulated games whose truth is known. Run with -s to see the figures of the docs."""

import numpy as np
import pytest
from scipy import stats

from citadels_env import GameOptions
from citadels_experiments.stats.pairing import FINE_GROUPS, DealSums, Share, difference, pooled
from citadels_experiments.stats.ratings import ELO_SCALE, GROUPS, ratings
from citadels_experiments.stats.ratios import RatioSums
from citadels_experiments.stats.sequential import SequentialTest
from citadels_experiments.tournament.schedule import Matchup


def simulate(rng, strengths, table, players, games, luck=0.7):
    """Seatings and performances, [deal, game, seat]. In a share `luck` of deals, the seat decides all rotations alike.

    Every single game follows the Plackett-Luce model with these strengths.
    """
    names = tuple(map(str, range(len(strengths))))
    matchup = Matchup(0, "", {}, OPTIONS[players], names, table, int(rng.integers(2**32)), games)
    seatings = matchup.seatings(np.arange(matchup.deals)).reshape(matchup.deals, -1, players)
    noise = rng.gumbel(size=seatings.shape)
    noise = np.where(rng.random((matchup.deals, 1, 1)) < luck, noise[:, :1], noise)
    return matchup, seatings, np.asarray(strengths)[seatings] + noise


OPTIONS = {players: GameOptions(players=players) for players in (2, 4, 8)}


def wins_and_seats(seatings, performance, bots):
    sits = seatings[..., None] == np.arange(bots)
    won = performance == performance.max(axis=2, keepdims=True)
    return (sits & won[..., None]).sum(axis=(1, 2)), sits.sum(axis=(1, 2))


def true_win_rates(rng, strengths, table, players):
    _, seatings, _ = simulate(rng, strengths, table, players, 400_000)
    weights = np.exp(strengths)[seatings]
    chances = weights / weights.sum(axis=2, keepdims=True)
    return np.bincount(seatings.ravel(), chances.ravel()) / np.bincount(seatings.ravel())


COVERAGE_CASES = {
    "challenger, 4 players, 200 games": ([0.5, 0], (0, 1, 1, 1), 4, 200),
    "challenger, 4 players, 2,000 games": ([0.5, 0], (0, 1, 1, 1), 4, 2000),
    "challenger who wins 95%, 1,000 games": ([4, 0], (0, 1, 1, 1), 4, 1000),
    "challenger, 2 players, 400 games": ([0.4, 0], (0, 1), 2, 400),
    "challenger, 8 players, 800 games": ([0.7, 0], (0, *[1] * 7), 8, 800),
    "round robin of 3, 4 players, 400 games": ([1, 0.5, -1], None, 4, 400),
    "round robin of 8, 4 players, 1,000 games": (np.linspace(-1.5, 1.5, 8), None, 4, 1000),
}


@pytest.mark.integration
@pytest.mark.parametrize("case", COVERAGE_CASES)
def test_intervals_cover_the_true_win_rate(case):
    strengths, table, players, games = COVERAGE_CASES[case]
    rng = np.random.default_rng(0)
    truth = true_win_rates(rng, strengths, table, players)
    covered = []
    for _ in range(3000):
        matchup, seatings, performance = simulate(rng, strengths, table, players, games)
        wins, seats = wins_and_seats(seatings, performance, len(strengths))
        totals = RatioSums(wins, seats, np.arange(matchup.deals) % matchup.cycle, matchup.cycle).totals()
        _, low, high = totals.rate(ceiling=np.minimum(seats, matchup.rotations).sum(axis=0) / seats.sum(axis=0))
        covered.append((low <= truth) & (truth <= high))
    coverage = np.mean(covered, axis=0)
    print(f"\n{case}: coverage {coverage.min():.1%} to {coverage.max():.1%}")
    assert coverage.min() >= 0.93
    assert coverage.max() <= 0.97


def two_challengers(rng, rates, deals, alike):
    """[challenger, deal] wins in four games. A share `alike` of the games has one luck for both."""
    hands = rng.normal(size=(deals, 1))  # all of a deal's games have a third of their luck in common
    luck = (hands + np.sqrt(2) * rng.normal(size=(2, deals, 4))) / np.sqrt(3)
    luck[1] = np.where(rng.random((deals, 4)) < alike, luck[0], luck[1])
    return (luck < stats.norm.ppf(rates)[:, None, None]).sum(axis=2)


PAIRED_CASES = {
    "far apart": ([0.4, 0.25], 100, 0),
    "close": ([0.27, 0.25], 500, 0.9),
    "close, with more deals than groups": ([0.27, 0.25], 2500, 0.9),
    "equal, on few deals": ([0.25, 0.25], 25, 0.5),
    "one game in a hundred differs": ([0.26, 0.25], 150, 1),
}


@pytest.mark.integration
@pytest.mark.parametrize("case", PAIRED_CASES)
def test_paired_differences_and_pooled_rates_cover_the_truth(case):
    rates, deals, alike = PAIRED_CASES[case]
    rng, trials = np.random.default_rng(0), 2000
    wins = np.stack([two_challengers(rng, np.array(rates), deals, alike) for _ in range(trials)], axis=-1)
    a, b = (DealSums(side, 4, np.arange(deals), FINE_GROUPS) for side in wins)
    lead = difference(a.groups.astype(float), b.groups.astype(float), rates=True)
    both = pooled([Share(a, 0), Share(b, 0)], (trials,)).rate()
    truths = rates[0] - rates[1], np.mean(rates)
    coverage = [
        np.mean((low <= truth) & (truth <= high)) for (_, low, high), truth in zip((lead, both), truths, strict=True)
    ]
    print(f"\n{case}: difference {coverage[0]:.1%}, pooled {coverage[1]:.1%}")
    assert 0.93 <= min(coverage) <= max(coverage) <= 0.975


def test_bots_that_never_differed_may_still_differ_a_little():
    sums = DealSums(np.arange(100) % 3, 4, np.arange(100), FINE_GROUPS).groups
    assert difference(sums, sums, rates=True) == pytest.approx(
        (0, -0.0097, 0.0097), abs=0.0001
    )  # Wilson's for 0 of 400


def test_a_mean_has_students_interval():
    values = np.random.default_rng(0).integers(40, size=30)
    _, low, high = RatioSums(values, 1).totals().mean()
    assert (low, high) == pytest.approx(stats.t.interval(0.95, 29, values.mean(), stats.sem(values)))


def test_repeating_each_game_within_its_block_adds_no_certainty():
    wins = np.random.default_rng(0).random(200) < 0.3
    assert RatioSums(4 * wins, 4).totals().rate() == pytest.approx(RatioSums(wins, 1).totals().rate())


@pytest.mark.parametrize("wins", [0, 1, 4])
def test_blocks_that_all_agree_still_leave_doubt(wins):
    value, low, high = RatioSums(np.full(100, wins), 4).totals().rate()
    assert 0 <= low <= value == wins / 4 <= high <= 1
    assert high - low == pytest.approx(0.038, abs=0.001)  # Wilson's interval for 0 of 100


def test_the_fields_interval_mirrors_the_challengers():
    wins = np.random.default_rng(0).integers(3, size=50)
    _, low, high = RatioSums(np.c_[wins, 4 - wins], [4, 12]).totals().rate(ceiling=[1, 1 / 3])
    assert (low[1], high[1]) == pytest.approx(((1 - high[0]) / 3, (1 - low[0]) / 3))


def strength_for(lead, players):
    """The challenger's strength that makes its win rate exceed the field's by `lead`."""
    rate = (1 + lead * (players - 1)) / players
    return np.log(rate * (players - 1) / (1 - rate))


@pytest.mark.integration
@pytest.mark.parametrize(("players", "luck", "look_every"), [(4, 0, 16), (2, 0.5, 16), (2, 0.98, 16), (4, 0.7, 256)])
@pytest.mark.parametrize(("lead", "wrong", "limit"), [(0, "better", 0.05), (0.05, "not better", 0.1)])
def test_the_sequential_test_keeps_its_error_rates(players, luck, look_every, lead, wrong, limit):
    rng = np.random.default_rng(0)
    strengths, table = [strength_for(lead, players), 0], (0, *[1] * (players - 1))
    wins, seats = wins_and_seats(*simulate(rng, strengths, table, players, 800_000 * players, luck)[1:], 2)
    differences = wins[:, 0] / seats[:, 0] - wins[:, 1] / seats[:, 1]
    verdicts, test = [], SequentialTest(margin=0.05, alpha=0.05, beta=0.1)
    for look in differences[: len(differences) // look_every * look_every].reshape(-1, look_every):
        test.add(look)
        if test.verdict != "undecided":
            verdicts.append(test.verdict)
            test = SequentialTest(margin=0.05, alpha=0.05, beta=0.1)
    rate = verdicts.count(wrong) / len(verdicts)
    print(f"\n{players} players, luck {luck}, a look every {look_every}: {wrong!r} in {rate:.1%} of {len(verdicts)}")
    assert len(verdicts) > 1000
    assert rate <= limit


def finishing_ahead(seatings, performance, bots):
    ahead = np.zeros((GROUPS, bots, bots))
    deal, game, better, worse = np.nonzero(performance[..., :, None] > performance[..., None, :])
    np.add.at(ahead, (deal % GROUPS, seatings[deal, game, better], seatings[deal, game, worse]), 1)
    return ahead * ~np.eye(bots, dtype=bool)


def test_ratings_recover_a_known_order():
    strengths = np.array([0.3, -0.6, 0.9, 0.0, -0.9, 0.6, -0.3])
    _, seatings, performance = simulate(np.random.default_rng(0), strengths, None, 4, 4000)
    value, _, _ = ratings(finishing_ahead(seatings, performance, 7))
    assert list(value.argsort()) == list(strengths.argsort())
    assert value == pytest.approx(ELO_SCALE * strengths, abs=15)


@pytest.mark.integration
def test_rating_intervals_cover_the_truth():
    rng, strengths = np.random.default_rng(0), np.linspace(-1, 1, 6)
    covered, ordered = [], []
    for _ in range(300):
        value, low, high = ratings(finishing_ahead(*simulate(rng, strengths, None, 4, 1000)[1:], 6))
        covered.append((low <= ELO_SCALE * strengths) & (ELO_SCALE * strengths <= high))
        ordered.append((np.diff(value) > 0).all())
    print(f"\nratings: coverage {np.mean(covered):.1%}, whole order right in {np.mean(ordered):.1%}")
    assert 0.93 <= np.mean(covered) <= 0.97


def test_an_unbeaten_bot_has_a_rating_but_no_interval():
    value, low, high = ratings(np.tile([[0.0, 3.0], [0.0, 0.0]], (GROUPS, 1, 1)))
    assert np.inf > value[0] > 0
    assert np.isnan([low, high]).all()


def test_bots_that_never_met_have_no_ratings():
    assert np.isnan(ratings(np.kron(np.eye(2), 1 - np.eye(2))[None]).value).all()

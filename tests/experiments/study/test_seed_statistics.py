"""Simulated studies with a known truth. `pytest -s` prints the figures of docs/studies.md."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from citadels_experiments.stats.seeds import chance_of_beating, mean_rate, rate_difference

STUDIES = 20_000

# How the true win rates of one setting's runs are spread.
LUCK = {
    "none": lambda rng, shape: np.full(shape, 0.3),
    "normal, 30% ± 4": lambda rng, shape: rng.normal(0.3, 0.04, shape),
    "uniform, 10% to 60%": lambda rng, shape: rng.uniform(0.1, 0.6, shape),
    "heavy tails": lambda rng, shape: expit(-0.8 + 0.15 * rng.standard_t(3, shape)),
    "skewed, near 95%": lambda rng, shape: expit(rng.normal(3, 0.5, shape)),
    "none, near 0%": lambda rng, shape: np.full(shape, 0.0005),
    "two clusters, 25% and 40%": lambda rng, shape: rng.normal(rng.choice([0.25, 0.4], shape), 0.02),
}


def coverage(luck, seeds, games):
    rng = np.random.default_rng(0)
    truth = luck(rng, 10**6).mean()
    interval = mean_rate(rng.binomial(games, luck(rng, (seeds, STUDIES))) / games, games)
    return np.mean((interval.low <= truth) & (truth <= interval.high))


@pytest.mark.parametrize("luck", LUCK)
def test_intervals_of_five_seeds_cover_the_truth(luck):
    shares = {(seeds, games): coverage(LUCK[luck], seeds, games) for seeds, games in [(5, 2000), (5, 200), (3, 2000)]}
    print(luck, shares)
    assert min(shares[5, 2000], shares[5, 200]) >= 0.9


def test_a_rare_collapse_needs_more_seeds():
    """Five runs miss a collapse of one run in ten 59% of the time, and no interval can know of it."""

    def luck(rng, shape):
        return np.where(rng.random(shape) < 0.1, 0.05, rng.normal(0.4, 0.02, shape))

    shares = {seeds: coverage(luck, seeds, 2000) for seeds in (5, 30)}
    print(shares)
    assert shares[5] < 0.9 <= shares[30]


@pytest.mark.parametrize("lead", [0, 0.03, 0.12])
def test_comparisons_of_five_seeds_cover_the_truth(lead):
    rng, games = np.random.default_rng(1), 2000
    spread = np.sqrt(0.04**2 + 0.02**2 + (0.3 * 0.7 + (0.3 + lead) * (0.7 - lead)) / games)
    truths, covered = (lead, stats.norm.cdf(lead / spread)), []
    for _ in range(1500):
        a, b = (rng.binomial(games, rng.normal(*luck, 5)) / games for luck in [(0.3 + lead, 0.04), (0.3, 0.02)])
        found = rate_difference(a, b, games), chance_of_beating(a, b)
        covered.append([low <= truth <= high for (_, low, high), truth in zip(found, truths, strict=True)])
    print(lead, np.mean(covered, axis=0))
    assert np.mean(covered, axis=0).min() >= 0.9


def test_the_intervals_are_students_and_welchs_when_training_luck_dominates():
    a, b = np.array([0.2, 0.3, 0.45, 0.33]), np.array([0.1, 0.22, 0.15])
    assert mean_rate(a, 10**4)[1:] == pytest.approx(stats.ttest_1samp(a, 0).confidence_interval())
    assert rate_difference(a, b, 10**4)[1:] == pytest.approx(
        stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    )
    assert chance_of_beating(a, b)[0] == pytest.approx(11 / 12)


def test_runs_that_agree_or_stand_alone_claim_no_certainty():
    wilson = stats.binomtest(0, 300).proportion_ci(method="wilson")
    assert mean_rate(np.zeros(3), 100)[1:] == pytest.approx(wilson)
    assert mean_rate(np.array([0.4]), 100) == (0.4, 0, 1)
    chance, low, high = chance_of_beating(np.array([0.5, 0.6]), np.array([0.1, 0.2]))
    assert (chance, high) == (1, 1)
    assert low < 0.5

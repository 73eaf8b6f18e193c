import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citadels_experiments.config_files import read_config
from citadels_experiments.errors import UserError
from citadels_experiments.study.config import StudyConfig
from citadels_experiments.study.plan import StudyPlan, make_plan
from tests.experiments.command_line import run
from tests.experiments.study.studies import STUDY
from tests.experiments.test_typed_text import is_read_or_refused, seeded, values


def plan(config):
    return make_plan(read_config(config, StudyConfig)[0])


def test_variants_are_crossed_with_the_sweep_and_laid_over_set():
    settings = plan(
        {
            "train": "ppo_quick",
            "set": {"samples": 50_000, "evaluation.games": 10},
            "variants": {"plain": None, "alone": {"league": {"greedy": None}, "network": {"type": "shared"}}},
            "sweep": {"entropy": {"end": [0, 0.5]}},
        }
    ).settings
    assert [setting.label for setting in settings] == [
        f"{variant}, entropy.end={end}" for variant in ("plain", "alone") for end in (0, 0.5)
    ]
    plain, alone = settings[1].config, settings[3].config
    assert settings[1].changes == {"entropy": {"end": 0.5}}
    assert (plain.samples, plain.evaluation.games, plain.evaluation.every) == (50_000, 10, 500_000)
    assert (plain.entropy.start, plain.entropy.end) == (0.06, 0.5)
    assert (set(plain.league), set(alone.league)) == ({"self", "greedy"}, {"self"})
    assert (plain.network.parameters, alone.network.parameters) == ({"hidden": [128, 128]}, {})


def test_the_training_config_is_looked_for_beside_the_study(tmp_path):
    (tmp_path / "base.yaml").write_text("samples: 12345")
    (tmp_path / "study.yaml").write_text("train: base.yaml")
    assert [setting.config.samples for setting in plan(tmp_path / "study.yaml").settings] == [12345]


@pytest.mark.parametrize("line", ["set: {samples: 10.000}", "sweep: {samples: [10.000]}", "games: 10.000"])
def test_text_with_two_readings_is_quoted(line, tmp_path):
    (tmp_path / "study.yaml").write_text(f"train: ppo_quick\n{line}")
    with pytest.raises(UserError, match=r"10\.000"):
        plan(tmp_path / "study.yaml")


KEYS = ["type", "samples", "network", "network.hidden", "hidden", "league", "greedy", "checkpoint", "a."]


@seeded
@given(st.dictionaries(st.sampled_from(list(StudyConfig.model_fields)), values(KEYS), max_size=2))
def test_any_value_of_any_key_is_read_or_refused(changes):
    assert is_read_or_refused(lambda: plan(STUDY | changes), StudyPlan)


def test_opponents_may_take_any_form():
    bots = plan(STUDY | {"opponents": ["heuristic,style=rusher", {"type": "mcts", "simulations": 5}]}).opponents
    assert [(bot.name, bot.type) for bot in bots] == [
        ("heuristic,style=rusher", "heuristic"),
        ("mcts,simulations=5", "mcts"),
    ]
    assert [bot.name for bot in plan(STUDY | {"opponents": {"easy": "random"}}).opponents] == ["easy"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seedz": [1]}, "unknown key 'seedz'. Did you mean 'seeds'"),
        ({"train": "ppo_quik"}, "train: ppo_quik: no such file"),
        ({"train": 3}, "train: should be a shipped config's name"),
        ({"train": {"samples": -1}}, "train: samples: should be greater than 0"),
        ({"set": {"sample": 5}}, "set: unknown key 'sample'"),
        ({"set": {"seed": 5}}, "set: 'seed' cannot be changed here"),
        ({"set": {"network": {"hidden": [8]}, "network.hidden": [4]}}, "network.hidden is given twice"),
        ({"sweep": {"gae_lambda": [0.5, 7]}}, "sweep (gae_lambda=7): gae_lambda: should be less than or equal to 1"),
        ({"sweep": {"gae_lambda": 0.5}}, "sweep: gae_lambda should be a list"),
        ({"sweep": {"gae_lambda": [0.5, 0.50]}}, "trains just as 'gae_lambda=0.5' does"),
        ({"sweep": {"network": {"hidden": [[8], [0]]}}}, "the setting 'network.hidden=[0]': "),
        ({"sweep": {key: list(range(1, 100)) for key in ("envs", "epochs", "clip")}}, "more than the limit of 100"),
        ({"variants": {"big": {"minibatch": 10**4}}}, "variants.big: minibatch (10000) cannot be larger"),
        ({"set": {"league": {"gredy": 1}}}, "gredy"),
        ({"set": {"evaluation": {"opponents": ["gredy"]}}}, "gredy"),
        ({"seeds": 5}, "seeds: 5 could be one seed or their number"),
        ({"seeds": [1, 2, 1]}, "seeds: 1 is listed twice"),
        ({"seeds": []}, "seeds: "),
        ({"seeds": list(range(101))}, "at most 100"),
        ({"opponents": ["gredy"]}, "opponents: gredy: unknown bot 'gredy'"),
        ({"opponents": ["heuristic,styl=rusher"]}, "opponents: heuristic,styl=rusher: "),
        ({"opponents": ["greedy", "greedy"]}, "opponents: 'greedy' is listed twice"),
        ({"games": 10**9}, "games: should be less than or equal to"),
        ({"version": 2}, "upgrade citadels-env"),
    ],
)
def test_a_bad_config_is_refused_before_any_run(changes, message, tmp_path, capsys):
    (tmp_path / "study.json").write_text(json.dumps(STUDY | changes))
    result = run(capsys, "study", tmp_path / "study.json", "--out", tmp_path / "out")
    assert result.status == 2
    assert message in result.err
    assert not (tmp_path / "out").exists()

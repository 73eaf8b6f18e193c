"""Train sb3-contrib's MaskablePPO against three `greedy`, and save it as a bot. Needs the `sb3` extra.

python examples/maskable_ppo.py --out runs/sb3
citadels tournament runs/sb3/tournament.yaml --out runs/sb3/tournament
"""

import argparse
from pathlib import Path

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecMonitor
from torch import nn

from citadels_agents.adapters.export import export_policy
from citadels_agents.adapters.sb3 import CitadelsVecEnv

TOURNAMENT = """\
seed: 1
games: 4000
game: {players: 4}
agents:
  maskable_ppo: {type: ppo, checkpoint: model.safetensors}
  greedy: {type: greedy}
table: [maskable_ppo, greedy, greedy, greedy]
"""


def train(samples: int, seed: int) -> MaskablePPO:
    # A beginner hardly ever wins, so it learns sooner from its place at the table than from wins alone.
    # `make_vec_env("citadels_agents:Citadels-v0", 8, env_kwargs=...)` works here too, more slowly.
    env = CitadelsVecEnv(128, players=4, opponents="greedy", encoding="compact", reward="rank", illegal="raise")
    model = MaskablePPO(
        "MlpPolicy",
        VecMonitor(env),
        learning_rate=2e-3,
        n_steps=32,
        batch_size=512,
        n_epochs=2,
        gamma=1.0,  # The only reward comes at the end. A discount would teach a loser to drag the game out.
        gae_lambda=0.9,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [64, 64], "activation_fn": nn.ReLU},
        seed=seed,
        device="cpu",
        verbose=1,
    )
    return model.learn(samples, log_interval=10)  # `success_rate` in the log is the share of recent games won.


def save(model: MaskablePPO, out: Path) -> None:
    network = nn.Sequential(model.policy.mlp_extractor.policy_net, model.policy.action_net)
    export_policy(network, out / "model.safetensors", encoding="compact", players=4)
    (out / "tournament.yaml").write_text(TOURNAMENT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--samples", type=int, default=250_000, help="how many decisions to learn from")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/sb3"))
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # More only slow down a network this small.
    save(train(arguments.samples, arguments.seed), arguments.out)

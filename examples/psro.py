"""Grow a population by best responses: policy-space response oracles (Lanctot et al. 2017, arXiv:1711.00832).

python examples/psro.py --out runs/psro
citadels tournament runs/psro/tournament.yaml --out runs/psro/tournament

Each round finds the equilibrium mixture of the members so far, from their results against each other at a table of two,
and trains a new member against that mixture. When a new member wins no more than half, the mixture is hard to exploit.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import linprog

from citadels_agents import make_agent
from citadels_experiments.training import TrainConfig, Trainer

TOURNAMENT = """\
seed: 1
games: 2000
game: {players: 2}
agents: {member: {type: ppo, checkpoint: members}}
cross_play: true
"""


def equilibrium(payoffs: np.ndarray) -> np.ndarray:
    """The mixture that loses to no member. `payoffs[a, b]` is a's win rate against b, less a half."""
    count = len(payoffs)
    found = linprog(np.zeros(count), A_ub=payoffs, b_ub=np.zeros(count), A_eq=np.ones((1, count)), b_eq=[1])
    return found.x.clip(0) / found.x.clip(0).sum()


def best_response(members: list[Path], mixture: np.ndarray, samples: int, seed: int) -> Trainer:
    """Each game's opponent is one member, drawn by its share. The very first member learns against `random`."""
    league = {str(member): float(share) for member, share in zip(members, mixture, strict=True) if share > 0.01}
    config = TrainConfig(
        seed=seed,
        samples=samples,
        game={"players": 2},
        league=league or {"random": 1},
        start_from=members[-1] if members else None,
        encoding="sparse",
        network={"type": "sparse", "hidden": [128, 128]},
        rollout=min(samples, 16_384),
        minibatch=min(samples, 2048),
        learning_rate={"start": 0.0015, "end": 0},
        score_bonus={"start": 0.05, "end": 0},
        device="cpu",
    )
    trainer = Trainer(config)
    while not trainer.finished:
        trainer.update()
    return trainer


def psro(rounds: int, samples: int, games: int, seed: int, out: Path) -> None:
    members: list[Path] = []
    payoffs, mixture = np.zeros((0, 0)), np.zeros(0)
    for number in range(rounds):
        trainer = best_response(members, mixture, samples, seed * rounds + number)
        wins = np.array([trainer.evaluate(make_agent(member), games).win_rate for member in members])
        if members:
            print(f"Member {number} wins {wins @ mixture:.1%} against the mixture that it was trained on.")

        payoffs = np.pad(payoffs, (0, 1))
        payoffs[-1, :-1], payoffs[:-1, -1] = wins - 0.5, 0.5 - wins
        mixture = equilibrium(payoffs)
        print("The mixture is now", " ".join(f"{share:.2f}" for share in mixture))
        members.append(out / "members" / f"{number}.safetensors")
        trainer.model.save(members[-1])
    (out / "tournament.yaml").write_text(TOURNAMENT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=6, help="how many members to train")
    parser.add_argument("--samples", type=int, default=1_000_000, help="for each member")
    parser.add_argument("--games", type=int, default=2000, help="for each pair of members")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/psro"))
    arguments = parser.parse_args()
    if (arguments.out / "members").exists():
        parser.error(f"{arguments.out} already holds a population; choose another --out")
    psro(arguments.rounds, arguments.samples, arguments.games, arguments.seed, arguments.out)

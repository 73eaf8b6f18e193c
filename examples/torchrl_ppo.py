"""Self-play PPO in TorchRL on the PettingZoo environment, saved as a bot. Needs the `torchrl` extra.

python examples/torchrl_ppo.py --out runs/torchrl
citadels tournament runs/torchrl/tournament.yaml --out runs/torchrl/tournament

Every seat is paid on the game's last step, when only one of them acts. A loss that keeps just the acting seat's steps
therefore never sees the other rewards. So this plays whole games, and `by_seat` gives each seat an episode of its own.
"""

import argparse
from pathlib import Path

import torch
from tensordict import TensorDict, TensorDictBase
from tensordict.nn import InteractionType, TensorDictModule
from torch import nn
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from citadels_agents.adapters.export import export_policy
from citadels_env import ACTIONS, citadels_v0

SEATS = [f"player_{seat}" for seat in range(4)]
TOURNAMENT = """\
seed: 1
games: 1000
game: {players: 4}
agents:
  torchrl: {type: ppo, checkpoint: model.safetensors}
  random: {type: random}
table: [torchrl, random, random, random]
"""


def play(env: PettingZooWrapper, actor: ProbabilisticActor) -> tuple[TensorDictBase, torch.Tensor]:
    """One game: its real decisions, each with the seat that made it, and every seat's reward."""
    now, decisions = env.reset(), []
    while not now["done"].item():
        seats = now["seats"]
        seat = seats["mask"].int().argmax()  # TorchRL's `mask` marks who acts, and `action_mask` what is legal.
        observation, legal = seats["observation", "observation"][seat], seats["action_mask"][seat]
        if legal.sum() > 1:
            decisions.append(actor(TensorDict(seat=seat, observation=observation, mask=legal)))
            action = decisions[-1]["action"]
        else:
            action = legal.int().argmax()
        now["seats", "action"] = action.expand(len(SEATS))  # Only the acting seat's is played.
        now = env.step(now)["next"]
    return torch.stack(decisions), now["seats", "reward"]


def by_seat(decisions: TensorDictBase, rewards: torch.Tensor) -> TensorDictBase:
    """One episode per seat: a decision leads to the same seat's next one, and its last earns its reward."""
    episodes = []
    for seat, reward in enumerate(rewards):
        own = decisions[decisions["seat"] == seat]
        last = (torch.arange(len(own)) == len(own) - 1).unsqueeze(1)
        following = own["observation"].roll(-1, 0)  # Nothing follows the last, and `terminated` says so.
        own["next"] = {"observation": following, "reward": last * reward, "done": last, "terminated": last}
        episodes.append(own)
    return torch.cat(episodes)


def train(updates: int, games_per_update: int, seed: int) -> nn.Module:
    torch.manual_seed(seed)
    table = citadels_v0.env(players=len(SEATS), encoding="compact", reward="rank")
    env = PettingZooWrapper(table, use_mask=True, group_map={"seats": SEATS}, seed=seed)
    size = table.observation_layout.size
    network = MLP(size, len(ACTIONS), num_cells=[64, 64], activation_class=nn.ReLU)
    actor = ProbabilisticActor(
        TensorDictModule(network, ["observation"], ["logits"]),
        in_keys=["logits", "mask"],
        distribution_class=MaskedCategorical,
        default_interaction_type=InteractionType.RANDOM,
        return_log_prob=True,
    )
    critic = ValueOperator(MLP(size, 1, num_cells=[64, 64], activation_class=nn.ReLU), ["observation"])
    advantage = GAE(gamma=1.0, lmbda=0.95, value_network=critic)
    ppo = ClipPPOLoss(actor, critic, normalize_advantage=True)
    optimizer = torch.optim.Adam(ppo.parameters(), lr=2e-3)
    for update in range(1, updates + 1):
        with torch.no_grad():
            batch = advantage(torch.cat([by_seat(*play(env, actor)) for _ in range(games_per_update)]))
        for _ in range(3):
            for rows in torch.randperm(len(batch)).chunk(4):
                losses = ppo(batch[rows])
                optimizer.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
                nn.utils.clip_grad_norm_(ppo.parameters(), 0.5)
                optimizer.step()
        print(f"Update {update}: {len(batch)} decisions; the last game ended {table.game.scores}", flush=True)
    return network


def save(network: nn.Module, out: Path) -> None:
    export_policy(network, out / "model.safetensors", encoding="compact", players=len(SEATS))
    (out / "tournament.yaml").write_text(TOURNAMENT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--updates", type=int, default=30)
    parser.add_argument("--games-per-update", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/torchrl"))
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # More only slow down a network this small.
    save(train(arguments.updates, arguments.games_per_update, arguments.seed), arguments.out)

"""A network that shares weights across seats and across cards."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from citadels_agents.networks.dense import MAX_WIDTH, output_layer, relu_layers
from citadels_agents.networks.spaces import Spaces
from citadels_env import District
from citadels_env.bot_api import TYPE, TYPES
from citadels_env.catalogue.cards import DISTRICTS
from citadels_env.common.names import whole_number

_PILES = ("hand", "in_play", "subject", "known_held", "known_out")  # slices of [district]
_SEAT_ROWS = ("seats", "city_types", "known_types", "revealed")  # slices of [seat, ...], besides `cities`
_CARD_VERBS = ("build", "choose", "target", "target beautified")
_DEAREST = 6
_PRESENT = 0  # a column of the `seats` slice


class SharedNetwork(nn.Module):
    """What it learns about one seat holds for every seat, and what it learns about a card for others like it.

    A district is its printed cost and type plus a learned vector, and a pile is the sum of its districts. One small
    encoder reads every seat; the trunk gets the observer's code and a pool of the opponents', so their number does not
    matter. `seat +k` is scored against that seat's code, and `build X` and its like partly by X's cost and type.
    """

    facts: Tensor  # [district, facts]
    action_facts: Tensor  # [action, verbs * facts]
    seat_actions: Tensor  # [seat]
    columns: Tensor  # the observation, in the order: loose values, piles, seat rows, cities

    def __init__(
        self, spaces: Spaces, hidden: Sequence[int] = (128, 128), seat_width: int = 32, card_width: int = 16
    ) -> None:
        super().__init__()
        if spaces.encoding != "universal":
            raise ValueError("the shared network needs `encoding: universal`")
        seat_width = whole_number(seat_width, "network.seat_width", 1, MAX_WIDTH)
        card_width = whole_number(card_width, "network.card_width", 1, MAX_WIDTH)
        piles = np.stack([spaces.slices[name].columns() for name in _PILES])
        seat_rows = np.hstack([spaces.slices[name].columns() for name in _SEAT_ROWS])
        cities = spaces.slices["cities"].columns()
        grouped = np.concatenate([piles, seat_rows, cities], axis=None)
        loose = np.setdiff1d(np.arange(spaces.size), grouped)
        self._sizes = [loose.size, piles.size, seat_rows.size, cities.size]
        self._seats, self._districts = cities.shape

        facts = _printed_facts(self._districts)
        seat_actions = [spaces.actions.index(f"seat +{offset}") for offset in range(self._seats)]
        self.register_buffer("facts", facts)
        self.register_buffer("action_facts", _action_facts(spaces.actions, facts), persistent=False)
        self.register_buffer("seat_actions", torch.tensor(seat_actions), persistent=False)
        self.register_buffer("columns", torch.from_numpy(np.concatenate([loose, grouped])), persistent=False)

        card = facts.shape[1] + card_width
        self.card_vectors = nn.Parameter(torch.empty(self._districts, card_width))
        if not self.card_vectors.is_meta:  # See `SparseNetwork`.
            self.card_vectors.detach().normal_().mul_(0.3)
        self.seat_encoder = relu_layers(seat_rows.shape[1] + card, [seat_width])
        self.trunk = relu_layers(loose.size + len(_PILES) * card + 3 * seat_width, hidden)
        self.policy = output_layer(hidden[-1], len(spaces.actions))
        self.fact_policy = nn.Parameter(torch.zeros(self.action_facts.shape[1], hidden[-1]))
        self.seat_query = output_layer(hidden[-1], seat_width)
        self.value = output_layer(hidden[-1], 1)

    def column_groups(self) -> tuple[Tensor, ...]:
        """Where the observation has its loose values, its piles, its rows for each seat and its cities."""
        return torch.split(self.columns, self._sizes)

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        loose, piles, seat_rows, cities = (observation.index_select(1, columns) for columns in self.column_groups())
        cards = torch.cat([self.facts, self.card_vectors], dim=1)
        piles = (piles.unflatten(1, (-1, self._districts)) @ cards).flatten(1)
        cities = cities.unflatten(1, (self._seats, -1)) @ cards
        seat_rows = seat_rows.unflatten(1, (self._seats, -1))
        present = seat_rows[:, :, _PRESENT, None]
        seats = self.seat_encoder(torch.cat([seat_rows, cities], dim=2)) * present  # [n, seat, seat_width]

        own, others = seats[:, 0], seats[:, 1:]
        mean = others.sum(dim=1) / present[:, 1:].sum(dim=1).clamp(min=1)
        features = self.trunk(torch.cat([loose, piles, own, mean, others.max(dim=1).values], dim=1))

        logits = linear(features, self.policy.weight + self.action_facts @ self.fact_policy, self.policy.bias)
        seat_logits = (seats * self.seat_query(features)[:, None]).sum(dim=2)
        return logits.index_add(1, self.seat_actions, seat_logits), self.value(features).squeeze(1)


def _printed_facts(districts: int) -> Tensor:
    """[district, facts] the type and the cost, each one-hot, and the cost as an amount."""
    kinds, costs = TYPE[:districts], np.array([card.number or 0 for card in DISTRICTS.values()][:districts])
    facts = np.column_stack([np.eye(TYPES)[kinds], np.eye(_DEAREST + 1)[costs], costs / _DEAREST])
    return torch.tensor(facts, dtype=torch.float32)


def _action_facts(actions: Sequence[str], facts: Tensor) -> Tensor:
    """[action, verbs * facts] the facts of the district that an action names, in the columns of its verb."""
    districts = {District(number).name.lower(): number for number in range(len(facts))}
    table = torch.zeros(len(actions), len(_CARD_VERBS), facts.shape[1])
    for number, action in enumerate(actions):
        verb, _, card = action.rpartition(" ")
        if verb in _CARD_VERBS:
            table[number, _CARD_VERBS.index(verb)] = facts[districts[card]]
    return table.flatten(1)

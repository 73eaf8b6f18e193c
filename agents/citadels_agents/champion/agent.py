"""Search on the network: one step of improvement on its policy, in worlds that fit what the rivals have done."""

import time
from collections.abc import Iterator
from os import PathLike
from typing import Any

import numpy as np
from torch import nn

from citadels_agents.champion.belief import Belief
from citadels_agents.champion.elimination import Simulate, eliminate
from citadels_agents.champion.plans import best_plans, promising_plans
from citadels_agents.champion.policies import PolicyModel, load_model
from citadels_agents.champion.rollouts import FIRST_RIVAL, OWN, simulate
from citadels_agents.champion.worlds import likelihoods, resample, rivals_picks, sample_drafts
from citadels_agents.heuristic import HeuristicAgent
from citadels_agents.model_files import DEFAULT_MODEL, SHIPPED_MODELS
from citadels_agents.parameters import real_number, search_budget
from citadels_agents.search import ActionReport, SearchReport
from citadels_agents.search.obvious import obvious_move
from citadels_agents.search.trained import is_trained_for
from citadels_agents.specs import is_bot, make_agent
from citadels_env import ACTIONS, Action, GameOptions, View
from citadels_env.bot_api import NO_ACTION, RANKS, Verb, actions
from citadels_env.compiled_bots import choices_of

_FARTHEST = 8.0  # a logit further than this below the best counts as this far
_LOOSE = 2.5  # the temperature of the network's picks, when it stands for a rival that is like no other model
_SHARP = 0.3  # that of all its moves, when it stands for the searcher, who will seldom take one that it dislikes
_OTHER_NETWORK = "v1"  # also models a rival, so that the search does not lean on one network's habits
_MOST_DRAFTS = 1024
_FEW_DRAFTS = 64  # where no choice on offer turns on who holds what
_PLAYOUT_COST = 8  # a game that is played to its end counts as this many simulations
_FEWEST_PLAYOUTS = 8  # of each action
_IS_GUESS = np.isin(actions.VERB, (Verb.PICK, Verb.DISCARD, Verb.NAME))


def _guesses(view: View) -> np.ndarray:
    """[legal action] whether it picks, discards or names a character."""
    return _IS_GUESS.take(choices_of(view))


class ChampionAgent:
    """Search guided by a trained network. docs/champion.md explains it.

    A decision takes at most `simulations` and about `seconds`. `checkpoint` and `network` are those of `ppo`. `trust`
    is the head start, as a chance of winning, of an action that the network likes e times as much as another.
    """

    _mixes = True  # its picks and the characters that it names, since a rival that foresees them gains by it

    def __init__(
        self,
        simulations: int | None = None,
        checkpoint: str | PathLike[str] | None = None,
        network: str | type[nn.Module] | None = None,
        seconds: float | None = None,
        threads: int = 1,
        trust: float = 0.003,
    ) -> None:
        self._simulations, self._seconds, self._threads = search_budget(simulations, seconds, threads)
        self._trust = real_number(trust, "trust", 0, 1)
        fitted = load_model(checkpoint, network)
        judge = fitted if fitted.values_are_chances else load_model(SHIPPED_MODELS[DEFAULT_MODEL])
        self._judge, self._own, self._sharp = PolicyModel(judge), PolicyModel(fitted), PolicyModel(fitted, _SHARP)
        self._models = self._models_of_rivals()
        self._belief = Belief(self._models)

    def _models_of_rivals(self) -> list[PolicyModel]:
        others = load_model(SHIPPED_MODELS[_OTHER_NETWORK]), HeuristicAgent().compiled
        return [self._own, PolicyModel(self._own.player, looseness=_LOOSE), *map(PolicyModel, others)]

    def reset(self, seat: int | None = None, options: GameOptions | None = None) -> None:
        """Nothing needs forgetting. Having this method gets each seat a copy, which then reads each round once."""

    def act(self, view: View, rng: np.random.Generator) -> Action:
        obvious = obvious_move(view.record) if view.legal_actions() else NO_ACTION
        action: Action = self.search(view, rng).best if obvious == NO_ACTION else ACTIONS[obvious]
        return action

    def search(self, view: View, rng: np.random.Generator) -> SearchReport:
        """Report on each legal action, the chosen one first."""
        priors = self._preferences(view)
        if self._mixes:  # With this noise, the best score is a draw from policy x exp(chance / trust).
            priors += rng.gumbel(size=len(priors)) * _guesses(view)
        plans = promising_plans(view, self._judge)
        priors = self._trust * (priors[plans["first"]] - (plans["length"] > 1))
        simulator = self._simulator(view, self._sharp, rng)
        return self._report(view, plans["steps"], plans["first"], priors, self._simulations, simulator)

    def analyse(self, view: View, rng: np.random.Generator) -> Iterator[SearchReport]:
        """Independent reports without end, for advice. They cost more than `search`, and their chances are truer.

        Each action is followed by the best plan for the rest of the turn. At a table that the network was not trained
        for, games are played to their end. The seat is taken to play no better than the network.
        """
        priors = self._trust * self._preferences(view)
        plans = best_plans(view, self._simulator(view, self._own, rng))
        to_the_end = not is_trained_for(self._judge.player.model.origin, view)
        playouts = max(self._simulations // _PLAYOUT_COST, _FEWEST_PLAYOUTS * len(plans))
        budget = playouts if to_the_end else self._simulations
        while True:
            simulator = self._simulator(view, self._own, rng, to_the_end)
            yield self._report(view, plans, np.arange(len(plans)), priors, budget, simulator)

    def _preferences(self, view: View) -> np.ndarray:
        """The network's logit of each legal action, less that of its favourite."""
        count = len(choices_of(view))
        self._own.player.check_table(view)
        record = np.frombuffer(view.record.data, view.record.dtype)
        logits = self._own.answers(record, view.options)["logits"][0, :count].astype(float)
        return np.asarray((logits - logits.max()).clip(min=-_FARTHEST))

    def _simulator(self, view: View, own: PolicyModel, rng: np.random.Generator, to_the_end: bool = False) -> Simulate:
        """Plays actions or plans in fresh worlds, which are drawn from one set of drafts."""
        drafts, weights = self._weighted_drafts(view, any(_guesses(view)), rng)
        policies = [self._judge, own, *self._models]

        def chances(plans: np.ndarray, worlds: int) -> np.ndarray:
            return simulate(view, policies, resample(drafts, weights, worlds, rng), plans, self._threads, to_the_end)

        return chances

    def _report(
        self, view: View, plans: np.ndarray, places: np.ndarray, priors: np.ndarray, budget: int, play: Simulate
    ) -> SearchReport:
        """Each plan stands for the legal action at its place. An action with several is as good as the best."""
        legal, deadline = view.legal_actions(), time.monotonic() + self._seconds
        ranking, visits, sums = eliminate(
            priors, view.seat, view.players, budget, deadline, lambda running, worlds: play(plans[running], worlds)
        )
        values = (sums / np.maximum(visits, 1)[:, None]).clip(0, 1).tolist()
        best = [i for rank, i in enumerate(ranking) if places[i] not in places[ranking[:rank]]]
        lines = (ActionReport(legal[places[i]], int(visits[i]), tuple(values[i]) if visits[i] else ()) for i in best)
        return SearchReport(view.seat, tuple(lines), tree_bytes=0)

    def character_odds(self, view: View, rng: np.random.Generator) -> np.ndarray:
        """[seat, rank] the chance that the seat holds the rank, for the view of the seat that has to decide."""
        choices_of(view)
        self._own.player.check_table(view)
        drafts, weights = self._weighted_drafts(view, True, rng)
        held = drafts["secrets"]["characters"][:, : view.players, None] >> np.arange(RANKS) & 1
        return np.asarray(np.average(held, axis=0, weights=weights))

    def _weighted_drafts(
        self, view: View, is_guessing: bool, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Drafts that fit the view, each with a model for each rival; and how likely those were to pick like that."""
        self._belief.see(view)
        count = min(max(self._simulations // 2, 16), _MOST_DRAFTS if is_guessing else _FEW_DRAFTS)
        drafts, models = sample_drafts(view, view.record, count, rng), self._belief.draw(count, rng)
        drafts["policy"] = FIRST_RIVAL + models
        drafts["policy"][:, view.seat] = OWN
        now, each = view.record.now, view.options.numbers.characters_each
        slots = [
            slot for slot in rivals_picks(view, now.slot) if int(now.revealed[now.slot_seat[slot]]).bit_count() < each
        ]
        table = self._belief.table if view.called and self._belief.table else view
        found = likelihoods(table, drafts, np.array(slots, np.int64), self._models, rng)
        return drafts, np.take_along_axis(found, models[:, : view.players, None], axis=2).prod(axis=(1, 2))


class BestResponse(ChampionAgent):
    """A search that knows how every rival plays, though none of their secrets. They cannot adapt, so it never mixes.

    `target` is a bot, or its description. It must be compiled or offer `policy(view)`. The rest is `champion`'s.
    """

    _mixes = False

    def __init__(self, target: Any, **parameters: Any) -> None:
        self._target = PolicyModel.of_bot(target if is_bot(target) else make_agent(target))
        super().__init__(**parameters)

    def _models_of_rivals(self) -> list[PolicyModel]:
        return [self._target]

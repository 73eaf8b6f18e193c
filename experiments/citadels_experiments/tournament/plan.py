"""Expand a config's sweeps and format into bots and matchups."""

import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from citadels_agents.specs import BotSpec
from citadels_env import ENV_VERSION, GameOptions
from citadels_experiments.config_files.sweeps import sweep_label, sweep_points
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.tournament.comparisons import Pair, compared_pairs, duels
from citadels_experiments.tournament.config import TournamentConfig
from citadels_experiments.tournament.populations import members
from citadels_experiments.tournament.schedule import Matchup

MAX_BOTS = 100
MAX_MATCHUPS = 1000

_CONNECTION = ("api_key_env", "concurrency", "max_retries", "timeout")


@dataclass(frozen=True)
class TournamentPlan:
    config: TournamentConfig
    bots: dict[str, BotSpec]
    matchups: list[Matchup]
    networks: dict[str, dict[str, str]]  # by bot, the name and hash of its network when the run began
    compared: list[Pair]  # whose differences the summary gives
    duels: list[Pair]  # of the sequential test

    @property
    def games(self) -> int:
        return sum(matchup.games for matchup in self.matchups)

    @property
    def stages(self) -> list[list[Matchup]]:
        """The matchups in the order of play. Those that a sequential test compares are played side by side."""
        leaders = {pair.a.matchup: pair.b.matchup for pair in self.duels}
        stages: dict[int, list[Matchup]] = {}
        for matchup in self.matchups:
            stages.setdefault(leaders.get(matchup.index, matchup.index), []).append(matchup)
        return list(stages.values())

    def resolved_config(self) -> dict[str, Any]:
        """The config as JSON data, with defaults filled in and names in their standard spelling."""
        data = self.config.model_dump(mode="json")
        swept = self.config.sweep.game
        options = [_plain(matchup.options.as_dict()) for matchup in self.matchups]
        alike = {key: value for key, value in options[0].items() if all(o.get(key) == value for o in options)}
        as_given = {key: value for key, value in self.config.game.items() if any(key in o for o in options)}
        data["game"] = alike | {key: _plain(value) for key, value in as_given.items() if key not in alike}
        data["sweep"]["game"] = _plain(swept)
        return data

    def identity(self) -> dict[str, Any]:
        """The settings that decide the results. A folder is resumed only if all of it is the same."""
        settings = {"seed", "games", "agents", "sequential", "on_fault", "move_seconds", "shard_games"}
        decisive = self.config.model_dump(mode="json", include=settings)
        for name, bot in decisive["agents"].items():  # a run that a server turned away must be able to ask more gently
            if bot["type"] == "llm":
                decisive["agents"][name] = {key: value for key, value in bot.items() if key not in _CONNECTION}
        return {
            **decisive,
            **self.config.model_identity(),
            **({} if self.config.same_deals is False else {"same_deals": True}),
            "env_version": ENV_VERSION,
            "game": self.resolved_config()["game"],
            "matchups": {
                str(matchup.index): {"bots": matchup.bots, "table": matchup.table, **matchup.options.as_dict()}
                for matchup in self.matchups
            },
        }


def make_plan(config: TournamentConfig) -> TournamentPlan:
    """Raises a UserError that names the key at fault."""
    bots, variants = _bots(config)
    settings = list(_settings(config))
    tables = list(itertools.islice(_tables(config, variants), MAX_MATCHUPS + 1))
    if not tables:
        raise UserError(f"{'cross_play' if config.cross_play else 'challenger'}: there is no other bot to be the field")
    if len(settings) * len(tables) > MAX_MATCHUPS:
        key = "cross_play" if config.cross_play else "sweep"
        raise UserError(f"{key}: makes more than the limit of {MAX_MATCHUPS:,} matchups")
    matchups: list[Matchup] = []
    for setting, table in itertools.product(range(len(settings)), range(len(tables))):
        (swept, options), (label, names) = settings[setting], tables[table]
        if config.table and len(names) != options.players:
            raise UserError(
                f"table: seats {len(names)} bots, but the game has {options.players} players. "
                "To vary the number of players, use `challenger` or a round robin."
            )
        seats = (names[0], *[names[1]] * (options.players - 1)) if config.one_among_many else names
        present = tuple(dict.fromkeys(seats))
        matchup = Matchup(
            index=len(matchups),
            label=", ".join(
                filter(None, [label if config.challenger or len(tables) > 1 or not swept else "", sweep_label(swept)])
            ),
            swept=swept,
            options=options,
            bots=present,
            table=tuple(present.index(name) for name in seats) if config.table or config.one_among_many else None,
            seed=config.seed,
            wanted_games=config.games,
            first_game=matchups[-1].first_game + matchups[-1].games if matchups else 0,
            setting=setting,
            # At two seats, cross-play's "a among b" and "b among a" would be the very same games on the same deals.
            deal_set=len(matchups) if config.same_deals is False else table if config.cross_play else 0,
        )
        if not matchup.seats_everyone():
            raise UserError(f"games: {config.games} are too few to seat all {len(present)} bots")
        matchups.append(matchup)
    tested = duels(config, matchups, variants)
    in_duels = {side.matchup for pair in tested for side in pair}
    matchups = [replace(matchup, duel=matchup.index in in_duels) for matchup in matchups]
    playing = {name for matchup in matchups for name in matchup.bots}
    for entry in config.swept_agents:
        if not playing.intersection(variants[entry]):
            raise UserError(f"sweep.agents: {entry!r} has no seat, so sweeping it would change nothing")
    bots = {name: bot for name, bot in bots.items() if name in playing}
    networks = {name: network for name, bot in bots.items() if (network := bot.network)}
    return TournamentPlan(config, bots, matchups, networks, compared_pairs(config, matchups, variants), tested)


def _bots(config: TournamentConfig) -> tuple[dict[str, BotSpec], dict[str, list[str]]]:
    """Every bot by name, and for each entry of `agents` the names of its variants."""
    bots: dict[str, BotSpec] = {}
    variants: dict[str, list[str]] = {}
    for base, agent in config.agents.items():
        described = dict(agent)  # Beside a type, a swept null is a parameter's value.
        for swept, params in sweep_points(described, config.swept_agents.get(base, {}), MAX_MATCHUPS):
            name = f"{base} ({sweep_label(swept)})" if swept else base
            with users_mistake(f"the bot {name!r} cannot be made"):
                kind, model = params.pop("type"), config.shipped_model
                given = BotSpec.parse(kind, params, name=name, folder=config.folder, default_model=model)
                population = list(members(given))
            for bot in population:
                if bot.name in bots:
                    raise UserError(f"{'sweep.agents' if swept else 'agents'}: makes the bot {bot.name!r} twice")
                if len(bots) == MAX_BOTS:
                    counting = "swept variants and kept models, which `at_most` thins out"
                    raise UserError(f"agents: more than the limit of {MAX_BOTS} bots, counting {counting}")
                bots[bot.name] = bot
                variants.setdefault(base, []).append(bot.name)
    if len(bots) < 2 and not (config.table or config.fields):
        raise UserError("agents: a tournament needs at least two bots, or a `table`")
    return bots, variants


def _settings(config: TournamentConfig) -> Iterator[tuple[dict[str, Any], GameOptions]]:
    """Each point of the game sweep, with its options."""
    base = {"players": len(config.table), **config.game} if config.table else config.game
    seen = []
    for swept, values in sweep_points(base, config.sweep.game, MAX_MATCHUPS):
        try:
            options = GameOptions(**values)
        except (ValueError, TypeError) as error:
            key = next((f".{key}" for key in values if _complaint({key: values[key]}) == str(error)), "")
            raise UserError(f"game{key}{f' (sweeping {sweep_label(swept)})' if swept else ''}: {error}") from None
        if options in seen:
            raise UserError(f"sweep.game: {sweep_label(swept)} repeats an earlier setting")
        seen.append(options)
        standard = options.as_dict()
        yield {key: standard[key] if isinstance(standard.get(key), str) else swept[key] for key in swept}, options


def _complaint(options: dict[str, Any]) -> str | None:
    try:
        GameOptions(**options)
    except (ValueError, TypeError) as error:
        return str(error)
    return None


def _tables(config: TournamentConfig, variants: dict[str, list[str]]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """A label and bots for each table: all its seats, or a challenger and a field, or a round robin's entrants."""
    if config.table:
        bases = list(dict.fromkeys(config.table))
        for names in itertools.product(*(variants[base] for base in bases)):
            yield " vs ".join(names), tuple(names[bases.index(base)] for base in config.table)
    elif config.challenger:
        fields = config.fields or [base for base in config.agents if base not in config.challenger]
        sides = [
            [name for key in dict.fromkeys(side) for name in variants[key]] for side in (config.challenger, fields)
        ]
        for challenger, field in itertools.product(*sides):
            if challenger != field:
                yield f"{challenger} vs {field}", (challenger, field)
    elif config.cross_play:
        for challenger, field in itertools.permutations(itertools.chain(*variants.values()), 2):
            yield f"{challenger} vs {field}", (challenger, field)
    else:
        yield "round robin", tuple(itertools.chain(*variants.values()))


def _plain(data: Any) -> Any:
    return json.loads(json.dumps(data))

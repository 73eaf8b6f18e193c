"""From a position to a game, refusing what could not stand on a real table."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

from citadels_env.common.names import CHARACTER_NAMES, DISTRICT_NAMES, known_keys
from citadels_env.common.overrides import laid_over
from citadels_env.compiling import bit, bits
from citadels_env.engine import loading, play
from citadels_env.engine.cards import BASICS, OF_RANK, UNIQUES_IN_PLAY, mask_of
from citadels_env.engine.codes import Step, Switch
from citadels_env.engine.state import NOBODY, State
from citadels_env.house_rules import checked_house_rules
from citadels_env.options import OPTION_NAMES, RANDOM, GameOptions, rank_of
from citadels_env.positions import cards, decisions, draft, schema, turns, version1
from citadels_env.positions.describing import RULE_OPTIONS


class Loader:
    """Lays a position out. Then `start` or `finish` leaves the game in `state`."""

    def __init__(self, position: Mapping[str, Any], seed: int, options: Mapping[str, Any]) -> None:
        self.position = schema.checked(position)
        self.players = self.position["players"]
        self.names = [player["name"] for player in self.players]
        self.options = self._merge(known_keys(options, OPTION_NAMES, "game option"))
        self.state = State()
        self.state.logging = True
        self._turn, self._holders = schema.turn_of(self.position), draft.holders(self.position)
        self._lay_table(self.position["chance"]["seed"] if self.position["chance"] else seed)

    def _merge(self, options: dict[str, Any]) -> GameOptions:
        """An option outranks the position's own, unless it leaves the matter open. House rules add up."""
        if options.setdefault("players", len(self.players)) != len(self.players):
            raise ValueError(f"players={options['players']!r}, but the position has {len(self.players)} players")
        given: Mapping[str, Any] = checked_house_rules(options.get("house_rules")) or {}
        options["house_rules"] = laid_over(self.position["house_rules"] or {}, given) or None
        for key in ("cast", "uniques", *RULE_OPTIONS):
            if self.position[key] is not None and options.get(key) in (None, RANDOM):
                options[key] = self.position[key]
        return GameOptions.stored(options)

    def _lay_table(self, seed: int) -> None:
        """A random cast or random uniques are drawn around the cards that the position names."""
        setup, position = self.options.setup.copy(), self.position
        parts = [position[key] for key in ("face_up", "face_down", "killed", "draft", "turn")]
        parts += [player[key] for player in self.players for key in ("characters", "offered", "discarded")]
        for name in _characters_in(parts):
            character = bit(CHARACTER_NAMES.index(name))
            if not setup.characters & character:
                cast = ", ".join(CHARACTER_NAMES[c] for c in bits(setup.characters))
                raise ValueError(f"the {name} is not in this game's cast ({cast}); set `cast` or `rank9` to match")
            setup.characters = setup.characters & ~int(OF_RANK[rank_of(name)]) | character
        uniques = sorted(set(cards.listed_cards(position)).intersection(DISTRICT_NAMES[BASICS:]))
        if self.options.uniques == RANDOM:
            if len(uniques) > UNIQUES_IN_PLAY:
                raise ValueError(f"a game has {UNIQUES_IN_PLAY} unique districts, but the position has {len(uniques)}")
            setup.uniques = mask_of(map(DISTRICT_NAMES.index, uniques))
        elif missing := [name for name in uniques if name not in self.options.fixed_uniques]:
            raise ValueError(
                f"{', '.join(missing)}: not among this game's uniques ({', '.join(self.options.fixed_uniques)}); "
                "set `uniques` to a list that matches, or to 'random'"
            )
        setup.crown = next(seat for seat in (position["crown"], self.options.crown, 0) if seat is not None)
        loading.bare_table(self.state, setup, seed)

    def _place_pieces(self, is_over: bool) -> None:
        g, position = self.state, self.position
        cards.place_cards(g, position, is_over)
        g.tax_pot, g.round_number = position["tax_pot"], position["round"]
        if position["first_crown"] is not None:
            g.first_crown = position["first_crown"]
        self._mark_completed()
        if tally := position["tally"]:
            g.tally.steps, g.tally.forced_steps = tally["steps"], tally["forced_steps"]
            for seat, picks in enumerate(tally["picks"]):
                g.tally.picks[seat, 1 : len(picks) + 1] = picks
            g.tally.builds[: len(tally["builds"])] = tally["builds"]
            g.tally.built[: len(tally["built"])] = [mask_of(map(DISTRICT_NAMES.index, each)) for each in tally["built"]]
        draft.check_characters(g, position)

    def _mark_completed(self) -> None:
        """A full city is completed whether or not the position says so. Only the order may need saying."""
        g = self.state
        first, later = (
            [seat for seat, player in enumerate(self.players) if player["completed"] == when]
            for when in ("first", "later")
        )
        g.completed = mask_of(first + later) | loading.full_cities(g)
        first = first or [seat for seat in bits(g.completed) if seat not in later]
        if g.completed and len(first) != 1:
            seats = ", ".join(map(str, bits(g.completed)))
            raise ValueError(f"exactly one of the completed cities (seats {seats}) must have `completed: first`")
        g.first_completed = first[0] if first else NOBODY

    def start(self) -> Self:
        """Go to the position's moment."""
        g, position, turn = self.state, self.position, self._turn
        if turn["decision"] == "game_over" and not turn["called"]:
            return self.finish()
        version1.check_is_whole(position)
        self._place_pieces(is_over=turn["decision"] == "game_over")
        has_picks = any(player["characters"] for player in self.players)
        if draft.picker(position) is not None:
            self._resume_draft()
        elif turn["decision"] or turn["called"] or (has_picks and position["seat"] is not None):
            self._resume_round()
        elif has_picks:
            self._start_turns()
        else:
            self._check_nothing_has_happened("needs `characters`: it cannot be so before the draft")
            draft.begin_draft(g, position)
        if position["chance"]:
            g.draft_rng.counter, g.rng.counter = position["chance"]["draft"], position["chance"]["effects"]
        return self

    def _check_nothing_has_happened(self, cause: str, *apart_from: str) -> None:
        blank = schema.turn_of({"turn": None})
        given = [f"turn.{key}" for key, fact in self._turn.items() if fact != blank[key]]
        for key in (["killed"] if self.position["killed"] else []) + given:
            if key not in apart_from:
                raise ValueError(f"position.{key} {cause}")

    def _resume_draft(self) -> None:
        self._check_nothing_has_happened("cannot be so in the middle of the draft", "turn.decision", "turn.actor")
        draft.check_unseen(self.position, revealed=())
        draft.Draft(self.state, self.position).complete()
        play.resume(self.state)

    def _resume_round(self) -> None:
        picks = draft.Draft(self.state, self.position)
        decision = turns.TurnPosition(self.state, self.position).decision
        picks.complete()
        if decision == "game_over":
            loading.finish(self.state)
        else:
            play.resume(self.state)
            decisions.check_way_out(self.state)

    def _start_turns(self) -> None:
        """Call the first character that is named. Unknown ones come after it."""
        g, switches, ability_used = self.state, self.state.switches, self._turn["ability_used"]
        cause = "needs `turn.called`: the character whose turn it is"
        self._check_nothing_has_happened(cause, "killed", "turn.ability_used", "turn.theater")
        picks, first_to_act = draft.Draft(g, self.position), min(self._holders, key=rank_of, default=None)
        g.now.killed = draft.rank_or_none(self.position["killed"])
        g.now.called = rank_of(first_to_act) - 1 if first_to_act else 0
        picks.complete()
        if ability_used:  # An automatic bonus is in the position already.
            g.switches &= ~bit(Switch.BONUSES_AT_TURN_START)
        g.now.called, g.step = 0, Step.CALL_NEXT_RANK
        play.resume(g)
        g.switches = switches
        has_acted = ability_used or (first_to_act == "assassin" and g.now.killed)
        if first_to_act and g.now.called == rank_of(first_to_act) and has_acted:
            g.turn.ability_uses = first_to_act not in ("witch", "emperor")  # theirs is a must, with lasting effects
            play.resume(g)

    def finish(self) -> Self:
        """End the game as it stands, whatever the position says of a draft or a turn under way."""
        g = self.state
        self._place_pieces(is_over=True)
        players = [
            player | {"characters": schema.named(player["characters"]), "offered": [], "discarded": []}
            for player in self.players
        ]
        draft.Draft(g, self.position | {"players": players, "seat": None, "draft": None, "turn": None})
        g.now.killed = draft.rank_or_none(self.position["killed"])
        loading.finish(g)
        return self


def _characters_in(part: Any) -> Iterator[str]:
    if isinstance(part, dict):
        part = [fact for key, fact in part.items() if key != "decision"]
    if isinstance(part, list):
        for item in part:
            yield from _characters_in(item)
    elif part in CHARACTER_NAMES:
        yield part

"""Laying out a round under way: the characters shown, the markers on them, and the turn."""

from citadels_env.common.names import CHARACTER_NAMES, DISTRICT_NAMES
from citadels_env.compiling import bit
from citadels_env.engine.cards import CROWN_RANK, FIRST_RANK, NO_CHARACTER, mask_of
from citadels_env.engine.codes import Decision, Step, Switch
from citadels_env.engine.state import NOBODY, State
from citadels_env.options import rank_of
from citadels_env.positions.decisions import NEEDS, THEATER_DECISIONS, place_pending
from citadels_env.positions.draft import check_unseen, holders, rank_or_none, ranks_of
from citadels_env.positions.schema import Position, located, turn_of

_MAKERS = {
    "bewitched": "witch",
    "robbed": "thief",
    **dict.fromkeys(("warrants", "signed_warrant", "possibly_signed"), "magistrate"),
    **dict.fromkeys(("threats", "real_threat", "possibly_real"), "blackmailer"),
}
_ANSWERS = {"bribe": "threats", "reveal_threat": "threats", "confiscate": "warrants"}


class TurnPosition:
    """A moment after the draft, taken as it stands: what comes by itself when a character is called has come."""

    def __init__(self, g: State, position: Position) -> None:
        self._g, self._position, self._turn = g, position, turn_of(position)
        self._called: str | None = self._turn["called"]
        if not self._called and self._turn["decision"] not in THEATER_DECISIONS:
            self._called = self._viewers_character()
        self.decision: str = self._turn["decision"] or self._plain_decision()
        if self._called and (self.decision not in NEEDS or self.decision in THEATER_DECISIONS):
            raise ValueError(f"position.turn: the decision {self.decision} comes before any character is `called`")
        self._is_advising = self.decision == "emperor_seat" and position["killed"] == "emperor"
        self._acting = "emperor" if self._is_advising else None if self.decision == "game_over" else self._called
        g.now.called, g.now.killed = rank_or_none(self._called), rank_or_none(position["killed"])
        self._shown = self._reveal()
        with located("position.turn"):
            self._check_acting()
            self._place_marks()
            self._place_turn()
            g.decision, g.actor, g.step = Decision[self.decision.upper()], self._actor(), Step.WAIT
            place_pending(g, position, self.decision)

    def _viewers_character(self) -> str:
        own = [name for name, seat in holders(self._position).items() if seat == self._position["seat"]]
        if not (own := [name for name in own if name != self._position["killed"]]):
            raise ValueError("position.turn needs `called`: the character whose turn it is")
        return min(own, key=rank_of)

    def _plain_decision(self) -> str:
        if self._turn["loose"]:
            return "scholar_card" if self._turn["gathered"] else "keep_card"
        return "bribe" if self._must_answer_threat() else "turn"

    def _must_answer_threat(self) -> bool:
        is_due = self._turn["gathered"] or self._g.switches & bit(Switch.THREAT_BEFORE_GATHER)
        return bool(is_due and self._called in self._turn["threats"])

    def _reveal(self) -> dict[str, int]:
        """Returns the seat of each character that has been shown."""
        g, shown = self._g, dict[str, int]()
        round_is_over = self._is_advising or self.decision == "game_over"
        shows_killed = round_is_over and not g.switches & bit(Switch.KILLED_RANK4_STAYS_HIDDEN)
        for name, seat in holders(self._position).items():
            rank = rank_of(name)
            if rank <= g.now.called and (rank != g.now.killed or (shows_killed and rank == CROWN_RANK)):
                shown[name] = seat
                g.now.revealed[seat] |= bit(rank)
        check_unseen(self._position, shown)
        g.crown = shown.get("king", shown.get("patrician", g.crown))
        given = self._turn["revealed"]
        if given is not None and [*map(ranks_of, given)] != list(g.now.revealed[: g.players]):
            raise ValueError("position.turn.revealed does not follow from `called` and the players' `characters`")
        return shown

    def _check_acting(self) -> None:
        acting, needs = self._acting, NEEDS[self.decision]
        if acting and acting not in self._shown:
            raise ValueError(f"the {acting} is called, but no player holds it, or it was killed")
        if (allowed := (needs.ability or needs.character).split()) and acting not in allowed:
            raise ValueError(f"the decision {self.decision} belongs to the {' or '.join(allowed)}, not the {acting}")
        if acting == "witch" and any(self._turn[key] for key in ("bewitched", "ability_used", "ability_uses")):
            raise ValueError("the witch's turn is over once she has bewitched a character")
        if self._is_advising and ranks_of(holders(self._position)) >> int(self._g.now.called) + 1:
            raise ValueError("a killed emperor moves the crown only when every character has been `called`")

    def _with_powers_of(self, character: str) -> int:
        return self._shown["witch" if self._turn["bewitched"] == character else character]

    def _makers(self) -> set[str]:
        """The characters that have put a marker on another, or are doing so."""
        placing = {NEEDS[self.decision].ability} & set(_MAKERS.values())
        return {maker for key, maker in _MAKERS.items() if self._turn[key]} | placing

    def _place_marks(self) -> None:
        now, secrets, turn = self._g.now, self._g.secrets, self._turn
        for key, maker in _MAKERS.items():
            if turn[key] and maker not in self._shown:
                raise ValueError(f"`{key}` needs a player who has revealed the {maker}")
        if rank_or_none(turn["bewitched"]) == FIRST_RANK:
            raise ValueError("the witch cannot be `bewitched`")
        for maker in self._makers():
            setattr(now, f"{maker}_seat", self._with_powers_of(maker))
        now.bewitched, now.robbed = rank_or_none(turn["bewitched"]), rank_or_none(turn["robbed"])
        now.warrants, now.threats = ranks_of(turn["warrants"]), ranks_of(turn["threats"])
        secrets.signed_warrant, secrets.real_threat = map(rank_or_none, (turn["signed_warrant"], turn["real_threat"]))
        settled = [turn["real_threat"]] if turn["real_threat"] and self.decision != "decoy_threat" else []
        now.possibly_signed = ranks_of(turn["possibly_signed"] or turn["warrants"])
        now.possibly_real = ranks_of(turn["possibly_real"] or turn["threats"] + settled)
        for key, placing, possible in (
            ("signed_warrant", "decoy_warrant", now.possibly_signed),
            ("real_threat", "decoy_threat", now.possibly_real),
        ):
            if turn[key] and self.decision == placing:
                secrets.marking = ranks_of([turn[key], *turn["marking"]])
            elif turn[key] and not possible & ranks_of([turn[key]]):
                raise ValueError(f"the `{key}` is on the {turn[key]}, which is not among those that could bear it")
        if turn["marking"] and not secrets.marking:
            raise ValueError("`marking` needs a decoy to be placed, and the `signed_warrant` or the `real_threat`")

    def _place_turn(self) -> None:
        g, turn, acting, needs = self._g, self._turn, self._acting, NEEDS[self.decision]
        resumed = turn["gathered"] and acting == turn["bewitched"] if acting else turn["resumed"]
        g.turn.seat = self._shown["witch" if resumed else acting] if acting else NOBODY
        g.turn.character = CHARACTER_NAMES.index(acting) if acting else NO_CHARACTER
        has_named = acting in self._makers() or (acting == "assassin" and self._position["killed"])
        is_using = has_named or (needs.ability and not self._is_advising)
        g.turn.ability_uses = max(turn["ability_uses"], turn["ability_used"], bool(is_using))
        g.turn.gathered, g.turn.resumed = turn["gathered"], resumed
        g.turn.took_income = turn["took_income"] or self.decision == "abbot_income"
        g.turn.builds, g.turn.gold_spent = turn["builds"], turn["gold_spent"]
        has_paid = turn["builds"] > 0 if turn["has_paid"] is None else turn["has_paid"]
        g.turn.has_paid = has_paid or self.decision == "confiscate"
        used = set(turn["districts_used"]) | ({needs.district} & {"laboratory", "museum"})
        g.turn.districts_used = mask_of(map(DISTRICT_NAMES.index, used))
        is_held_up = acting in turn["threats"] or (acting == turn["bewitched"] and not resumed)
        if "bishop" in self._shown and not (acting == "bishop" and is_held_up):
            g.now.protected = bit(self._with_powers_of("bishop"))

    def _actor(self) -> int:
        g, turn, decision, district = self._g, self._turn, self.decision, NEEDS[self.decision].district
        owners = [seat for seat, player in enumerate(self._position["players"]) if district in player["city"]]
        actor = g.turn.seat
        if decision in THEATER_DECISIONS:
            if turn["theater"] or not set(g.now.slot_seat[: g.now.slots]) >= set(range(g.players)):
                raise ValueError("the theater is used once a round, when every seat holds a character")
            actor = next(iter(owners), NOBODY)
        if district and actor not in owners:
            raise ValueError(f"the decision {decision} needs the {district} in the city of the seat that decides")
        if decision == "turn" and self._must_answer_threat():
            raise ValueError(f"the {self._called} must first answer the threat: the decision is bribe")
        if decision in _ANSWERS and self._called not in turn[_ANSWERS[decision]]:
            raise ValueError(f"the decision {decision} needs the {self._called} among the `{_ANSWERS[decision]}`")
        actor = {"confiscate": g.now.magistrate_seat, "reveal_threat": g.now.blackmailer_seat}.get(decision, actor)
        if turn["actor"] not in (None, actor):
            raise ValueError(f"seat {turn['actor']} cannot be the `actor`: the decision {decision} is not its own")
        return int(actor)

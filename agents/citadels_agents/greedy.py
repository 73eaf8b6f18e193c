"""`greedy`: the fixed yardstick. Its play must never change, so that strength figures stay comparable.

It gives each legal action a priority, and plays the highest, breaking ties at random.
"""

from citadels_agents.base import CompiledAgent
from citadels_env import View
from citadels_env.bot_api import (
    INCOME_TYPE,
    OF_TYPE,
    RANK,
    Character,
    CompiledBot,
    Decision,
    Floats,
    State,
    Stream,
    Verb,
    actions,
    barred,
    below,
    build_price,
    cost_of,
    count_among,
    entry,
    has_bit,
    jit,
    mask_of,
)

_BONUSES = mask_of(
    (
        Character.MERCHANT,
        Character.ARCHITECT,
        Character.SCHOLAR,
        Character.NAVIGATOR,
        Character.ABBOT,
        Character.QUEEN,
        Character.TAX_COLLECTOR,
    )
)

# The order of a turn. A build adds its cost to _BUILD. The Witch and the Emperor cannot end a turn before they act.
_GATHER, _INCOME, _BONUS, _NAMING, _BUILD, _END, _OBLIGATION, _NEVER = 400, 300, 200, 100, 10, 2, 1, 0


@jit
def _wants_cards(view: State) -> bool:
    return view.deck_size > 0 and not view.piles[view.actor].kinds & ~barred(view, view.actor)


@jit
def _turn_priority(view: State, action: int) -> int:
    seat, character, verb, argument = view.actor, view.turn.character, actions.VERB[action], actions.ARGUMENT[action]
    if action == actions.END_TURN:
        return _END
    if verb == Verb.BUILD:
        affordable = build_price(view, seat, argument) <= view.gold[seat]
        return _BUILD + cost_of(view, argument) if affordable else _NEVER
    if action == actions.GATHER_GOLD or action == actions.GATHER_CARDS:
        return _GATHER if _wants_cards(view) == (action == actions.GATHER_CARDS) else _NEVER
    if action == actions.TAKE_INCOME:
        return _INCOME
    if verb == Verb.USE_DISTRICT:
        return _NEVER
    if verb == Verb.USE:
        return _BONUS if has_bit(_BONUSES, character) else _OBLIGATION
    if character == Character.ASSASSIN or character == Character.THIEF:
        return _NEVER if has_bit(view.secrets.characters[seat] | view.now.face_up, RANK[argument]) else _NAMING
    return _OBLIGATION


@jit
def _priority(view: State, action: int) -> int:
    decision, argument = view.decision, actions.ARGUMENT[action]
    if decision == Decision.TURN:
        return _turn_priority(view, action)
    if decision == Decision.PICK:
        return count_among(view.city[view.actor], OF_TYPE[INCOME_TYPE[argument]])
    if decision == Decision.KEEP_CARD or decision == Decision.SCHOLAR_CARD:
        return 0 if has_bit(barred(view, view.actor), argument) else 1 + cost_of(view, argument)
    if decision == Decision.ABBOT_INCOME or decision == Decision.NAVIGATOR_RESOURCE:
        return action == actions.TAKE_GOLD
    return action == actions.PAY_GOLD or action == actions.REFUSE or action == actions.PASS


@entry
def choose(view: State, parameters: Floats, rng: Stream) -> int:
    may_gather = view.decision == Decision.TURN and view.legal[0] == actions.GATHER_GOLD
    if may_gather and view.legal_count > 1 and view.legal[1] == actions.GATHER_CARDS:
        return actions.GATHER_CARDS if _wants_cards(view) else actions.GATHER_GOLD  # Nothing ranks higher.
    best, top, ties = 0, -1, 0
    for index in range(view.legal_count):
        priority = _priority(view, view.legal[index])
        if priority > top:
            best, top, ties = view.legal[index], priority, 1
        elif priority == top:
            ties += 1
            if below(rng, ties) == 0:
                best = view.legal[index]
    return best


@entry
def _priority_of(view: State, action: int) -> int:
    return _priority(view, action)


class GreedyAgent(CompiledAgent):
    def __init__(self) -> None:
        super().__init__(CompiledBot(choose))

    def exact_policy(self, view: View) -> dict[str, float]:
        priorities = {str(action): _priority_of(view.record, action) for action in view.legal_actions()}
        best = [name for name, priority in priorities.items() if priority == max(priorities.values())]
        return dict.fromkeys(best, 1 / len(best))

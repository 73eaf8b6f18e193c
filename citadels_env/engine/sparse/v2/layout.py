"""What each number of `sparse_v2` stands for. It has every part of `sparse`, and more features and tokens."""

from functools import partial

from citadels_env.engine.cards import RANKS, TYPES
from citadels_env.engine.sparse import layout as v1
from citadels_env.engine.sparse.layout import STANDINGS, Parts, add_part, count_of

MARGIN = 12  # added to a difference in points
NOTCHES = 8  # of a house rule, on either side of the printed number
TENTHS = 11

PARTS: Parts = {name: part for name, part in v1.PARTS.items() if part[0][0] < v1.FEATURES}
_part = partial(add_part, PARTS)
_LEADS = 2 * MARGIN + 1

RULE = _part("rule", 9, 2 * NOTCHES, "A house rule's number", "Each notch above the printed one; 8 + each below")
RULE_SHAPE = _part("rule_shape", 1, 2, "", "One character each at a small table; a fixed length")
DECK = _part("deck", 3 * TYPES, 2 * NOTCHES, "3 x type + copies; cost; points", "Notches, as for a rule")
OUTLOOK = _part("outlook", 5, _LEADS, "Ending", "The observer's prospect, less the best rival's + 12")
PLAN = _part("plan", 4, 13, "Districts lacking after the observer's plan", "The points that it gains")
TO_FINISH = _part("to_finish", 5, 12, "Usable cards lacking for a whole city", "Gold lacking for the cheapest // 2")
RIVAL_OUTLOOK = _part("rival_outlook", 3 * 4, _LEADS, "4 x (standing - 1) + ending", "Its prospect's lead + 12")
RIVAL_CARDS = _part("rival_cards", STANDINGS, 7, "Standing", "Cards in hand, less districts lacking, + 4")
MOST = _part("most", 3, 10, "The richest rival's gold; the rivals' mean gold; their largest hand", "Amount")
IN_PLAY = _part("in_play", RANKS, TENTHS, "Rank", "Tenths of the chance that a rival holds or takes it")
PROBABLE = _part("probable", 4, RANKS, "Standing, up to 3", "A rank that it holds or takes 2 times in 5, or more")

FEATURES = count_of(PARTS)
SHIFT = FEATURES - v1.FEATURES
"""How much higher the numbers of `sparse`'s tokens are here."""

for _name, ((_first, _rows, _columns), _meanings) in v1.PARTS.items():
    if _first >= v1.FEATURES:
        _part(_name, _rows, _columns, *_meanings)
ACTION = PARTS["action"][0]

PICK_PLAN = _part("pick_plan", 4, 13, "The builds of a pick's plan", "The points that it gains")
PICK_OUTLOOK = _part("pick_outlook", 5, _LEADS, "Ending, with that plan", "As in `outlook`")
PICK_FIRST = _part("pick_first", 2, TENTHS, "1 if that plan completes the city", "Tenths of a finisher's going first")
PICK_RISK = _part("pick_risk", 4, TENTHS, "Quarters of rank 1's chance", "Tenths of how far the pick is expected")
PICK_LOSS = _part("pick_loss", 4, 8, "Eighths of the same two chances together, for rank 2", "The observer's gold")
PICK_TAKEN = _part("pick_taken", 3, TENTHS, "Any rival; the strongest; a finisher", "Tenths of taking it, if left")
NAME_CHANCE = _part("name_chance", 5, TENTHS, "Any rival; standing 1; 2; 3; a finisher", "Tenths of holding it")
NAME_YIELD = _part("name_yield", 2, 13, "Its holder's gold; income", "Twice the amount to be expected")
MOVE_COST = _part("move_cost", 5, 9, "Move", "Points that the plan then gains, less those before, + 5")
MOVE_OUTLOOK = _part("move_outlook", 5, _LEADS, "Ending, after the move", "As in `outlook`")
CARD_POINTS = _part(
    "card_points", 1, 9, "", "A card's points with its bonuses, less its price, + 3, unless they are equal"
)
SEAT_OUTLOOK = _part("seat_outlook", 4, _LEADS, "A named or attacked seat's ending", "Its prospect's lead + 12")

SIZE = count_of(PARTS)

"""All that a compiled bot or a search needs of the engine. `docs/bot_api.md` explains each name.

These names keep their meaning from release to release, whatever moves inside `citadels_env.engine`.
"""

from citadels_env.compiled_bots import BotData, CompiledBot
from citadels_env.compiling import Floats, assign, bit, bits, entry, has_bit, jit, popcount
from citadels_env.engine import actions
from citadels_env.engine.actions import MAX_SEATS, NO_ACTION, Verb
from citadels_env.engine.asking import named_seat
from citadels_env.engine.cards import (
    ALL_UNIQUES,
    BUILD_LIMIT,
    FIRST_RANK,
    INCOME_TYPE,
    LAST_RANK,
    MILITARY_RANK,
    NO_DISTRICT,
    OF_TYPE,
    RANK,
    RANKS,
    TYPE,
    TYPES,
    Character,
    District,
    DistrictType,
    mask_of,
)
from citadels_env.engine.chance import Purpose, Stream, below, derive, draw_seed, uniform
from citadels_env.engine.characters.diplomat import gifts as diplomat_gifts
from citadels_env.engine.characters.marshal import MAX_COST as MARSHAL_MAX_COST
from citadels_env.engine.characters.navigator import HAUL as NAVIGATOR_HAUL
from citadels_env.engine.cities import (
    city_points,
    cost_of,
    costing_at_most,
    is_completed,
    of_odd_cost,
    owns,
    points_of,
    standing,
)
from citadels_env.engine.codes import Decision
from citadels_env.engine.districts.activated import LABORATORY_GOLD, SMITHY_CARDS, SMITHY_PRICE
from citadels_env.engine.districts.defences import great_wall_surcharge
from citadels_env.engine.districts.points import VAULT_POINTS
from citadels_env.engine.knowledge import holder_of_picks, write_view
from citadels_env.engine.payoffs import Reward, payoff
from citadels_env.engine.phases.draft import last_player_rule
from citadels_env.engine.piles import copies, count_among, holds
from citadels_env.engine.play import advance, is_legal, is_over
from citadels_env.engine.rules.completion import missing
from citadels_env.engine.rules.construction import barred, outside_limit
from citadels_env.engine.rules.construction import price as build_price
from citadels_env.engine.rules.resources import cards_to_draw, gathered_gold, income, income_is_cards
from citadels_env.engine.rules.scoring import score
from citadels_env.engine.rules.targeting import price as rank8_price
from citadels_env.engine.rules.targeting import targets as rank8_targets
from citadels_env.engine.sampling.rewind import rewind_to_pick
from citadels_env.engine.sampling.roles import sample_characters
from citadels_env.engine.sampling.world import sample_world
from citadels_env.engine.sparse import layout as sparse_layout
from citadels_env.engine.sparse import write_sparse
from citadels_env.engine.sparse.v2 import layout as sparse_v2_layout
from citadels_env.engine.sparse.v2 import write_sparse_v2
from citadels_env.engine.state import DRAFT_SLOTS, GAME_BYTES, MAX_LEGAL, NOBODY, TUCKED, Secrets, State
from citadels_env.engine.table import characters_each, offset_between, opponents

__all__ = [  # noqa: RUF022  By topic, as in the manual.
    # Writing a bot
    "CompiledBot", "Floats", "State", "entry", "jit",
    # Sets
    "bit", "bits", "has_bit", "mask_of", "popcount",
    # Chance
    "Purpose", "Stream", "below", "derive", "draw_seed", "uniform",
    # Decisions and actions
    "Decision", "MAX_LEGAL", "NO_ACTION", "Verb", "actions", "is_legal", "named_seat",
    # Cards
    "ALL_UNIQUES", "BUILD_LIMIT", "Character", "District", "DistrictType", "INCOME_TYPE", "NO_DISTRICT", "OF_TYPE",
    "RANK", "TYPE", "TYPES", "cost_of", "costing_at_most", "of_odd_cost", "points_of",
    "LABORATORY_GOLD", "MARSHAL_MAX_COST", "NAVIGATOR_HAUL", "SMITHY_CARDS", "SMITHY_PRICE", "VAULT_POINTS",
    # Seats and the draft
    "DRAFT_SLOTS", "FIRST_RANK", "LAST_RANK", "MAX_SEATS", "MILITARY_RANK", "NOBODY", "RANKS",
    "characters_each", "holder_of_picks", "last_player_rule", "offset_between", "opponents",
    # Hands and cities
    "TUCKED", "card_share", "cards_within", "city_points", "copies", "count_among", "holds", "is_completed", "missing",
    "owns", "score", "standing",
    # What the rules allow
    "barred", "build_price", "cards_to_draw", "diplomat_gifts", "gathered_gold", "great_wall_surcharge", "income",
    "income_is_cards", "outside_limit", "rank8_price", "rank8_targets",
    # Search
    "Reward", "Secrets", "advance", "copy_game", "is_over", "payoff", "sample_characters", "sample_world",
    "rewind_to_pick", "write_view",
    # Networks
    "BotData", "sparse_layout", "sparse_v2_layout", "write_sparse", "write_sparse_v2",
]  # fmt: skip


@jit
def copy_game(source: State, target: State) -> None:
    """Copy a game or a view, all but the events of its last step."""
    assign(target, source, GAME_BYTES)


@jit
def card_share(g: State, districts: int) -> float:
    """The share of this game's district cards that are in a set of districts."""
    box, left_out = g.numbers.box, ALL_UNIQUES & ~g.uniques
    return count_among(box, districts & ~left_out) / (box.total - popcount(box.kinds & left_out))


@jit
def cards_within(g: State, gold: int) -> tuple[int, int]:
    """How many cards this gold could build, and the sum of their costs.

    It counts the 2016 box with all its uniques, and no later card, so that adding one changes no bot's play.
    """
    gold = min(max(gold, 0), len(g.numbers.cards_within) - 1)
    return g.numbers.cards_within[gold], g.numbers.cost_within[gold]

"""Names for the numbers that the state holds."""

from citadels_env.compiling import Code


class Decision(Code):
    """What the actor is being asked."""

    GAME_OVER = 0
    PICK = 1
    DISCARD_CHARACTER = 2
    THEATER_SEAT = 3
    THEATER_CHARACTER = 4
    TURN = 5
    KEEP_CARD = 6
    PAYMENT = 7
    NECROPOLIS_DISTRICT = 8
    THIEVES_DEN_CARD = 9
    DECOY_WARRANT = 10
    CONFISCATE = 11
    DECOY_THREAT = 12
    BRIBE = 13
    REVEAL_THREAT = 14
    SPY_SEAT = 15
    SPY_TYPE = 16
    MAGICIAN = 17
    WIZARD_SEAT = 18
    WIZARD_CARD = 19
    WIZARD_BUILD = 20
    SEER_CARD = 21
    EMPEROR_SEAT = 22
    EMPEROR_RESOURCE = 23
    ABBOT_INCOME = 24
    ABBOT_SEAT = 25
    CARDINAL_SEAT = 26
    CARDINAL_CARD = 27
    NAVIGATOR_RESOURCE = 28
    SCHOLAR_CARD = 29
    RANK8_SEAT = 30
    RANK8_DISTRICT = 31
    DIPLOMAT_OWN_DISTRICT = 32
    ARTIST_DISTRICT = 33
    ARMORY_SEAT = 34
    ARMORY_DISTRICT = 35
    LABORATORY_CARD = 36
    MUSEUM_CARD = 37


class Step(Code):
    """What happens next, once a choice has been carried out. This is how a card hands over to the rules above it."""

    WAIT = 0  # for the actor's decision
    CONTINUE_TURN = 1
    GATHERED = 2
    FREE_TO_ACT = 3
    BUILD_PAID = 4
    PLACE_DISTRICT = 5
    CALL_NEXT_RANK = 6
    END_ROUND = 7
    NEXT_ROUND = 8


class Switch(Code):
    """Departures from the official rules."""

    ALWAYS_USE_RANK9 = 0
    THREAT_BEFORE_GATHER = 1
    THREAT_ALWAYS_REVEALED = 2
    CONFISCATION_AUTOMATIC = 3
    CARDINAL_INCOME_GOLD = 4
    BONUSES_AT_TURN_START = 5
    SCHOLAR_RETURNS_TO_TOP = 6
    WARLORD_OWN_FULL_COST = 7
    KILLED_RANK4_STAYS_HIDDEN = 8
    WARLORD_OPPONENTS_ONLY = 9
    TRADE_IGNORES_BUILD_LIMIT = 10


class Happening(Code):
    """The kinds of event. `citadels_env/events.py` has the sentence for each."""

    DEAL = 0
    ROUND = 1
    FACE_UP = 2
    FACE_DOWN = 3
    PACK = 4
    PICK = 5
    DISCARD_CHARACTER = 6
    THEATER = 7
    THEATER_CARD = 8
    SILENCE = 9
    REVEAL = 10
    GATHER_GOLD = 11
    DRAW = 12
    KEEP = 13
    GAIN_CARDS = 14
    INCOME_GOLD = 15
    GAIN_GOLD = 16
    PAY = 17
    GIVE_GOLD = 18
    TAKE_GOLD = 19
    DISCARD = 20
    GIVE_CARDS = 21
    TAKE_CARD = 22
    SEE_HAND = 23
    BUILD = 24
    TAX = 25
    COMPLETE = 26
    CROWN = 27
    KILL = 28
    BEWITCH = 29
    RESUME = 30
    WARRANTS = 31
    CONFISCATE = 32
    ROB = 33
    LOOT = 34
    SPY = 35
    THREATS = 36
    BRIBE = 37
    REFUSE = 38
    REAL_THREAT = 39
    DECOY_THREAT = 40
    DECLINE = 41
    SWAP_HANDS = 42
    SHUFFLE = 43
    RETURN_TO_TOP = 44
    DESTROY = 45
    SACRIFICE = 46
    SEIZE = 47
    HAND_OVER = 48
    BEAUTIFY = 49
    COLLECT_TAX = 50
    REFUND = 51
    USE_DISTRICT = 52
    TUCK = 53
    SHOW_VAULT = 54
    SCORE = 55
    WIN = 56

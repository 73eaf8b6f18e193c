"""Completing a city, the last round, the round cap and the tie-break."""

import pytest

from tests.env.table import SEVEN, SIX, A, B, C, Table, seat


@pytest.mark.parametrize("players", range(2, 9))
@pytest.mark.parametrize("size", [6, 7, 8])
def test_a_city_is_completed_at_seven_or_with_two_or_three_players_at_eight(players, size):
    needed = 8 if players <= 3 else 7
    city = " ".join(SEVEN.split()[: size - 1])
    table = Table(seat("king", hand="prison", city=city, completed="first" if size > needed else None), players=players)
    table.play("gather gold, build prison, end turn")
    assert (table.game.is_over, table.game.truncated) == (size >= needed, False)


def test_the_last_round_is_played_out_and_later_cities_score_two():
    table = Table(seat("king", hand="prison", city=SIX), seat("warlord", hand="prison", city=SIX))
    table.play("gather gold, build prison, end turn")
    assert (table.game.is_over, table.actor) == (False, B)
    table.play("gather gold, build prison, end turn")
    assert (table.game.is_over, table.actor, table.scores, table.game.winner) == (True, None, [22, 20, 0, 0], A)


def test_a_city_may_grow_past_completion_and_keeps_its_place():
    table = Table(seat("architect", gold=2, hand="prison market", city=SIX))
    table.play("gather gold, build prison, build market, end turn")
    assert (table.completed(A), table.scores[A]) == ("first", 20 + 4)


def test_the_highest_total_wins_even_without_a_completed_city():
    table = Table(seat("king", hand="prison", city=SIX), seat(city="dragon_gate palace cathedral fortress"))
    table.play("gather gold, build prison, end turn")
    assert (table.scores[:2], table.game.winner) == ([22, 23], B)


def test_r19_a_city_that_shrinks_keeps_its_bonus_and_its_immunity_and_the_game_ends():
    city = "monument manor castle palace temple"
    table = Table(seat("architect", hand="tavern necropolis", city=city), seat("warlord", gold=9))
    table.play("gather gold, build tavern, build necropolis, pay district, target monument, end turn")
    assert not table.can("use warlord")
    assert (table.idle().game.is_over, table.scores[A]) == (True, 19 + 4)


def test_r10_a_killed_king_takes_the_crown_before_the_statue_is_scored():
    table = Table(seat("assassin", city=SEVEN, completed="first"), seat("king", city="statue"), crown=A)
    assert table.play("name king").idle().scores[B] == 8


def test_r10_a_killed_emperor_moves_the_crown_before_the_statue_is_scored():
    table = Table(seat("assassin", city=SEVEN, completed="first"), seat("emperor"), seat(city="statue"), crown=A)
    table.play("name emperor").idle().play("seat +1")
    assert (table.game.is_over, table.scores[C]) == (True, 8)


def test_r10_the_queen_is_paid_before_the_imperial_treasury_is_scored():
    table = Table(
        seat("queen", city="imperial_treasury"), seat("king", city=SEVEN, completed="first"), players=5, killed="king"
    )
    assert table.idle().scores[A] == 5 + 2 + 3


def test_r2_the_round_cap_scores_the_game_as_it_stands_and_reports_it_cut_short():
    table = Table(seat("king", city="manor"), seat(city="castle"), round=2, max_rounds=3).idle()
    assert not table.game.is_over
    table.draft("king bishop merchant warlord").finish_round()
    assert (table.game.is_over, table.game.truncated, table.scores, table.game.winner) == (True, True, [3, 4, 0, 0], B)


def test_r2_a_city_completed_in_the_capped_round_is_a_proper_end():
    table = Table(seat("king", hand="prison", city=SIX), max_rounds=1).play("gather gold, build prison, end turn")
    assert (table.game.is_over, table.game.truncated) == (True, False)


def tie_winner(*characters, opening="", players=4, **options):
    """Play the last round between seats with equal cities, and return the winner's characters."""
    winners = set()
    for order in (characters, characters[::-1]):  # The seating must not matter.
        table = Table(*(seat(c, city="manor") for c in order), players=players, max_rounds=1, **options)
        (table.play(opening) if opening else table).finish_round()
        winners.add(order[table.game.winner])
    (winner,) = winners
    return winner


def test_a_tie_goes_to_the_highest_rank_revealed():
    assert tie_winner("king", "warlord", "thief") == "warlord"
    assert tie_winner("artist", "warlord") == "artist"


def test_the_tie_break_is_only_among_the_tied():
    table = Table(seat("thief", city="manor"), seat("king", city="manor"), seat("warlord", city="church"), max_rounds=1)
    assert table.finish_round().game.winner == B


def test_with_two_characters_the_higher_one_breaks_the_tie():
    assert tie_winner("assassin warlord", "merchant architect", players=2) == "assassin warlord"


def test_r9_a_killed_character_does_not_count_in_the_tie_break():
    assert tie_winner("assassin", "warlord", opening="name warlord") == "assassin"
    assert tie_winner("assassin king", "thief warlord", opening="name warlord", players=2) == "assassin king"


def test_r9_a_killed_rank_4_counts_in_the_tie_break():
    assert tie_winner("assassin", "king", "magician", opening="name king") == "king"


def test_r9_the_witch_counts_as_rank_1_and_her_victim_as_their_own():
    assert tie_winner("witch", "warlord", "architect", opening="gather gold, name warlord") == "warlord"
    table = Table(seat("witch", city="manor"), seat("warlord"), seat("thief", city="manor"), max_rounds=1)
    assert table.play("gather gold, name warlord").finish_round().game.winner == C


def test_r9_only_the_last_round_counts_in_the_tie_break():
    table = Table(seat("warlord", city="manor"), seat("thief", city="manor"), max_rounds=2).finish_round()
    assert table.draft("king bishop merchant architect").finish_round().game.winner == B

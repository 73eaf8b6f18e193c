"""The selection phase at every table size, and the Theater's swap after it."""

import pytest

from citadels_env import Game
from tests.env.table import A, B, C, D, Table, cards, seat

# (players, rank 9 in the cast): face-up discards, cards offered to each player in turn
LARGE_TABLES = {
    (4, False): (2, [5, 4, 3, 2]),
    (5, False): (1, [6, 5, 4, 3, 2]),
    (6, False): (0, [7, 6, 5, 4, 3, 2]),
    (7, False): (0, [7, 6, 5, 4, 3, 2, 2]),
    (4, True): (3, [5, 4, 3, 2]),
    (5, True): (2, [6, 5, 4, 3, 2]),
    (6, True): (1, [7, 6, 5, 4, 3, 2]),
    (7, True): (0, [8, 7, 6, 5, 4, 3, 2]),
    (8, True): (0, [8, 7, 6, 5, 4, 3, 2, 2]),
}


def run_draft(game):
    """Take the first choice until the draft is over; return each step as (seat, verb, characters offered)."""
    steps = []
    while (names := [str(action).split() for action in game.legal_actions()])[0][0] in ("pick", "discard"):
        assert len({verb for verb, _ in names}) == 1
        steps.append((game.actor, names[0][0], [character for _, character in names]))
        game.step(" ".join(names[0]))
    return steps


def shape(steps):
    return [(chooser, verb, len(offer)) for chooser, verb, offer in steps]


@pytest.mark.parametrize(("players", "rank9"), LARGE_TABLES)
def test_with_four_to_eight_players_the_pack_goes_once_leftwards_from_the_crown(players, rank9):
    face_up, offers = LARGE_TABLES[players, rank9]
    game = Game(seed=3, players=players, rank9=rank9, crown=2)
    shown = game.view(A).face_up
    steps = run_draft(game)
    assert len(shown) == face_up
    assert shape(steps) == [((2 + n) % players, "pick", offer) for n, offer in enumerate(offers)]
    assert not set(shown) & {character for _, _, offer in steps for character in offer}
    held = [player["characters"] for player in game.position()["players"]]
    assert [held[chooser] for chooser, _, _ in steps] == [offer[:1] for _, _, offer in steps]


@pytest.mark.parametrize(("players", "rank9"), [(7, False), (8, True)])
def test_a_last_player_left_with_one_card_also_gets_the_face_down_card(players, rank9):
    game = Game(seed=5, players=players, rank9=rank9)
    offers = [offer for _, _, offer in run_draft(game)]
    assert set(offers[-1]) == (set(game.cast) - set(offers[0])) | {offers[-2][1]}


@pytest.mark.parametrize(("players", "rank9"), [(4, False), (4, True), (5, False), (6, True)])
def test_rank_4_is_never_discarded_face_up_but_may_be_face_down(players, rank9):
    games = [Game(seed=seed, players=players, rank9=rank9) for seed in range(80)]
    face_up = [set(game.view(A).face_up) for game in games]
    offered = [{str(action).removeprefix("pick ") for action in game.legal_actions()} for game in games]
    cast = set(games[0].cast)
    assert set().union(*face_up) == cast - {"king"}
    assert set().union(*(cast - up - offer for up, offer in zip(face_up, offered, strict=True))) == cast


def test_two_players_keep_two_each_and_choose_their_discards():
    game = Game(seed=0, players=2, crown=A)
    assert not game.view(A).face_up
    steps = run_draft(game)
    assert shape(steps) == [
        (A, "pick", 7),
        (B, "pick", 6),
        (B, "discard", 5),
        (A, "pick", 4),
        (A, "discard", 3),
        (B, "pick", 2),
    ]
    assert [offer for _, _, offer in steps[1:]] == [offer[1:] for _, _, offer in steps[:-1]]
    assert [len(player["characters"]) for player in game.position()["players"]] == [2, 2]


def test_three_players_keep_two_each_with_a_random_discard_between_the_laps():
    lost_places = set()
    for seed in range(40):
        game = Game(seed=seed, players=3, crown=B)
        assert not game.view(A).face_up
        steps = run_draft(game)
        assert shape(steps) == [(s, "pick", n) for s, n in [(B, 8), (C, 7), (A, 6), (B, 4), (C, 3), (A, 2)]]
        assert [len(player["characters"]) for player in game.position()["players"]] == [2, 2, 2]
        passed_on = steps[2][2][1:]
        (lost,) = set(passed_on) - set(steps[3][2])
        lost_places.add(passed_on.index(lost))
    assert lost_places == {0, 1, 2, 3, 4}


@pytest.mark.parametrize("players", range(2, 9))
def test_every_round_drafts_from_the_whole_cast_again(players):
    table = Table(players=players)
    rounds = []
    for _ in range(3):
        rounds.append((len(table.view(A).face_up), [len(offer) for _, _, offer in run_draft(table.game)]))
        table.finish_round()
    assert rounds[0] == rounds[1] == rounds[2]


def theater_table(**options):
    return Table(seat(), seat(city="theater"), **options).draft("king warlord bishop merchant")


def test_r30_theater_swaps_characters_before_rank_1_is_called():
    table = theater_table()
    assert (table.actor, table.offered) == (B, {"seat +1", "seat +2", "seat +3", "pass"})
    table.play("seat +3")
    assert [table.characters(s) for s in (A, B, C, D)] == [["warlord"], ["king"], ["bishop"], ["merchant"]]
    assert (table.actor, table.crown) == (B, B)


def test_theater_swap_may_be_declined():
    table = theater_table().play("pass")
    assert (table.characters(B), table.actor, table.view(B).swapped_away) == (["warlord"], A, None)


def test_r30_theater_first_works_in_the_round_after_it_is_built():
    table = Table(seat("king", gold=4, hand="theater"), seat("warlord")).play("gather gold, build theater, end turn")
    assert table.actor == B
    table.idle().draft("king warlord bishop merchant")
    assert (table.actor, table.can("pass")) == (A, True)


def test_theater_in_a_hand_does_nothing():
    assert Table(seat(hand="theater")).draft("king warlord bishop merchant").can("gather gold")


@pytest.mark.parametrize("players", [2, 3])
def test_theater_with_two_characters_gives_the_chosen_one_for_a_random_one(players):
    received_places = set()
    for seed in range(12):
        table = Table(seat(city="theater"), players=players, seed=seed)
        run_draft(table.game)
        (given, kept), theirs = table.characters(A), table.characters(B)
        table.play("seat +1")
        assert table.choices("name") == [given, kept]
        table.play(f"name {given}")
        (received,) = set(table.characters(A)) - {kept}
        assert table.characters(B) == sorted({given, *theirs} - {received})
        received_places.add(theirs.index(received))
    assert received_places == {0, 1}


def test_theater_swap_moves_nothing_but_the_characters():
    table = Table(seat(gold=3, hand="manor", city="theater"), seat(gold=1, hand="temple"))
    table.draft("bishop warlord architect merchant").play("seat +1")
    assert (table.gold[:2], table.hand(A), table.city(A)) == ([3, 1], cards("manor"), cards("theater"))

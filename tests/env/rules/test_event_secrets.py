"""Whose event log holds a secret. In each of MOVES the secret is a Manor, and D only looks on."""

import pytest

from tests.env.table import SEVEN, A, B, C, D, Table, seat

MOVES = {  # the seats from A on, the top of the deck, the actions, and who reads "Manor" afterwards
    "gathering_kept": ([seat("bishop")], "manor temple", "gather cards, choose manor", {A}),
    "gathering_discarded": ([seat("bishop")], "manor temple", "gather cards, choose temple", {A}),
    "architect": ([seat("architect")], "manor temple", "use architect", {A}),
    "scholar": ([seat("scholar")], SEVEN, "use scholar, choose temple", {A}),
    "smithy": ([seat("bishop", gold=2, city="smithy")], "manor", "use smithy", {A}),
    "laboratory": ([seat("bishop", hand="manor", city="laboratory")], "", "use laboratory, choose manor", {A}),
    "museum": ([seat("bishop", hand="manor", city="museum")], "", "use museum, choose manor", {A}),
    "thieves_den": (
        [seat("bishop", gold=3, hand="thieves_den manor")],
        "",
        "gather gold, build thieves_den, pay cards, choose manor, done",
        {A},
    ),
    "magician_discard": ([seat("magician", hand="manor")], "temple", "use magician, choose manor, done", {A}),
    "magician_swap": ([seat("magician"), seat(hand="manor")], "", "use magician, seat +1", {A, B}),
    "spy": ([seat("spy"), seat(hand="manor")], "", "use spy, seat +1, type trade", {A, B}),
    "wizard_keeps": ([seat("wizard"), seat(hand="manor")], "", "use wizard, seat +1, choose manor, pass", {A, B}),
    "wizard_builds": (
        [seat("wizard", gold=3), seat(hand="manor")],
        "",
        "use wizard, seat +1, choose manor, build manor",
        {A, B, C, D},
    ),
    "seer_keeps": (
        [seat("seer", hand="tavern"), seat(hand="manor"), seat(hand="temple")],
        "",
        "use seer, choose temple, choose tavern",
        {A, B},
    ),
    "seer_passes_on": (
        [seat("seer"), seat(hand="manor"), seat(hand="temple")],
        "",
        "use seer, choose temple, choose manor",
        {A, B, C},
    ),
    "emperor": ([seat("emperor"), seat(hand="manor")], "", "use emperor, seat +1, take cards", {A, B}),
    "cardinal": (
        [seat("cardinal", hand="docks manor"), seat(gold=1)],
        "",
        "gather gold, build docks, borrow, seat +1, choose manor",
        {A, B},
    ),
    "warlord": (
        [seat("warlord", gold=2), seat(city="manor")],
        "",
        "use warlord, seat +1, target manor",
        {A, B, C, D},
    ),
}


@pytest.mark.parametrize("move", MOVES)
def test_a_card_is_named_only_in_the_logs_of_those_who_saw_it(move):
    seats, deck, actions, witnesses = MOVES[move]
    table = Table(*seats, deck=deck).play(actions)
    logs = {observer: table.view(observer).events() for observer in (A, B, C, D)}
    assert {observer for observer, log in logs.items() if any("Manor" in str(event) for event in log)} == witnesses
    assert {observer for observer, log in logs.items() if "manor" in repr(log)} == witnesses


def test_spy_shows_everyone_his_target_the_type_and_the_number_of_matches():
    table = Table(seat("spy"), seat(hand="manor castle temple")).play("use spy, seat +1, type noble")
    (event,) = (event for event in table.view(D).events() if event.kind == "spy")
    assert (event.seat, event.other, event.subject, event.amount) == (A, B, "noble", 2)


def test_an_onlooker_learns_how_many_cards_were_drawn_and_kept():
    events = Table(seat("bishop", city="observatory"), deck=SEVEN).play("gather cards, choose manor").view(D).events()
    assert [(event.kind, event.amount) for event in events[-2:]] == [("draw", 3), ("keep", 1)]


def test_secret_vault_is_shown_at_scoring_and_not_before():
    table = Table(seat("bishop", hand="secret_vault"), max_rounds=1).play("gather gold")
    assert table.view(D).known_hands[A] == []
    assert table.play("end turn").view(D).known_hands[A] == ["secret_vault"]
    assert any("Secret Vault" in str(event) for event in table.view(D).events())


def secrets_by_seat(table, kind):
    logs = (table.view(observer).events() for observer in (A, B, C, D))
    return [[name for event in log if event.kind == kind for name in event.secrets] for log in logs]


def test_packs_picks_and_theater_cards_are_only_in_the_logs_of_those_who_saw_them():
    table = Table(seat(), seat(city="theater")).draft("merchant warlord thief bishop").play("seat +3")
    assert secrets_by_seat(table, "pack") == [table.view(observer).packs[0] for observer in (A, B, C, D)]
    assert secrets_by_seat(table, "pick") == [["merchant"], ["warlord"], ["thief"], ["bishop"]]
    assert secrets_by_seat(table, "theater_card") == [["merchant", "warlord"]] * 2 + [[], []]


@pytest.mark.parametrize(
    ("character", "decoys", "kind"),
    [("magistrate", "name bishop, name warlord", "warrants"), ("blackmailer", "name bishop", "threats")],
)
def test_the_true_marker_is_only_in_the_log_of_whoever_placed_it(character, decoys, kind):
    table = Table(seat(), seat(character)).play(f"name king, {decoys}")
    assert secrets_by_seat(table, kind) == [[], ["king"], [], []]

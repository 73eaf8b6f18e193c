"""What a seat remembers of the draft, the Theater, the markers and the Museum."""

import pytest

from citadels_env import Game
from tests.env.table import A, B, C, D, Table, cards, seat


@pytest.mark.parametrize("players", range(2, 9))
def test_r32_a_seat_remembers_exactly_the_packs_it_saw_and_its_own_picks_and_discards(players):
    table = Table(players=players, seed=players)
    packs, picks, discards = ([[] for _ in range(players)] for _ in range(3))
    while table.game.decision in ("pick", "discard_character"):
        chooser, verb = table.actor, "pick" if table.choices("pick") else "discard"
        taken, *left = table.choices(verb)
        if verb == "pick":
            packs[chooser].append([taken, *left])
        (picks if verb == "pick" else discards)[chooser].append(taken)
        table.play(f"{verb} {taken}")
    discards[chooser] += left
    for observer in range(players):
        view = table.view(observer)
        assert [sorted(pack) for pack in view.packs] == packs[observer]
        assert (sorted(view.characters), view.discarded) == (sorted(picks[observer]), discards[observer])


def test_a_seat_sees_no_pack_before_it_arrives_and_forgets_the_packs_with_the_round():
    table = Table(crown=A)
    assert [len(table.view(observer).packs) for observer in (A, B, C, D)] == [1, 0, 0, 0]
    table.draft("king bishop merchant warlord").finish_round()
    assert [len(table.view(observer).packs) for observer in (A, B, C, D)] == [1, 0, 0, 0]
    assert [(table.view(observer).characters, table.view(observer).discarded) for observer in (A, D)] == [([], [])] * 2


def test_r32_nobody_sees_a_random_face_down_character():
    game = Game(seed=0, players=3)
    while game.decision == "pick":
        game.step(game.legal_actions()[0])
    for observer in range(3):
        assert [event.secrets for event in game.events(observer) if event.kind == "face_down"] == [(), ()]


def test_a_character_is_public_once_called_and_not_before():
    table = Table(seat("thief"), seat("king"))
    assert table.view(C).revealed == [["thief"], [], [], []]
    assert table.idle().view(C).revealed == [["thief"], ["king"], [], []]


@pytest.mark.parametrize(("victim", "shown"), [("king", ["king"]), ("merchant", [])])
def test_the_kill_is_public_but_only_a_killed_rank_4_is_ever_shown(victim, shown):
    table = Table(seat("assassin"), seat(victim), seat("warlord"), max_rounds=1).play(f"name {victim}").idle()
    assert (table.view(D).killed, table.view(D).revealed[B]) == (victim, [])
    assert table.idle().view(D).revealed[B] == shown


def test_a_killed_character_is_as_silent_as_an_unheld_one():
    held = Table(seat("assassin"), seat("merchant"), seat("warlord")).play("name merchant").idle()
    unheld = Table(seat("assassin"), seat(), seat("warlord")).play("name merchant").idle()
    assert held.view(C).events() == unheld.view(C).events()


def test_the_characters_named_by_witch_and_thief_are_public():
    view = Table(seat("witch"), seat("thief")).play("gather gold, name king, name bishop").view(D)
    assert (view.bewitched, view.robbed) == ("king", "bishop")


def test_theater_swap_is_remembered_by_the_two_players_and_others_learn_only_who_swapped():
    table = Table(seat(), seat(city="theater")).draft("merchant warlord thief bishop").play("seat +3")
    memories = [(table.view(observer).swapped_away, table.view(observer).characters) for observer in (A, B, D)]
    assert memories == [("merchant", ["warlord"]), ("warlord", ["merchant"]), (None, ["bishop"])]
    swap = [event for event in table.view(D).events() if event.kind.startswith("theater")]
    assert ((swap[0].seat, swap[0].other), {event.secrets for event in swap}) == ((B, A), {()})


@pytest.mark.parametrize(("answer", "learned"), [("confiscate", "king"), ("pass", None)])
def test_magistrate_alone_knows_the_signed_warrant_until_he_confiscates(answer, learned):
    table = Table(seat("magistrate"), seat("king", hand="temple"), seat("warlord"))
    table.play("name king, name thief, name bishop")
    assert sorted(table.view(B).warrants) == cards("king thief bishop")
    assert (table.view(A).signed_warrant, table.view(B).signed_warrant) == ("king", None)
    assert table.idle().play(f"gather gold, build temple, {answer}").view(D).signed_warrant == learned


@pytest.mark.parametrize("real", ["king", "bishop"])
@pytest.mark.parametrize(
    ("answer", "flipped"), [("bribe", False), ("refuse, pass", False), ("refuse, reveal threat", True)]
)
def test_blackmailer_alone_knows_the_real_threat_until_either_marker_is_flipped(real, answer, flipped):
    table = Table(seat("blackmailer"), seat("king")).play(f"name {real}")
    table.play("name bishop" if real == "king" else "name king")
    assert sorted(table.view(B).threats) == cards("king bishop")
    assert (table.view(A).real_threat, table.view(B).real_threat) == (real, None)
    assert table.idle().play(f"gather gold, {answer}").view(D).real_threat == (real if flipped else None)


def test_witch_as_blackmailer_does_not_tell_her_victim_which_threat_is_real():
    table = Table(seat("witch"), seat("blackmailer")).play("gather gold, name blackmailer, gather gold")
    table.play("name king, name bishop")
    assert (table.view(A).real_threat, table.view(B).real_threat) == ("king", None)


def test_r32_museum_cards_stay_known_only_to_whoever_tucked_them_even_under_a_new_owner():
    table = Table(seat("king", hand="manor", city="museum"), seat("diplomat", hand="temple", city="castle"))
    table.play("use museum, choose manor").idle()
    table.play("use diplomat, seat +3, target museum, target castle, use museum, choose temple")
    assert [table.view(observer).known_museum for observer in (A, B, C)] == [["manor"], ["temple"], []]
    assert table.view(C).museum_size == 2


def test_confiscation_automatic_shows_a_warrant_to_be_a_decoy_when_the_build_stands():
    seats = seat("magistrate"), seat("king", hand="temple"), seat("bishop", hand="temple"), seat("warlord")
    table = Table(*seats, rules={"confiscation_automatic": True}).play("name warlord, name king, name bishop").idle()
    assert table.play("gather gold, build temple, end turn").view(D).signed_warrant is None
    assert table.play("gather gold, build temple").view(D).signed_warrant == "warlord"

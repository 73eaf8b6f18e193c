"""The Thief, the Spy and the Blackmailer."""

import pytest

from tests.env.table import A, B, C, Table, cards, seat


@pytest.mark.parametrize("character", ["thief", "blackmailer"])
@pytest.mark.parametrize(
    ("rank1", "opening"),
    [("assassin", "name merchant, gather gold, end turn"), ("witch", "gather gold, name merchant")],
)
def test_thief_and_blackmailer_cannot_name_rank_1_the_killed_or_the_bewitched(character, rank1, opening):
    table = Table(seat(rank1), seat(character), seat("merchant")).play(opening)
    assert table.choices("name") == cards("magician king bishop architect warlord")
    assert table.play("gather gold").can("end turn")


@pytest.mark.parametrize("character", ["thief", "blackmailer"])
def test_r6_thief_and_blackmailer_may_name_a_face_up_character_or_one_under_a_warrant(character):
    table = Table(seat("magistrate"), seat(character), face_up="warlord")
    table.play("name king, name bishop, name merchant").idle()
    assert table.choices("name") == cards("magician king bishop merchant architect warlord")


def test_thief_takes_the_stash_when_the_victim_is_revealed_and_nothing_later():
    table = Table(seat("thief"), seat("king", gold=3, city="manor castle")).play("name king, gather gold")
    assert (table.gold[:2], table.choices("name")) == ([2, 3], [])
    assert table.play("end turn").gold[:2] == [5, 0]
    assert table.play("gather gold, take income, end turn").gold[:2] == [5, 4]


def test_thief_gets_nothing_from_an_unheld_character_then_or_next_round():
    table = Table(seat("thief"), seat("bishop", gold=3)).play("name king").finish_round()
    assert table.gold[:2] == [2, 5]
    assert table.draft("warlord king bishop merchant").gold[:2] == [2, 5]


def test_thief_takes_what_the_victim_gained_with_an_earlier_character():
    table = Table(seat("thief"), seat("king warlord", gold=1), players=2).play("name warlord").idle()
    assert table.gold == [2, 1]
    assert table.idle().gold == [5, 0]


def test_thief_leaves_the_coins_on_districts():
    table = Table(seat("thief"), seat("king", gold=1, city="manor", beautified="manor"), cast="artist")
    table.play("name king").idle()
    assert (table.gold[:2], table.beautified(B)) == ([3, 0], ["manor"])


def test_r7_thief_robbing_his_holders_other_character_moves_no_gold():
    assert Table(seat("thief king", gold=3), players=2).play("name king").idle().gold == [5, 0]


@pytest.mark.parametrize(
    ("gold", "kind", "taken", "drawn"),
    [(1, "trade", 1, 3), (5, "trade", 3, 3), (0, "trade", 0, 3), (5, "noble", 1, 1), (1, "military", 0, 0)],
)
def test_spy_takes_gold_while_it_lasts_and_draws_a_card_for_each_match(gold, kind, taken, drawn):
    table = Table(seat("spy"), seat(gold=gold, hand="tavern tavern docks manor", city="prison"), deck="temple " * 3)
    table.play(f"use spy, seat +1, type {kind}")
    assert (table.gold[:2], table.hand(A)) == ([taken, gold - taken], ["temple"] * drawn)
    assert (table.hand(B), table.can("use spy")) == (cards("tavern tavern docks manor"), False)


def test_r8_spy_may_pick_any_opponent_even_killed_or_empty_handed_and_any_type():
    table = Table(seat("spy", hand="manor"), seat("king", hand="temple"), killed="king").play("use spy")
    assert table.offered == {"seat +1", "seat +2", "seat +3"}
    assert table.play("seat +2").choices("type") == cards("noble religious trade military unique")


@pytest.mark.parametrize(("kind", "matches"), [("unique", 3), ("noble", 0)])
def test_r28_r29_spy_sees_haunted_quarter_school_of_magic_and_secret_vault_as_unique(kind, matches):
    table = Table(seat("spy"), seat(gold=5, hand="haunted_quarter school_of_magic secret_vault"))
    assert table.play(f"use spy, seat +1, type {kind}").gold[A] == matches


def threatened(victim, *others, real=True, **options):
    """A is the Blackmailer, ended with 2 gold, and put threats on B's character and on the Architect."""
    marked = [victim["characters"][0], "architect"]
    table = Table(seat("blackmailer"), victim, *others, **options)
    return table.play(", ".join(f"name {c}" for c in (marked if real else reversed(marked)))).idle()


def test_r6_blackmailer_places_both_threats_on_different_characters():
    table = Table(seat("blackmailer"), killed="king").play("name merchant")
    assert table.offered == {f"name {c}" for c in cards("magician bishop architect warlord")}
    assert table.play("name architect").offered == {"gather gold", "gather cards"}


@pytest.mark.parametrize("real", [True, False])
def test_blackmailer_victim_must_gather_and_then_answer_before_anything_else(real):
    table = threatened(seat("merchant", gold=3, hand="temple", city="tavern smithy laboratory"), real=real)
    assert table.offered == {"gather gold", "gather cards"}
    assert table.play("gather gold").offered == {"bribe", "refuse"}
    assert table.play("bribe").offered >= {"use merchant", "take income", "use smithy", "build temple"}


def test_blackmailer_victim_answers_after_choosing_a_gathered_card():
    table = threatened(seat("merchant"), deck="manor temple").play("gather cards, choose manor")
    assert table.offered == {"bribe", "refuse"}


@pytest.mark.parametrize("real", [True, False])
@pytest.mark.parametrize(("gold", "city", "bribe", "left"), [(3, "", 2, 3), (4, "", 3, 3), (3, "gold_mine", 3, 3)])
def test_blackmailer_bribe_is_half_the_stash_after_gathering_rounded_down(real, gold, city, bribe, left):
    table = threatened(seat("merchant", gold=gold, city=city), real=real).play("gather gold, bribe")
    assert (table.gold[:2], table.actor) == ([2 + bribe, left], B)


@pytest.mark.parametrize("gold", [0, 1])
def test_r15_blackmailer_can_be_bribed_with_nothing(gold):
    table = threatened(seat("merchant", gold=gold, city="library")).play("gather cards, bribe")
    assert (table.gold[:2], table.actor) == ([2, gold], B)


@pytest.mark.parametrize(
    ("real", "answer", "gold"),
    [
        (True, "reveal threat", [7, 0]),
        (True, "pass", [2, 5]),
        (False, "reveal threat", [2, 5]),
        (False, "pass", [2, 5]),
    ],
)
def test_r15_blackmailer_may_flip_either_marker_and_only_the_real_one_takes_the_stash(real, answer, gold):
    table = threatened(seat("merchant", gold=3), real=real).play("gather gold, refuse")
    assert (table.actor, table.offered) == (A, {"reveal threat", "pass"})
    assert table.play(answer).gold[:2] == gold
    assert table.play("use merchant").gold[B] == gold[B] + 1


def test_r15_blackmailer_decoy_is_settled_even_after_the_real_threat_is_shown():
    table = threatened(seat("merchant"), seat("architect")).play("gather gold, refuse, reveal threat, end turn")
    assert (table.play("gather gold").actor, table.offered) == (C, {"bribe", "refuse"})


def test_blackmailer_leaves_unmarked_characters_alone_and_his_threats_lapse():
    table = Table(seat("blackmailer"), seat("bishop")).play("name king, name merchant").idle(2)
    table.draft("warlord king bishop merchant").idle(4)
    assert table.gold == [4, 4, 2, 2]


@pytest.mark.parametrize("answer", ["bribe", "refuse, reveal threat"])
def test_r7_blackmailer_threatening_his_holders_other_character_moves_no_gold(answer):
    table = Table(seat("blackmailer king", gold=3), players=2).play("name king, name bishop").idle()
    assert table.play(f"gather gold, {answer}").gold == [7, 0]


def test_blackmailer_and_magistrate_can_both_strike_one_turn():
    table = Table(seat("magistrate"), seat("blackmailer"), seat("king", gold=4, hand="manor"))
    table.play("name king, name bishop, name merchant").idle().play("name king, name bishop").idle()
    table.play("gather gold, bribe, build manor, confiscate")
    assert (table.gold[:3], table.city(A)) == ([2, 5, 3], ["manor"])

import random
import time

import pytest

from citadels_agents.llm.replies import UnusableReplyError, read_action
from citadels_env import ACTIONS
from citadels_env.actions import to_action

NAMES = ["pick king", "pick tax_collector", "gather gold", "gather cards", "build thieves_den", "seat +1", "pass"]
LEGAL = [to_action(name) for name in [*NAMES, "build castle", "build manor", "end turn"]]

# As the reasoning parsers of vLLM and llama.cpp know them.
MARKS = [
    ("<think>", "</think>"),
    ("", "</think>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
]


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("Action: pick king", "pick king"),
        ("\ufeffSo.\r\n  ACTION:  PICK_KING.\r\n\r\n", "pick king"),
        ("Action: Pick Tax Collector", "pick tax_collector"),
        ("I could gather cards or pass.\n\n**Action:** `gather gold`", "gather gold"),
        ("```\nAction: seat +1\n```", "seat +1"),
        ("Action: pass\nNothing else helps.\nAction: pass", "pass"),
        ('{ "action": "gather cards" }\n', "gather cards"),
        ('<think>Action: pass</think>{"action": "seat \\u002b1"}', "seat +1"),
        ("<think>I end with </think>, then\nAction: pass</think>Action: gather gold", "gather gold"),
    ],
)
def test_the_form_of_an_answer(reply, action):
    assert str(read_action(reply, LEGAL)) == action


def test_every_action_is_read_by_its_name():
    assert [read_action(f"Well.\nAction: {action}", ACTIONS) for action in ACTIONS] == list(ACTIONS)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (" \n", "it is empty"),
        ("gather gold", "last line"),
        ("Action: build castle\nNext action: end turn", "last line"),
        ("Action: build castle\nAlternative action: build manor", "last line"),
        ("I'm building the Castle, then I end my turn.", "last line"),
        ("Action: pass\nNo, that is poor.", "last line"),
        ('{"action": "pass", "action": "end turn"}', "last line"),
        ('Not {"action": "pass"}', "last line"),
        ("Action: build castle\nAction: end turn", "disagree"),
        ("Action: bishop, since a rival will pick king", "not the name of an action"),
        ("Action: gather gold or gather cards", "not the name of an action"),
        ("Action: 9", "not the name of an action"),
        ("Action: seat -1", "not the name of an action"),
        ("Action: ~~pass~~", "not the name of an action"),
        ("Action: pass?", "not the name of an action"),
        ("I could gather gold.\nAction: build palace", "'build palace' is not legal"),
        *[(f"{opening}Perhaps\nAction: pass", "inside its reasoning") for opening, _ in MARKS if opening],
    ],
)
def test_any_other_reply_is_unusable_and_says_why(reply, reason):
    with pytest.raises(UnusableReplyError, match=reason):
        read_action(reply, LEGAL)


def aside(rng, other):
    """A line about a move that is not the chosen one."""
    number, sign = rng.choice([int(other), rng.randrange(10)]), rng.choice("+-~!?#>*")
    return rng.choice(
        [
            f"I could {other}, but that is worth {sign}{number}.",
            f"I will not {other}",
            f"Then I {other}.",
            f"Next action: {other}",
            f"**Alternative action:** {other}",
            f"My rival's action: {other}",
            f"Rejected:\n{other}",
            f"[{number}] {other}: too slow",
            f"- Action: {other}",
            f"~~Action: {other}~~",
            f'A poor answer is {{"action": "{other}"}}',
            f"{sign}{number}",
        ]
    )


def thoughts(rng, other, marks):
    opening, end = rng.choice(marks)
    return f"{opening}{aside(rng, other)}\nAction: {other}{rng.choice(['', chr(10)])}{end}"


def test_a_chosen_move_in_any_wrapping_is_played_or_asked_for_again():
    rng, played = random.Random(0), 0
    for _ in range(5000):
        chosen, *others = legal = rng.sample(ACTIONS, 6)
        start = [thoughts(rng, others[0], MARKS)] * rng.randrange(2)
        before = start + [aside(rng, other) for other in rng.sample(others, rng.randrange(4))]
        line = rng.choice(["Action: {}", "**Action:** {}", "action: `{}`", "ACTION: {}."]).format(chosen)
        assert read_action("\n".join([*before, line]), legal) == chosen

        other = rng.choice(others)
        loose = [f"I {chosen}.", str(chosen), f"Action: {chosen:d}", f"{line}, then {other}", f"{line} (not {other})"]
        answer = rng.choice([line, line, *loose])
        after = [aside(rng, other), thoughts(rng, other, MARKS[2:]), f"<think>\nAction: {other}"]
        if answer.startswith(line):
            after.append(f"And after that:\nAction: {other}")
        reply = "\n".join([*before, answer, *rng.sample(after, rng.randrange(3))])
        try:
            assert read_action(reply, rng.choice([legal, legal, others])) == chosen, reply
            played += 1
        except UnusableReplyError:
            pass
    assert played > 100


@pytest.mark.parametrize("filler", [" ", "*", "\n", "[", "<think>", "</think>", "action: "])
def test_a_huge_reply_is_read_quickly(filler):
    started = time.process_time()
    with pytest.raises(UnusableReplyError):
        read_action(filler * 100_000 + "x", LEGAL)
    assert time.process_time() - started < 5

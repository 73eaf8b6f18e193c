import threading

import pytest

from citadels_agents.threads import in_shares


def test_shares_cover_the_range_in_order():
    assert in_shares(lambda share: list(range(7))[share], 7, 3) == [[0, 1], [2, 3], [4, 5, 6]]


def test_shares_are_at_work_together():
    meeting = threading.Barrier(3, timeout=60)
    assert sorted(in_shares(lambda share: meeting.wait(), 3, 3)) == [0, 1, 2]


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_in_any_share_is_raised(failing):
    with pytest.raises(ZeroDivisionError):
        in_shares(lambda share: 1 / (share.start - failing), 2, 2)

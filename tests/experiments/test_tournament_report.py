import pytest

from citadels_experiments.reports.numbers import RATE, Estimate, Unit, percent
from citadels_experiments.tournament import Results, run_tournament

NAMES = ["</script><script>window.ran = 1</script>", "<b>bold</b> &amp; %{x}", "2024-01-02"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    agents = dict(zip(NAMES, ["greedy", "random", "random"], strict=True))
    config = {"title": NAMES[0], "games": 48, "agents": agents, "sweep": {"game": {"players": [2, 8]}}}
    return run_tournament(config, tmp_path_factory.mktemp("report")).folder / "report.html"


def test_names_are_escaped_in_the_page(report):
    page = report.read_text(encoding="utf-8")
    assert NAMES[0] not in page
    assert "&lt;b&gt;bold&lt;/b&gt; &amp;amp;" in page


def test_the_featured_games_are_what_their_labels_say(report):
    results = Results(report.parent)
    games = results.games().groupby("game")[["score", "rounds"]].max()
    featured = {replay["label"]: replay["game"] for replay in results.summary["replays"]}
    assert featured["The highest score"] == games.score.idxmax()
    assert featured["The shortest game"] == games.rounds.idxmin()
    assert all((report.parent / replay["page"]).is_file() for replay in results.summary["replays"])


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [(0.996, 0, "99.6%"), (0.9996, 1, "99.96%"), (0.004, 0, "0.4%"), (1, 0, "100%"), (0, 1, "0.0%"), (0.254, 0, "25%")],
)
def test_only_a_certain_rate_reads_as_certain(value, digits, text):
    assert percent(value, digits) == text


def test_zero_has_no_sign_and_an_interval_does_not_reach_100_by_rounding():
    rating = Unit(signed=True, symmetric=True)
    assert [rating.text(value) for value in (-0.2, 0.2, -0.6, 7)] == ["0", "0", "-1", "+7"]
    assert rating.interval(Estimate(7, -5, 19)) == "± 12"
    assert RATE.interval(Estimate(0.995, 0.99, 0.9998)) == "(99.0 to 99.98)"

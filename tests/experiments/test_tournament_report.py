import pytest

from citadels_experiments.reports.numbers import RATE, Estimate, Unit, percent
from citadels_experiments.tournament import Results, run_tournament
from citadels_experiments.tournament.report import describe
from tests.experiments.reports import HOUSE_RULES, NAMES, RIVALS


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return run_tournament(RIVALS, tmp_path_factory.mktemp("report")).folder / "report.html"


def test_names_are_escaped_in_the_page(report):
    page = report.read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;/style&gt;&lt;script&gt;" in page


def test_challengers_and_their_difference_come_first(report):
    summary = Results(report.parent).summary
    matchups, differences, *_ = describe(summary).sections
    assert matchups.table.labels == [f"{name} vs {NAMES[2]}" for name in NAMES[:2]]
    assert differences.table.labels == [f"{NAMES[0]} minus {NAMES[1]}: among {NAMES[2]}"]
    (found,) = summary["differences"]
    assert differences.table.panels[0].cells == [(found["mean"], found["ci_low"], found["ci_high"])]


def test_a_sweep_of_house_rules_leads_with_what_it_changes(tmp_path):
    results = run_tournament(HOUSE_RULES, tmp_path)
    tables, rows = describe(results.summary).tables, results.games().query("matchup == 3")
    assert list(tables)[:5] == ["settings", "changes", "seat_edges", "length", "characters_edges"]
    assert not {"matchups", "standings", "characters", "turn_order"} & set(tables)  # at par, or pooled
    assert tables["settings"].labels[3] == "city_size=7, palace.cost=5"
    rounds, score, *_ = (panel.cells[3] for panel in tables["settings"].panels)
    assert (rounds.value, score.value) == pytest.approx((rows.rounds.mean(), rows.score.mean()))
    assert tables["districts_edges"].labels[0] == "Palace"
    edges = tables["seat_edges"].columns[2].cells[3], tables["districts_edges"].columns[4].cells[0]
    expected = rows[rows.turn_order == 1].won.mean() - 0.25, rows[rows.built_palace].won.mean() - 0.25
    assert [edge.value for edge in edges] == pytest.approx(expected, abs=1e-6)
    assert all(edge.low < edge.value < edge.high for edge in (rounds, score, *edges))


def test_a_config_with_nothing_to_compare_still_has_a_report(tmp_path):
    config = {"games": 1, "replays": 0, "agents": "random", "table": ["random"] * 2, "game": {"max_rounds": 1}}
    tables = describe(run_tournament(config, tmp_path).summary).tables
    assert tables["standings"].columns[-1].text(0).endswith("± ?")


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

import csv
import json
import re
import shutil
from xml.etree import ElementTree

import pytest

from citadels_experiments.reports.content import Column, Dots, FigureTable, Grid, Lines
from citadels_experiments.reports.drawing import drawn
from citadels_experiments.reports.numbers import COUNT, POINTS, RATE, Estimate
from citadels_experiments.reports.table_files import as_csv, as_latex
from citadels_experiments.tournament import run_tournament
from tests.experiments.command_line import run
from tests.experiments.reports import HOUSE_RULES, NAMES, odd_study
from tests.project import SAMPLES

RATES = [Estimate(0.3, 0.2, 0.4)] * 3
CHARTS = [
    Dots("dots", [Column("Bot", NAMES), Column(NAMES[1], RATES, RATE)]),
    Grid("grid", [Column("Bot", NAMES), Column(NAMES[1], RATES, RATE)], "Win rate"),
    Lines("lines", [Column("Bot", NAMES), Column("x", [1, 20, 300], COUNT), Column("y", RATES, RATE)], log_x=True),
]


def words_in(svg):
    return "".join("".join(ElementTree.fromstring(svg).itertext()).split())


def test_a_stored_tournament_gives_its_charts_and_tables(tmp_path, capsys):
    assert run(capsys, "figures", SAMPLES / "tournament_v1", "--out", tmp_path).status == 0
    charts = {"standings", "head_to_head", "scores", "picks", "turn_order", "length", "characters", "districts"}
    assert {path.stem for path in tmp_path.glob("*.pdf")} == {path.stem for path in tmp_path.glob("*.svg")} == charts
    assert {path.stem for path in tmp_path.glob("*.csv")} == {path.stem for path in tmp_path.glob("*.tex")} > charts
    assert (tmp_path / "standings.pdf").read_bytes().startswith(b"%PDF")
    assert "greedy" in words_in((tmp_path / "standings.svg").read_bytes())
    greedy = json.loads((SAMPLES / "tournament_v1" / "summary.json").read_text())["agents"]["greedy"]
    row, _ = csv.DictReader((tmp_path / "standings.csv").read_text().splitlines())
    found = [float(row[key]) for key in ("Win rate", "Win rate low", "Win rate high")]
    assert (row["Bot"], found) == ("greedy", pytest.approx([greedy[key] for key in ("win_rate", "ci_low", "ci_high")]))
    assert r"greedy & 16 & 50.0\% (0.6 to 50.0) & 25.0\%" in (tmp_path / "standings.tex").read_text()


@pytest.mark.integration
def test_a_study_and_a_sweep_give_files_whose_names_are_not_the_users(tmp_path, capsys):
    study = tmp_path / "study"
    study.mkdir()
    shutil.copy(SAMPLES / "study_v1" / "run.json", study)
    (study / "summary.json").write_text(json.dumps(odd_study()))
    for results in (study, run_tournament(HOUSE_RULES, tmp_path / "sweep").folder):
        assert run(capsys, "figures", results, "--out", tmp_path / "out").status == 0
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert {"nash_conv.pdf", "nash_conv_curves.svg", "win_rates_1.tex", "settings.csv", "districts_edges.pdf"} <= names
    assert all(re.fullmatch(r"[a-z0-9_]+\.(pdf|svg|csv|tex)", name) for name in names)


@pytest.mark.parametrize("chart", CHARTS, ids=lambda chart: chart.name)
def test_names_are_drawn_as_they_were_typed(chart):
    words = words_in(drawn(chart)["svg"])
    assert all(name.replace(" ", "") in words for name in NAMES)


def test_the_same_chart_gives_the_same_bytes():
    assert drawn(CHARTS[0]) == drawn(CHARTS[0])


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "\r=1", "\n=1"])
def test_a_name_is_never_a_formula_in_a_spreadsheet(name):
    text = as_csv(FigureTable("table", [Column(name, [name]), Column("Lead", [Estimate(-0.5, None, None)], POINTS)]))
    heading, row = csv.reader(text.splitlines(keepends=True))
    assert heading[0][0] in "'\\"
    assert row == [heading[0], "-0.5", "", ""]


def test_a_name_is_never_a_command_in_latex():
    table = FigureTable("table", [Column("50%", [r"[a] \input{b} $&#_^~<|>--"]), Column("Lead", [-0.012], POINTS)])
    heading, _, row = as_latex(table).splitlines()[3:6]
    assert heading == r"50\% & Lead, \% points \\"
    assert row == (
        r"{[}a{]} \textbackslash{}input\{b\} \$\&\#\_\textasciicircum{}\textasciitilde{}\textless{}\textbar{}"
        r"\textgreater{}{-}{-} & $-$1.2 \\"
    )


@pytest.mark.parametrize(
    ("results", "cause"),
    [
        ("training_ppo_v1", "Only tournaments and studies"),
        ("tournament_unfinished_v1", "unfinished"),
        ("tournament_v1/summary.json", "Give the folder"),
        ("nowhere", "has no run.json"),
    ],
)
def test_anything_else_is_refused(results, cause, tmp_path, capsys):
    done = run(capsys, "figures", SAMPLES / results, "--out", tmp_path / "out")
    assert (done.status, cause in done.err, (tmp_path / "out").exists()) == (2, True, False)

"""A tournament's report: which charts it has, in what order, and how to read each."""

from collections.abc import Callable, Iterator

from citadels_experiments.reports.content import Report, Section
from citadels_experiments.reports.numbers import Json, counted
from citadels_experiments.tournament import charts, game_charts, sentences

_METHOD = "Each deal was played with the bots rotated through the seats. Intervals are 95%, computed over the deals."
_COLOURS = "Blue is clearly above par, and red below."
_MOST_DIFFERENCES = 60  # a longer list is folded away


def describe(summary: Json) -> Report:
    config = {key: value for key, value in summary["config"].items() if value not in (None, {"game": {}, "agents": {}})}
    config["game"] = {key: value for key, value in config["game"].items() if value is not None}
    return Report(
        title=summary["title"],
        lines=[sentences.extent(summary), _METHOD, *sentences.usage(summary)],
        verdicts=[*sentences.verdicts(summary), *sentences.cycles(summary)],
        cautions=sentences.cautions(summary),
        sections=[section for part in _order(summary) for section in part(summary)],
        config=config,
        provenance=summary["provenance"],
    )


def _order(summary: Json) -> list[Callable[[Json], Iterator[Section]]]:
    """What the config varied comes first."""
    if not summary.get("settings"):
        return [_matchups, _thinking, _bots, _game, _games_to_see]
    if len(summary["agents"]) == 1:  # Among its own copies a bot always wins at par.
        return [_settings, _cards_by_setting, _thinking, _games_to_see]
    rules = {"rules", "house_rules"} & summary["config"]["sweep"]["game"].keys()
    first = [_settings, _matchups] if rules else [_matchups, _settings]
    return [*first, _thinking, _cards_by_setting, _bots, _games_to_see]


def _settings(summary: Json) -> Iterator[Section]:
    labels = game_charts.setting_labels(summary)
    note = """An edge is a win rate less par, in percentage points. The first crown is the seat that picks first in
        the first round."""
    yield Section("Each setting", note, game_charts.settings(summary))
    note = f"Each setting less the first ({labels[0]}). {sentences.pairing(summary)}"
    yield Section("Changes from the first setting", note, game_charts.changes(summary))
    note = f"Each seat's win rate less par, in the order of the first draft. {_COLOURS}"
    yield Section("The edge of each seat", note, game_charts.seat_edges(summary))
    lengths = game_charts.length(dict(zip(labels, summary["settings"], strict=True)))
    yield Section("Game length", f"{counted(summary['truncated'], 'game')} reached the round cap.", lengths)


def _cards_by_setting(summary: Json) -> Iterator[Section]:
    for card, used, use in (("character", "picked", "Pick"), ("district", "built", "Build")):
        kind = f"{card}s"
        note = f"""The win rate of the seats that {used} it, less par. {_COLOURS} An edge is an association: a card that
            is {used} by seats that are already ahead will look strong."""
        yield Section(f"The edge of each {card}", note, game_charts.card_edges(summary, kind))
        if any(kind in setting["change"] for setting in summary["settings"]):
            note = f"Each edge less the card's edge in the first setting. {sentences.pairing(summary)}"
            yield Section("Changes from the first setting", note, game_charts.card_changes(summary, kind), folded=True)
        yield Section(f"{use} rates", "", game_charts.card_uses(summary, kind), folded=True)


def _matchups(summary: Json) -> Iterator[Section]:
    if "cross_play" in summary:
        note = f"""The win rate of one of the row's bot at a table of the column's. {_COLOURS} One bot beats
            another if it does better at that one's table than the reverse. An outlined cell is such a win that lies on
            a cycle."""
        yield Section("Cross-play", note, charts.cross_play(summary))
        note = """The share of the time that each bot rules a population in which winners replace losers. Bots in a top
            cycle share it, where a rating would put them in a line."""
        yield Section("Alpha-rank", note, charts.alpha_rank(summary))
    if len(summary["matchups"]) > 1:
        whose = "The challenger's win rate against each field" if summary["config"]["challenger"] else "Win rates"
        note = f"{whose}. The grey mark is par, which is what equal bots would get."
        yield Section("Matchups", note, charts.matchups(summary), folded="cross_play" in summary)
    if differences := summary.get("differences"):
        note = f"One win rate less the other, in percentage points. {sentences.pairing(summary)}"
        yield Section("Differences", note, charts.differences(summary), folded=len(differences) > _MOST_DIFFERENCES)


def _thinking(summary: Json) -> Iterator[Section]:
    if thinking := charts.thinking(summary):
        note = f"""Times are from at most {counted(summary["config"]["timed_games"], "game")} of each matchup, played
            again one at a time on the machine that wrote this report. The grey line is par."""
        yield Section("Strength against thinking time", note, thinking)


def _bots(summary: Json) -> Iterator[Section]:
    note = """A win rate is wins per seat played. The grey mark is par, which is what equal bots would get. A rating
        uses the whole finishing order: a bot rated 100 higher finishes ahead 64% of the time."""
    heading = "Standings and ratings"
    if len(summary["matchups"]) > 1:
        heading, note = f"{heading}, over all matchups", f"{note} Pooled win rates depend on whom each bot met."
    yield Section(heading, note, charts.standings(summary))
    if len(summary["agents"]) > 1:
        note = "How often the row's bot finished ahead of the column's at one table. Blue is clearly more than half."
        yield Section("Head to head", note, charts.head_to_head(summary))
    yield Section("Score spread", "Nine in ten of a bot's final scores lie on its line.", charts.scores(summary))
    yield Section("Mean points by source", "", charts.points_by_source(summary), folded=True)
    yield Section("Pick rates by bot", "Per round with the character in the cast.", charts.picks(summary), folded=True)


def _game(summary: Json) -> Iterator[Section]:
    note = "Seats are numbered in the order of the first draft. The grey mark is par. Unequal bots hide much of this."
    yield Section("Seat advantage", note, game_charts.turn_order(summary))
    sizes = {f"{size['players']} players": size for size in summary["table_sizes"]}
    note = f"{counted(summary['truncated'], 'game')} reached the round cap."
    yield Section("Game length", note, game_charts.length(sizes))
    note = """Picks per seat and round while the character is in the cast, and how often the picker won. The grey mark
        is par. These are associations: a card that strong bots like will look strong."""
    yield Section("Characters", note, game_charts.cards(summary, "characters"))
    note = """The share of seats that built it while it was in the deck, and how often they won. Winners build more, so
        most districts lie above par (the grey mark): compare them with each other."""
    yield Section("Districts", note, game_charts.cards(summary, "districts"))


def _games_to_see(summary: Json) -> Iterator[Section]:
    if summary["replays"]:
        note = "These pages lie in the folder “replays”. “citadels extract FOLDER GAME” saves any other game."
        yield Section("Games to look at", note, charts.replays(summary))
    if summary["faults"]:
        note = f"""The first {len(summary["faults"])} of {summary["forfeits"]:,}. Each link opens the game at the fault.
            A forfeited seat plays on at random and is placed last."""
        yield Section("Faults", note, charts.faults(summary))

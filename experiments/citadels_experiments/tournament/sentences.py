"""What a tournament found, in sentences of plain text."""

import re

from citadels_experiments.reports.numbers import Json, counted


def extent(summary: Json) -> str:
    sizes = [size["players"] for size in summary["table_sizes"]]
    players = f"{', '.join(map(str, sizes[:-1]))} or {sizes[-1]}" if len(sizes) > 1 else sizes[0]
    cut = f"{summary['truncated']:,} cut short by the round cap"
    return f"{counted(summary['games'], 'game')} on {counted(summary['deals'], 'deal')}, {players} players; {cut}."


def verdicts(summary: Json) -> list[str]:
    lines = []
    for matchup in summary["matchups"]:
        if (test := matchup["sequential"]) and test["a"] in matchup["agents"]:
            a, b, margin = test["a"], test["b"], f"{100 * test['margin']:g} points"
            finding = {
                "better": f"{a} is better than {b} (false alarms: at most {100 * test['alpha']:g}%)",
                "not better": f"{a} does not lead {b} by {margin} (missed leads: at most {100 * test['beta']:g}%)",
                "undecided": f"still undecided whether {a} is better than {b}",
            }[test["verdict"]]
            where = f" ({matchup['label']})" if len(summary["matchups"]) > 1 else ""
            lines.append(f"Sequential test{where}, after {counted(matchup['games'], 'game')}: {finding}.")
    return lines


def pairing(summary: Json) -> str:
    if summary["config"].get("same_deals"):
        return "Both sides met the same deals, so the luck that they share cancels out."
    return "Each matchup had deals of its own."


def short_label(label: str) -> str:
    """A swept house rule without the keys that lead to it, as in `monument.cost=5`."""
    return re.sub(r"(^|, )house_rules\.(districts\.)?", r"\1", label)


def usage(summary: Json) -> list[str]:
    return [
        f"{name}: " + ", ".join(f"{unit.replace('_', ' ')} {count:,}" for unit, count in bot["usage"].items()) + "."
        for name, bot in summary["agents"].items()
        if bot.get("usage")
    ]


def cycles(summary: Json) -> list[str]:
    if "cycles" not in summary:
        return []
    found = [f"A cycle beyond noise: {' beats '.join([*cycle, cycle[0]])}." for cycle in summary["cycles"]]
    return found or ["No cycle is beyond noise."]


def cautions(summary: Json) -> list[str]:
    lines = []
    for name, bot in summary["agents"].items():
        if bot["forfeits"]:
            fault = next((fault for fault in summary["faults"] if fault["bot"] == name), None)
            example = f" In game {fault['game']} it {fault['message']}; see {fault['replay']}." if fault else ""
            lines.append(f"{name} forfeited {counted(bot['forfeits'], 'seat')}.{example}")
    if summary["other_provenances"]:
        lines.append("Not all games were played by the same versions: see other_provenances in summary.json.")
    return lines

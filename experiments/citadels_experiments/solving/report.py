"""What a solution's page and the terminal say."""

from citadels_env import GameOptions
from citadels_env.common.names import title
from citadels_experiments.reports.content import Column, FigureTable, Lines, Report, Section
from citadels_experiments.reports.numbers import COUNT, Json, Unit

_NASH_CONV = Unit(4)
_LEAST_DRAWN = 1e-9  # A log scale has no 0.


def report_of(result: Json) -> Report:
    options, gap = GameOptions.of(result["game"]), result["nash_conv"]
    lines = [
        f"{result['histories']:,} histories and {result['information_sets']:,} information sets, of which "
        f"{result['information_sets_with_a_choice']:,} have a real choice.",
        f"The value for seat 0 is {result['value']:+.4f}: it wins {(1 + result['value']) / 2:.1%} of the games.",
    ]
    verdict = f"NashConv is {gap:.2g} after {result['iterations']:,} iterations of discounted CFR."
    is_short = result["convergence"][-1][1] > result["config"]["nash_conv"]
    cautions = [f"That is above the target of {result['config']['nash_conv']:g}. Raise `iterations`."] * is_short
    iterations, gaps = zip(*((at, max(gap, _LEAST_DRAWN)) for at, gap in result["convergence"]), strict=True)
    curve = [
        Column("Policy", ["the average"] * len(gaps)),
        Column("Iterations", iterations, COUNT),
        Column("NashConv", gaps, _NASH_CONV),
    ]
    sections = [
        Section(
            "First picks",
            "How often each seat takes each character at its first pick. A game may have other equilibria.",
            _first_picks(result["first_picks"], options),
        ),
        Section(
            "Convergence",
            "NashConv is what best responses in the two seats gain together, with +1 for a win and -1 for a loss.",
            Lines("convergence", curve, log_x=True, log_y=True),
        ),
        Section(
            "Other policies",
            "An observation forgets, so it stands for many information sets. Those rows give the best policy of "
            "observations alone that as many iterations found. Forgetting costs no more than their NashConv.",
            _other_policies(result),
        ),
    ]
    name = options.variant if options.is_variant else "a small game"
    return Report(
        f"The solution of {name}", lines, [verdict], cautions, sections, result["config"], result["provenance"]
    )


def _first_picks(rows: list[Json], options: GameOptions) -> FigureTable:
    def cards(key: str) -> list[str]:
        return [", ".join(map(title, row[key])) for row in rows]

    columns = [Column("Seat", [str(row["seat"]) for row in rows]), Column("Hand", cards("hand"))]
    columns += [Column("Face up", cards("face_up"))] * any(cards("face_up"))
    columns.append(Column("On offer", cards("picks")))
    for name in options.characters:
        shares = [round(row["picks"][name], 2) if name in row["picks"] else None for row in rows]
        columns.append(Column(title(name), shares, Unit(name="%")))
    return FigureTable("first_picks", columns)


def _other_policies(result: Json) -> FigureTable:
    gaps = {
        "The solution": result["nash_conv"],
        "Only its likeliest actions": result["likeliest_only_nash_conv"],
        "Uniform play": result["uniform_nash_conv"],
    }
    for encoding, found in result["observations"].items():
        gaps[f"From the {found['distinct']:,} {encoding} observations"] = found["nash_conv"]
    return FigureTable("policies", [Column("Policy", list(gaps)), Column("NashConv", list(gaps.values()), _NASH_CONV)])

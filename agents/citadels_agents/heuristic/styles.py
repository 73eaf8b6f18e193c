"""Named ways to play: each changes a few of the default weights."""

STYLES: dict[str, dict[str, float]] = {
    "balanced": {},
    "rusher": {"dear": -0.8, "tempo": 4.0, "patience": 0.0, "ending": 0.0},
    "big_builder": {"dear": 1.5, "patience": 1.5},
    "hoarder": {"spending": -2.0, "fear_theft": 0.0},
    "five_types": {"variety": 6.0},
    "crown_seeker": {"crown": 5.0},
    "aggressor": {"aggression": 3.0, "pick_assassin": 2.0, "pick_thief": 1.5, "pick_warlord": 2.0},
}

"""Named ways to play: each changes a few of the default weights."""

STYLES: dict[str, dict[str, float]] = {
    "balanced": {},
    "rusher": {"dear": -2.5, "tempo": 5.0, "patience": 0.0, "ending": 0.0, "fragility": 0.0},
    "big_builder": {"dear": 2.0, "patience": 1.5},
    "hoarder": {"spending": -1.4, "fear_theft": 0.0},
    "five_types": {"variety": 14.0, "stacking": 0.0, "income": 0.1},
    "crown_seeker": {"crown": 6.0},
    "aggressor": {"aggression": 2.5, "pick_assassin": 1.5, "pick_thief": 0.5, "pick_warlord": 2.0},
}

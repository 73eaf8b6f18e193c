"""A game in words and colours, as `citadels play`, `replay` and `score` all show it."""

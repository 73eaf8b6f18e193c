"""The rules of Citadels, compiled. `docs/architecture.md` has the map; R1, R2, ... are the rulings in `docs/rules.md`.

Throughout, `g` is the state of one game.
"""

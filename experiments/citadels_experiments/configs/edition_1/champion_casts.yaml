# Champion with under a quarter of a CPU-second a game, against a table of mcts with about as much, on random casts.
title: Champion against mcts on random casts
seed: 6109
games: 600
game: {cast: random, uniques: random}
agents:
  champion: {type: champion, simulations: 64}
  mcts: {type: mcts, simulations: 950}
challenger: champion
sweep:
  game:
    players: [2, 4, 6]
timed_games: 16
replays: 0

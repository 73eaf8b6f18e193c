# Champion against three mcts bots, each given the simulations that cost as much CPU time a game as champion takes.
title: Champion against mcts at equal time
seed: 6115
games: 1000
agents:
  champion: {type: champion}
  mcts: {type: mcts, simulations: 3800}
challenger: champion
timed_games: 12

# The shipped network against three searching bots, of a kind that it never met in training.
title: The shipped network against mcts
seed: 6103
games: 400
agents: [ppo, mcts]
challenger: ppo

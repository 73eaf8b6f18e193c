"""Experiments on the Citadels environment: the `citadels` command, tournaments, training and benchmarks."""

"""The network for the sparse encoding: in torch, and compiled for the CPU."""

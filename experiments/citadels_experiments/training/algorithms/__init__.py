"""The shipped algorithms. Each uses only what docs/algorithms.md offers to anyone."""

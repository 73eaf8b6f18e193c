"""A small game as a tree: chance's outcomes one by one, what a seat recalls, and a walk over every history."""

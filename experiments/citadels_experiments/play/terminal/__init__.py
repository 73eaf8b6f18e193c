"""A person against bots, in the terminal. See docs/playing.md."""

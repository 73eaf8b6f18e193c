"""`citadels serve`: games in a browser. See docs/playing.md."""

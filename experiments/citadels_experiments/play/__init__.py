"""Everything for people at a table: matches, the terminal and the browser, replays, scores and advice."""

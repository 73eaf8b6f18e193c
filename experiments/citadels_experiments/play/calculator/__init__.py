"""The final-score calculator. The engine does the scoring; this reads a table as people write it down."""

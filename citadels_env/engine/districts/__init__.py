"""The unique districts, grouped by when they matter. Each has one named block."""

"""The course of a game: setup, then rounds of a draft and turns, then the end."""

"""Compiled loops over many games."""

"""Inventing a whole game that fits one seat's view."""

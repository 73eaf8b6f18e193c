"""A replay as one HTML page that needs no network."""

from citadels_experiments.play.replay_page.page import is_page, render_page

__all__ = ["is_page", "render_page"]

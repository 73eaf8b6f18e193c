"""Advice and reviews, as tables and charts."""

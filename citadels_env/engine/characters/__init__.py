"""One module per character, with what its ability allows and does. Income and limits are in `cards.py`."""

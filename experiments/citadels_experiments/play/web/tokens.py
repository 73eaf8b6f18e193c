"""The secret in a link: a seat's key, or an invitation. It is a table's number and then 192 random bits."""

import base64
import hashlib
import hmac
import re
import secrets

_TOKEN = re.compile(r"([0-9a-f]{12})[\w-]{32}", re.ASCII)
_SECRET_BYTES = 24


def new_number() -> str:
    return secrets.token_hex(6)


def new_token(number: str) -> str:
    return number + secrets.token_urlsafe(_SECRET_BYTES)


def derived_token(number: str, key: str) -> str:
    """A key to another table, which only the holder of `key` can have."""
    secret = hmac.digest(key.encode(), number.encode(), "sha256")[:_SECRET_BYTES]
    return number + base64.urlsafe_b64encode(secret).decode()


def number_in(token: str) -> str | None:
    return found[1] if (found := _TOKEN.fullmatch(token)) else None


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()

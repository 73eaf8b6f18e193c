"""Which key may go to which server. The environment decides that, since a config may be anybody's."""

import ipaddress
import os
import posixpath
import re
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

DEFAULT_KEY_VARIABLE = "OPENAI_API_KEY"

_USUAL_HOMES = {DEFAULT_KEY_VARIABLE: "https://api.openai.com", "OPENROUTER_API_KEY": "https://openrouter.ai"}
_PORTS = {"http": 80, "https": 443}


class Address(NamedTuple):
    url: str
    scheme: str
    host: str
    port: int
    path: str

    @classmethod
    def read(cls, text: Any, name: str) -> Self:
        """No message quotes the text, in case it holds a key."""
        parts = urlsplit(text.strip() if isinstance(text, str) else "")
        if parts.scheme not in _PORTS or not parts.hostname:
            raise ValueError(f"{name} must be the server's address with its scheme, such as http://127.0.0.1:8080/v1")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError(f"{name} cannot hold a password or a query, as results store the address: use api_key_env")
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        url, folder = parts._replace(path=path).geturl(), posixpath.normpath(path or "/").rstrip("/") + "/"
        return cls(url, parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme], folder)

    @property
    def is_local(self) -> bool:
        try:
            number = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host == "localhost"
        return number.is_loopback or number.is_unspecified

    def is_under(self, home: Self) -> bool:
        same_server = (self.scheme, self.host, self.port) == (home.scheme, home.host, home.port)
        return same_server and self.path.startswith(home.path)


def key_for(address: Address, variable: Any) -> str:
    """The key to send, or an empty text. A variable other than the default must hold a key that may go there."""
    if variable == DEFAULT_KEY_VARIABLE:
        return "" if why_withheld(address, variable) else _read(variable)
    # No message quotes a name that is not set, in case the key was given in its place.
    if not isinstance(variable, str) or not os.environ.get(variable, "").strip():
        raise ValueError("api_key_env must be the name of an environment variable that is set, and not the key itself")
    if reason := why_withheld(address, variable):
        raise ValueError(reason)
    return _read(variable)


def why_withheld(address: Address, variable: str) -> str:
    """Why this variable's key may not go to this address, or an empty text if it may."""
    if address.scheme != "https" and not address.is_local:
        return f"the key in {variable} is not sent unencrypted to another machine: use https, or a tunnel to 127.0.0.1"
    home_variable = variable.removesuffix("_API_KEY") + "_BASE_URL"
    home = os.environ.get(home_variable, "").strip() or _USUAL_HOMES.get(variable)
    if home and address.is_under(Address.read(home, home_variable)):
        return ""
    return (
        f"the key in {variable} goes only to the server that it is for. If that is {address.url}, "
        f"set the environment variable {home_variable} to that address"
    )


def _read(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise ValueError(f"the key in {variable} has a space or a character that no key has")
    return key

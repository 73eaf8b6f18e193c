"""One comparison as plain data: name, unit, ours, peer, ratio, target and any notes."""

from typing import Any

Row = dict[str, Any]


def make_row(name: str, ours: float, against: str, peer: float | None, target: float | None, **more: Any) -> Row:
    ratio = None if peer is None else ours / peer
    figures = {"ours": ours, "against": against, "peer": peer, "ratio": ratio, "target": target}
    return {"name": name, "unit": "steps/s", **figures, **more}

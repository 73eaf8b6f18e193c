"""A mapping that can be part of a frozen, hashable value."""

from collections.abc import Iterator, Mapping
from typing import Any


class FrozenMapping(Mapping[str, Any]):
    """Read-only at every depth. It equals a dict with the same content."""

    def __init__(self, items: Mapping[str, Any]) -> None:
        self._items = {key: FrozenMapping(value) if isinstance(value, dict) else value for key, value in items.items()}

    def __getitem__(self, key: str) -> Any:
        return self._items[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)

    def as_dict(self) -> dict[str, Any]:
        """A copy in plain dicts."""
        return {key: value.as_dict() if isinstance(value, FrozenMapping) else value for key, value in self.items()}

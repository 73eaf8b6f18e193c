"""Numbers as plain text. Rounding never makes a rate look certain, or gives zero a sign."""

from dataclasses import dataclass
from typing import Any, NamedTuple

Json = dict[str, Any]

_MAX_DIGITS = 7  # a tournament has at most 10**9 games


class Estimate(NamedTuple):
    """A value and the ends of its interval. None where the data say nothing."""

    value: float | None
    low: float | None
    high: float | None


def estimate(data: Json | None, key: str = "value") -> Estimate | None:
    """From an entry of summary.json that has its value under `key`."""
    return None if data is None or data[key] is None else Estimate(data[key], data["ci_low"], data["ci_high"])


@dataclass(frozen=True)
class Unit:
    """How one kind of number is written."""

    digits: int = 0
    signed: bool = False
    symmetric: bool = False  # then an interval is written as `± 0.3`
    name: str = ""  # "%" and "% points" are both hundredths

    @property
    def scale(self) -> int:
        return 100 if self.name.startswith("%") else 1

    def text(self, value: float | None) -> str:
        if value is None:
            return "?"
        if self.name == "%":
            return percent(value, self.digits)
        rounded = round(self.scale * value, self.digits)
        return f"{rounded:{'+' if self.signed and rounded else 'z'},.{self.digits}f}"

    def interval(self, estimate: Estimate) -> str:
        """As in `(24.1 to 27.9)` or `± 0.3`."""
        value, low, high = estimate
        if self.symmetric:
            return "± ?" if value is None or high is None else f"± {self.scale * (high - value):z.{self.digits}f}"
        return f"({self.text(low)} to {self.text(high)})".replace("%", "")

    def tick(self, value: float) -> str:
        """A round number on an axis, with no more digits than it needs."""
        for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
            if abs(value) >= size:
                return f"{value / size:g}{suffix}"
        rounded = round(self.scale * value, 12)
        return f"{rounded:{'+' if self.signed and rounded else 'z'}g}{'%' if self.name == '%' else ''}"


COUNT = Unit()
RATE = Unit(1, name="%")
POINTS = Unit(1, signed=True, name="% points")  # a difference between two rates


def percent(value: float, digits: int = 1) -> str:
    """With further digits where it would otherwise read as 0% or 100% and is not."""
    while digits < _MAX_DIGITS and 0 < round(value, 12) < 1 and round(100 * value, digits) in (0, 100):
        digits += 1
    return f"{100 * value:z.{digits}f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

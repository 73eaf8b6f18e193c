"""What a report says, as data. Every chart is a table that knows how it should be drawn."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from citadels_experiments.reports.numbers import Estimate, Json, Unit

_LONGEST_HEADING = 12


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[Any]  # words; or, with a unit, numbers or estimates, and None where there is none
    unit: Unit | None = None
    par: Sequence[float | None] = ()  # for each row, what a chart should hold its estimate against
    runs: Sequence[Sequence[float]] = ()  # for each row, the single values behind its estimate
    links: Sequence[str] = ()

    @property
    def title(self) -> str:
        """The heading, with the unit if the cells do not show it."""
        return f"{self.heading}, {self.unit.name}" if self.unit and self.unit.name not in ("", "%") else self.heading

    @property
    def has_intervals(self) -> bool:
        return any(isinstance(cell, Estimate) for cell in self.cells)

    def written(self, row: int) -> tuple[str, str]:
        """A cell's value and its interval. Either may be empty."""
        cell = self.cells[row]
        if cell is None or self.unit is None:
            return cell or "", ""
        if isinstance(cell, Estimate):
            return self.unit.text(cell.value), self.unit.interval(cell)
        return self.unit.text(cell), ""

    def text(self, row: int) -> str:
        return " ".join(filter(None, self.written(row)))


@dataclass(frozen=True)
class FigureTable:
    name: str  # of its files, so never a user's words
    columns: Sequence[Column]

    @property
    def rows(self) -> range:
        return range(len(self.columns[0].cells))

    @property
    def headings(self) -> list[str]:
        return [column.title for column in self.columns]

    @property
    def labels(self) -> list[str]:
        words = [column.cells for column in self.columns if column.unit is None]
        return [": ".join(filter(None, row)) for row in zip(*words, strict=True)]


@dataclass(frozen=True)
class Dots(FigureTable):
    """Each column of estimates is a panel, with a dot and its interval for each row."""

    @property
    def panels(self) -> list[Column]:
        return [column for column in self.columns if column.has_intervals]


@dataclass(frozen=True)
class Grid(FigureTable):
    """A heat map of all columns but the first."""

    measure: str  # what the cells are
    even: float = 0  # blue is above this, and red below
    outlined: Collection[tuple[int, int]] = ()  # rows and columns, counting only those that are drawn

    @property
    def headings(self) -> list[str]:
        """The corner says what the cells are."""
        return [self.measure, *(column.heading for column in self.columns[1:])]

    @classmethod
    def square(
        cls, name: str, measure: str, names: Sequence[str], cell: Callable[[str, str], Any], unit: Unit, even: float
    ) -> Self:
        """Each against each. If the names are long, they head only the rows, and their numbers head the columns."""
        short = max(map(len, names)) <= _LONGEST_HEADING
        columns = (
            Column(b if short else str(number), [cell(a, b) for a in names], unit) for number, b in enumerate(names, 1)
        )
        rows = names if short else [f"{number}. {name}" for number, name in enumerate(names, 1)]
        return cls(name, [Column("Name", rows), *columns], measure, even)


class Series(NamedTuple):
    label: str
    x: list[float]
    y: list[Estimate]


@dataclass(frozen=True)
class Lines(FigureTable):
    """Its first three columns are drawn: the line that a point belongs to, its x, and its y."""

    log_x: bool = False
    log_y: bool = False

    @property
    def series(self) -> list[Series]:
        lines: dict[str, Series] = {}
        for label, x, y in zip(*(column.cells for column in self.columns[:3]), strict=True):
            line = lines.setdefault(label, Series(label, [], []))
            line.x.append(x)
            line.y.append(y if isinstance(y, Estimate) else Estimate(y, None, None))
        return list(lines.values())


@dataclass(frozen=True)
class Section:
    heading: str
    note: str  # how to read it
    table: FigureTable | None = None
    listing: str = ""  # text that keeps its line breaks, such as a traceback
    folded: bool = False  # a detail, which a page shows only when it is asked to


@dataclass(frozen=True)
class Report:
    title: str
    lines: Sequence[str]
    verdicts: Sequence[str]
    cautions: Sequence[str]
    sections: Sequence[Section]
    config: Json
    provenance: Json | None

    @property
    def tables(self) -> dict[str, FigureTable]:
        return {section.table.name: section.table for section in self.sections if section.table}

from __future__ import annotations

import csv
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._errors import InputError
from ._results import Rows

if TYPE_CHECKING:
    import pandas
    from numpy.typing import NDArray

_TEXT_COLUMNS = ("series", "category")


def _value(column: str, cell: str) -> str | float | None:
    if column in _TEXT_COLUMNS:
        return re.sub(r"^'(?=[=+\-@])", "", cell)  # the apostrophe that keeps a spreadsheet from running the text
    return float(cell) if cell else None


@dataclass(frozen=True)
class Curve:
    """What an experiment measured: a row per point, in one or more series."""

    name: str
    x: str  # the column of the x axis, such as "footprint_bytes"
    y: str  # the column of each point's median, such as "latency_cycles"
    points: Rows = field(repr=False)

    @classmethod
    def from_csv(cls, file: Path) -> Curve:
        with file.open(encoding="utf-8", newline="") as text:
            columns, *rows = csv.reader(text)
        points = Rows({column: _value(column, cell) for column, cell in zip(columns, row)} for row in rows)
        return cls(file.stem, columns[0], columns[1], points)

    @property
    def series(self) -> list[str]:
        return list(dict.fromkeys(point["series"] for point in self.points))

    def to_numpy(self, series: str | None = None) -> tuple[NDArray[Any], NDArray[Any]]:
        """The arrays x and y of one series, which you must name if there are several."""
        import numpy

        if series is None and len(self.series) == 1:
            series = self.series[0]
        if series not in self.series:
            raise InputError(f"name one of the series of {self.name}: {', '.join(map(repr, self.series))}")
        points = [point for point in self.points if point["series"] == series]
        return numpy.array([point[self.x] for point in points]), numpy.array([point[self.y] for point in points])

    def to_frame(self) -> pandas.DataFrame:
        return self.points.to_frame()

    def _repr_html_(self) -> str:
        return self.points.to_html()

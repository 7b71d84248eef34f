from __future__ import annotations

import html
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any, Iterator, Literal, Mapping

from ._results import Rows

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Figure:
    """One result. Check `status` before you use `value`: that of an "at_least" figure is only a lower bound."""

    name: str
    status: Literal["measured", "at_least", "reported", "unresolved", "unsupported"]
    value: float | None = None
    low: float | None = None  # the interval, if measured
    high: float | None = None
    unit: str | None = None
    reason: str | None = None  # why it is a bound or has no value, or a caution about a measured one
    curve: str | None = None  # the curve that it was read from


class Table(Mapping[str, Figure]):
    """A run's figures, by name."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        self.gpu: dict[str, Any] = document["gpu"]
        self.conditions: dict[str, Any] = document["run"]
        known = {field.name for field in fields(Figure)}  # a later program may add keys
        self._figures = {
            name: Figure(name, **{key: value for key, value in figure.items() if key in known})
            for name, figure in document["figures"].items()
        }

    def __getitem__(self, name: str) -> Figure:
        return self._figures[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        return f"<Table of {len(self)} figures of the {self.gpu['name']}>"

    def to_frame(self) -> pandas.DataFrame:
        """A row per figure, indexed by name."""
        return self._rows().to_frame().set_index("name")

    def _rows(self) -> Rows:
        return Rows(map(asdict, self.values()))

    def _repr_html_(self) -> str:
        columns = ["name", "status", "value", "low", "high", "unit", "reason"]
        return f"<p>{html.escape(self.gpu['name'])}</p>{self._rows().to_html(columns)}"

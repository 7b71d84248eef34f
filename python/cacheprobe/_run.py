from __future__ import annotations

import base64
import html
import json
import shutil
import tempfile
import weakref
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ._curve import Curve
from ._errors import CacheprobeError, InputError
from ._program import execute, flags, operand
from ._results import Rows
from ._table import Table


@dataclass(frozen=True)
class Plot:
    name: str
    svg: str = field(repr=False)
    png: bytes = field(repr=False)

    # As an image, so that the ids inside one plot cannot clash with another's on the same page.
    def _repr_html_(self) -> str:
        source = "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()
        return f'<img src="{source}" alt="Plot: {html.escape(self.name)}" style="max-width: 100%; background: white">'

    def _repr_png_(self) -> bytes:
        return self.png


class Run:
    """One measurement of a GPU, from `probe` or `load`. It keeps a private copy, so its source may change or go."""

    def __init__(self, source: str | Path) -> None:
        self.source = str(source)
        self._folder = Path(tempfile.mkdtemp(prefix="cacheprobe-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        # With no gnuplot in reach, this is quick. Plots are drawn when the first is asked for.
        report = execute("report", operand(source), *flags(out=self._folder, format="json"), path=self._folder)
        self.table = Table(json.loads(report.output()))

    @property
    def file(self) -> Path:
        """The private copy of run.json, which lasts as long as this object."""
        return self._folder / "run.json"

    @cached_property
    def summary(self) -> str:
        """What `cacheprobe table` prints."""
        return execute("table", str(self.file)).output()

    @cached_property
    def answers(self) -> Rows:
        """What `cacheprobe explain` says: a row per question."""
        return Rows(execute("explain", str(self.file), *flags(format="json")).document()["answers"])

    @cached_property
    def curves(self) -> dict[str, Curve]:
        return {file.stem: Curve.from_csv(file) for file in sorted(self._folder.glob("curves/*.csv"))}

    def plot(self, name: str = "overview") -> Plot:
        """The overview, or the plot of a curve. It needs gnuplot."""
        scripts = {script.stem: script for script in sorted(self._folder.glob("plots/*.gp"))}
        if name not in scripts:
            raise InputError(f"there is no plot '{name}'; this run has {', '.join(scripts)}")
        svg, png = scripts[name].with_suffix(".svg"), scripts[name].with_suffix(".png")
        if not svg.exists():
            report = execute("report", str(self.file), *flags(out=self._folder))
            report.output()
            if not svg.exists():
                raise CacheprobeError(report.message.splitlines()[0])
        return Plot(name, svg.read_text(encoding="utf-8"), png.read_bytes())

    def report(self, out: str | Path) -> Path:
        """Writes the run, its tables, curves and plots to a folder, and returns the path of its report.html."""
        execute("report", str(self.file), *flags(out=out)).output()
        return Path(out) / "report.html"

    def __repr__(self) -> str:
        return f"<Run of the {self.table.gpu['name']}, from {self.source}>"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.summary)}</pre>"


class IncompleteRunError(CacheprobeError):
    """`probe` was disturbed or failed in part. `run` has the figures that it did measure."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run

"""Scores `cacheprobe fit` on a folder of curves, by the ranges in its expected.csv."""

import csv
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Expected:
    name: str
    low: float
    high: float
    required: bool


def read_expected(folder: Path) -> dict[str, list[Expected]]:
    files: dict[str, list[Expected]] = {}
    with (folder / "expected.csv").open(newline="", encoding="utf-8-sig") as table:
        for row in csv.DictReader(table):
            levels = files.setdefault(row["file"], [])
            if row["level"] != "none":
                low, high = float(row["low_bytes"]), float(row["high_bytes"])
                levels.append(Expected(row["level"], low, high, row["need"] == "required"))
    return files


def faults(program: str, file: Path, expected: list[Expected]) -> list[str]:
    """Each required level must be found once, and no other level but the optional ones."""
    fit = subprocess.run([program, "fit", file, "--format", "json"], capture_output=True, text=True, check=False)
    if fit.returncode != 0:
        return [fit.stderr.strip() or f"exit status {fit.returncode}"]
    unmatched = sorted(expected, key=lambda level: not level.required)
    found: list[str] = []
    for capacity in (level["capacity"] for level in json.loads(fit.stdout)["levels"][:-1]):
        match = next((level for level in unmatched if level.low <= capacity <= level.high), None)
        if match:
            unmatched.remove(match)
        else:
            found.append(f"unexpected level at {capacity}")
    return found + [f"no {level.name} in {level.low:.0f} to {level.high:.0f}" for level in unmatched if level.required]


def main(program: str, folder: Path) -> int:
    files = read_expected(folder)
    right = 0
    for name, expected in files.items():
        wrong = faults(program, folder / name, expected)
        right += not wrong
        print(f"WRONG {name}: {'; '.join(wrong)}" if wrong else f"right {name}")
    print(f"{right} of {len(files)} curves right")
    return 0 if files and right == len(files) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))

"""Usage: bench_probe.py PROGRAM [FLAG...]

Probes this GPU in the default way and with --serial, and prints the seconds that each run recorded.
"""

import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

NO_GPU = 3

# Sizes, latencies, lines, sectors, sharing and bandwidth. `bandwidth` covers more paths than MT4G's.
ALSO_IN_MT4G = ("constant", "l1", "read_only", "texture", "shared", "l2", "fills", "sharing", "bandwidth")


@dataclass(frozen=True)
class Times:
    gpu: str
    experiments: dict[str, float]
    totals: dict[str, float]


def time_probe(program: str, flags: list[str]) -> Times:
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        if subprocess.run([program, "probe", *flags, "--out", folder], stdout=subprocess.DEVNULL).returncode != 0:
            sys.exit("The probe did not finish, so it has no time to report.")
        wall = time.monotonic() - start
        run = json.loads(Path(folder, "run.json").read_text(encoding="utf-8"))

    experiments = {experiment["name"]: experiment["seconds"] for experiment in run["experiments"]}
    totals = {"all experiments": sum(experiments.values()), "start to saved run": run["conditions"]["seconds"],
              "start to exit": wall}
    if experiments.keys() >= set(ALSO_IN_MT4G):
        totals = {"those that MT4G has (*)": sum(experiments[name] for name in ALSO_IN_MT4G)} | totals
    return Times(run["device"]["name"], experiments, totals)


def row(name: str, default: float, serial: float) -> str:
    ratio = f"{serial / default:.1f}" if default > 0 else "-"
    return f"{name:<26}{default:>10.3f}{serial:>10.3f}{ratio:>8}"


def main(program: str, *flags: str) -> None:
    devices = subprocess.run([program, "devices"], capture_output=True, text=True)
    if devices.returncode == NO_GPU:
        print(f"The probes were not timed. {devices.stderr.strip()}")
        return
    default = time_probe(program, [*flags])
    serial = time_probe(program, [*flags, "--serial"])

    print(f"\nSeconds on the {default.gpu}\n{'':<26}{'default':>10}{'--serial':>10}{'ratio':>8}")
    for name, seconds in default.experiments.items():
        print(row(name + (" *" if name in ALSO_IN_MT4G else ""), seconds, serial.experiments[name]))
    print()
    for name, seconds in default.totals.items():
        print(row(name, seconds, serial.totals[name]))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Usage: on_gpu.py PROGRAM FOLDER [CHECK[=CASE,...]]...

With a GPU, holds `tune` against the programs in this folder. Its output for each is left in FOLDER.
It runs the checks that are named, or else all:
  cpp, cupy, triton  types in each recommendation, and compares its time with the one promised and with by_hand.py's
  steady             tunes kernels with nothing to gain ten times each
  needs              kernels with a known working set
  counters           sectors per request against ncu's
  awkward            launches that are hard to capture, and those that must be refused
  bench              the time and the memory that it adds, for a small program and a large one
"""

import csv
import json
import os
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from by_hand import CUDA_BY_HAND, TRITON_BY_HAND, replaced
from cases import GAINING, PROGRAMS, STEADY, Text, in_cpp, in_cupy, in_triton, triton_kernel, wandering
from typing_in import typed_into_cuda, typed_into_triton

PROGRAM, FOLDER = os.path.abspath(sys.argv[1]), Path(sys.argv[2]).absolute()
CASES = GAINING | STEADY
failures = []


def run(*command):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=120)


def expect(holds, line):
    print(("ok    " if holds else "FAILS ") + line, flush=True)
    failures.extend([] if holds else [line])


def build(name, source):
    """Returns the command that runs it."""
    file = FOLDER / name
    if not file.exists() or file.read_text() != source:
        file.write_text(source)
        file.with_suffix("").unlink(missing_ok=True)
    if file.suffix == ".py":
        return [sys.executable, file]
    if not file.with_suffix("").exists():
        arch = run("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader").stdout.split()[0].replace(".", "")
        print(run("nvcc", "-O2", "-lineinfo", f"-arch=sm_{arch}", file, "-o", file.with_suffix("")).stderr, end="")
    return [file.with_suffix("")]


def build_all(sources):
    with ThreadPoolExecutor() as pool:
        return list(pool.map(build, sources, sources.values()))


def build_cases(cases):
    return build_all({f"{name}.cu": in_cpp(case, Text(case.source())) for name, case in cases.items()})


def tune(name, command, *flags):
    """The costliest kernel's findings, with the seconds that they took and what the command printed."""
    start = time.monotonic()
    result = run(PROGRAM, "tune", "--format", "json", *flags, "--", *command)
    seconds = time.monotonic() - start
    (FOLDER / f"{name}.json").write_text(result.stdout)
    kernels = json.loads(result.stdout or "{}").get("kernels") or [{"status": "none", "reason": result.stderr}]
    return kernels[0] | {"seconds": seconds, "said": result.stderr.split("Judging")[0], "exit": result.returncode}


def changes_text(found):
    return ", ".join(f"{change['buffer'] or ''} {change['change']}".strip() for change in found["changes"]) or "nothing"


def times_of(commands):
    """Each program's time, checksum and time with L2 flushed, or the first again. Scripts share one interpreter."""
    if commands[0][0] == sys.executable:
        in_turn = "import runpy, sys\nfor script in sys.argv[1:]: runpy.run_path(script)"
        results = [run(sys.executable, "-c", in_turn, *(script for _, script in commands))]
    else:
        results = [run(*command) for command in commands]
    lines = [line.split() for result in results for line in result.stdout.splitlines()]
    if len(lines) != len(commands):
        raise RuntimeError("".join(result.stderr[-600:] for result in results))
    return [(float(warm), checksum, float((flushed or [warm])[0])) for warm, checksum, *flushed in lines]


def hold_to_promise(name, found, commands):
    """`commands` run the program as it is, then each version by hand, and last the one with the edits typed in."""
    times = times_of(commands)
    (before, checksum, before_flushed), after = times[0], times[-1 if found["changes"] else 0][0]
    # What is gained only in a loop of launches is no gain.
    by_hand = max(min(before / warm, before_flushed / flushed) for warm, _, flushed in times[:-1])
    off = after / found["best_microseconds"] - 1
    same = all(each == checksum for _, each, _ in times) or name.endswith("histogram")
    line = f"{name}: {changes_text(found)}, in {found['seconds']:.1f} s. Promised {found['gain']:.2f}"
    line += f" ({found['gain_flushed']:.2f} flushed) from {found['microseconds']:.1f} us;"
    line += f" got {before / after:.2f} from {before:.1f}, {off:+.1%}; by hand {by_hand:.2f}"
    kept = abs(off) <= 0.05 or not found["changes"]
    expect(kept and before / after >= 0.95 * by_hand and same, line + ("" if same else "; the results differ"))


def compare(programs, suffix):
    """For each name: its kernel, its sources as it is and by hand, and what types changes into it."""
    sources = {f"{name}_{i}{suffix}": text for name, each in programs.items() for i, text in enumerate(each[1])}
    commands = dict(zip(sources, build_all(sources), strict=True))
    found = {
        name: tune(name, commands[f"{name}_0{suffix}"], "--kernel", f"^{kernel}$")
        for name, (kernel, _, _) in programs.items()
    }
    typed = {f"{name}_typed{suffix}": each[2](found[name].get("changes", [])) for name, each in programs.items()}
    for (name, (_, versions, _)), command in zip(programs.items(), build_all(typed), strict=True):
        try:
            if found[name]["status"] != "measured":
                raise RuntimeError(found[name]["reason"])
            own = [commands[f"{name}_{i}{suffix}"] for i in range(len(versions))]
            hold_to_promise(name, found[name], [*own, command])
        except RuntimeError as error:
            expect(False, f"{name}: {error}")


def in_cuda(names, program_of, suffix):
    def described(name, case):
        texts = [Text(case.source()), *(hand.text(case, suffix == ".py") for hand in CUDA_BY_HAND.get(name, []))]
        sources = [program_of(case, text) for text in texts]
        return case.kernel, sources, lambda changes: program_of(case, typed_into_cuda(case, changes))

    compare({f"{program_of.__name__}_{name}": described(name, CASES[name]) for name in names or CASES}, suffix)


def cpp(names):
    in_cuda(names, in_cpp, ".cu")


def cupy(names):
    in_cuda(names, in_cupy, ".py")


def triton(names):
    def described(name):
        kernel = triton_kernel(name)
        sources = [in_triton(name, replaced(kernel, words)) for words in [{}, *TRITON_BY_HAND[name]]]
        return name, sources, lambda changes: in_triton(name, typed_into_triton(kernel, changes) or "")

    compare({f"in_triton_{name}": described(name) for name in names or TRITON_BY_HAND}, ".py")


def steady(names):
    cases = {name: CASES[name] for name in names or STEADY}
    for (name, case), command in zip(cases.items(), build_cases(cases), strict=True):
        found = [tune(name, command, "--kernel", case.kernel) for _ in range(10)]
        chosen = sorted({each["reason"] or changes_text(each) for each in found})
        needed = {(each["l1_needed"], each["l2_needed"]) for each in found}
        expect(chosen == ["nothing"], f"{name}: ten times {chosen}; needs {needed}")


def needs(_):
    sizes = {f"l1_{size}": size << 10 for size in (32, 64, 100, 150, 200)} | {f"l2_{s}": s << 20 for s in (10, 16, 24)}
    cases = {name: wandering(size, 3000) for name, size in sizes.items()}
    for (name, size), command in zip(sizes.items(), build_cases(cases), strict=True):
        found = tune(name, command, "--kernel", "wander")
        cache = name[:2]
        steps = sorted(step["left"] for step in found[f"{cache}_sweep"])
        right = sum(step < size for step in steps)
        stated = steps.index(found[f"{cache}_needed"]) if found[f"{cache}_needed"] else 0
        touched = found["buffers"][0]["bytes_touched"]
        line = f"{name}: needs {(found[f'{cache}_needed'] or 0) / size:.2f} of it, {stated - right:+} steps"
        expect(abs(stated - right) <= 1 and 0.99 * size <= touched <= size, f"{line}; touches {touched / size:.4f}")


def counters(names):
    cases = {name: CASES[name] for name in names or GAINING}
    metric = "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio"
    for (name, case), command in zip(cases.items(), build_cases(cases), strict=True):
        earlier = FOLDER / f"in_cpp_{name}.json"
        found = (
            json.loads(earlier.read_text())["kernels"][0]
            if earlier.exists()
            else tune(name, command, "--kernel", case.kernel)
        )
        read = [buffer for buffer in found["buffers"] if buffer["reads_per_byte"]]
        ours = sum(b["sectors_per_request"] * b["requests"] for b in read) / sum(b["requests"] for b in read)
        flags = ["--clock-control", "none", "--csv", "-k", case.kernel, "-c", "1", "--metrics", metric]
        rows = [row for row in csv.reader(run("ncu", *flags, *command).stdout.splitlines()) if metric in row]
        theirs = float(rows[0][-1]) if rows else float("nan")
        expect(abs(ours / theirs - 1) <= 0.02, f"{name}: {ours:.2f} sectors per request, and ncu {theirs}")


def awkward(names):
    command = build("awkward.cu", (PROGRAMS / "awkward.cu").read_text())
    refusals = {"graph": "graph", "texture": "texture", "cooperative": "cooperative"}
    refusals |= {"host": "host memory", "mirror_used": "host memory"}
    mishaps = {"chain": "other bytes", "fault": "illegal memory access", "hang": "had not finished"}
    judged = ["pointers", "alias", "queue", "pool", "growing", "shared", "mirror", "spread"]
    for name in names or [*judged, *mishaps, *refusals]:
        found = tune(f"awkward_{name}", ["sh", "-c", '"$0" "$1"; exit', *command, name], "--all", "--kernel", "^[^n]")
        unharmed = found["said"] == run(*command, name).stdout
        if found["status"] != "measured":
            refused = refusals.get(name, "?") in found["reason"] and found["exit"] == 1
            expect(unharmed and refused, f"{name}: {found['reason']}")
            continue
        legal = name not in mishaps or ("order" not in changes_text(found) and mishaps[name] in str(found["search"]))
        buffers = [buffer["name"] for buffer in found["buffers"]]
        line = f"{name}: {changes_text(found)}; launch {found['launch']}, {found['microseconds']:.1f} us; {buffers}"
        typical = name != "growing" or found["launch"] > 10
        expect(unharmed and legal and typical and name not in refusals, f"{line}; in {found['seconds']:.1f} s")


def bench(_):
    command = build("awkward.cu", (PROGRAMS / "awkward.cu").read_text())
    programs = {
        "alias": "A small program",
        "large": "One that holds half of the GPU's memory",
        "arena": "One whose buffers are in a pool of that size",
    }
    for which, name in programs.items():
        start = time.monotonic()
        run(*command, which)
        alone = time.monotonic() - start
        written = resource.getrusage(resource.RUSAGE_CHILDREN).ru_oublock
        found = tune(f"bench_{which}", [*command, which], "--kernel", "in_place")
        mebibytes = (resource.getrusage(resource.RUSAGE_CHILDREN).ru_oublock - written) / 2048
        line = f"{name}: tune adds {found['seconds'] - alone:.1f} s to its {alone:.1f} s"
        expect(found["status"] == "measured" and mebibytes < 256, f"{line}, and writes {mebibytes:.0f} MiB")


FOLDER.mkdir(parents=True, exist_ok=True)
CHECKS = {check.__name__: check for check in (cpp, cupy, triton, steady, needs, counters, awkward, bench)}
for argument in sys.argv[3:] or CHECKS:
    check_name, _, listed = argument.partition("=")
    CHECKS[check_name](listed.split(",") if listed else [])
sys.exit(f"{len(failures)} failed" if failures else 0)

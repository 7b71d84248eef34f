"""Kernels as people first write them in Triton. measure(KERNEL) prints its time, a checksum and its time with
L2 flushed."""

import torch
import triton
import triton.language as tl


@triton.jit
def product(a_ptr, b_ptr, c_ptr, N: tl.constexpr, K: tl.constexpr, TILE: tl.constexpr):
    rows = tl.program_id(0) // (N // TILE) * TILE + tl.arange(0, TILE)
    columns = tl.program_id(0) % (N // TILE) * TILE + tl.arange(0, TILE)
    inner = tl.arange(0, 64)
    total = tl.zeros((TILE, TILE), tl.float32)
    for k in range(0, K, 64):
        a = tl.load(a_ptr + rows[:, None] * K + (k + inner)[None, :])
        b = tl.load(b_ptr + (k + inner)[:, None] * N + columns[None, :])
        total = tl.dot(a, b, total)
    tl.store(c_ptr + rows[:, None] * N + columns[None, :], total.to(tl.float16))


@triton.jit
def scores(keys_ptr, queries_ptr, out_ptr):
    keys = tl.program_id(0) * 64 + tl.arange(0, 64)
    width = tl.arange(0, 128)
    query = tl.load(queries_ptr + tl.program_id(1) * 128 + width)
    tile = tl.load(keys_ptr + keys[:, None] * 128 + width[None, :])
    tl.store(out_ptr + tl.program_id(1) * tl.num_programs(0) * 64 + keys, tl.sum(tile * query[None, :], 1))


@triton.jit
def stencil(in_ptr, out_ptr, plane):
    at = tl.program_id(1) * plane + tl.program_id(0) * 1024 + tl.arange(0, 1024)
    total = tl.zeros((1024,), tl.float32)
    for z in tl.static_range(5):
        total += tl.load(in_ptr + at + z * plane)
    tl.store(out_ptr + at, total)


@triton.jit
def lookups(table_ptr, out_ptr):
    at = tl.program_id(0) * 512 + tl.arange(0, 512)
    state = at
    total = tl.zeros((512,), tl.float32)
    for _ in range(256):
        state = state * 1664525 + 1013904223
        total += tl.load(table_ptr + (state >> 8 & 16383))
    tl.store(out_ptr + at, total)


@triton.jit
def nearest(points_ptr, centroids_ptr, out_ptr):
    at = tl.program_id(0) * 256 + tl.arange(0, 256)
    points = tl.load(points_ptr + at[:, None] * 8 + tl.arange(0, 8)[None, :])
    least = tl.full((256,), 1e30, tl.float32)
    for c in range(256):
        centroid = tl.load(centroids_ptr + c * 8 + tl.arange(0, 8))
        offsets = points - centroid[None, :]
        least = tl.minimum(least, tl.sum(offsets * offsets, 1))
    tl.store(out_ptr + at, least)


@triton.jit
def network(in_ptr, weights_ptr, out_ptr):
    at = tl.program_id(0) * 256 + tl.arange(0, 256)
    x = tl.load(in_ptr + at)
    result = tl.zeros((256,), tl.float32)
    for neuron in tl.static_range(12):
        total = tl.zeros((256,), tl.float32)
        for k in tl.static_range(16):
            total += tl.load(weights_ptr + neuron * 16 + k) * (x + k)
        result += tl.maximum(total, 0)
    tl.store(out_ptr + at, result)


@triton.jit
def blur(image_ptr, taps_ptr, out_ptr):
    at = tl.program_id(1) * 4104 + tl.program_id(0) * 512 + tl.arange(0, 512)
    total = tl.zeros((512,), tl.float32)
    for tap in tl.static_range(49):
        weight = tl.load(taps_ptr + tap)
        total += weight * tl.load(image_ptr + at + tap // 7 * 4104 + tap % 7)
    tl.store(out_ptr + at, total)


@triton.jit
def sparse(values_ptr, columns_ptr, x_ptr, y_ptr):
    rows = tl.program_id(0) * 32 + tl.arange(0, 32)
    at = rows[:, None] * 32 + tl.arange(0, 32)[None, :]
    columns = tl.load(columns_ptr + at)
    values = tl.load(values_ptr + at)
    x = tl.load(x_ptr + columns)
    tl.store(y_ptr + rows, tl.sum(values * x, 1))


@triton.jit
def member(records_ptr, out_ptr):
    at = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    value = tl.load(records_ptr + at * 8)
    tl.store(out_ptr + at, 2 * value)


@triton.jit
def gather(rows_ptr, which_ptr, out_ptr):
    which = tl.load(which_ptr + tl.program_id(0))
    row = tl.load(rows_ptr + which * 1024 + tl.arange(0, 1024))
    tl.store(out_ptr + tl.program_id(0) * 1024 + tl.arange(0, 1024), row)


@triton.jit
def normalise(x_ptr, out_ptr):
    at = tl.program_id(0) * 4096 + tl.arange(0, 4096)
    x = tl.load(x_ptr + at)
    tl.store(out_ptr + at, x / tl.sqrt(tl.sum(x * x)))


def random(size, dtype=torch.float32):
    return torch.rand(size, device="cuda", dtype=dtype)


def indices(size, bound):
    return torch.randint(bound, (size,), device="cuda", dtype=torch.int32)


def halves(*sizes):
    return [random(size, torch.float16) for size in sizes]


M = 2**20
# Each kernel's grid, its tensors of which the last is the output, and its other arguments.
LAUNCHES = {
    "product": lambda: ((16 * 224,), halves(2048 * 8192, 8192 * 28672, 2048 * 28672), (28672, 8192, 128)),
    "scores": lambda: ((4096, 16), [random(32 * M), random(16 * 128), random(4 * M)], ()),
    "stencil": lambda: ((4096, 12), [random(64 * M), random(48 * M)], (4 * M,)),
    "lookups": lambda: ((1024,), [random(16384), random(M // 2)], ()),
    "nearest": lambda: ((2048,), [random(4 * M), random(2048), random(M // 2)], ()),
    "network": lambda: ((16384,), [random(4 * M), random(192), random(4 * M)], ()),
    "blur": lambda: ((8, 4096), [random(4103 * 4104), random(49), random(4096 * 4104)], ()),
    "sparse": lambda: ((32768,), [random(32 * M), indices(32 * M, 6 * M), random(6 * M), random(M)], ()),
    "member": lambda: ((2048,), [random(16 * M), random(2 * M)], ()),
    "gather": lambda: ((16384,), [random(64 * M), indices(16384, 65536), random(16 * M)], ()),
    "normalise": lambda: ((8192,), [random(32 * M), random(32 * M)], ()),
}


def measure(name):
    torch.manual_seed(1)
    grid, tensors, numbers = LAUNCHES[name]()
    launch = globals()[name][grid]
    # This one reaches the power limit, as it does in the replay and in a real model, only after a while.
    for _ in range(600 if name == "product" else 0):
        launch(*tensors, *numbers)
    marks = [torch.cuda.Event(enable_timing=True) for _ in range(24)]
    for mark in marks:
        launch(*tensors, *numbers)
        mark.record()
    torch.cuda.synchronize()
    times = sorted(1e3 * marks[i].elapsed_time(marks[i + 1]) for i in range(12, 23))
    other_data = random(128 * M)
    for start, end in zip(marks[:5], marks[5:], strict=False):
        other_data.sum()
        start.record()
        launch(*tensors, *numbers)
        end.record()
    checksum = int(tensors[-1].view(torch.int16)[::101].cpu().sum())
    print(times[5], checksum, sorted(1e3 * marks[i].elapsed_time(marks[i + 5]) for i in range(5))[2])

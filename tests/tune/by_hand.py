"""The changes that a programmer would make to the kernels in programs/, written without `tune`. The fastest counts."""

import re
from dataclasses import dataclass

from cases import Text
from typing_in import rewrite_subscripts


def replaced(code, words):
    """All at once, so that two may trade places."""
    assert all(word in code for word in words), words
    return re.sub("|".join(map(re.escape, words)), lambda match: words[match[0]], code) if words else code


@dataclass
class Order:
    words: dict
    grid: tuple = ()

    def text(self, case, _in_cupy):
        return Text(replaced(case.source(), self.words), grid=self.grid)


@dataclass
class Shared:
    table: str
    kind: str
    count: int
    copies: int = 1  # 32 for one in each bank

    def text(self, case, in_cupy):
        head, body = case.source().split("{\n", 1)
        size = 4 * self.count * self.copies
        whole = f"((uint4*)copy)[i] = ((const uint4*){self.table})[i]"
        pieces, step = (self.count // 4, whole) if self.copies == 1 else (size // 4, f"copy[i] = {self.table}[i / 32]")
        start = f"""  extern __shared__ {self.kind} copy[];
  for (int i = threadIdx.x; i < {pieces}; i += blockDim.x) {step};
  __syncthreads();
  const auto mine = reinterpret_cast<const {self.kind}(*)[{self.copies}]>(copy + threadIdx.x % {self.copies});
"""
        body = rewrite_subscripts(body, self.table, lambda i: f"mine[{i}][0]")
        allow = (
            f"{case.kernel}.max_dynamic_shared_size_bytes = {size}"
            if in_cupy
            else f"cudaFuncSetAttribute({case.kernel}, cudaFuncAttributeMaxDynamicSharedMemorySize, {size});"
        )
        return Text(f"{head}{{\n{start}{body}", allow, size)


@dataclass
class Constant:
    table: str

    def text(self, case, in_cupy):
        index = [name for _, name in case.parameters()].index(self.table)
        count = case.buffers[index]
        copy = (
            f'module.get_global("fixed").copy_from_device(parameter_{index + 1}.data, {4 * count})'
            if in_cupy
            else f"cudaMemcpyToSymbol(fixed, {self.table}, sizeof fixed, 0, cudaMemcpyDeviceToDevice);"
        )
        code = replaced(case.source(), {f"{self.table}[": "fixed["})
        return Text(f"__constant__ float fixed[{count}];\n{code}", copy)


@dataclass
class Hint:
    buffers: tuple
    modifiers: str  # of ld.global

    def text(self, case, _in_cupy):
        code = case.source()
        for name in self.buffers:
            code = rewrite_subscripts(code, name, lambda i, name=name: f"hinted({name} + ({i}))")
        return Text(f"""template <class T> __device__ T hinted(const T* address) {{
  unsigned word;
  asm("ld.global{self.modifiers}.b32 %0, [%1];" : "=r"(word) : "l"(address));
  return reinterpret_cast<T&>(word);
}}
{code}""")


@dataclass
class Streaming:
    buffers: tuple

    def text(self, case, _in_cupy):
        start = "".join(
            f"{name} = cuda::associate_access_property({name}, cuda::access_property::streaming{{}});\n"
            for name in self.buffers
        )
        return Text("#include <cuda/annotated_ptr>\n" + case.source().replace("{\n", "{\n" + start, 1))


def each_hint(*buffers):
    hints = (".nc", ".cs", ".L1::no_allocate", ".L1::evict_last", ".L2::256B")
    return [Streaming(buffers), *(Hint(buffers, hint) for hint in hints)]


SWAPPED = {"blockIdx.x": "blockIdx.y", "blockIdx.y": "blockIdx.x", "gridDim.x": "gridDim.y"}
PLANES_FIRST = {
    "blockIdx.z": "blockIdx.x",
    "blockIdx.x": "blockIdx.y",
    "blockIdx.y": "blockIdx.z",
    "gridDim.x": "gridDim.y",
    "gridDim.y": "gridDim.z",
}
CUDA_BY_HAND = {
    "scores": [Order(SWAPPED, (16, 2048))],
    "stencil": [Order(PLANES_FIRST, (12, 4, 1024))],
    "flat_stencil": [Order({"blockIdx.x": "(blockIdx.x % 12 * 4096 + blockIdx.x / 12)"})],
    "product": [Order(SWAPPED, (16, 224))],
    "lookups": [Shared("table", "unsigned", 16384)],
    "small_lookups": [Shared("table", "unsigned", 256), Shared("table", "unsigned", 256, 32)],
    "nearest": [Shared("centroids", "float", 2048), Constant("centroids")],
    "network": [Constant("weights")],
    "filter": [Constant("taps")],
    "sparse": each_hint("values", "columns"),
    "sparse_rows": each_hint("values", "columns"),
    "member": each_hint("records"),
    "normalise": each_hint("rows"),
}


def with_argument(argument, *loads):
    return {f"{load})": f"{load}, {argument})" for load in loads}


def each_argument(*loads):
    """Not evict_last: its lines would outlast the launch, and speed up every later one of a timing loop."""
    arguments = ('eviction_policy="evict_first"', 'cache_modifier=".cg"')
    return [with_argument(argument, *loads) for argument in arguments]


def swapped(columns, rows):
    place = f"(tl.program_id(0) + tl.program_id(1) * {columns})"
    return {"tl.program_id(0)": f"({place} // {rows})", "tl.program_id(1)": f"({place} % {rows})"}


def grouped(rows):
    row = f"(tl.program_id(0) // {224 * rows} * {rows} + tl.program_id(0) % {rows})"
    return {
        "tl.program_id(0) // (N // TILE) * TILE": f"{row} * TILE",
        "tl.program_id(0) % (N // TILE) * TILE": f"tl.program_id(0) % {224 * rows} // {rows} * TILE",
    }


# Triton cannot say where a table lives.
TRITON_BY_HAND = {
    "product": [grouped(8), grouped(16)],
    "scores": [swapped(4096, 16)],
    "stencil": [swapped(4096, 12)],
    "lookups": each_argument("(state >> 8 & 16383)"),
    "nearest": each_argument("c * 8 + tl.arange(0, 8)"),
    "network": each_argument("in_ptr + at"),
    "blur": each_argument("taps_ptr + tap"),
    "sparse": each_argument("columns_ptr + at", "values_ptr + at"),
    "member": each_argument("at * 8"),
    "gather": each_argument("which * 1024 + tl.arange(0, 1024)"),
    "normalise": each_argument("x_ptr + at"),
}

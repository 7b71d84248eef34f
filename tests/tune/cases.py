"""The kernels in programs/, as programs in C++, CuPy and Triton. Each prints its time and a checksum."""

import re
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).parent / "programs"
M = 2**20


@dataclass
class Case:
    kernel: str
    grid: tuple
    block: tuple
    buffers: tuple  # 4-byte words of each; the last is the output
    numbers: tuple = ()

    def source(self):
        text = (PROGRAMS / "kernels.cu").read_text()
        return re.search(rf'extern "C" __global__ void {self.kernel}\(.*?\n}}\n', text, re.DOTALL)[0]

    def parameters(self):
        """Each one's type and name."""
        return [each.strip().rsplit(" ", 1) for each in re.search(r"\((.*?)\)", self.source(), re.DOTALL)[1].split(",")]


GAINING = {
    "scores": Case("scores", (2048, 16), (256,), (32 * M, 2048, 4 * M)),
    "stencil": Case("stencil", (4, 1024, 12), (256,), (64 * M, 48 * M)),
    "flat_stencil": Case("flat_stencil", (49152,), (256,), (64 * M, 48 * M), (M,)),
    "product": Case("product", (224, 16), (128,), (4 * M, 56 * M, 56 * M), (512,)),
    "lookups": Case("lookups", (1024,), (512,), (16384, M // 2), (16383, 256)),
    "small_lookups": Case("lookups", (1024,), (512,), (256, M // 2), (255, 1024)),
    "nearest": Case("nearest", (2048,), (256,), (4 * M, 2048, M // 2), (256,)),
    "network": Case("network", (16384,), (256,), (4 * M, 384, 4 * M)),
    "filter": Case("filter", (128, 512), (32, 8), (4103 * 4104, 49, 4096 * 4104), (4104,)),
    "sparse": Case("sparse", (8192,), (256,), (32 * M, 32 * M, 6 * M, M // 16), (6 * M, 512)),
    "sparse_rows": Case("sparse_rows", (4096,), (256,), (32 * M, 32 * M, 5 * M, M), (5 * M, 32)),
    "member": Case("member", (8192,), (256,), (16 * M, 2 * M)),
    "normalise": Case("normalise", (8192,), (256,), (32 * M, 32 * M)),
}
STEADY = {
    "saxpy": Case("saxpy", (16384,), (256,), (16 * M, 16 * M)),
    "gather": Case("gather", (16384,), (256,), (64 * M, 65536, 16 * M), (262143,)),
    "histogram": Case("histogram", (16384,), (256,), (4 * M, 4 * M, 65536)),
}


def wandering(size, rounds):
    """A kernel whose working set is `size` bytes."""
    return Case("wander", (132,), (512,), (size // 4, 132 * 512), (size // 128, rounds))


@dataclass
class Text:
    """A program's parts that an edit may change."""

    kernel: str
    before_launch: str = ""
    shared: int = 0
    grid: tuple = ()


def in_cpp(case, text):
    pointers = case.parameters()[: len(case.buffers)]
    made = "".join(
        f"  auto {name} = ({kind.replace('const ', '')})filled({size}, {int('float' in kind)});\n"
        for (kind, name), size in zip(pointers, case.buffers, strict=True)
    )
    arguments = ", ".join([name for _, name in pointers] + [str(number) for number in case.numbers])
    grid, block = (", ".join(map(str, sizes)) for sizes in (text.grid or case.grid, case.block))
    return f"""#include <algorithm>
#include <cstdio>
#include <vector>
{text.kernel}
__global__ void fill(unsigned* words, unsigned count, bool real) {{
  const unsigned i = blockIdx.x * 256 + threadIdx.x;
  const unsigned mixed = __brev(i * 2654435761U) * 2246822519U;
  if (i < count) words[i] = real ? __float_as_uint(mixed * 0x1p-32F) : mixed ^ mixed >> 15;
}}
void* filled(unsigned count, bool real) {{
  unsigned* words;
  cudaMalloc(&words, 4ULL * count);
  fill<<<(count + 255) / 256, 256>>>(words, count, real);
  return words;
}}
int main() {{
{made}  cudaStream_t stream;
  cudaStreamCreate(&stream);
{text.before_launch}
  cudaEvent_t marks[24];
  for (auto& mark : marks) {{
    cudaEventCreate(&mark);
    {case.kernel}<<<dim3({grid}), dim3({block}), {text.shared}, stream>>>({arguments});
    cudaEventRecord(mark, stream);
  }}
  std::vector<unsigned> words({min(case.buffers[-1], M)});
  if (cudaMemcpy(words.data(), {pointers[-1][1]}, 4 * words.size(), cudaMemcpyDeviceToHost)) return 1;
  if (cudaGetLastError()) return 1;
  float times[11];
  for (int i = 0; i < 11; ++i) cudaEventElapsedTime(&times[i], marks[12 + i], marks[13 + i]);
  std::sort(times, times + 11);
  unsigned checksum = 0;
  for (unsigned word : words) checksum = checksum * 31 + word;
  printf("%g %u\\n", 1e3 * times[5], checksum);
}}
"""


def in_cupy(case, text):
    pointers = case.parameters()[: len(case.buffers)]
    made = "".join(
        f"parameter_{i + 1} = filled({size}, {'float' in kind})\n"
        for i, ((kind, _), size) in enumerate(zip(pointers, case.buffers, strict=True))
    )
    arguments = [f"parameter_{i + 1}" for i in range(len(pointers))] + [f"cp.int32({n})" for n in case.numbers]
    return f"""import cupy as cp
module = cp.RawModule(code={text.kernel!r})
{case.kernel} = module.get_function("{case.kernel}")
mix = cp.RawKernel('''extern "C" __global__ void fill(unsigned* words, unsigned count, int real) {{
  const unsigned i = blockIdx.x * 256 + threadIdx.x;
  const unsigned mixed = __brev(i * 2654435761U) * 2246822519U;
  if (i < count) words[i] = real ? __float_as_uint(mixed * 0x1p-32F) : mixed ^ mixed >> 15;
}}''', "fill")
def filled(count, real):
    words = cp.empty(count, "uint32")
    mix(((count + 255) // 256,), (256,), (words, cp.uint32(count), cp.int32(real)))
    return words
{made}stream = 0
{text.before_launch}
marks = [cp.cuda.Event() for _ in range(24)]
for mark in marks:
    {case.kernel}({text.grid or case.grid}, {case.block}, ({", ".join(arguments)},), shared_mem={text.shared})
    mark.record()
checksum = parameter_{len(pointers)}[:{M}].get().sum()
times = sorted(1e3 * cp.cuda.get_elapsed_time(*marks[i : i + 2]) for i in range(12, 23))
print(times[5], checksum)
"""


def triton_kernel(name):
    return re.search(rf"def {name}\(.*?\n(?=\n\n)", (PROGRAMS / "in_triton.py").read_text(), re.DOTALL)[0]


def in_triton(name, kernel):
    return (PROGRAMS / "in_triton.py").read_text().replace(triton_kernel(name), kernel) + f"\n\nmeasure({name!r})\n"

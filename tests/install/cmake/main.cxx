#include <cacheprobe/analysis.hpp>
#include <cacheprobe/cuda.hpp>
#include <cacheprobe/errors.hpp>
#include <cacheprobe/formats.hpp>
#include <cacheprobe/probes.hpp>
#include <iostream>

#include "h100.hpp"

static_assert(h100::l1_line == L1_LINE);

// Prints the table of the run that it is given, or of GPU 0.
int main(int argc, char** argv) try {
  const cacheprobe::Run run = argc > 1 ? cacheprobe::load_run(argv[1]) : cacheprobe::probe(*cacheprobe::open_gpu(0));
  std::cout << cacheprobe::render(cacheprobe::analyse(run), cacheprobe::Format::csv);
} catch (const cacheprobe::NoGpuError& error) {
  std::cerr << error.what() << '\n';
  return 3;
}

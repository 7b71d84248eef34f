#pragma once

// A captured launch, run again in a process of its own. Times are in nanoseconds, and sizes in bytes.

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "tuning/capture/launch.hpp"
#include "tuning/replay/trace_layout.hpp"

namespace cacheprobe::replay {

using capture::Span;

struct Card {
  std::string name{};
  int arch = 0;  // 86
  std::uint64_t sms = 0;
  std::uint64_t l2 = 0;
  std::uint64_t max_set_aside = 0;
  std::uint64_t max_window = 0;
  std::uint64_t shared_per_sm = 0;
  std::uint64_t shared_per_block = 0;
  std::uint64_t reserved_shared = 0;       // for each block
  std::vector<std::uint64_t> carveouts{};  // rising; none where L1 and shared memory are separate
  std::uint64_t static_shared = 0;         // of the kernel
  std::uint64_t local_per_thread = 0;      // likewise
  std::uint64_t blocks_per_sm = 0;         // likewise
  CACHEPROBE_FIELDS(name, arch, sms, l2, max_set_aside, max_window, shared_per_sm, shared_per_block, reserved_shared,
                    carveouts, static_shared, local_per_thread, blocks_per_sm)
};

struct Constant {
  std::string symbol{};
  Span source{};
  CACHEPROBE_FIELDS(symbol, source)
};

// The launch, with these changes.
struct Variant {
  std::string ptx{};  // a file that has been assembled; empty for the program's own machine code
  std::uint64_t dynamic_shared = 0;
  int carveout = -1;  // percent
  capture::Window window{};
  std::vector<Constant> constants{};
  CACHEPROBE_FIELDS(ptx, dynamic_shared, carveout, window, constants)
};

enum class Real : std::uint32_t { none, f16, bf16, f32, f64 };

struct Output {
  Span span{};
  Real type = Real::none;
  CACHEPROBE_FIELDS(span, type)
};

// How variants are compared with the baseline.
struct Checking {
  std::vector<Span> scrambled{};  // only written. They start as noise, so that a missing store shows
  std::vector<Output> reals{};    // compared as numbers, and all else byte by byte; by rising address
  bool restores = true;  // the kernel may read what it writes, so each timed launch starts from the same memory
  CACHEPROBE_FIELDS(scrambled, reals, restores)
};

// Of all memory after a launch, from the baseline's.
struct Difference {
  bool in_bytes = false;
  double in_reals = 0;  // the largest, over the largest value of its output
  CACHEPROBE_FIELDS(in_bytes, in_reals)
};

struct Checked {
  Difference difference{};
  double time = 0;
  CACHEPROBE_FIELDS(difference, time)
};

struct Site {
  std::uint64_t requests = 0;
  std::uint64_t sectors = 0;
  std::uint64_t addresses = 0;
  std::uint64_t bytes = 0;
  Span span{};
  bool elsewhere = false;
  bool reads_written = false;
  CACHEPROBE_FIELDS(requests, sectors, addresses, bytes, span, elsewhere, reads_written)
};

struct Trace {
  std::vector<Site> sites{};            // with a variable's addresses as they were in the program
  std::vector<std::uint32_t> widths{};  // in blocks, of the rows into which a one-dimensional grid seems to be cut
  CACHEPROBE_FIELDS(sites, widths)
};

struct Touched {
  std::uint64_t bytes = 0;
  std::uint64_t bytes_read = 0;
  std::uint64_t sectors_read = 0;
  std::uint64_t sectors_written = 0;
  CACHEPROBE_FIELDS(bytes, bytes_read, sectors_read, sectors_written)
};

struct Sampling {
  bool flushed = false;
  int samples = 1;
  std::uint64_t l2_taken = 0;  // set aside, and filled with other data
  CACHEPROBE_FIELDS(flushed, samples, l2_taken)
};

struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The driver would not load or launch it, and nothing is harmed.
struct Refused : Failure {
  using Failure::Failure;
};

// It faulted or hung. The next call starts afresh.
struct Crashed : Failure {
  using Failure::Failure;
};

class Replay {
 public:
  virtual ~Replay() = default;

  virtual Card card() = 0;
  // For each file, the assembler's complaint or nothing.
  virtual std::vector<std::string> assemble(const std::vector<std::string>& files) = 0;

  // Makes this the baseline. True if it leaves memory as the program's own launch did.
  virtual bool settle(const Variant& baseline, const Checking& checking) = 0;
  virtual Checked check(const Variant& variant) = 0;
  virtual std::vector<double> time(const Variant& variant, const Sampling& sampling) = 0;

  // Of a variant that records its accesses.
  virtual Trace trace(const Variant& variant, const std::uint32_t& sites) = 0;
  // In the last trace. An empty span stands for all memory.
  virtual std::vector<Touched> touched(const std::vector<Span>& spans) = 0;

  // Measured by kernels of our own. `taken` is as in Sampling.
  virtual double dram_bytes_per_ns(const std::uint64_t& taken) = 0;
  virtual std::uint64_t l1_left(const int& carveout) = 0;
  virtual std::uint64_t l2_left(const std::uint64_t& taken) = 0;
};

}  // namespace cacheprobe::replay

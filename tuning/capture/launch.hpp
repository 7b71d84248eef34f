#pragma once

// What the injected library leaves in its folder: one for each process that uses CUDA.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "tuning/capture/wire.hpp"

namespace cacheprobe::capture {

// The library's settings, in the environment.
inline constexpr const char* folder_variable = "CACHEPROBE_TUNE_FOLDER";
inline constexpr const char* kernel_variable = "CACHEPROBE_TUNE_KERNEL";
inline constexpr const char* launch_variable = "CACHEPROBE_TUNE_LAUNCH";
inline constexpr const char* cupti_variable = "CACHEPROBE_TUNE_CUPTI";  // files to try, one a line

inline constexpr const char* helpers_file = "helpers.ptx";  // in the folder above
inline constexpr const char* summary_file = "summary";
inline constexpr const char* memory_file = "memory";
inline constexpr const char* stop_file = "stop";  // in the folder above, after Ctrl-C
// A link in the folder above, to a launch that is to be replayed while its program waits. If the kernel runs to its
// end, the launch's file is renamed with the suffix. Otherwise it is removed, by either side.
inline constexpr const char* rehearsal_link = "rehearsal";
inline constexpr const char* passed_suffix = ".passed";

struct Span {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  CACHEPROBE_FIELDS(start, end)

  [[nodiscard]] std::uint64_t size() const { return end - start; }
  [[nodiscard]] bool holds(std::uint64_t address) const { return start <= address && address < end; }
  [[nodiscard]] bool overlaps(Span other) const { return start < other.end && other.start < end; }
  [[nodiscard]] Span with(Span other) const {
    return size() == 0         ? other
           : other.size() == 0 ? *this
                               : Span{std::min(start, other.start), std::max(end, other.end)};
  }
};

// By rising address, with those that touch or overlap made one.
inline std::vector<Span> merged(std::vector<Span> spans) {
  std::ranges::sort(spans, {}, &Span::start);
  std::vector<Span> runs;
  for (const Span span : spans) {
    if (runs.empty() || runs.back().end < span.start) runs.push_back(span);
    runs.back() = runs.back().with(span);
  }
  return runs;
}

// Memory is hashed and stored in pieces of at most this size, and equal pieces are stored once.
inline constexpr std::uint64_t piece_size = 2U << 20U;

struct Piece {
  Span span{};
  std::uint64_t offset = 0;  // in the memory file
  std::uint64_t hash_before = 0;
  std::uint64_t hash_after = 0;
  CACHEPROBE_FIELDS(span, offset, hash_before, hash_after)
};

// An allocation, or a variable of the kernel's module.
struct Region {
  Span span{};
  std::string symbol{};
  CACHEPROBE_FIELDS(span, symbol)
};

// An access-policy window, and the set-aside.
struct Window {
  Span span{};
  double hit_ratio = 0;
  int hit_property = 0;
  int miss_property = 0;
  std::uint64_t set_aside = 0;
  CACHEPROBE_FIELDS(span, hit_ratio, hit_property, miss_property, set_aside)
};

using Dimensions = std::array<std::uint32_t, 3>;

// Eight aligned bytes of a parameter, which may be a pointer.
struct Argument {
  std::uint64_t word = 0;
  std::size_t parameter = 0;  // from 0
  std::uint64_t offset = 0;   // within it
  bool in_struct = false;
};

struct Launch {
  std::string symbol{};
  std::uint64_t number = 0;  // among the kernel's launches, from 1
  std::string uuid{};        // of the card
  std::string image{};       // the file of its module, as the program gave it to the driver
  std::string triton_cache{};
  bool from_cupy = false;
  Dimensions grid{};
  Dimensions block{};
  Dimensions cluster{};  // zeros if the launch gave none
  std::uint64_t dynamic_shared = 0;
  int carveout = -1;
  Window window{};
  std::uint64_t stack_size = 0;
  std::string arguments{};
  std::vector<Span> parameters{};  // within the arguments
  std::vector<Region> regions{};   // all that the kernel can reach, by rising address
  std::vector<Piece> pieces{};
  std::vector<Span> pools{};  // of which only parts are among the regions
  std::string doubt{};        // why it cannot be replayed if it uses a pointer that is in a struct
  CACHEPROBE_FIELDS(symbol, number, uuid, image, triton_cache, from_cupy, grid, block, cluster, dynamic_shared,
                    carveout, window, stack_size, arguments, parameters, regions, pieces, pools, doubt)

  [[nodiscard]] std::vector<Span> spans_of_pieces() const {
    std::vector<Span> spans(pieces.size());
    std::ranges::transform(pieces, spans.begin(), &Piece::span);
    return spans;
  }
  [[nodiscard]] std::vector<Argument> words_in_arguments() const {
    std::vector<Argument> words;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Span parameter = parameters[i];
      for (std::uint64_t at = parameter.start; at % 8 == 0 && at + 8 <= parameter.end; at += 8) {
        words.push_back({0, i, at - parameter.start, parameter.size() > 8});
        std::memcpy(&words.back().word, &arguments.at(at), sizeof(std::uint64_t));
      }
    }
    return words;
  }
  [[nodiscard]] const Region* region_at(std::uint64_t address) const {
    const auto next = std::ranges::upper_bound(regions, address, {}, [](const Region& r) { return r.span.end; });
    return next != regions.end() && next->span.holds(address) ? &*next : nullptr;
  }
  [[nodiscard]] std::uint64_t memory_size() const {
    std::uint64_t size = 0;
    for (const Region& region : regions) size += region.span.size();
    return size;
  }
  [[nodiscard]] std::uint64_t blocks() const { return std::uint64_t{grid[0]} * grid[1] * grid[2]; }
  [[nodiscard]] std::uint32_t threads() const { return block[0] * block[1] * block[2]; }
};

struct KernelSummary {
  std::string symbol{};
  std::uint64_t launches = 0;
  std::uint64_t outside_graphs = 0;
  double time = 0;            // nanoseconds, of them all
  std::string launch_file{};  // empty if none was captured
  double launch_time = 0;
  std::string obstacle{};  // why the last attempt at that failed
  CACHEPROBE_FIELDS(symbol, launches, outside_graphs, time, launch_file, launch_time, obstacle)
};

struct Summary {
  std::string obstacle{};  // to seeing anything
  std::vector<KernelSummary> kernels{};
  CACHEPROBE_FIELDS(obstacle, kernels)
};

}  // namespace cacheprobe::capture

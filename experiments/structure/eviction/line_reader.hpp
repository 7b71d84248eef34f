#pragma once

#include "experiments/structure/eviction/conflict_kernel.hpp"
#include "probes/sweep/prober.hpp"

namespace cacheprobe::experiments::eviction_sets {

// What the earlier experiments found of the cache under test.
struct Subject {
  Path path{};
  Bytes capacity{};
  Bytes line{};
  Cycles miss_penalty{};
};

// Reads lists of lines through one cache of one SM, and tells its hits from its misses. It repeats what other work on
// the GPU interrupts.
class LineReader {
 public:
  LineReader(probes::Prober& prober, const Subject& subject);

  [[nodiscard]] const Subject& subject() const { return subject_; }
  [[nodiscard]] std::uint32_t lines_in_span() const { return static_cast<std::uint32_t>(span_ / subject_.line); }
  [[nodiscard]] bool hit(ReplayedLoad load) const { return load.cycles <= reader_.slowest_hit; }
  std::uint32_t seed() { return prober_->seed(); }

  // Distinct lines, drawn at random from a span of several capacities, so that some sets get more than others.
  Lines draw(std::uint32_t count);

  Lines screen(const Lines& pool, ScreenLaps laps);
  std::vector<Replayed> replay(std::vector<Replay> replays);
  Replayed replay(Lines lines, std::uint32_t most_laps);

 private:
  [[nodiscard]] ConflictKernel& kernel() const { return prober_->kernel<ConflictKernel>(); }
  double time_a_hit();

  probes::Prober* prober_;
  Subject subject_;
  Bytes span_;
  Reader reader_;
};

}  // namespace cacheprobe::experiments::eviction_sets

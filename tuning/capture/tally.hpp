#pragma once

// Decides which launches to capture while the program runs, since it is run only once. Times are in nanoseconds.

#include <algorithm>
#include <cstdint>
#include <map>

#include "tuning/capture/launch.hpp"

namespace cacheprobe::capture {

// Where a kernel's time stands among the program's.
struct Standing {
  std::size_t ahead = 0;  // kernels that took longer
  double share = 0;

  // Whether it is judged without being named. Even halving a kernel with a smaller share gains the program little.
  [[nodiscard]] bool is_costly() const {
    constexpr std::size_t most_kernels = 3;
    constexpr double least_share = 0.1;
    return ahead == 0 || (ahead < most_kernels && share >= least_share);
  }
};

// Launches of one shape are expected to take about the same time.
struct Shape {
  Dimensions grid{};
  Dimensions block{};
  friend auto operator<=>(const Shape&, const Shape&) = default;

  [[nodiscard]] double threads() const { return 1.0 * grid[0] * grid[1] * grid[2] * block[0] * block[1] * block[2]; }
};

// One kernel's launches so far.
class Tally {
 public:
  // While no launch is kept, one is wished for each time that their number has grown by this factor.
  static constexpr double growth_between_looks = 1.5;

  enum class Wish {
    none,
    guess,  // worth capturing in case it matters, which only its time will tell
    better  // likely to be more typical than the one that is kept
  };

  // Counts a launch. Compilers such as Triton give one name to several versions, and `code` tells them apart.
  Wish launching(const Shape& shape, const void* code) {
    ++launches_;
    const bool is_larger = shape.threads() >= 2 * most_threads_;
    most_threads_ = std::max(most_threads_, shape.threads());
    const bool is_other_code = code != last_code_;
    last_code_ = code;
    if (is_larger || is_other_code) return Wish::guess;
    if (launches_ < next_look_ || (kept_time_ > 0 && oddness(kept_time_, kept_is_first_) < typical_enough))
      return Wish::none;
    const auto known = shapes_.find(shape);
    const bool promises =
        kept_time_ == 0 || known == shapes_.end() ||
        oddness(known->second.mean(), false) * least_improvement < oddness(kept_time_, kept_is_first_);
    if (!promises) return Wish::none;
    next_look_ = 1 + static_cast<std::uint64_t>(growth_between_looks * static_cast<double>(launches_));
    return Wish::better;
  }

  // CUPTI tells of a launch some time after it ends. One within a graph has not been counted yet.
  void finished(const Shape& shape, double time, bool in_graph) {
    launches_in_graphs_ += in_graph ? 1 : 0;
    all_.add(time);
    squares_ += time * time;
    if (shapes_.size() < most_shapes || shapes_.contains(shape)) shapes_[shape].add(time);
  }

  // Whether a launch that has just been captured, and has finished, should replace the one that is kept.
  [[nodiscard]] bool prefers(double time, const void* code) const {
    // An autotuner ends on the version that it chose, which is faster than most.
    if (kept_time_ == 0 || (code != kept_code_ && time * fastest_version > typical_time())) return true;
    return oddness(time, false) < oddness(kept_time_, kept_is_first_);
  }

  void keep(double time, const void* code) {
    kept_time_ = std::max(time, 1.0);
    kept_code_ = code;
    kept_is_first_ = launches_ == 1;
  }
  void drop() { kept_time_ = 0; }

  [[nodiscard]] std::uint64_t plain_launches() const { return launches_; }
  [[nodiscard]] std::uint64_t launches() const { return launches_ + launches_in_graphs_; }
  [[nodiscard]] bool is_timed() const { return all_.count > 0; }
  // Those that have not been told of yet are taken to be like the others.
  [[nodiscard]] double time() const { return is_timed() ? all_.mean() * static_cast<double>(launches()) : 0; }
  [[nodiscard]] double kept_time() const { return kept_time_; }

 private:
  struct Sum {
    double time = 0;
    double count = 0;
    void add(double more) { time += more, ++count; }
    [[nodiscard]] double mean() const { return time / count; }
  };

  // Factors from the typical time. A first launch often meets data that later ones do not, so it is never typical.
  static constexpr double typical_enough = 1.3;
  static constexpr double first_launch_oddness = 1.5;
  static constexpr double least_improvement = 1.1;
  static constexpr double fastest_version = 4;
  static constexpr std::size_t most_shapes = 4096;

  // Of the launch in which an instant of the kernel's time most likely lies.
  [[nodiscard]] double typical_time() const { return squares_ / std::max(all_.time, 1.0); }

  [[nodiscard]] double oddness(double time, bool is_first) const {
    const double ratio = std::max(time, 1.0) / std::max(typical_time(), 1.0);
    return std::max(ratio, 1 / ratio) * (is_first ? first_launch_oddness : 1);
  }

  std::uint64_t launches_ = 0;
  std::uint64_t launches_in_graphs_ = 0;
  std::uint64_t next_look_ = 0;
  double most_threads_ = 0;
  const void* last_code_ = nullptr;
  Sum all_;
  double squares_ = 0;
  std::map<Shape, Sum> shapes_;
  double kept_time_ = 0;
  const void* kept_code_ = nullptr;
  bool kept_is_first_ = false;
};

}  // namespace cacheprobe::capture

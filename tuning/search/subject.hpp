#pragma once

// Something that can be timed in several variants, as the search sees it. All times are in nanoseconds.

#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "cacheprobe/units.hpp"

namespace cacheprobe::tuning {

struct Option {
  std::string name{};
  int effort = 0;          // of making this change. Among ties, the fewest changes win, and then the least effort
  bool alone = true;       // false if it means something only beside another change, in Subject::combinations()
  bool yardstick = false;  // timed for comparison, and never recommended
};

struct Choice {
  std::string name{};
  std::vector<Option> options{};  // the first leaves things as they are; then the likeliest to gain
  bool setting = false;           // candidates that differ only in settings share a row of the ranking
};

// The index of an option for each choice. The baseline is all zeros, and any other entry is a change.
using Candidate = std::vector<std::size_t>;

// What a launch finds in L2.
enum class Condition { warm, flushed };

enum class Fate {
  timed,
  differs,  // it ran, but its output is not the baseline's
  skipped,  // it cannot be built or launched, and nothing is wrong
  failed,   // it faulted or hung
};

struct Outcome {
  Fate fate = Fate::timed;
  std::string reason{};         // for any other fate: a clause, with no full stop
  std::vector<double> times{};  // at least one, if it ran
};

// A time, and where another run would find it.
struct Timing {
  double time = 0;
  Interval interval{};
};

// Why a candidate that was faster than the baseline is not recommended.
enum class Objection { none, too_small, one_condition, unconfirmed };

// What is known of one candidate.
struct Entry {
  Candidate candidate{};
  Fate fate = Fate::timed;
  std::string reason{};
  std::vector<Timing> timings{};  // for each of the plan's conditions; none if it was skipped or failed
  bool yardstick = false;
  bool best = false;  // nothing that could be recommended is clearly faster
  Objection objection = Objection::none;

  [[nodiscard]] double time() const { return timings.front().time; }
};

// Runs differ by more than the rounds of one run do, so times within this factor always tie.
inline constexpr double least_difference = 1.02;
// A smaller gain is not worth changing a program for, and may be gone with other data or the next compiler.
inline constexpr double worthwhile_gain = 1.04;

struct Plan {
  // With two, a change must gain in one and not lose in the other.
  std::vector<Condition> conditions{Condition::warm};
  double resolution = 100;  // a smaller difference is put down to the timer
  // A stand-in for the real work may ask for more.
  double tie = least_difference;
  double worthwhile = worthwhile_gain;

  // Of Subject::spent(), for each phase. The head-to-head, of at most 42 timings in each condition, has no budget.
  double singles_budget = std::numeric_limits<double>::infinity();
  double combining_budget = 700e6;
  double finals_budget = 500e6;
  double most_budget_growth = 20;  // they grow with a baseline of over a millisecond, up to this factor

  int most_stages = 4;  // of combinations that the search itself proposes. Each costs a prepare()
};

class Subject {
 public:
  virtual ~Subject() = default;

  [[nodiscard]] virtual std::vector<Choice> choices() const = 0;
  [[nodiscard]] virtual Plan plan() const { return {}; }

  // Why it cannot be tried, as far as is known without building it; or empty. A single change with an obstacle is
  // listed as skipped, and a combination is passed over. What one candidate does may become an obstacle to others.
  [[nodiscard]] virtual std::string obstacle(const Candidate& /*candidate*/) const { return {}; }

  // Changes that may gain together although they did not alone, the likeliest first, given the single changes' results.
  [[nodiscard]] virtual std::vector<Candidate> combinations(std::span<const Entry> /*singles*/) const { return {}; }

  // Whether the timing loop could make its gain in one condition, so that it has to gain in all.
  [[nodiscard]] virtual bool must_gain_in_all(const Candidate& /*candidate*/) const { return false; }

  // Builds a stage: until the next call, only these are run. The baseline is first, and some may have been built
  // before. One that does not build says so in check(). If the GPU has idled meanwhile, its clock is brought up again.
  virtual void prepare(std::span<const Candidate> /*stage*/) {}

  // Runs it once, and compares its output with that of the baseline, which is checked first. The time may be rough.
  virtual Outcome check(const Candidate& candidate) = 0;
  virtual Outcome time(const Candidate& candidate, Condition condition, int samples) = 0;

  // In check() and time() so far.
  [[nodiscard]] virtual double spent() const = 0;
};

}  // namespace cacheprobe::tuning

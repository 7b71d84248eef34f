#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "cacheprobe/ring.hpp"

namespace cacheprobe::sim {

// Seeded draws that are the same with every standard library, which those of <random>'s distributions are not.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : key_(scramble(~seed)) {}

  double uniform(double low, double high) { return low + (high - low) * next() / (UINT32_MAX + 1.0); }
  bool chance(double share) { return uniform(0, 1) < share; }
  std::uint32_t between(std::uint32_t low, std::uint32_t high) { return low + next() % (high - low + 1); }

  template <typename Choice>
  Choice one_of(std::initializer_list<Choice> choices) {
    return std::span(choices)[next() % choices.size()];
  }

  // Close to normal, with a mean of 0 and a deviation of 1.
  double normal() { return uniform(-1, 1) + uniform(-1, 1) + uniform(-1, 1); }

 private:
  std::uint32_t next() { return scramble(scramble(++count_) + key_); }

  std::uint32_t key_;
  std::uint32_t count_ = 0;
};

}  // namespace cacheprobe::sim

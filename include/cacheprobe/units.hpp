#pragma once

#include <compare>
#include <cstdint>

namespace cacheprobe {

// A number that mixes only with numbers of its own kind.
template <typename Number, typename Kind>
struct Quantity {
  Number count{};

  constexpr Quantity() = default;
  constexpr explicit Quantity(Number amount) : count(amount) {}

  [[nodiscard]] constexpr double as_double() const { return static_cast<double>(count); }

  friend constexpr auto operator<=>(Quantity, Quantity) = default;
  friend constexpr Quantity operator+(Quantity a, Quantity b) { return Quantity{a.count + b.count}; }
  friend constexpr Quantity operator-(Quantity a, Quantity b) { return Quantity{a.count - b.count}; }
  friend constexpr Quantity operator*(Number factor, Quantity a) { return Quantity{factor * a.count}; }
  friend constexpr Quantity operator/(Quantity a, Number parts) { return Quantity{a.count / parts}; }
  friend constexpr Number operator/(Quantity a, Quantity b) { return a.count / b.count; }
};

using Bytes = Quantity<std::uint64_t, struct BytesKind>;
using Cycles = Quantity<double, struct CyclesKind>;
using Nanoseconds = Quantity<double, struct NanosecondsKind>;

constexpr Bytes operator""_B(unsigned long long count) { return Bytes{count}; }
constexpr Bytes operator""_KiB(unsigned long long count) { return Bytes{count << 10U}; }
constexpr Bytes operator""_MiB(unsigned long long count) { return Bytes{count << 20U}; }
constexpr Bytes operator""_GiB(unsigned long long count) { return Bytes{count << 30U}; }

constexpr Bytes to_bytes(double count) { return Bytes{static_cast<std::uint64_t>(count)}; }
constexpr Bytes scaled(Bytes size, double factor) { return to_bytes(size.as_double() * factor); }
constexpr Bytes round_down(Bytes size, Bytes step) { return (size / step) * step; }
constexpr Bytes round_up(Bytes size, Bytes step) { return round_down(size + step - 1_B, step); }

constexpr Nanoseconds to_nanoseconds(Cycles cycles, double clock_mhz) {
  return Nanoseconds{cycles.count * 1000.0 / clock_mhz};
}

// What the plain numbers of a curve or a figure count.
enum class Unit : std::uint8_t {
  bytes,
  cycles,
  gigabytes_per_second,  // 10^9 bytes
  lookups_per_ns,
  count,
  share,  // from 0 to 1
  megahertz,
  mask,  // a set of address bits
  operations_per_ns,
};

struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] constexpr bool holds(double value) const { return low <= value && value <= high; }
  [[nodiscard]] constexpr bool overlaps(Interval other) const { return low <= other.high && other.low <= high; }
  friend constexpr bool operator==(Interval, Interval) = default;
};

}  // namespace cacheprobe

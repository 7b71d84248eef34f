#pragma once

// How far one output is from another. Each thread of a kernel scans a share, and the host merges what they found.

#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

struct __half;          // NOLINT(bugprone-reserved-identifier): CUDA's own types, without the cost of their headers
struct __half2;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;   // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat162;  // NOLINT(bugprone-reserved-identifier)

namespace cacheprobe::placement {

enum class NumberKind { real, bfloat, signed_integer, unsigned_integer, bytes };

struct NumberFormat {
  NumberKind kind = NumberKind::bytes;
  unsigned size = 1;
};

template <class T, class... Others>
inline constexpr bool is_one_of = (std::is_same_v<T, Others> || ...);

template <class T>
constexpr NumberFormat format_of() {
  if constexpr (is_one_of<T, float, float2, float3, float4>) return {NumberKind::real, 4};
  if constexpr (is_one_of<T, double, double2, double3>) return {NumberKind::real, 8};
  if constexpr (is_one_of<T, __half, __half2>) return {NumberKind::real, 2};
  if constexpr (is_one_of<T, __nv_bfloat16, __nv_bfloat162>) return {NumberKind::bfloat, 2};
  if constexpr (is_one_of<T, uchar2, uchar3, uchar4>) return {NumberKind::unsigned_integer, 1};
  if constexpr (std::is_integral_v<T>) {
    return {std::is_signed_v<T> ? NumberKind::signed_integer : NumberKind::unsigned_integer, sizeof(T)};
  }
  return {};
}

// An output is filled with this byte first. In every format it is a small number, so that a kernel that adds to its
// output still gives sums that can be compared, which NaN would not.
inline constexpr int poison_byte = 0x3C;

__host__ __device__ inline std::uint64_t bits_at(const void* data, std::size_t index, unsigned size) {
  if (size == 8) return static_cast<const std::uint64_t*>(data)[index];
  if (size == 4) return static_cast<const std::uint32_t*>(data)[index];
  if (size == 2) return static_cast<const std::uint16_t*>(data)[index];
  return static_cast<const std::uint8_t*>(data)[index];
}

template <class Real, class Bits>
__host__ __device__ double real_from(Bits bits) {
  Real real = 0;
  memcpy(&real, &bits, sizeof real);
  return real;
}

__host__ __device__ inline double value_of(std::uint64_t bits, NumberFormat format) {
  const auto low = static_cast<std::uint32_t>(bits);
  if (format.kind == NumberKind::signed_integer) {
    const unsigned unused = 64 - 8 * format.size;
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  }
  if (format.kind == NumberKind::bfloat) return real_from<float>(low << 16);
  if (format.kind != NumberKind::real) return static_cast<double>(bits);
  if (format.size == 8) return real_from<double>(bits);
  if (format.size == 4) return real_from<float>(low);
  // A half's fields in a float's places. The two formats' exponent biases differ by 112.
  const std::uint32_t widened = (low & 0x8000U) << 16 | (low & 0x7FFFU) << 13;
  return (low & 0x7C00U) == 0x7C00U ? real_from<float>(widened | 0x7F800000U) : real_from<float>(widened) * 0x1p112;
}

struct OutputDifference {
  double worst = 0;  // the largest relative difference; DBL_MAX where no tolerance could allow it
  std::size_t index = 0;
  double expected = 0;
  double found = 0;
  double exponents = 0;  // the sum of log2 |x| over the expected values that are finite and not 0
  std::size_t magnitudes = 0;
  std::size_t written = 0;  // expected values that are neither the poison nor NaN

  __host__ __device__ void merge(const OutputDifference& other) {
    if (other.worst > worst || (other.worst == worst && other.index < index)) {
      worst = other.worst;
      index = other.index;
      expected = other.expected;
      found = other.found;
    }
    exponents += other.exponents;
    magnitudes += other.magnitudes;
    written += other.written;
  }

  // A geometric mean, which a few huge values cannot move far.
  [[nodiscard]] double typical_magnitude() const {
    return magnitudes == 0 ? 0 : std::exp2(exponents / static_cast<double>(magnitudes));
  }
};

struct Comparison {
  const void* expected = nullptr;
  const void* found = nullptr;
  std::size_t count = 0;
  NumberFormat format{};
  double typical = 0;  // a value smaller than this is compared as if it were this large: it may be a cancelled sum

  // Of two values whose bits differ.
  [[nodiscard]] __host__ __device__ double difference(double a, double b) const {
    if (format.kind == NumberKind::bytes) return DBL_MAX;
    if (a != a && b != b) return 0;  // NOLINT(misc-redundant-expression): both are NaN
    const bool finite = fabs(a) <= DBL_MAX && fabs(b) <= DBL_MAX;
    if (!finite) return DBL_MAX;
    const bool real = format.kind == NumberKind::real || format.kind == NumberKind::bfloat;
    if (a == b) return real ? 0 : DBL_EPSILON;  // -0 and 0, or integers too long for a double
    return fmax(fabs(a - b) / fmax(fmax(fabs(a), fabs(b)), typical), DBL_MIN);
  }

  [[nodiscard]] __host__ __device__ OutputDifference scan(std::size_t first, std::size_t step) const {
    const std::uint64_t poison = 0x0101010101010101ULL * poison_byte >> (64 - 8 * format.size);
    OutputDifference result;
    for (std::size_t i = first; i < count; i += step) {
      const std::uint64_t a_bits = bits_at(expected, i, format.size);
      const std::uint64_t b_bits = bits_at(found, i, format.size);
      const double a = value_of(a_bits, format);
      if (a_bits != b_bits) {
        const double b = value_of(b_bits, format);
        result.merge({difference(a, b), i, a, b});
      }
      if (a_bits == poison || a != a) continue;  // NOLINT(misc-redundant-expression): NaN
      ++result.written;
      if (a == 0 || fabs(a) > DBL_MAX) continue;
      result.exponents += ilogb(a);
      ++result.magnitudes;
    }
    return result;
  }
};

}  // namespace cacheprobe::placement

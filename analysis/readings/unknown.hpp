#pragma once

#include <optional>
#include <stdexcept>

namespace cacheprobe::analysis {

// Thrown by a reading that lacks its evidence. The figure is then unresolved, for this reason.
struct Unknown : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The result of a reading, or none if it throws Unknown.
template <typename Reading>
auto if_known(Reading reading) -> std::optional<decltype(reading())> {
  try {
    return reading();
  } catch (const Unknown&) {
    return std::nullopt;
  }
}

}  // namespace cacheprobe::analysis

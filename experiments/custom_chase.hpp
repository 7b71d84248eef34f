#pragma once

// One sweep of footprints with the user's own parameters.

#include <array>
#include <optional>

#include "cacheprobe/probes.hpp"

namespace cacheprobe::experiments::custom_chase {

inline constexpr std::array paths{Path::constant, Path::shared, Path::l1, Path::read_only, Path::texture, Path::l2};

struct Parameters {
  Path path = Path::l1;
  Bytes smallest{};
  Bytes largest{};
  Bytes stride{};
  std::optional<Bytes> carveout{};
};

// Each throws InputError, which gives the limit. The first needs no GPU.
void check(const Parameters& parameters);
void check(const Parameters& parameters, const Gpu& gpu);

// A run with one record, and unless that says why not, one curve of one series.
Run run(Gpu& gpu, const Parameters& parameters, const ProbeOptions& options);

}  // namespace cacheprobe::experiments::custom_chase

#pragma once

#include <span>

#include "cacheprobe/device.hpp"
#include "cacheprobe/lookups.hpp"
#include "cacheprobe/trial.hpp"

namespace cacheprobe::sim {

// What the Gpu interface demands of its callers. Each check throws std::invalid_argument, naming what was broken.
struct Contract {
  Device device{};
  Bytes memory{};

  void check(const Trial& trial) const;
  void check(std::span<const BankWalk> walks) const;
  void check(const Lookups& lookups, const Variant& variant) const;
  void check_set_aside(Bytes request) const;
};

}  // namespace cacheprobe::sim

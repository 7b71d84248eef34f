#pragma once

#include <optional>

#include "cacheprobe/experiment_kernel.hpp"
#include "experiments/paths/sm_walks.hpp"

namespace cacheprobe::experiments {

// How a link of a ring gets into a register, by instructions that the chase kernel does not have.
enum class Route : std::uint8_t {
  load,      // ld.global.cg, the control
  atomic,    // atom.global.add of zero
  host,      // ld.global.cv from pinned host memory
  cp_async,  // cp.async.cg into shared memory, cp.async.wait_all, and a read of shared memory
  tma,       // cp.async.bulk into shared memory, a wait on its mbarrier, and a read of shared memory
};

constexpr int first_arch_with_cp_async = 80;
constexpr int first_arch_with_tma = 90;

// Enough lines to meet every slice of the L2 several times, and a small part of the smallest L2.
constexpr Ring route_ring{.footprint = 64_KiB, .stride = 128_B};

class RouteKernel : public ExperimentKernel {
 public:
  // One thread on each SM, or on `only_sm`, warms the ring and times a lap of it. The ring is no larger than
  // `route_ring`, and the kernels must have been built for an architecture that has the route.
  virtual SmWalks chase(Route route, const Ring& ring, std::optional<int> only_sm) = 0;
};

}  // namespace cacheprobe::experiments

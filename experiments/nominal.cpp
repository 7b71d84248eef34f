#include "experiments/nominal.hpp"

#include <algorithm>

#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::nominal {
namespace {

struct Documented {
  std::array<std::string_view, 5> capabilities{};
  Bytes l1{};
  Bytes shared{};  // the most for one SM
};

// From "Compute Capabilities" in the CUDA Programming Guide. Nothing may plan a sweep or infer a figure from it.
constexpr std::array documented{
    Documented{{"5.0", "5.3", "6.0", "6.2"}, 24_KiB, 64_KiB},
    Documented{{"5.2"}, 24_KiB, 96_KiB},
    Documented{{"6.1"}, 48_KiB, 96_KiB},
    Documented{{"7.0", "7.2"}, 128_KiB, 96_KiB},
    Documented{{"7.5"}, 96_KiB, 64_KiB},
    Documented{{"8.0", "8.7"}, 192_KiB, 164_KiB},
    Documented{{"8.6", "8.9", "12.0", "12.1"}, 128_KiB, 100_KiB},
    Documented{{"9.0", "10.0", "10.1", "10.3", "11.0"}, 256_KiB, 228_KiB},
};

// The driver does not give it.
Figure documented_l1_size(const Device& device) {
  const std::string capability = device.compute_capability();
  for (const Documented& sizes : documented) {
    if (std::ranges::count(sizes.capabilities, capability) == 0) continue;
    // The one part of the entry that this card can confirm.
    if (device.shared_per_sm != sizes.shared) {
      return Figure::unresolved("the driver's shared memory is not that documented for compute capability " +
                                capability);
    }
    Figure figure = reported(sizes.l1.as_double());
    figure.reason = device.carveouts.empty() ? "NVIDIA's documented size"
                                             : "NVIDIA's documented size of L1 and shared memory together";
    return figure;
  }
  return Figure::unresolved("this release knows no documented size for compute capability " + capability);
}

}  // namespace

void state_figures(InferContext& context) {
  const Device& device = context.device();
  const auto report = [&](const FigureKey& key, double value) {
    context.state(key, value > 0 ? reported(value) : Figure::unresolved("the driver does not say"));
  };
  report(sm_count, static_cast<double>(device.sm_count()));
  report(peak_sm_clock, device.peak_sm_clock_mhz);
  report(peak_memory_clock, device.peak_memory_clock_mhz);
  report(memory_bus_bits, device.memory_bus_bits);
  report(memory, device.memory.as_double());
  report(registers_per_sm, device.registers_per_sm);
  report(threads_per_sm, device.threads_per_sm);
  report(threads_per_block, device.threads_per_block);
  report(shared_per_sm, device.shared_per_sm.as_double());
  report(shared_per_block, device.shared_per_block.as_double());
  report(constant_bank, device.constant_bank.as_double());
  report(l2_fetch_limit, device.l2_fetch_limit.as_double());
  report(l2_size, device.l2_size.as_double());
  context.state(l1_size, documented_l1_size(device));

  const auto report_set_aside = [&](const FigureKey& key, Bytes size) {
    const std::string& obstacle = device.no_set_aside_reason;
    context.state(key, obstacle.empty() ? reported(size.as_double()) : Figure::unsupported(obstacle));
  };
  report_set_aside(default_set_aside, device.default_set_aside);
  report_set_aside(max_set_aside, device.max_set_aside);
}

}  // namespace cacheprobe::experiments::nominal

#include "analysis/analysers.hpp"
#include "analysis/documented_l1.hpp"

namespace cacheprobe::analysis {

void report_device(Findings& findings) {
  const Device& device = findings.device();
  const auto report = [&](const std::string& name, Unit unit, double value) {
    findings.state(name, value > 0 ? Figure::reported(unit, value) : Figure::unresolved("the driver does not say"));
  };
  report("device.sm_count", Unit::count, static_cast<double>(device.sm_count()));
  report("device.peak_sm_clock", Unit::megahertz, device.peak_sm_clock_mhz);
  report("device.peak_memory_clock", Unit::megahertz, device.peak_memory_clock_mhz);
  report("device.memory_bus_bits", Unit::count, device.memory_bus_bits);
  report("device.memory", Unit::bytes, device.memory.as_double());
  report("device.registers_per_sm", Unit::count, device.registers_per_sm);
  report("device.threads_per_sm", Unit::count, device.threads_per_sm);
  report("device.threads_per_block", Unit::count, device.threads_per_block);
  report("device.shared_per_sm", Unit::bytes, device.shared_per_sm.as_double());
  report("device.shared_per_block", Unit::bytes, device.shared_per_block.as_double());
  report("device.constant_bank", Unit::bytes, device.constant_bank.as_double());
  report("device.l2_fetch_limit", Unit::bytes, device.l2_fetch_limit.as_double());
  findings.state("l1.nominal_size", documented_l1_size(device));
  report("l2.nominal_size", Unit::bytes, device.l2_size.as_double());

  const auto report_set_aside = [&](const std::string& name, Bytes size) {
    const std::string& obstacle = device.no_set_aside_reason;
    findings.state(name,
                   obstacle.empty() ? Figure::reported(Unit::bytes, size.as_double()) : Figure::unsupported(obstacle));
  };
  report_set_aside("persisting.default_set_aside", device.default_set_aside);
  report_set_aside("persisting.max_set_aside", device.max_set_aside);
}

}  // namespace cacheprobe::analysis

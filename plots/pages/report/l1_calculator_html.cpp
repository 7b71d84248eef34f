#include <fmt/format.h>

#include "advice/shared_memory/l1_beside_shared.hpp"
#include "experiments/sizes/carveouts.hpp"
#include "plots/pages/html.hpp"
#include "plots/pages/report/parts.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe::plots {
namespace {

std::string carveout_row(Bytes carveout, const Table& table, const Links& links) {
  const Device& device = table.device;
  const Bytes reserved = reserved_shared_per_block(device);
  const std::string name = experiments::carveouts::l1_capacity(carveout).name();
  const Figure* capacity = table.find(name);
  const std::string holds =
      carveout < reserved ? "no block" : "up to " + size_text(std::min(carveout - reserved, device.shared_per_block));
  return fmt::format("<tr data-carveout=\"{}\"><th scope=\"row\">{}</th><td>{}</td><td>{}</td></tr>\n", carveout.count,
                     size_text(carveout), holds,
                     capacity == nullptr ? "unresolved" : links.to_figure(name, figure_text(*capacity)));
}

}  // namespace

std::string l1_calculator_html(const Table& table, const Links& links) {
  const Device& device = table.device;
  if (device.carveouts.empty())
    return "<p>On this GPU, L1 and shared memory are separate: a kernel's shared memory takes nothing from L1.</p>\n";
  std::string rows;
  for (const Bytes carveout : device.carveouts) rows += carveout_row(carveout, table, links);
  const Bytes reserved = reserved_shared_per_block(device);
  const std::string reservation = fmt::format(
      ", plus {} per block that the driver reserves. So a block that uses exactly as much as a carve-out gets the next "
      "one up",
      size_text(reserved));
  return filled("l1-calculator.html", {{"reservation", reserved == 0_B ? "" : reservation},
                                       {"reserved", std::to_string(reserved.count)},
                                       {"allocation_unit", std::to_string(shared_allocation_unit(device).count)},
                                       {"most_per_block", std::to_string(device.shared_per_block.count)},
                                       {"most_blocks", std::to_string(most_blocks_per_sm(device))},
                                       {"rows", rows}});
}

}  // namespace cacheprobe::plots

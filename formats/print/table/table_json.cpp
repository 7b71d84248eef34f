#include "cacheprobe/formats.hpp"
#include "formats/print/table/table.hpp"
#include "formats/print/text/numbers.hpp"
#include "wording/names.hpp"

namespace cacheprobe {
namespace {

Json gpu_json(const Device& device) {
  return Json::object({{"name", device.name},
                       {"compute_capability", device.compute_capability()},
                       {"sm_count", device.sm_count()},
                       {"mig_slice", device.mig_slice}});
}

Json conditions_json(const Conditions& conditions, const Software& software) {
  return Json::object({{"seconds", conditions.seconds},
                       {"sm_clock_mhz", conditions.sm_clock_mhz},
                       {"warnings", Json::list({conditions.warnings.begin(), conditions.warnings.end()})},
                       {"started", conditions.started},
                       {"partial", conditions.partial},
                       {"serial", conditions.serial},
                       {"thorough", conditions.thorough},
                       {"longest_launch_ms", conditions.longest_launch_ms},
                       {"program_version", software.program_version},
                       {"arch", software.arch},
                       {"through_ptx", software.through_ptx},
                       {"toolkit", software.toolkit},
                       {"driver", software.driver}});
}

}  // namespace

Json figure_json(const Figure& exact) {
  const Figure figure = rounded(exact);
  Json::Members members{{"status", name_of(figure.status)}};
  if (figure.has_value()) members.emplace_back("value", figure.value);
  if (figure.status == Status::measured) {
    members.emplace_back("low", figure.interval.low);
    members.emplace_back("high", figure.interval.high);
  }
  if (figure.has_value()) members.emplace_back("unit", name_of(figure.unit));
  if (!figure.has_value() || !figure.reason.empty()) members.emplace_back("reason", figure.reason);
  if (!figure.curve.empty()) members.emplace_back("curve", figure.curve);
  return Json::object(members);
}

Json table_json(const Table& table) {
  Json::Members figures;
  for (const auto& [name, figure] : table.figures) figures.emplace_back(name, figure_json(figure));
  return Json::object({{"format_version", format_version},
                       {"gpu", gpu_json(table.device)},
                       {"run", conditions_json(table.conditions, table.software)},
                       {"figures", Json::object(figures)}});
}

}  // namespace cacheprobe

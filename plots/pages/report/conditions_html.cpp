#include <fmt/format.h>

#include <utility>

#include "plots/pages/html.hpp"
#include "plots/pages/report/parts.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe::plots {
namespace {

std::string method(const Conditions& conditions) {
  return fmt::format("{}, {} effort{}; at least {} repeats, seed {}", conditions.serial ? "serial" : "parallel",
                     conditions.thorough ? "thorough" : "default", conditions.shuffled ? ", shuffled" : "",
                     conditions.repeats, conditions.seed);
}

std::string setting_rows(const Run& run) {
  const Conditions& conditions = run.conditions;
  const Software& software = run.software;
  const std::vector<std::pair<std::string_view, std::string>> settings{
      {"GPU", fmt::format("{}, compute capability {}, {} SMs", gpu_text(run.device), run.device.compute_capability(),
                          run.device.sm_count())},
      {"SM clock", number_text(conditions.sm_clock_mhz) + " MHz, measured"},
      {"Started", conditions.started},
      {"Took", fmt::format("{} s; the longest launch {} ms", number_text(conditions.seconds, 2),
                           number_text(conditions.longest_launch_ms, 1))},
      {"GPU memory used", size_text(conditions.gpu_memory)},
      {"Method", method(conditions)},
      {"Complete", conditions.partial ? "no: an experiment was left out, skipped, interrupted or failed" : "yes"},
      {"Driver", software.driver},
      {"Toolkit", software.toolkit},
      {"Kernels",
       fmt::format("{}{} (ARCH={})", software.kernel_arch, software.through_ptx ? ", through PTX" : "", software.arch)},
      {"cacheprobe", software.program_version}};
  std::string rows;
  for (const auto& [name, value] : settings)
    rows += fmt::format("<tr><th scope=\"row\">{}</th><td>{}</td></tr>\n", name, html_text(value));
  return rows;
}

}  // namespace

std::string conditions_html(const Run& run) {
  std::string experiments;
  for (const ExperimentRecord& record : run.experiments) {
    std::string reasons = record.reason;
    add_reasons(reasons, record.caution);
    experiments +=
        fmt::format("<tr><th scope=\"row\"><code>{}</code></th><td>{}{}</td><td class=\"number\">{:.2f}</td></tr>\n",
                    html_text(record.name), name_of(record.ending), reasons.empty() ? "" : ": " + html_text(reasons),
                    record.seconds);
  }
  return filled("conditions.html", {{"settings", setting_rows(run)}, {"experiments", experiments}});
}

}  // namespace cacheprobe::plots

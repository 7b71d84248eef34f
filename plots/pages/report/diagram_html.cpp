#include <fmt/format.h>

#include <initializer_list>

#include "experiments/sizes/constant.hpp"
#include "experiments/sizes/constant_banks.hpp"
#include "experiments/sizes/l1.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/sizes/read_only.hpp"
#include "experiments/sizes/shared.hpp"
#include "experiments/sizes/texture.hpp"
#include "experiments/structure/banks.hpp"
#include "experiments/structure/gpcs.hpp"
#include "experiments/structure/l2_slices.hpp"
#include "experiments/structure/sharing.hpp"
#include "experiments/throughput/bandwidth.hpp"
#include "formats/print/summary/cache_levels.hpp"
#include "plots/pages/report/parts.hpp"
#include "wording/figures.hpp"

namespace cacheprobe::plots {
namespace {

using namespace experiments;

struct Fact {
  std::string figure{};
  std::string_view before{};
  std::string_view after{};
};

// Only figures with a value: the table above says why the others have none.
std::string box_html(const Links& links, std::string_view name, std::string_view kind,
                     std::initializer_list<Fact> facts) {
  std::string lines;
  for (const Fact& fact : facts) {
    if (const std::string value = links.to_value(fact.figure); !value.empty())
      lines += fmt::format("<div>{}{}{}</div>", fact.before, value, fact.after);
  }
  return fmt::format(R"(<div class="box {}"><b>{}</b>{}</div>)", kind, name,
                     lines.empty() ? "<div>no figures</div>" : lines);
}

std::string l2_boxes(const Table& table, const Links& links) {
  std::string boxes;
  for (const CacheLevel& level : l2_levels(table)) {
    const bool beyond_near = !boxes.empty();
    if (beyond_near) boxes += "<i></i>";
    boxes +=
        box_html(links, level.name, "outer",
                 {{level.capacity},
                  {level.latency, "", beyond_near ? " from the far partition" : ""},
                  {level.read_bandwidth, "reads "},
                  {level.capacity == l2::cache.capacity().name() ? l2_slices::count.name() : "", "in ", " slices"}});
  }
  return boxes;
}

std::string gpcs_clause(const Links& links) {
  const std::string count = links.to_value(gpcs::count.name());
  return count.empty() ? "" : fmt::format(", in {} GPCs", count);
}

// Three boxes of one size must not pass for three caches where evictions showed that they are one.
std::string sharing_clause(const Table& table, const Links& links) {
  const std::string with_read_only = sharing::same_storage(l1::cache, read_only::cache).name();
  const std::string with_texture = sharing::same_storage(l1::cache, texture::cache).name();
  const bool read_only = table.value(with_read_only) == 1;
  const bool texture = table.value(with_texture) == 1;
  if (!read_only && !texture) return "";
  const std::string_view others = !texture ? " and read-only" : read_only ? ", read-only and texture" : " and texture";
  return fmt::format("; L1{} are {}", others, links.to_figure(read_only ? with_read_only : with_texture, "one cache"));
}

}  // namespace

std::string diagram_html(const Table& table, const Links& links) {
  const auto cache_box = [&](std::string_view kind, const Cache& shown) {
    return box_html(links, shown.title, kind, {{shown.capacity().name()}, {shown.latency().name()}});
  };
  const Device& device = table.device;
  const std::string shared = "up to " + quantity_text(device.shared_per_sm.as_double(), Unit::bytes);
  return fmt::format(
      R"(<figure id="hierarchy"><div class="diagram">
<div class="sm"><div class="heading">Each of {} SMs{}</div>{}<div class="paths">{}{}{}{}</div></div>
<div class="between"><div><i></i>{}<i></i></div><i></i></div>
<div class="level">{}</div><i></i>
<div class="level">{}</div>
</div><figcaption>A load that misses goes down to the next level. Each box gives what the cache holds, which can be more
than a kernel should plan on, and the latency of a hit.{} The driver reports {} of shared memory per SM, and {} of DRAM.</figcaption></figure>
)",
      device.sm_count(), gpcs_clause(links) + sharing_clause(table, links), cache_box("constant", constant::l1),
      cache_box("data", l1::cache), cache_box("data", read_only::cache), cache_box("data", texture::cache),
      box_html(links, "Shared", "scratch", {{shared::memory.latency().name()}, {banks::count.name(), "", " banks"}}),
      box_html(links, "Constant L1.5", "constant",
               {{constant::l15.capacity().name()},
                {constant::l15.latency().name()},
                {constant_banks::shared_by_sms.name(), "for ", " SMs"},
                {constant_banks::per_gpc.name(), "", " per GPC"}}),
      l2_boxes(table, links),
      box_html(links, "DRAM", "memory", {{l2::dram_latency.name()}, {bandwidth::dram_read.name(), "reads "}}),
      device.carveouts.empty() ? "" : " Shared memory is taken out of L1.", shared,
      quantity_text(device.memory.as_double(), Unit::bytes));
}

}  // namespace cacheprobe::plots

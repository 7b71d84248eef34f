#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <set>

#include "cacheprobe/access.hpp"
#include "tuning/program/changes.hpp"
#include "wording/text.hpp"

namespace cacheprobe::tune {
namespace {

using capture::Language;

// Only the busiest buffers are worth the time.
constexpr std::size_t most_buffers = 8;
constexpr double least_traffic_share = 0.01;
// A sector that is asked for less often than this has little to gain from staying in a cache.
constexpr double least_reuse = 1.2;
// Data that all SMs read may be held twice, so only well within half of L2 is nothing ever evicted.
constexpr std::uint64_t l2_parts_that_fit = 4;
// Constant memory serves one address at a time.
constexpr double most_addresses_in_constant = 4;
constexpr std::uint64_t largest_table = 1U << 20U;

// CU_ACCESS_PROPERTY_PERSISTING and CU_ACCESS_PROPERTY_STREAMING.
constexpr int persisting = 2;
constexpr int streaming = 1;

enum class Premise { nothing, reuse, crowded_l2, reuse_in_crowded_l2 };

struct HintOption {
  std::string_view name;
  ptx::Hint hint;
  std::string_view spelling;
  int least_arch = 0;
  Premise premise = Premise::nothing;
};

constexpr std::array cuda_loads{HintOption{"ldg", {}, "__ldg"},
                                HintOption{"cs", {".cs"}, "__ldcs"},
                                HintOption{"cg", {".cg"}, "__ldcg"},
                                HintOption{"no_allocate", {".L1::no_allocate"}, "", 70},
                                HintOption{"prefetch_256", {".L2::256B"}, "", 80},
                                HintOption{"prefetch_128", {".L2::128B"}, "", 75},
                                HintOption{"l1_evict_last", {".L1::evict_last"}, "", 70, Premise::reuse},
                                HintOption{"evict_first", {"", "evict_first"}, "", 80, Premise::crowded_l2},
                                HintOption{"evict_last", {"", "evict_last"}, "", 80, Premise::reuse_in_crowded_l2}};
constexpr std::array cuda_stores{HintOption{"cs", {".cs"}, "__stcs"}, HintOption{"cg", {".cg"}, "__stcg"}};

// As Triton compiles them.
constexpr HintOption triton_evict_first{
    "evict_first", {".L1::evict_first", "evict_first", true}, R"(eviction_policy="evict_first")", 80};
constexpr std::array triton_loads{
    triton_evict_first,
    HintOption{
        "evict_last", {".L1::evict_last", "evict_last", true}, R"(eviction_policy="evict_last")", 80, Premise::reuse},
    HintOption{"cg", {".cg"}, R"(cache_modifier=".cg")"}};
constexpr std::array triton_stores{triton_evict_first, HintOption{"cs", {".cs"}, R"(cache_modifier=".cs")"}};

std::string unmet(Premise premise, const Study& study, double reuse) {
  const bool needs_reuse = premise == Premise::reuse || premise == Premise::reuse_in_crowded_l2;
  if (needs_reuse && reuse < least_reuse) return "nothing is read twice";
  const bool fits = study.touched && sector_size * (study.touched->sectors_read + study.touched->sectors_written) <
                                         study.card.l2 / l2_parts_that_fit;
  return fits && premise != Premise::nothing && premise != Premise::reuse ? "all that the kernel touches fits in L2"
                                                                          : "";
}

// In a buffer that the kernel writes, `.cg` may be what makes another block's stores visible.
std::vector<std::size_t> hintable_sites(const Study& study, const Buffer& buffer, const Use& use) {
  std::vector<std::size_t> sites;
  for (const std::size_t index : use.sites) {
    const ptx::Access& access = study.code->accesses.sites[index];
    if (!access.plain || study.trace.sites[index].elsewhere) return {};
    if (access.reads && !buffer.read_only && access.instruction->has("cg")) return {};
    sites.push_back(index);
  }
  return sites;
}

// nvcc cannot fold an unrolled loop's offsets into an intrinsic or inline PTX, so the typed edit would be scheduled
// otherwise than what was timed. Where a thread reads on within a line, that decides whether the line is still in L1:
// one such kernel took twice the time promised.
bool walks_along_lines(const Study& study, const std::vector<std::size_t>& sites) {
  constexpr std::int64_t line_size = 128;
  const std::uint64_t warps = study.launch.blocks() * ((study.launch.threads() + warp_lanes - 1) / warp_lanes);
  std::set<std::pair<ptx::Token, std::int64_t>> addresses;
  for (const std::size_t site : sites) {
    const auto [base, offset] = study.code->accesses.sites[site].address;
    if (study.trace.sites[site].requests > warps) addresses.emplace(base, offset);
  }
  const auto are_close = [](const auto& a, const auto& b) {
    return a.first == b.first && b.second - a.second < line_size;
  };
  return std::ranges::adjacent_find(addresses, are_close) != addresses.end();
}

void add_hints(Alternatives& to, std::span<const HintOption> options, const Study& study, std::size_t index,
               bool stores) {
  const Buffer& buffer = study.buffers[index];
  const std::vector<std::size_t> sites = hintable_sites(study, buffer, stores ? buffer.stores : buffer.loads);
  if (sites.empty()) return;
  const auto access = [&](std::size_t site) -> const ptx::Access& { return study.code->accesses.sites[site]; };
  const bool is_nc = std::ranges::all_of(sites, [&](std::size_t site) { return access(site).instruction->has("nc"); });
  const bool is_wide = std::ranges::any_of(sites, [&](std::size_t site) { return access(site).width > 16; });
  const bool is_cuda = study.language != Language::triton;
  const bool shuns_asm = is_cuda && walks_along_lines(study, sites);
  // What is said of a pointer is lost in a call, or on its way through an integer.
  const bool is_followed = std::ranges::all_of(sites, [&](std::size_t site) {
    return access(site).function == &study.code->kernel.entry() && access(site).instruction->has("global");
  });
  const bool can_restrict = is_followed && buffer.pointer && study.code->pointers[*buffer.pointer].is_parameter();
  for (const HintOption& option : options) {
    const bool is_ldg = option.spelling == "__ldg";
    const bool is_property = is_cuda && !option.hint.policy.empty();
    const bool restricts = is_ldg && shuns_asm && can_restrict;
    if (study.card.arch < option.least_arch || is_wide || (is_ldg && is_nc)) continue;
    const Hinting hinting{option.hint, restricts ? restrict_qualifier : option.spelling,
                          stores,      is_ldg || (is_nc && option.spelling.empty()),
                          sites,       option.least_arch};
    std::string obstacle = unmet(option.premise, study, buffer.requests_per_sector());
    if (shuns_asm && !is_property && !restricts) obstacle = "typed in, it would change how nvcc schedules the loop";
    if (is_property && !is_followed) obstacle = "nvcc would lose an access property on the way to these loads";
    if ((is_ldg || option.spelling.empty()) && !buffer.read_only) obstacle = "the kernel may write this buffer";
    to.changes.push_back({std::string{option.name}, option.spelling.empty() ? 2 : 1, index, hinting, obstacle});
  }
}

// An allocation that ends soon after the last byte read is taken to be the table.
std::uint64_t table_size(const Buffer& buffer, const Pointer& pointer) {
  const std::uint64_t reached = buffer.span.end - pointer.address;
  const bool is_whole = pointer.address == pointer.region.start && pointer.region.size() <= reached + reached / 4;
  return !pointer.symbol.empty() || is_whole ? pointer.region.size() : reached;
}

std::string obstacle_to_table(const ptx::Table& table, const Buffer& buffer, const Study& study) {
  const replay::Site& loads = buffer.loads.total;
  if (!buffer.read_only) return "the kernel may write this buffer";
  if (table.home == ptx::Home::constant) {
    const double addresses = static_cast<double>(loads.addresses) / static_cast<double>(loads.requests);
    return addresses <= most_addresses_in_constant ? ""
                                                   : "a warp reads " + number_text(addresses) + " addresses at once";
  }
  if (study.code->kernel.mentions("%dynamic_smem_size")) return "the kernel asks for the size of its shared memory";
  if (table.size * study.launch.blocks() > 2 * sector_size * loads.sectors)
    return "each block would copy more than it reads";
  const auto is_word = [&](std::size_t site) { return study.code->accesses.sites[site].width == 4; };
  if (table.home == ptx::Home::shared) return "";
  if (!std::ranges::all_of(buffer.loads.sites, is_word) || table.size % 4 != 0)
    return "its elements are not 4 bytes each";
  return loads.addresses < 2 * loads.requests ? "a warp reads one address at once" : "";
}

void add_tables(Alternatives& to, const Study& study, std::size_t index) {
  const Buffer& buffer = study.buffers[index];
  if (!buffer.pointer || hintable_sites(study, buffer, buffer.loads).empty()) return;
  const Pointer& pointer = study.code->pointers[*buffer.pointer];
  const std::uint64_t size = table_size(buffer, pointer);
  const auto is_aligned = [&](std::size_t site) {
    return pointer.address % study.code->accesses.sites[site].width == 0;
  };
  if (buffer.span.start < pointer.address || size > largest_table ||
      !std::ranges::all_of(buffer.loads.sites, is_aligned))
    return;
  // A variable's alignment is only what its loads show.
  const std::uint64_t alignment =
      std::gcd(size, pointer.symbol.empty() ? pointer.address : study.code->accesses.sites[buffer.loads.busiest].width);
  const std::uint32_t width = alignment % 16 == 0 ? 16 : alignment % 4 == 0 ? 4 : 1;
  int effort = 3;
  for (const auto& [name, home] : {std::pair{"shared", ptx::Home::shared},
                                   {"constant", ptx::Home::constant},
                                   {"shared_replicated", ptx::Home::shared_replicated}}) {
    const ptx::Table table{home, *buffer.pointer, size, width};
    to.changes.push_back({name, effort++, index, table, obstacle_to_table(table, buffer, study)});
  }
}

std::string obstacle_to_orders(const Study& study) {
  const Code& code = *study.code;
  if (!code.accesses.waiting.empty())
    return fmt::format("with `{}`, a block may wait for another", code.accesses.waiting);
  if (study.launch.cluster[0] > 1 || study.launch.cluster[1] > 1 || study.launch.cluster[2] > 1 ||
      code.kernel.mentions("%cluster") || code.kernel.mentions(".reqnctapercluster") ||
      code.kernel.mentions("clusterlaunchcontrol")) {
    return "the kernel uses clusters";
  }
  if (study.launch.blocks() <= study.card.sms * study.card.blocks_per_sm) return "all its blocks run at once";
  return unmet(Premise::reuse_in_crowded_l2, study, study.reuse());
}

Alternatives block_orders(const Study& study) {
  const capture::Dimensions& grid = study.launch.grid;
  if (study.launch.blocks() >= 1U << 31U) return {};
  std::vector<std::pair<std::uint32_t, std::uint32_t>> sheets;  // columns and rows
  sheets.reserve(study.trace.widths.size());
  for (const std::uint32_t width : study.trace.widths) sheets.emplace_back(width, grid[0] / width);
  if (grid[0] * grid[1] > 1 && grid[2] > 1) sheets.emplace_back(grid[0] * grid[1], grid[2]);
  if (grid[0] > 1 && grid[1] > 1) sheets.emplace_back(grid[0], grid[1]);
  Alternatives orders{"blocks"};
  const std::string obstacle = obstacle_to_orders(study);
  const auto add = [&](std::uint32_t width, bool bands) {
    for (const auto& [columns, rows] : sheets) {
      const ptx::BlockOrder order{grid, columns, rows, width, bands};
      if (width >= order.across() || (!obstacle.empty() && !orders.changes.empty())) continue;
      const std::string of = sheets.size() > 1 ? fmt::format(" in {} x {}", columns, rows) : "";
      orders.changes.push_back(
          {fmt::format("{} of {}{}", bands ? "bands" : "strips", width, of), 3, {}, order, obstacle});
    }
  };
  for (const std::uint32_t width : {8U, 1U, 32U, 4U, 16U, 64U, 2U, 256U, 1024U}) add(width, false);
  for (const std::uint32_t height : {8U, 16U, 32U}) add(height, true);
  return orders;
}

// Beyond what its blocks can use, a carve-out only takes from L1.
Alternatives carveouts(const Study& study) {
  const replay::Card& card = study.card;
  const std::uint64_t per_block = card.static_shared + study.launch.dynamic_shared + card.reserved_shared;
  Alternatives all{"carve-out"};
  for (const std::uint64_t carveout : card.carveouts) {
    if (carveout < per_block) continue;
    const int percent = percent_for(carveout, card);
    if (percent != study.launch.carveout)
      all.changes.push_back({fmt::format("{}%", percent), 2, {}, Carveout{percent}});
    if (study.launch.carveout < 0 && carveout >= per_block * card.blocks_per_sm) break;
  }
  return all;
}

Alternatives windows(const Study& study, std::span<const std::size_t> busy) {
  Alternatives all{"window"};
  if (study.card.max_set_aside == 0) return all;
  for (const std::size_t index : busy) {
    const Buffer& buffer = study.buffers[index];
    if (!is_within_one_region(buffer.span, study.launch)) continue;
    const std::uint64_t start =
        buffer.pointer ? std::min(study.code->pointers[*buffer.pointer].address, buffer.span.start) : buffer.span.start;
    const std::uint64_t size = std::min(buffer.span.end - start, study.card.max_window);
    const std::uint64_t set_aside = std::min(size, study.card.max_set_aside);
    // As the edit prints it.
    const double hit_ratio = std::floor(100 * static_cast<double>(set_aside) / static_cast<double>(size)) / 100;
    const double reuse = study.touched ? buffer.requests_per_sector() : least_reuse;
    all.changes.push_back({"persisting", 4, index,
                           capture::Window{{start, start + size}, hit_ratio, persisting, streaming, set_aside},
                           unmet(Premise::reuse_in_crowded_l2, study, reuse)});
  }
  return all;
}

std::vector<std::size_t> busy_buffers(const Study& study) {
  const auto traffic = [](const Buffer& b) {
    return static_cast<double>(b.loads.total.sectors + b.stores.total.sectors);
  };
  double total = 0;
  for (const Buffer& buffer : study.buffers) total += traffic(buffer);
  std::vector<std::size_t> busy;
  for (std::size_t i = 0; i < study.buffers.size() && busy.size() < most_buffers; ++i) {
    if (traffic(study.buffers[i]) >= least_traffic_share * total) busy.push_back(i);
  }
  return busy;
}

}  // namespace

std::optional<Hinting> bypassing_l1(const Study& study, const Buffer& buffer) {
  Hinting hinting{{".cg"}};
  std::ranges::copy_if(buffer.loads.sites, std::back_inserter(hinting.sites), [&](std::size_t site) {
    return study.code->accesses.sites[site].plain && !study.trace.sites[site].elsewhere;
  });
  return hinting.sites.empty() ? std::nullopt : std::optional{hinting};
}

std::vector<Alternatives> alternatives_for(const Study& study) {
  const std::vector<std::size_t> busy = busy_buffers(study);
  const bool is_triton = study.language == Language::triton;
  using Options = std::span<const HintOption>;
  std::vector<Alternatives> all;
  if (study.can_rewrite()) {
    all.push_back(block_orders(study));
    for (const std::size_t index : busy) {
      const Buffer& buffer = study.buffers[index];
      Alternatives loads{buffer.name.label};
      Alternatives stores{buffer.name.label + " stores"};
      if (buffer.loads.any() && !is_triton) add_tables(loads, study, index);
      if (buffer.loads.any()) add_hints(loads, is_triton ? Options{triton_loads} : cuda_loads, study, index, false);
      if (buffer.stores.any()) add_hints(stores, is_triton ? triton_stores : cuda_stores, study, index, true);
      all.insert(all.end(), {loads, stores});
    }
  }
  all.insert(all.end(), {carveouts(study), windows(study, busy)});
  std::erase_if(all, [](const Alternatives& alternatives) { return alternatives.changes.empty(); });
  return all;
}

}  // namespace cacheprobe::tune

#include "advice/check/bounds.hpp"

#include "analysis/compare/compare.hpp"
#include "experiments/nominal.hpp"
#include "experiments/sizes/first_caches.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/sizes/shared.hpp"
#include "experiments/throughput/bandwidth.hpp"
#include "wording/figures.hpp"

namespace cacheprobe::check {

Finding not_checked(Basis basis, std::string name, std::string reason) {
  return {.result = Result::not_checked, .basis = basis, .figure = std::move(name), .reason = std::move(reason)};
}

Finding hold_to(const Table& table, const std::string& name, Basis basis, const Bounds& bounds) {
  const Figure clock = sm_clock_of(table);
  const Figure* figure = name == sm_clock_figure ? &clock : table.find(name);
  if (figure == nullptr) return not_checked(basis, name, "the run does not have it");
  if (!figure->has_value()) return not_checked(basis, name, figure->reason);

  // A size is known only to lie between two footprints. A rate's interval is its scatter, which the bounds allow for.
  const bool is_bound = figure->status == Status::at_least;
  const Interval range =
      figure->unit == Unit::bytes || is_bound ? range_of(*figure) : Interval{figure->value, figure->value};
  if (is_bound && bounds.least && range.low < *bounds.least) return not_checked(basis, name, figure->reason);
  Finding finding{Result::normal, basis, name, figure->unit, figure->value, bounds.least, bounds.most, bounds.source};
  if ((bounds.least && range.high < *bounds.least) || (bounds.most && range.low > *bounds.most)) {
    finding.result = has_warning(*figure) ? Result::in_doubt : Result::deviates;
    if (has_warning(*figure)) finding.reason += "; but " + figure->reason;
  }
  return finding;
}

std::vector<std::string> compared_figures() {
  using namespace experiments;
  std::vector<FigureKey> keys{nominal::sm_count, nominal::memory_bus_bits, nominal::l2_size};
  for (const Cache& cache : {constant::l1, l1::cache, read_only::cache, texture::cache, l2::cache}) {
    keys.insert(keys.end(), {cache.capacity(), cache.latency(), bandwidth::read(cache)});
  }
  keys.insert(keys.end(),
              {shared::memory.latency(), bandwidth::read(shared::memory), l2::near_capacity, l2::far_latency,
               bandwidth::l2_write, l2::dram_latency, bandwidth::dram_read, bandwidth::dram_write});
  std::vector<std::string> names{sm_clock_figure};
  for (const FigureKey& key : keys) names.push_back(key.name());
  return names;
}

}  // namespace cacheprobe::check

// A load may hit a copy in the SM's own partition, but an atomic goes to the line's home, so its latency tells where
// that is.

#include "experiments/structure/l2_partitions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "experiments/sizes/l2.hpp"
#include "experiments/structure/l2_partitions_kernel.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::l2_partitions {
namespace {

constexpr int lowest_bit = std::countr_zero(narrowest_line.count);
constexpr int page_bits = std::countr_zero(page.count);

// A rule that is wrong for one address in a hundred is almost sure to show among this many.
constexpr std::size_t sampled_addresses = 512;
constexpr std::size_t flipped_addresses = 16;

// The latency that parts an SM's own partition from the rest: the first wide gap with a good share of the addresses on
// either side. None if there is no such gap.
std::optional<double> slowest_at_home(std::vector<double> latencies) {
  constexpr double least_gap = 0.1;
  constexpr std::size_t most_partitions = 16;
  std::ranges::sort(latencies);
  const std::size_t least_side = std::max<std::size_t>(1, latencies.size() / (2 * most_partitions));
  for (std::size_t i = least_side; i + least_side <= latencies.size(); ++i) {
    if (latencies[i] > (1 + least_gap) * latencies[i - 1]) return std::midpoint(latencies[i - 1], latencies[i]);
  }
  return std::nullopt;
}

// Indices into the list of addresses.
using Addresses = std::vector<std::size_t>;

Addresses at_home(const std::vector<double>& latencies) {
  const double limit = slowest_at_home(latencies).value_or(0);
  Addresses near;
  for (std::size_t i = 0; i < latencies.size(); ++i) {
    if (latencies[i] < limit) near.push_back(i);
  }
  return near;
}

// An SM whose own addresses are mostly new has found another partition. Addresses that are near no SM come last.
std::vector<Addresses> group_by_home(const LatenciesBySm& latencies, std::size_t addresses) {
  std::vector<Addresses> homes;
  std::vector<bool> placed(addresses);
  const auto add = [&](Addresses home, std::size_t least) {
    std::erase_if(home, [&](std::size_t i) { return placed[i]; });
    if (home.size() <= least) return;
    for (const std::size_t i : home) placed[i] = true;
    homes.push_back(std::move(home));
  };
  for (const auto& [sm, from_sm] : latencies) {
    if (std::ranges::find(placed, false) == placed.end()) break;
    const Addresses near = at_home(from_sm);
    add(near, near.size() / 2);
  }
  Addresses all(addresses);
  std::iota(all.begin(), all.end(), 0);
  add(all, flipped_addresses);
  return homes;
}

Curve map_sides(const LatenciesBySm& latencies, const std::vector<Addresses>& homes) {
  Curve curve = by_sm.with();
  for (const Addresses& home : homes) {
    Series series{"partition " + std::to_string(curve.series.size())};
    for (const auto& [sm, from_sm] : latencies) {
      std::vector<double> to_home;
      for (const std::size_t i : home) to_home.push_back(from_sm[i]);
      series.points.push_back({static_cast<double>(sm), {median(to_home)}});
    }
    curve.series.push_back(std::move(series));
  }
  return curve;
}

Series flip_bits(HomeKernel& kernel, int sm, const std::vector<std::uint32_t>& near) {
  std::vector<std::uint32_t> offsets;
  for (int bit = lowest_bit; bit < page_bits; ++bit) {
    for (const std::uint32_t offset : near) offsets.push_back(offset ^ (1U << static_cast<unsigned>(bit)));
  }
  const std::vector<double> latencies = kernel.time_atomics(offsets)[sm];
  Series series{"atomic"};
  for (auto first = latencies.begin(); first != latencies.end(); first += std::ssize(near))
    series.points.push_back(
        {static_cast<double>(lowest_bit + std::ssize(series.points)), {first, first + std::ssize(near)}});
  return series;
}

std::vector<std::uint32_t> draw_offsets(MeasureContext& context, std::size_t addresses) {
  std::set<std::uint32_t> drawn;
  while (drawn.size() < addresses)
    drawn.insert(static_cast<std::uint32_t>(round_down(Bytes{context.seed() % page.count}, narrowest_line).count));
  return {drawn.begin(), drawn.end()};
}

void measure(MeasureContext& context) {
  context.require_memory(2 * page);
  auto& kernel = context.kernel<HomeKernel>();
  const std::vector<std::uint32_t> offsets = draw_offsets(context, sampled_addresses);
  const LatenciesBySm latencies = kernel.time_atomics(offsets);

  const auto& [sm, from_sm] = *latencies.begin();
  Series series{"atomic"};
  for (std::size_t i = 0; i < offsets.size(); ++i)
    series.points.push_back({static_cast<double>(offsets[i]), {from_sm[i]}});
  context.keep(by_address.with({series}));

  const Addresses near = at_home(from_sm);
  if (near.size() < flipped_addresses) return;
  context.keep(map_sides(latencies, group_by_home(latencies, offsets.size())));
  std::vector<std::uint32_t> bases;
  bases.reserve(flipped_addresses);
  for (std::size_t i = 0; i < flipped_addresses; ++i)
    bases.push_back(offsets[near[i * near.size() / flipped_addresses]]);
  context.keep(by_bit.with({flip_bits(kernel, sm, bases)}));
}

// None on an L2 of one partition. The footprint sweep must tell the same story.
std::optional<double> checked_limit(const Curves& curves) {
  const std::optional<double> limit = slowest_at_home(medians_of(points_of(curves.curve(by_address))));
  if (limit.has_value() != l2::plateaus_of(curves).far.has_value())
    throw Unknown{"the latency of atomics and the L2's plateaus disagree on whether it is partitioned"};
  return limit;
}

// Every SM must be near exactly one partition, and every partition near some SM.
Figure count_of(const Curves& curves) {
  if (!checked_limit(curves)) return exactly(1);
  constexpr double least_detour = 1.1;
  const Curve& curve = curves.curve(by_sm);
  std::set<std::size_t> sides;
  for (const Point& sm : points_of(curve)) {
    const auto latencies = transformed(curve.series, [&](const Series& home) { return median(point_at(home, sm.x)); });
    const auto nearest = std::ranges::min_element(latencies);
    if (std::ranges::count_if(latencies, [&](double latency) { return latency < least_detour * *nearest; }) > 1)
      throw Unknown{"an SM is about as near to two partitions"};
    sides.insert(static_cast<std::size_t>(nearest - latencies.begin()));
  }
  if (sides.size() < std::max<std::size_t>(2, curve.series.size())) throw Unknown{"some addresses are near no SM"};
  return exactly(static_cast<double>(sides.size()));
}

struct Flips {
  std::uint32_t ever = 0;    // the bits that moved some address to another home
  std::uint32_t always = 0;  // and those that moved them all
};

Flips flips_of(const Curve& curve, double limit) {
  Flips flips;
  for (const Point& bit : points_of(curve)) {
    if (!Interval{lowest_bit, page_bits - 1}.holds(bit.x)) throw Unknown{"the curve has a bit outside the page"};
    const auto moved = std::ranges::count_if(bit.samples, [&](double latency) { return latency > limit; });
    // One slow atomic may be a stray.
    if (moved > 1) flips.ever |= 1U << static_cast<unsigned>(bit.x);
    if (moved + 1 >= std::ssize(bit.samples)) flips.always |= 1U << static_cast<unsigned>(bit.x);
  }
  return flips;
}

Figure interleave_of(const Flips& flips) {
  if (flips.ever == 0) return at_least(page.as_double(), "a whole page has one home");
  return exactly(std::exp2(std::countr_zero(flips.ever)));
}

Figure mask_of(const Curves& curves, const Flips& flips, double limit) {
  constexpr double strays = 0.005;
  const std::vector<Point>& sampled = points_of(curves.curve(by_address));
  const auto odd_is_far = std::ranges::count_if(sampled, [&](const Point& address) {
    return (std::popcount(to_bytes(address.x).count & flips.always) % 2 == 1) == (median(address) > limit);
  });
  // The page's own address adds one more bit, so either parity may be the near one.
  const double share = static_cast<double>(odd_is_far) / static_cast<double>(sampled.size());
  if (flips.ever != flips.always || std::min(share, 1 - share) > strays)
    throw Unknown{"no parity of address bits predicts the home partition"};
  return exactly(flips.always);
}

void infer(InferContext& context) {
  context.infer(count, context.find(by_sm) != nullptr ? by_sm : by_address,
                [&](const Curve&) { return count_of(context); });
  const auto from_flips = [&](const FigureKey& key, const std::function<Figure(const Flips&, double)>& read) {
    context.infer(key, context.find(by_bit) != nullptr ? by_bit : by_address, [&](const Curve&) {
      context.require(count);
      const std::optional<double> limit = checked_limit(context);
      if (!limit) return Figure::unsupported("the L2 has one partition");
      return read(flips_of(context.curve(by_bit), *limit), *limit);
    });
  };
  from_flips(interleave, [](const Flips& flips, double) { return interleave_of(flips); });
  from_flips(mask, [&](const Flips& flips, double limit) { return mask_of(context, flips, limit); });
}

}  // namespace

std::vector<Partition> sort_into_partitions(MeasureContext& context, std::size_t addresses) {
  const std::vector<std::uint32_t> offsets = draw_offsets(context, addresses);
  if (count_of(context).value == 1) return {{context.device().sm_ids, offsets}};
  const LatenciesBySm latencies = context.kernel<HomeKernel>().time_atomics(offsets);
  const std::vector<Addresses> homes = group_by_home(latencies, offsets.size());
  std::vector<Partition> partitions(homes.size());
  for (std::size_t home = 0; home < homes.size(); ++home) {
    for (const std::size_t i : homes[home]) partitions[home].offsets.push_back(offsets[i]);
  }
  const Curve sides = map_sides(latencies, homes);
  for (const auto& [sm, from_sm] : latencies) {
    const double id = sm;
    const auto nearest =
        std::ranges::min_element(sides.series, {}, [&](const Series& home) { return median(point_at(home, id)); });
    partitions.at(static_cast<std::size_t>(nearest - sides.series.begin())).sms.push_back(sm);
  }
  std::erase_if(partitions, [](const Partition& partition) { return partition.sms.empty(); });
  return partitions;
}

const Experiment experiment{.name = "l2_partitions",
                            .summary = "L2's partitions: how many, which addresses and which SMs belong to each",
                            .needs = {&l2::experiment},
                            .curves = {by_address, by_bit, by_sm},
                            .figures = {count, interleave, mask},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::l2_partitions

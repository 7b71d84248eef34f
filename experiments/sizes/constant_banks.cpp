// The constant L1.5 can be larger than one module's bank, so kernels from several modules fill it together.

#include "experiments/sizes/constant_banks.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "experiments/sizes/constant.hpp"
#include "experiments/sizes/constant_fetch.hpp"
#include "experiments/structure/gpcs.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::constant_banks {
namespace {

constexpr const char* alone_series = "alone";
constexpr const char* beside_series = "beside that SM";

// Where constant banks that are read together stop fitting, from a series for each arrangement of banks. They never
// miss on every load, so the edge has no half_miss.
std::optional<Edge> find_bank_edge(const Curve& curve) {
  // Banks that collide in the cache miss early, so the best arrangement shows the size and the worst its interval.
  std::map<double, Interval> latencies;
  for (const Series& series : curve.series) {
    for (const Point& point : series.points) {
      const double latency = median(point);
      Interval& range = latencies.try_emplace(point.x, Interval{latency, latency}).first->second;
      range = {std::min(range.low, latency), std::max(range.high, latency)};
    }
  }
  if (latencies.empty()) return std::nullopt;
  const double hit = latencies.begin()->second.low;
  const double rise = latencies.rbegin()->second.low - hit;
  if (hit <= 0 || rise < analysis::least_contrast * hit) return std::nullopt;

  // Chases that share an SM hold each other up, as the smallest footprint shows, so the usual 2% may be too fine.
  const double held_up = latencies.begin()->second.high - hit;
  const double hitting = std::clamp(2 * held_up / rise, 0.02, 0.05);
  constexpr double clearly_missing = 0.25;
  Edge edge{};
  bool all_hit_so_far = true;
  double last_unclear = 0;
  for (const auto& [size, range] : latencies) {
    all_hit_so_far = all_hit_so_far && range.high < hit + hitting * rise;
    if (all_hit_so_far) edge.interval.low = size;
    if (range.low < hit + hitting * rise) edge.onset = size;
    if (range.low < hit + clearly_missing * rise) last_unclear = size;
  }
  const auto beyond = latencies.upper_bound(last_unclear);
  if (beyond == latencies.end()) return std::nullopt;
  edge.interval.high = beyond->first;
  return edge;
}

// Returns false if the kernels could not be made to run together.
bool sample_together(MeasureContext& context, Series& series, const std::vector<double>& xs,
                     const std::function<std::vector<BankWalk>(double)>& walks_at) {
  constexpr int most_tries = 6;
  struct Apart {};
  try {
    sample(context, series, xs, [&](const std::vector<double>& batch) {
      std::vector<double> samples;
      for (const double x : batch) {
        std::optional<Cycles> latency;
        for (int tries = 0; tries < most_tries && !latency; ++tries) latency = context.gpu().run_together(walks_at(x));
        if (!latency) throw Apart{};  // NOLINT(*-exception-baseclass): caught just below
        samples.push_back(latency->count);
      }
      return samples;
    });
  } catch (Apart) {
    std::erase_if(series.points, [](const Point& point) { return point.samples.empty(); });
    return false;
  }
  return true;
}

// To narrow the edge, keep some banks full and grow the footprint in one more: a full bank spreads evenly over the
// sets.
void bisect_edge(MeasureContext& context, Curve& curve, Bytes line) {
  constexpr double precision = 0.01;
  const std::optional<Edge> rough = find_bank_edge(curve);
  if (!rough) return;
  const Bytes bank = context.device().constant_bank;
  const int sm = context.device().sm_ids.front();
  const Bytes step = 4 * line;  // the smallest part that is still a ring worth timing
  const auto walks_at = [&](double total) {
    std::vector<BankWalk> walks;
    for (Bytes left = to_bytes(total); left > 0_B; left = left - walks.back().ring.footprint) {
      walks.push_back({sm, {.footprint = std::min(left, bank), .stride = line, .seed = context.seed()}});
    }
    return walks;
  };
  Series& series = *curve.series.insert(curve.series.begin(), {"whole banks and a part"});
  // A size at which the kernels would not run together counts as too large, and leaves no point behind.
  const auto fits = [&](double total) {
    return sample_together(context, series, {total}, walks_at) && find_bank_edge(curve).value_or(*rough).onset >= total;
  };
  // Equal parts may all have collided, so the edge can lie beyond where they missed.
  const double stride = (bank / 8).as_double();
  Interval range{rough->onset, rough->interval.high};
  while (range.high + stride <= (most_bank_walks * bank).as_double() && fits(range.high))
    range = {range.high, range.high + stride};
  while (range.high - range.low > precision * range.low) {
    const double middle = round_down(to_bytes((range.low + range.high) / 2), step).as_double();
    if (middle <= range.low) break;
    (fits(middle) ? range.low : range.high) = middle;
  }
}

std::optional<Edge> sweep_total_size(MeasureContext& context, Bytes line) {
  const Bytes bank = context.device().constant_bank;
  const Bytes step = bank / (context.thorough() ? 32 : 8);
  Curve curve = by_total_size.with();
  for (std::size_t count = 2; count <= most_bank_walks; ++count) {
    Series series{std::to_string(count) + " banks", {{"banks", static_cast<double>(count)}}};
    const auto equal_parts = [&](double total) {
      const Ring ring{.footprint = round_down(to_bytes(total) / count, line), .stride = line, .seed = context.seed()};
      return std::vector<BankWalk>(count, {context.device().sm_ids.front(), ring});
    };
    const std::vector<double> totals = evenly((bank / 2).as_double(), (count * bank).as_double(), step.as_double());
    if (sample_together(context, series, totals, equal_parts)) curve.series.push_back(std::move(series));
  }
  bisect_edge(context, curve, line);
  const std::optional<Edge> edge = find_bank_edge(curve);
  context.keep(std::move(curve));
  return edge;
}

// As for any cache, a footprint that overflows it starts to fit once the stride passes the line.
void sweep_strides(MeasureContext& context, Bytes capacity) {
  constexpr double overflow = 1.4;
  constexpr Bytes widest_stride = 1_KiB;
  const Bytes each = round_down(scaled(capacity, overflow) / most_bank_walks, widest_stride);
  if (each > context.device().constant_bank) return;
  const auto scattered = [&](double stride) {
    std::vector<BankWalk> walks(most_bank_walks, {context.device().sm_ids.front()});
    for (BankWalk& walk : walks)
      walk.ring = {.footprint = each, .stride = to_bytes(stride), .order = Order::scattered, .seed = context.seed()};
    return walks;
  };
  Series series{std::string{constant::l15.name}};
  if (sample_together(context, series, doublings(known_line(context, constant::l1), widest_stride), scattered))
    context.keep(by_stride.with({series}));
}

// The SM beside itself is the control: it certainly shares the cache.
std::vector<int> sharing_sms(const Series& beside, const Point& alone) {
  const double hit = median(alone);
  const double miss = median(point_at(beside, alone.x));
  constexpr Interval unclear{0.4, 0.85};
  std::vector<int> sharing;
  for (const Point& point : beside.points) {
    // A neighbour slows every repeat, and a disturbance only some.
    const double rate = hit_rate({point.x, {std::ranges::min(point.samples)}}, hit, miss).value;
    if (unclear.holds(rate)) throw Unknown{"some SMs neither evict the data nor leave it alone"};
    if (rate < unclear.low) sharing.push_back(static_cast<int>(std::clamp<double>(point.x, 0, INT32_MAX)));
  }
  return sharing;
}

// Each SM's rings fit alone, and overflow the cache if the other SM's are in it too.
void sweep_neighbours(MeasureContext& context, Bytes line, Bytes capacity) {
  const std::vector<int>& sms = context.device().sm_ids;
  const Bytes each = std::min(scaled(capacity, 0.36), context.device().constant_bank);
  const Ring ring{.footprint = round_down(each, line), .stride = line, .seed = context.seed()};
  const BankWalk first{sms.front(), ring};
  const auto by_itself = [&](double /*sm*/) { return std::vector{first, first}; };
  const auto with_other = [&](double sm) {
    const BankWalk other{static_cast<int>(sm), ring};
    return std::vector{first, first, other, other};
  };
  Series alone{alone_series};
  Series beside{beside_series};
  const auto try_sms = [&](const std::vector<int>& others) {
    return sample_together(context, beside, {others.begin(), others.end()}, with_other);
  };
  // If the first SM shares with all of its GPC and with no SM that stands for another, the rest need no try.
  const auto shares_with_just_its_gpc = [&] {
    const gpcs::Groups groups = gpcs::groups_of(context);
    std::vector<int> others = groups.front();
    for (const std::vector<int>& group : groups | std::views::drop(1)) others.push_back(group.front());
    return try_sms(others) && sharing_sms(beside, alone.points.front()) == groups.front();
  };
  if (sample_together(context, alone, {static_cast<double>(first.sm)}, by_itself) &&
      (if_known(shares_with_just_its_gpc).value_or(false) || try_sms(sms))) {
    context.keep(neighbours.with({beside, alone}));
  }
}

// One load for each fetch touches every line, and is quickest. The rings must still overflow the constant L1.
Bytes ring_stride(const MeasureContext& context) {
  constexpr std::uint64_t least_overflows = 4;
  const Bytes line = known_line(context, constant::l1);
  const auto wider = [&] {
    const std::uint64_t least_nodes = least_overflows * known(context, constant::l1).capacity / line;
    const Bytes fetch = to_bytes(constant_fetch::fetch_of(context, line.as_double()));
    return least_nodes * fetch <= context.device().constant_bank / 2 ? fetch : line;
  };
  return if_known(wider).value_or(line);
}

void measure(MeasureContext& context) {
  if (context.levels(constant::footprint).size() <= constant::l15.level) {
    throw Unknown{"no second constant cache was found"};
  }
  const Bytes stride = ring_stride(context);
  if (level_of(context, constant::l15).edge) {
    sweep_neighbours(context, stride, known(context, constant::l15).capacity);
  } else if (const std::optional<Edge> edge = sweep_total_size(context, stride)) {
    sweep_strides(context, to_bytes(edge->onset));
    sweep_neighbours(context, stride, to_bytes(edge->onset));
  }
}

std::vector<int> sharing_sms(const Curve& curve) {
  return sharing_sms(series_of(curve, beside_series), series_of(curve, alone_series).points.front());
}

Figure caches_per_gpc(const InferContext& context, const Curve& curve) {
  const std::vector<int> sharing = sharing_sms(curve);
  const std::vector<int> gpc = gpcs::groups_of(context).front();
  if (sharing.empty() || !std::ranges::includes(gpc, sharing) || gpc.size() % sharing.size() != 0)
    throw Unknown{"the SMs that share it are not an equal part of one GPC"};
  return exactly(static_cast<double>(gpc.size()) / static_cast<double>(sharing.size()));
}

Figure line_across_banks(const InferContext& context, const Curve& curve) {
  const std::optional<double> line = find_line(points_of(curve));
  if (!line) throw Unknown{"latency does not fall clearly at any stride"};
  // Latency also falls where the nodes become few enough for the constant L1.
  constexpr double well_beyond = 1.8;
  const auto lines_in = [&](const Cache& cache, double width) {
    return context.figure(cache.capacity()).value / width;
  };
  if (lines_in(constant::l15, 2 * *line) <
      well_beyond * lines_in(constant::l1, context.figure(constant::l1.line()).value))
    throw Unknown{"at wide strides the cache in front of it holds the nodes"};
  return exactly(*line);
}

void infer(InferContext& context) {
  context.infer(shared_by_sms, neighbours,
                [](const Curve& curve) { return exactly(static_cast<double>(sharing_sms(curve).size())); });
  context.infer(per_gpc, neighbours, caches_per_gpc);

  // Without this curve, what the experiment `constant` found with one bank stands.
  const Curve* const swept = context.find(by_total_size);
  if (swept == nullptr || swept->series.empty()) return;
  context.infer(constant::l15.capacity(), by_total_size, [](const Curve& curve) {
    const std::optional<Edge> edge = find_bank_edge(curve);
    if (!edge) return at_least(curve.series.back().points.back().x, "no rise within the sweep");
    return estimate(edge->onset, edge->interval);
  });

  if (context.find(by_stride) == nullptr) return;
  context.infer(constant::l15.line(), by_stride, line_across_banks);
  context.infer(constant::l15.sector(), by_stride, [&](const Curve&) {
    const double line = context.figure(constant::l15.line()).value;
    if (context.figure(constant_fetch::fetch).value != line) throw Unknown{"a miss fetches only part of a line"};
    return exactly(line);  // nothing but a miss fills this cache
  });
}

}  // namespace

const Experiment experiment{.name = "constant_banks",
                            .summary = "the constant L1.5 beyond one bank, and the SMs that share it",
                            .needs = {&constant::experiment, &constant_fetch::experiment, &gpcs::experiment},
                            .curves = {by_total_size, by_stride, neighbours},
                            .figures = {shared_by_sms, per_gpc},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::constant_banks

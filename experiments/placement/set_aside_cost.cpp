// What a set-aside leaves to the data that does not persist.

#include "experiments/placement/set_aside_cost.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "experiments/placement/set_asides.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::set_aside_cost {
namespace {

constexpr std::array states{State::empty, State::full};
constexpr const char* full_flag = "full";

// Clears the L2 and, if the set-aside is to be full, fills it from a table beyond the other data.
Trial set_up(MeasureContext& context, const SetAside& set_aside, State state, Bytes other_data) {
  const Bytes table = round_up(other_data, 4_KiB);
  const Bytes size = round_down(set_aside.grant, 16_B);
  Trial trial{.steps = {clear_l2(context, table + size)}, .set_aside = set_aside.request};
  if (state == State::full && size > 0_B) {
    trial.window = Window{.offset = table, .size = size};
    trial.steps.emplace_back(Stream{.offset = table, .size = size});
  }
  return trial;
}

// One step towards the edge: footprints `ratio` apart, within `reach` times the onset that is known so far.
struct CloserLook {
  double ratio;
  Interval reach;
  int repeats_when_full;
};

// Some sets overflow before the rest, which puts ledges into the foot of the ramp, so it is swept finely. The last look
// costs nothing unless the one before has moved the onset.
constexpr double coarse_ratio = 1.3;
constexpr CloserLook fine_look{1.02, {0.93, 1.11}, offset_repeats};
constexpr std::array closer_looks{CloserLook{1.08, {0.85, 1.05 * coarse_ratio}, deciding_repeats}, fine_look,
                                  fine_look};

Series sweep_capacity(MeasureContext& context, const SetAside& set_aside, State state) {
  const Bytes nominal = context.device().l2_size;
  const Bytes line = known_line(context, l2::cache);
  const auto at_offset = [&](double footprint, Bytes offset) {
    const Ring ring{.offset = offset, .footprint = to_bytes(footprint), .stride = line, .seed = context.seed()};
    Trial trial = set_up(context, set_aside, state, ring.end());
    const Stream by_all = read_all(ring, Hint::cg, l2::warm_laps(context), Readers::many_sms);
    trial.steps.insert(trial.steps.end(), {by_all, l2_peek(context, ring)});
    return trial;
  };
  // Beside a full set-aside no start is even, so many are tried.
  const bool full = state == State::full;
  TrialAt varied = at_varied_offsets(context, at_offset);
  const Bytes even = l2::even_start(context);
  const TrialAt at = [&](double footprint) { return full ? varied(footprint) : at_offset(footprint, even); };
  const auto sizes = [&](double ratio) { return geometric(nominal / 32, scaled(nominal, 1.3), ratio, line); };
  Series series = sweep(context, size_text(set_aside.request) + ", " + name_of(state), sizes(coarse_ratio), at);
  for (const CloserLook& look : std::span{closer_looks}.first(set_aside.named ? closer_looks.size() : 0)) {
    const std::optional<Edge> edge = context.tlb_share(by_footprint).levels(series.points).front().edge;
    if (!edge) break;
    std::vector<double> near_edge = sizes(look.ratio);
    for (const Point& point : series.points) near_edge.push_back(point.x);
    std::erase_if(near_edge, [&](double footprint) { return !look.reach.holds(footprint / edge->onset); });
    extend(context, series, near_edge, at, {full ? look.repeats_when_full : 0});
  }
  tag_series(series, set_aside, full_flag, full);
  return series;
}

Series sweep_bandwidth(MeasureContext& context, const std::vector<SetAside>& set_asides, State state) {
  constexpr std::uint32_t passes = 32;
  const Bytes other_data = round_down(scaled(known(context, l2::cache).capacity, 0.9), 16_B);
  const auto requests = transformed(set_asides, [](const SetAside& each) { return each.request.as_double(); });
  // So close to the capacity, how many sets overflow depends on the physical pages.
  const TrialAt at = at_varied_offsets(context, [&](double request, Bytes offset) {
    const SetAside& set_aside = *std::ranges::find(set_asides, to_bytes(request), &SetAside::request);
    Trial trial = set_up(context, set_aside, state, offset + other_data);
    for (const std::uint32_t count : {l2::warm_laps(context), passes})
      trial.steps.emplace_back(Stream{.hint = Hint::cg, .offset = offset, .size = other_data, .passes = count});
    return trial;
  });
  Series series = sweep(context, name_of(state), requests, at, {deciding_repeats, last_bandwidth});
  series.parameters = {{"footprint", other_data.as_double()}};
  return series;
}

void measure(MeasureContext& context) {
  context.require_set_aside();
  const std::vector<SetAside> set_asides = set_asides_to_try(context);
  Curve capacities = by_footprint.with();
  for (const SetAside& set_aside : set_asides) {
    capacities.series.push_back(sweep_capacity(context, set_aside, State::empty));
    if (set_aside.grant > 0_B) capacities.series.push_back(sweep_capacity(context, set_aside, State::full));
  }
  context.keep(std::move(capacities));
  context.keep(by_request.with(
      {sweep_bandwidth(context, set_asides, State::empty), sweep_bandwidth(context, set_asides, State::full)}));
}

// The edge at the offset that is slower than `share` of those tried.
std::optional<Edge> edge_at_quantile(std::vector<Point> points, const TlbShare& tlb, double share) {
  for (Point& point : points) point.samples = {quantile(point.samples, share)};
  return tlb.levels(points).front().edge;
}

// A run gets other physical pages when another process holds memory, and these figures then move by up to so much.
constexpr double room_among_pages = 0.06;
constexpr double bandwidth_among_pages = 0.1;

// Beside a full set-aside the ramp has ledges, on which the plain onset would jump from run to run.
Figure room_left(const Curves& curves, const Series& series) {
  constexpr double like_a_hit = 1.04;
  const TlbShare tlb = curves.tlb_share(by_footprint);
  const Level level = tlb.checked(tlb.levels(series.points).front(), series.points);
  if (level.latency > like_a_hit * level_of(curves, l2::cache).latency)
    throw Unknown{"even the smallest footprints did not all hit in the SM's own partition"};
  Figure room = capacity_of(level);
  if (!level.edge) return room;
  room.value = std::round(level.edge->mean_onset);
  for (const double share : {0.25, 0.75}) {
    const double onset = std::round(edge_at_quantile(series.points, tlb, share).value_or(*level.edge).mean_onset);
    room.interval = {std::min({room.interval.low, onset, room.value}),
                     std::max({room.interval.high, onset, room.value})};
  }
  return with_relative_margin(room, room_among_pages);
}

void infer(InferContext& context) {
  for (const Request request : named_requests) {
    const Bytes size = size_of(request, context.device());
    for (const State state : states) {
      const bool full = state == State::full;
      if (full && size == 0_B) continue;
      context.infer(l2_left(request, state), by_footprint, [&](const Curve& curve) {
        return room_left(context, tagged_series(curve, size, full_flag, full));
      });
      context.infer(read_bandwidth(request, state), by_request, [&](const Curve& curve) {
        return with_relative_margin(typical_at(name_of(state), size.as_double())(curve), bandwidth_among_pages);
      });
    }
  }
}

}  // namespace

const Experiment experiment{.name = "set_aside_cost",
                            .summary = "the L2 and the bandwidth that a set-aside leaves to other data",
                            .needs = {&l2::experiment},
                            .curves = {by_footprint, by_request},
                            .figures = {l2_left.all, read_bandwidth.all},
                            .placeholders = {placeholder("request", named_requests), placeholder("state", states)},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::set_aside_cost

// What a stream leaves of a hot table, under each hint.

#include "experiments/placement/streams.hpp"

#include <algorithm>
#include <cmath>

#include "experiments/sizes/l1.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/toolbox.hpp"
#include "probes/chase/short_walks.hpp"
#include "probes/chase/stream_hints.hpp"

namespace cacheprobe::experiments::streams {
namespace {

constexpr const char* once_series = "once";
constexpr const char* twice_series = "twice";
constexpr const char* short_series = "short";
constexpr const char* reread_series = "re-read";
constexpr const char* size_parameter = "stream";

bool is_supported(const Curves& run, Hint hint) { return why_unsupported(hint, run.device(), run.software()).empty(); }

// Each takes the offset of the table, which the other steps must stay clear of.
struct HotTable {
  std::function<Trial(Bytes)> warm_and_time;
  std::function<Step(Bytes)> evict;
  std::function<Stream(Bytes)> stream;
};

// The table is made hot, the stream runs, and the table is timed. What survives can depend on their physical pages.
Series sweep_hints(MeasureContext& context, const char* label, Axis& axis, const HotTable& table,
                   const Sampling& sampling = {}) {
  const auto around = [&](std::string name, const std::function<Step(Bytes)>& step) {
    return at_varied_offsets(context, std::move(name), [&table, step](Bytes offset) {
      Trial trial = table.warm_and_time(offset);
      trial.steps.insert(trial.steps.end() - 1, step(offset));
      return trial;
    });
  };
  std::vector<Case> cases{at_varied_offsets(context, all_hit, table.warm_and_time), around(all_miss, table.evict)};
  for (const Hint hint : stream_hints) {
    if (!is_supported(context, hint)) continue;
    cases.push_back(around(name_of(hint), [&table, hint](Bytes offset) {
      Stream stream = table.stream(offset);
      stream.hint = hint;
      return stream;
    }));
  }
  return sweep_cases(context, label, axis, cases, sampling);
}

Ring moved(Ring ring, Bytes offset) {
  ring.offset = offset;
  return ring;
}

void stream_through_l1(MeasureContext& context, const KnownCache& l1, Bytes size) {
  const Ring ring = l1.ring(context, 0.25);
  const auto warm_and_time = [&](Bytes at) {
    return Trial{.steps = {laps(Path::l1, moved(ring, at), 3), laps(Path::l1, moved(ring, at), 1)}};
  };
  const auto relaunch = [](Bytes /*at*/) { return Relaunch{}; };
  Curve curve = through_l1.with();
  for (const std::uint32_t touches : {1U, 2U}) {
    const auto stream = [&](Bytes at) {
      return Stream{.readers = Readers::this_sm, .offset = at + ring.end(), .size = size, .touches = touches};
    };
    curve.series.push_back(
        sweep_hints(context, touches == 1 ? once_series : twice_series, curve.x, {warm_and_time, relaunch, stream}));
  }
  context.keep(std::move(curve));
}

void stream_through_l2(MeasureContext& context, Bytes short_stream) {
  const Bytes line = known_line(context, l2::cache);
  const Ring ring{.footprint = round_down(context.device().l2_size / 6, line), .stride = line, .seed = context.seed()};
  const auto flush = [&](Bytes at) { return flush_l2(context, at + ring.end()); };
  const auto warm_and_time = [&](Bytes at) {
    const Ring table = moved(ring, at);
    return Trial{.steps = {clear_l2(context, table.end()), l2_laps(context, table, l2::warm_laps(context) + 1),
                           l2_peek(context, table)}};
  };
  Curve curve = through_l2.with();
  // The cold case makes the table hot and evicts it like the rest, so a flush that fails shows.
  const auto add = [&](const char* label, const std::function<Stream(Bytes)>& stream, const Sampling& sampling) {
    curve.series.push_back(sweep_hints(context, label, curve.x, {warm_and_time, flush, stream}, sampling));
    curve.series.back().parameters = {{size_parameter, (stream(0_B).passes * stream(0_B).size).as_double()}};
  };
  const auto twice = [&](Bytes at) {
    Stream stream = flush(at);
    stream.touches = 2;
    return stream;
  };
  const auto brief = [&](Bytes at) {
    return Stream{.offset = flush(at).offset, .size = std::min(short_stream, flush(at).size)};
  };
  add(once_series, flush, {deciding_repeats});
  // What stores leave differs so much between pages that four samples may all come from the best ones.
  add(twice_series, twice, {2 * deciding_repeats});
  add(short_series, brief, {});
  context.keep(std::move(curve));
}

void time_rereads(MeasureContext& context, const KnownCache& l1) {
  constexpr double share_of_l1 = 0.125;
  const Bytes span = warm_instructions(Path::l1, l1.ring(context, share_of_l1).end()).ring.end();
  Curve curve = reread.with({{reread_series}});
  for (const Hint hint : stream_hints) {
    if (is_store(hint) || !is_supported(context, hint)) continue;
    const auto steps_at = [&](Bytes offset) {
      const Ring data = l1.ring(context, share_of_l1, offset);
      return std::vector<Step>{warm_instructions(Path::l1, data.end()), read_all(data, hint, 1, Readers::this_sm),
                               laps(Path::l1, data, 1)};
    };
    curve.series[0].points.push_back(time_short_walk(context, category_on(curve.x, name_of(hint)), {steps_at, span}));
  }
  context.keep(std::move(curve));
}

void measure(MeasureContext& context) {
  const KnownCache l1 = known(context, l1::cache);
  const Bytes eight_l1s = round_up(8 * l1.half_miss, 4_KiB);
  context.require_memory(l1.capacity + eight_l1s);
  stream_through_l1(context, l1, eight_l1s);
  stream_through_l2(context, eight_l1s);
  time_rereads(context, l1);
}

void infer(InferContext& context) {
  for (const Hint hint : stream_hints) {
    const std::string obstacle = why_unsupported(hint, context.device(), context.software());
    const auto survival = [&](const FigureFamily<Hint>& figure, const CurveKey& source, const char* label) {
      context.infer_unless(obstacle, figure(hint), source,
                           [&](const Curve& curve) { return hit_rate(curve, label, name_of(hint)); });
    };
    survival(l1_kept, through_l1, once_series);
    survival(l1_kept_twice, through_l1, twice_series);
    survival(l2_kept, through_l2, once_series);
    survival(l2_kept_twice, through_l2, twice_series);
    survival(l2_kept_short, through_l2, short_series);
    if (is_store(hint)) continue;
    context.infer_unless(obstacle, reread_latency(hint), reread,
                         [&](const Curve& curve) { return typical(point_at(curve, reread_series, name_of(hint))); });
  }
  context.infer(short_size, through_l2, [](const Curve& curve) {
    constexpr double between_runs = 0.01;  // it follows the L1's measured size
    const double size = parameter(series_of(curve, short_series), size_parameter);
    return with_margin(exactly(size), std::round(between_runs * size));
  });
}

}  // namespace

const Experiment experiment{.name = "streams",
                            .summary = "what a stream leaves of a hot table, under every hint",
                            .needs = {&l1::experiment, &l2::experiment},
                            .curves = {through_l1, through_l2, reread},
                            .figures = {l1_kept.all, l1_kept_twice.all, l2_kept.all, l2_kept_twice.all,
                                        l2_kept_short.all, short_size, reread_latency.all},
                            .placeholders = {placeholder("hint", stream_hints)},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::streams

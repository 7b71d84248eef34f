#include "analysis/fit/edge.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace cacheprobe::fit {
namespace {

// The definition of a capacity: this share of the way to the next plateau, or clear of the noise if that is more.
constexpr double onset_share = 0.02;
constexpr double clear_of_noise = 2.5;  // standard deviations

// How far noise may have moved a sample across a threshold, in standard deviations.
constexpr double noise_margin = 2.5;

// However noisy a plateau is, latency this share of the way up has left it.
constexpr double greatest_onset_share = 0.3;

// A curve that stops on the way up may have shown only this share of the step.
constexpr double least_share_seen = 0.25;

// Drift keeps its pace, while the foot of an edge gathers speed. Even a 4-way cache with a random hash climbs nearly
// four times as fast over a third of an octave as over the octave before, and its misses grow eightfold an octave.
constexpr double recent_octaves = 1.0 / 3;
constexpr double greatest_drift_speed_up = 2.5;
constexpr double greatest_drift_growth = 4.5;
constexpr double drift_history_octaves = 3;

// A small jump that then sags for this many samples, below this multiple of the threshold, is no climb for good: it is
// the luck of which addresses those footprints took.
constexpr std::ptrdiff_t stall_samples = 3;
constexpr double stall_thresholds = 2;

bool reached_by_drift(Stretch plateau, const Sample& sample) {
  const auto earlier = [&](double distance) { return rising_at(plateau, sample.octave - distance); };
  const double recent_pace = (sample.rising - earlier(recent_octaves)) / recent_octaves;
  const double earlier_pace = earlier(recent_octaves) - earlier(recent_octaves + 1);
  const double start = earlier(drift_history_octaves);
  return recent_pace <= greatest_drift_speed_up * earlier_pace &&
         sample.rising - start <= greatest_drift_growth * (earlier(1) - start);
}

double onset_latency(double hit, double step, double scatter) {
  return hit + std::max(onset_share * step, std::min(clear_of_noise * scatter, greatest_onset_share * step));
}

// The latency of a hit just before the edge: the plateau's own, unless drift alone has carried it past the threshold.
double hit_latency(Stretch plateau, const Line& hits, double miss) {
  const double threshold = onset_latency(hits.latency, miss - hits.latency, hits.scatter);
  for (const Sample& sample : std::views::reverse(plateau)) {
    if (sample.rising <= threshold) break;
    if (reached_by_drift(plateau, sample)) return sample.rising;
  }
  return hits.latency;
}

const Sample& last_hit(Stretch rest, double hit, double threshold, double scatter) {
  const Sample& onset = last_within(rest, threshold);
  const Sample& first = after(rest, onset);
  const Sample& last = last_within(rest, first.rising + scatter);
  const bool jumps = first.rising - onset.rising > clear_of_noise * scatter;
  const bool stalls = &last - &onset >= stall_samples && last.latency < first.latency;
  return jumps && stalls && last.rising - hit < stall_thresholds * (threshold - hit) ? last : onset;
}

// Noise hides the first misses, so the foot of the ramp is followed back down to where they would have begun.
double earliest_onset(Stretch rest, double threshold, double hidden) {
  const Sample& onset = last_within(rest, threshold);
  const Sample& further = last_within(rest, threshold + hidden);
  const double ramp = std::max(further.octave - onset.octave, 0.0);
  // Twice as far, because a foot is flatter than the ramp above it.
  return at_octave(rest, onset.octave - (2 * ramp)).footprint;
}

double latest_onset(Stretch rest, double threshold) {
  const Sample* missing = &after(rest, last_within(rest, threshold));
  // One repeat at hit latency shows that the others may have been disturbed.
  while (missing != &rest.back() && missing->fastest <= threshold) missing = &after(rest, *missing);
  return missing->footprint;
}

double crossing(Stretch rest, double latency) {
  const Sample& below = last_within(rest, latency);
  const Sample& above = after(rest, below);
  if (above.rising <= below.rising) return below.footprint;
  const double share = std::clamp((latency - below.rising) / (above.rising - below.rising), 0.0, 1.0);
  return std::lerp(below.footprint, above.footprint, share);
}

}  // namespace

Edge locate_edge(Stretch rest, Stretch plateau, const Line& hits, const Level& next) {
  const double hit = hit_latency(plateau, hits, next.latency);
  const double step = next.latency - hit;
  // The little of a step that an unfinished curve shows would make any wobble an onset, so a miss is taken to cost at
  // least a second hit.
  const double likely_step = next.plateau ? step : std::max(step, hit);
  const double greatest_step =
      next.plateau ? next.latency_interval.high - hit : std::max(likely_step, step / least_share_seen);

  const double half = hit + (step / 2);
  const double threshold = std::min(onset_latency(hit, likely_step, hits.scatter), half);
  const double margin = noise_margin * hits.scatter;
  const double hidden = threshold + margin - (hit + (onset_share * step));
  const Sample& onset = last_hit(rest, hit, threshold, hits.scatter);
  const double surely_missing = std::min(onset_latency(hit, greatest_step, hits.scatter) + margin, half);
  const double half_margin = margin + ((next.latency_interval.high - next.latency_interval.low) / 4);
  return {.onset = onset.footprint,
          .interval = {earliest_onset(rest, threshold, std::min(hidden, step / 2)),
                       latest_onset(rest, std::max(surely_missing, onset.rising))},
          .half_miss = crossing(rest, half),
          .half_miss_interval = {last_within(rest, half - half_margin).footprint,
                                 after(rest, last_within(rest, hit + (greatest_step / 2) + half_margin)).footprint}};
}

}  // namespace cacheprobe::fit

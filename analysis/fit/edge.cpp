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

// A curve that stops on the way up may have shown only this share of the step.
constexpr double least_share_seen = 0.25;

// Drift keeps its pace, while the foot of an edge gathers speed: even a 4-way cache with a random hash climbs nearly
// four times as fast over a third of an octave as over the octave before.
constexpr double recent_octaves = 1.0 / 3;
constexpr double greatest_drift_speed_up = 2.5;

// A rise that stalls for this many samples, below this multiple of the threshold, is not yet clear of the noise.
constexpr std::ptrdiff_t stall_samples = 3;
constexpr double stall_thresholds = 2;

double slope(const Sample& from, const Sample& to) { return (to.rising - from.rising) / (to.octave - from.octave); }

// The last sample of the plateau past `onset` that latency reached by drifting, if any.
const Sample* end_of_drift(Stretch plateau, const Sample& onset) {
  for (const Sample& sample : std::views::reverse(plateau)) {
    if (&sample <= &onset) break;
    const Sample& recent = at_octave(plateau, sample.octave - recent_octaves);
    const Sample& earlier = at_octave(plateau, recent.octave - 1);
    if (earlier.octave < recent.octave && slope(recent, sample) <= greatest_drift_speed_up * slope(earlier, recent)) {
      return &sample;
    }
  }
  return nullptr;
}

double onset_latency(double hit, double miss, double scatter) {
  return hit + std::max(onset_share * (miss - hit), clear_of_noise * scatter);
}

const Sample& last_hit(Stretch rest, double hit, double threshold) {
  const Sample* onset = &last_within(rest, threshold);
  const Sample* sample = &last_within(rest, hit + (stall_thresholds * (threshold - hit)));
  for (; sample - onset >= stall_samples; --sample) {
    if ((sample - (stall_samples - 1))->latency > sample->latency) return *sample;
  }
  return *onset;
}

// Noise hides the first misses, so the foot of the ramp is followed back down to where they would have begun.
double earliest_onset(Stretch rest, double threshold, double hidden) {
  const Sample& onset = last_within(rest, threshold);
  const Sample& further = last_within(rest, threshold + hidden);
  const double ramp = further.octave - onset.octave;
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
  double hit = hits.latency;
  const Sample* drifted = end_of_drift(plateau, last_within(rest, onset_latency(hit, next.latency, hits.scatter)));
  if (drifted != nullptr) hit = drifted->rising;

  const double step = next.latency - hit;
  const double threshold = std::min(onset_latency(hit, next.latency, hits.scatter), hit + (step / 2));
  const double margin = noise_margin * hits.scatter;
  const double hidden = threshold + margin - (hit + (onset_share * step));
  const double greatest_step = next.plateau ? next.latency_interval.high - hit : step / least_share_seen;
  const double greatest_threshold = onset_latency(hit, hit + greatest_step, hits.scatter) + margin;

  const double half = hit + (step / 2);
  const double half_margin = margin + ((next.latency_interval.high - next.latency_interval.low) / 4);
  const Sample& onset = last_hit(rest, hit, threshold);
  return {.onset = onset.footprint,
          .interval = {earliest_onset(rest, threshold, std::max(hidden, 0.0)),
                       latest_onset(rest, std::max({greatest_threshold, threshold, onset.rising}))},
          .half_miss = crossing(rest, half),
          .half_miss_interval = {last_within(rest, half - half_margin).footprint,
                                 after(rest, last_within(rest, hit + (greatest_step / 2) + half_margin)).footprint}};
}

}  // namespace cacheprobe::fit

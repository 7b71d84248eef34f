#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "experiments/paths/sm_walks.hpp"
#include "probes/sweep/prober.hpp"

namespace cacheprobe::experiments {

// A point for each SM that the launches reach.
inline Series latency_by_sm(probes::Prober& prober, std::string label, const std::function<SmWalks()>& launch) {
  std::map<int, std::vector<double>> samples;
  // One more than the least, so that a median outvotes a launch that was slow for no visible reason.
  for (int repeat = 0; repeat <= prober.least_repeats(); ++repeat) {
    for (const SmWalk& walk : undisturbed(prober, launch)) samples[walk.sm].push_back(walk.per_link.count);
  }
  Series series{std::move(label)};
  for (auto& [sm, latencies] : samples) series.points.push_back({static_cast<double>(sm), std::move(latencies)});
  return series;
}

}  // namespace cacheprobe::experiments

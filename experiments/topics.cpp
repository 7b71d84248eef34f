#include "experiments/topics.hpp"

#include <algorithm>

#include "experiments/registry.hpp"

namespace cacheprobe::experiments {
namespace {

std::string topic_folder(const Experiment& experiment) {
  constexpr std::string_view root = "experiments/";
  const std::string_view path = experiment.source_file.substr(experiment.source_file.rfind(root) + root.size());
  return std::string(path.substr(0, path.find('/')));
}

}  // namespace

std::vector<Topic> topics() {
  std::vector<Topic> all{
      {"sizes", "Sizes and latencies", "How much each level holds, and how long a load from it takes."},
      {"throughput", "Throughput", "How fast the whole GPU moves data on each path."},
      {"placement", "Placing your data", "What constant memory, cache hints and persisting L2 gain and cost."},
      {"structure", "Structure", "How the caches are built, and which of them are shared."},
      {"paths", "Copies, clusters, atomics and host memory",
       "The latency and rate of the paths beside ordinary loads."}};
  for (const Experiment* experiment : registry()) {
    const std::string folder = topic_folder(*experiment);
    auto topic = std::ranges::find(all, folder, &Topic::folder);
    if (topic == all.end()) topic = all.insert(topic, {.folder = folder, .title = folder});
    topic->experiments.push_back(experiment);
  }
  std::erase_if(all, [](const Topic& topic) { return topic.experiments.empty(); });
  return all;
}

}  // namespace cacheprobe::experiments

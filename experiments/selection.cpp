#include "experiments/selection.hpp"

#include <algorithm>
#include <random>

#include "cacheprobe/errors.hpp"
#include "experiments/registry.hpp"
#include "wording/phrases.hpp"
#include "wording/suggestion.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace experiments {
namespace {

const Experiment* experiment_named(std::string name) {
  name = lower_case(name);
  std::ranges::replace(name, '-', '_');
  std::vector<std::string> names;
  for (const Experiment* experiment : registry()) {
    if (experiment->name == name) return experiment;
    names.emplace_back(experiment->name);
  }
  throw InputError{"there is no experiment '" + name + "'" + suggestion(name, names) + "choose from " +
                   list_text(names, "or")};
}

void add_after_its_needs(const Experiment* experiment, std::vector<const Experiment*>& selected) {
  if (std::ranges::count(selected, experiment) > 0) return;
  for (const Experiment* need : experiment->needs) add_after_its_needs(need, selected);
  selected.push_back(experiment);
}

}  // namespace

std::vector<const Experiment*> select_experiments(const ProbeOptions& options) {
  std::vector<const Experiment*> named;
  named.reserve(options.only.size());
  for (const std::string& name : options.only) named.push_back(experiment_named(name));
  std::vector<const Experiment*> wanted;
  for (const Experiment* experiment : registry()) {
    if (named.empty() || std::ranges::count(named, experiment) > 0) wanted.push_back(experiment);
  }
  if (options.shuffle) std::ranges::shuffle(wanted, std::mt19937{options.seed});
  std::vector<const Experiment*> selected;
  for (const Experiment* experiment : wanted) add_after_its_needs(experiment, selected);
  return selected;
}

}  // namespace experiments

void check_options(const ProbeOptions& options) { experiments::select_experiments(options); }

}  // namespace cacheprobe

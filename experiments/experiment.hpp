#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "experiments/keys.hpp"

namespace cacheprobe::experiments {

class InferContext;
class MeasureContext;

// What a <placeholder> in an experiment's names can stand for.
struct Placeholder {
  std::string_view name;
  std::vector<std::string> values;
  std::vector<std::string> titles{};  // what each value is called in a curve's title
};

Placeholder placeholder(std::string_view name, const auto& values) {
  Placeholder listed{name, {}};
  for (const auto& value : values) {
    listed.values.push_back(NamePart{value}.name());
    listed.titles.push_back(NamePart{value}.title());
  }
  return listed;
}

struct Experiment {
  std::string_view name;
  std::string_view summary;
  std::vector<const Experiment*> needs{};  // measured and inferred before it
  std::vector<CurveKey> curves;
  std::vector<FigureKey> figures;
  std::vector<Placeholder> placeholders{};
  void (*measure)(MeasureContext&);
  void (*infer)(InferContext&);
  std::string_view source_file = __builtin_FILE();  // where it is defined: the folder is its topic
};

}  // namespace cacheprobe::experiments

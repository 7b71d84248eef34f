#pragma once

// From a name in a run or a table back to its declaration. A stored run holds the wording of its day, and what people
// read should have today's.

#include <cstddef>
#include <string_view>

#include "experiments/experiment.hpp"

namespace cacheprobe::experiments {

struct Declaration {
  const Experiment* experiment = nullptr;  // null for a figure that is reported and not measured
  std::size_t order = 0;                   // rises through the registry, and through an experiment's keys
  std::string_view meaning{};              // of a figure
  const CurveKey* curve = nullptr;
  std::string title{};  // of a curve; empty if it has a placeholder whose values are not listed
};

// Both are null if this version does not know the name.
const Declaration* figure_declaration(const std::string& name);
const Declaration* curve_declaration(const std::string& name);

// The curve with its declared title, caption and names of axes. One that this version does not know keeps its own.
Curve as_declared(Curve curve);

}  // namespace cacheprobe::experiments

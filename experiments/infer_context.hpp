#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cacheprobe/table.hpp"
#include "experiments/curves.hpp"

namespace cacheprobe::experiments {

// Reads a figure off its curve, or throws Unknown. The figure takes its unit from its key.
using Inference = std::function<Figure(const Curve&)>;

// Where one experiment's figures go. It answers for the figures of an experiment that did not run or was disturbed.
class InferContext : public Curves {
 public:
  InferContext(const Run& run, Table& table, std::string_view experiment)
      : Curves(run), table_(&table), record_(run.find_experiment(experiment)) {}

  // These throw Unknown unless the figure was measured. What is inferred from it inherits its warning.
  [[nodiscard]] const Figure& figure(const FigureKey& key) const;
  void require(const FigureKey& key) const { static_cast<void>(figure(key)); }

  [[nodiscard]] bool has_value(const FigureKey& key) const { return table_->value(key.name()).has_value(); }

  void infer(const FigureKey& key, const CurveKey& source, const Inference& inference);

  // The same for a reading that also needs other curves or figures.
  void infer(const FigureKey& key, const CurveKey& source, Figure (*read)(const InferContext&, const Curve&)) {
    infer(key, source, [&](const Curve& curve) { return read(*this, curve); });
  }

  // The same, unless there is an `obstacle`, which makes the figure unsupported.
  void infer_unless(const std::string& obstacle, const FigureKey& key, const CurveKey& source,
                    const Inference& inference);

  // For a figure that rests on no curve.
  void state(const FigureKey& key, Figure figure);

 private:
  [[nodiscard]] Figure conclude(const CurveKey& source, const Inference& inference) const;

  Table* table_;
  const ExperimentRecord* record_;
};

}  // namespace cacheprobe::experiments

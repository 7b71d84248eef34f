#pragma once

#include <map>
#include <string>
#include <vector>

#include "tuning/program/changes.hpp"
#include "tuning/search/subject.hpp"

namespace cacheprobe::tune {

// A launch that was captured from a running program, as the search sees it.
class CapturedKernel final : public tuning::Subject {
 public:
  CapturedKernel(const Study& study, replay::Replay& replay, PtxFiles& files);

  [[nodiscard]] std::vector<tuning::Choice> choices() const override;
  [[nodiscard]] tuning::Plan plan() const override;
  [[nodiscard]] std::string obstacle(const tuning::Candidate& candidate) const override;
  [[nodiscard]] std::vector<tuning::Candidate> combinations(std::span<const tuning::Entry> singles) const override;
  // The program's own L2 is neither, so a gain in only one may not be there.
  [[nodiscard]] bool must_gain_in_all(const tuning::Candidate& /*candidate*/) const override { return true; }
  void prepare(std::span<const tuning::Candidate> stage) override;
  tuning::Outcome check(const tuning::Candidate& candidate) override;
  tuning::Outcome time(const tuning::Candidate& candidate, tuning::Condition condition, int samples) override;
  [[nodiscard]] double spent() const override { return spent_; }

  [[nodiscard]] std::vector<Change> changes_of(const tuning::Candidate& candidate) const;

 private:
  template <class Run>
  tuning::Outcome attempt(const tuning::Candidate& candidate, const Run& run);

  [[nodiscard]] bool changes_order(const tuning::Candidate& candidate) const;

  const Study* study_;
  replay::Replay* replay_;
  PtxFiles* files_;
  std::vector<Alternatives> alternatives_;
  std::map<tuning::Candidate, replay::Variant> variants_;
  std::map<tuning::Candidate, std::string> complaints_;
  std::optional<tuning::Candidate> misordered_;  // with another order of the blocks, it differed, faulted or hung
  double spent_ = 0;
};

}  // namespace cacheprobe::tune

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tuning/capture/image.hpp"
#include "tuning/program/buffers.hpp"
#include "tuning/ptx/draft.hpp"

namespace cacheprobe::tune {

// The launch cannot be judged. The message gives the cause and the way out.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// All that is known of a captured launch before anything is tried.
struct Study {
  capture::Launch launch{};
  replay::Card card{};
  capture::Language language = capture::Language::cuda;
  std::unique_ptr<const Code> code{};  // none unless its accesses were recorded
  replay::Trace trace{};
  std::vector<Buffer> buffers{};
  std::optional<replay::Touched> touched{};  // of all memory; none unless every access was recorded
  replay::Variant baseline{};
  double tolerance = 0;
  bool is_repeatable = true;  // its output is the same each time, within that
  std::vector<std::string> notes{};

  // How often a sector is asked for, counting stores and aliases.
  [[nodiscard]] double overall_reuse() const;
  // That, or in the buffer where it is most.
  [[nodiscard]] double reuse() const;
  [[nodiscard]] bool can_rewrite() const { return code && is_repeatable; }
};

// Writes variants beside the launch's file.
class PtxFiles {
 public:
  explicit PtxFiles(std::string launch_file) : stem_(std::move(launch_file)) {}
  std::string save(const ptx::Draft& draft);

 private:
  std::string stem_;
  int count_ = 0;
};

// Leaves the replay with its baseline settled. Throws Unsupported, or as the replay does.
Study study_launch(capture::Launch launch, replay::Replay& replay, PtxFiles& files, std::optional<double> tolerance);

}  // namespace cacheprobe::tune

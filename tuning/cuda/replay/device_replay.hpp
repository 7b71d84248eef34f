#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "tuning/cuda/replay/caches.hpp"
#include "tuning/cuda/replay/code.hpp"
#include "tuning/cuda/replay/memory_state.hpp"
#include "tuning/cuda/replay/tracer.hpp"

namespace cacheprobe::replay {

// In a process of its own, since a kernel that faults takes its context with it.
class DeviceReplay final : public Replay {
 public:
  explicit DeviceReplay(const std::string& launch_file);

  Card card() override;
  std::vector<std::string> assemble(const std::vector<std::string>& files) override;
  bool settle(const Variant& baseline, const Checking& checking) override;
  Checked check(const Variant& variant) override;
  std::vector<double> time(const Variant& variant, const Sampling& sampling) override;
  Trace trace(const Variant& variant, const std::uint32_t& sites) override;
  std::vector<Touched> touched(const std::vector<Span>& spans) override;
  double dram_bytes_per_ns(const std::uint64_t& taken) override { return caches_.dram_bytes_per_ns(taken); }
  std::uint64_t l1_left(const int& carveout) override { return caches_.l1_left(carveout); }
  std::uint64_t l2_left(const std::uint64_t& taken) override { return caches_.l2_left(taken); }

 private:
  const Code& prepared(const Variant& variant);
  void restore(const Code& code, bool every_variable = false) const;
  void launch(const Code& code, const Variant& variant);
  double run_once(const Code& code, const Variant& variant);

  capture::Launch launch_;
  CUdevice device_;
  Card card_;
  helpers::Helpers helpers_;
  MemoryState memory_;
  Caches caches_;
  Codes codes_;
  std::set<std::string> filled_;  // the codes whose variables have their values
  std::optional<Tracer> tracer_;
  bool restores_ = true;
  double last_time_ = 0;
};

}  // namespace cacheprobe::replay

#pragma once

#include <filesystem>
#include <memory>

#include "tuning/process/child.hpp"
#include "tuning/replay/protocol.hpp"
#include "tuning/replay/replay.hpp"

namespace cacheprobe::replay {

// Asks the replay program, and starts it again after a kernel has faulted or hung. The set-aside and the carve-out
// belong to that program's context, so they end with it, however it ends.
class RemoteReplay final : public Replay {
 public:
  // `launch` is the file that holds it, and `time` what it took in the program.
  RemoteReplay(const std::filesystem::path& program, const std::filesystem::path& launch, double time,
               process::StopRequest stop);

  Card card() override;
  std::vector<std::string> assemble(const std::vector<std::string>& files) override;
  bool settle(const Variant& baseline, const Checking& checking) override;
  Checked check(const Variant& variant) override;
  std::vector<double> time(const Variant& variant, const Sampling& sampling) override;
  Trace trace(const Variant& variant, const std::uint32_t& sites) override;
  std::vector<Touched> touched(const std::vector<Span>& spans) override;
  double dram_bytes_per_ns(const std::uint64_t& taken) override;
  std::uint64_t l1_left(const int& carveout) override;
  std::uint64_t l2_left(const std::uint64_t& taken) override;

 private:
  template <class Result, class... Arguments>
  Result ask(double seconds, Call call, const Arguments&... arguments);
  void start();
  std::string await(double seconds);
  [[nodiscard]] double patience(double launches) const;

  process::Invocation invocation_;
  double seconds_;
  process::StopRequest stop_;
  std::unique_ptr<process::Child> child_;
  std::string settling_;  // the last such request
};

// Whether the launch in this file runs to its end, as it is. It is given up if the file goes.
bool runs_alone(const std::filesystem::path& program, const std::filesystem::path& launch,
                const process::StopRequest& stop);

}  // namespace cacheprobe::replay

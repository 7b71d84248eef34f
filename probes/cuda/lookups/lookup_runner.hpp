#pragma once

#include "probes/cuda/launch/card.hpp"
#include "probes/cuda/launch/device_buffer.hpp"
#include "probes/cuda/lookups/lookup_plan.hpp"

namespace cacheprobe::cuda {

struct LookupChecksums {
  std::uint32_t control = 0;  // of every lane's first element in every batch
  std::uint32_t table = 0;    // of every word looked up
};

class LookupRunner {
 public:
  explicit LookupRunner(Card& card) : card_(&card) {}

  std::vector<Nanoseconds> run(const Lookups& lookups, const Variant& variant, int repeats);

 private:
  [[nodiscard]] LookupArguments arguments_for(const Lookups& lookups, const Variant& variant, const LookupPlan& plan);
  [[nodiscard]] const std::uint32_t* on_gpu(const IndexList& indices);
  void fill_memory(const Lookups& lookups, const LookupArguments& arguments);
  [[nodiscard]] LookupChecksums checksums_for(Lookups lookups, const LookupPlan& plan, LookupArguments arguments);

  Card* card_;
  DeviceBuffer<LaunchRecord> records_;
  // `try` asks for the same lookups many times.
  Lookups checksummed_;
  LookupChecksums checksums_;
  IndexList uploaded_;
  DeviceMemory indices_;
};

}  // namespace cacheprobe::cuda

#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "probes/cuda/launch/resources.hpp"

namespace cacheprobe::cuda {

// Records that the host fills, kernels update and the host reads back. The array grows to hold what is uploaded.
template <typename Record>
class DeviceBuffer {
  static_assert(std::is_trivially_copyable_v<Record>);

 public:
  void upload(std::span<const Record> records) {
    size_ = records.size();
    if (records.empty()) return;
    if (records.size_bytes() > capacity_) {
      constexpr std::size_t least_capacity = 65536;  // allocating is slow, so do it seldom
      const std::size_t capacity = 2 * records.size_bytes() + least_capacity;
      memory_ = allocate(Bytes{capacity});
      capacity_ = capacity;
    }
    check(cudaMemcpy(memory_.get(), records.data(), records.size_bytes(), cudaMemcpyHostToDevice));
  }

  void assign(std::size_t copies, const Record& record = {}) {
    const std::vector<Record> records(copies, record);
    upload(records);
  }

  // As many records as were uploaded. It waits for the kernels before it.
  [[nodiscard]] std::vector<Record> download() const {
    std::vector<Record> records(size_);
    if (size_ > 0) check(cudaMemcpy(records.data(), memory_.get(), size_ * sizeof(Record), cudaMemcpyDeviceToHost));
    return records;
  }

  // Valid until the next upload.
  [[nodiscard]] Record* on_gpu(std::size_t index = 0) const { return static_cast<Record*>(memory_.get()) + index; }

 private:
  DeviceMemory memory_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;  // in bytes
};

}  // namespace cacheprobe::cuda

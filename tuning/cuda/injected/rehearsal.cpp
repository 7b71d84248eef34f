#include "tuning/cuda/injected/rehearsal.hpp"

#include <unistd.h>

#include <thread>
#include <utility>

#include "tuning/capture/plain_files.hpp"
#include "tuning/capture/pools.hpp"

namespace cacheprobe::injected {
namespace {

using Clock = std::chrono::steady_clock;

// A rehearsal takes about as long as copying this much.
constexpr std::uint64_t least_saving = 1U << 30U;
constexpr std::uint64_t first_reach = 128U << 20U;
constexpr std::uint64_t reach_growth = 8;
constexpr std::uint64_t last_reach = first_reach * reach_growth * reach_growth;

// The replay holds the memory, two copies of the outputs, and a context. As much again stays free for the program.
bool has_room_to_rehearse(std::uint64_t size) {
  constexpr std::uint64_t context_size = 1U << 30U;
  std::size_t free = 0;
  std::size_t total = 0;
  return DRIVER(cuMemGetInfo)(&free, &total) == CUDA_SUCCESS && free / 2 >= 3 * size + context_size;
}

// Under MPS, one process's fault ends all the others.
bool faults_stay_in_their_process() {
  constexpr int mps_enabled = 133;  // CU_DEVICE_ATTRIBUTE_MPS_ENABLED, since CUDA 12.3
  CUdevice device = 0;
  int is_shared = 1;
  CHECKED(cuCtxGetDevice, &device);
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
  DRIVER(cuDeviceGetAttribute)(&is_shared, static_cast<CUdevice_attribute>(mps_enabled), device);
  return is_shared == 0;
}

// The other end is capture::run_command().
bool passes_rehearsal(const capture::Launch& launch, const std::string& folder, Clock::time_point deadline) {
  const auto exists = [](const std::string& path) { return access(path.c_str(), F_OK) == 0; };
  const auto comes_true = [&](const auto& condition) {
    for (; Clock::now() < deadline; std::this_thread::sleep_for(std::chrono::milliseconds{1})) {
      if (exists(folder + "/../" + capture::stop_file)) throw std::runtime_error{"it was interrupted"};
      if (condition()) return true;
    }
    return false;
  };
  // An answer that comes too late must not be taken for the next one.
  const std::string file = folder + "/rehearsal" + std::to_string(Clock::now().time_since_epoch().count());
  const std::string link = folder + "/../" + capture::rehearsal_link;
  capture::save_file(file, wire::pack(launch));
  if (comes_true([&] { return symlink(file.c_str(), link.c_str()) == 0; })) comes_true([&] { return !exists(file); });
  unlink(file.c_str());
  return exists(file + capture::passed_suffix);
}

}  // namespace

capture::Launch Rehearsals::keep(capture::Launch whole, MemoryStore& store, const helpers::Helpers& helpers,
                                 std::chrono::seconds patience) {
  const Clock::time_point deadline = Clock::now() + patience;
  std::uint64_t& reach = reaches_.try_emplace(whole.symbol, first_reach).first->second;
  for (std::uint64_t too_little = 0; reach <= last_reach && Clock::now() < deadline; reach *= reach_growth) {
    capture::Launch part = capture::narrowed(whole, reach);
    if (std::exchange(too_little, part.memory_size()) == part.memory_size()) continue;
    const bool saves = whole.memory_size() >= 2 * part.memory_size() + least_saving;
    if (!saves || !has_room_to_rehearse(part.memory_size()) || !faults_stay_in_their_process()) break;
    store.keep(part.pieces, helpers);
    if (passes_rehearsal(part, folder_, deadline)) return part;
    store.release(part.pieces);
  }
  store.keep(whole.pieces, helpers);
  return whole;
}

}  // namespace cacheprobe::injected

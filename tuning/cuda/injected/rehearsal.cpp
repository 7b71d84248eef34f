#include "tuning/cuda/injected/rehearsal.hpp"

#include <unistd.h>

#include <thread>

#include "tuning/capture/plain_files.hpp"
#include "tuning/capture/pools.hpp"

namespace cacheprobe::injected {
namespace {

using Clock = std::chrono::steady_clock;

// A rehearsal takes about as long as copying this much.
constexpr std::uint64_t least_saving = 1U << 30U;
constexpr std::uint64_t first_reach = 128U << 20U;
constexpr std::uint64_t reach_growth = 8;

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

template <class Condition>
bool comes_true(Clock::time_point deadline, const Condition& condition) {
  while (Clock::now() < deadline) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
  return false;
}

// The other end is capture::run_command().
bool passes_rehearsal(const capture::Launch& launch, const std::string& folder, Clock::time_point deadline) {
  // An answer that comes too late must not be taken for the next one.
  const std::string file = folder + "/rehearsal" + std::to_string(Clock::now().time_since_epoch().count());
  const std::string link = folder + "/../" + capture::rehearsal_link;
  capture::save_file(file, wire::pack(launch));
  return comes_true(deadline, [&] { return symlink(file.c_str(), link.c_str()) == 0; }) &&
         comes_true(deadline, [&] { return access(file.c_str(), F_OK) != 0; }) &&
         unlink((file + capture::passed_suffix).c_str()) == 0;
}

}  // namespace

capture::Launch Rehearsals::keep(capture::Launch whole, MemoryStore& store, const helpers::Helpers& helpers,
                                 std::chrono::seconds patience) {
  const Clock::time_point deadline = Clock::now() + patience;
  std::uint64_t& reach = reaches_.try_emplace(whole.symbol, first_reach).first->second;
  for (; Clock::now() < deadline; reach *= reach_growth) {
    capture::Launch part = capture::narrowed(whole, reach);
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

// Linked in place of probes/cuda/, so that the commands that measure run with no GPU.
// SIMULATED_GPUS lists the machine's cards by what is wrong with each: "sound broken sound".

#include <csignal>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "cacheprobe/cuda.hpp"
#include "cacheprobe/errors.hpp"
#include "cacheprobe/probes.hpp"
#include "tests/support/gpu_shapes.hpp"
#include "tests/support/simulated_gpu.hpp"

namespace cacheprobe {
namespace {

std::vector<std::string> cards() {
  const char* const listed = std::getenv("SIMULATED_GPUS");
  std::istringstream words{listed == nullptr ? "sound" : listed};
  return {std::istream_iterator<std::string>{words}, {}};
}

// In `probe --seed 1`, a call that comes soon after `shared`, if that experiment is the first.
std::uint64_t call_after_shared(const sim::GpuModel& model) {
  sim::SimulatedGpu gpu(model);
  probe(gpu, {.only = {"shared"}, .seed = 1});
  return gpu.calls() + 1;
}

sim::GpuModel model_of(const std::string& card) {
  sim::GpuModel model = sim::shape("four_sms");
  if (card == "erring") model.faults.errors = sim::Calls{.count = 1};
  if (card == "busy") model.faults.neighbour = sim::Neighbour{};
  if (card == "slow") model.bandwidth.l2_read_per_sm *= 0.7;
  if (card == "small") model.memory = model.l2_size() / 2;
  for (const auto& [name, number] : {std::pair{"SIGINT", SIGINT}, {"SIGTERM", SIGTERM}, {"SIGHUP", SIGHUP}}) {
    if (card == name) model.faults.signal = sim::Signal{number, call_after_shared(model)};
  }
  return model;
}

}  // namespace

std::vector<GpuSummary> list_gpus() {
  std::vector<GpuSummary> gpus;
  for (const std::string& card : cards()) {
    const Device device = sim::describe(model_of(card));
    gpus.push_back({static_cast<int>(gpus.size()), device.name, "sm_87", static_cast<int>(device.sm_ids.size()),
                    device.memory, "0000:0" + std::to_string(gpus.size()) + ":00.0"});
  }
  return gpus;
}

GpuIdentity identify_gpu(int index) {
  const GpuSummary gpu = list_gpus().at(static_cast<std::size_t>(index));
  const char* const driver = std::getenv("SIMULATED_DRIVER");
  return {gpu.name, std::to_string(index), gpu.sm_count, driver == nullptr ? "1" : driver, gpu.arch};
}

std::unique_ptr<Gpu> open_gpu(int index, Bytes /*memory*/) {
  const std::string card = cards().at(static_cast<std::size_t>(index));
  if (card == "taken") throw NoGpuError("another process has the simulated GPU");
  if (card == "broken") throw std::runtime_error("the simulated GPU does not answer");
  if (card == "hanging_up") static_cast<void>(std::raise(SIGHUP));
  return std::make_unique<sim::SimulatedGpu>(model_of(card));
}

}  // namespace cacheprobe

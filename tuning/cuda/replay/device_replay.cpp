#include "tuning/cuda/replay/device_replay.hpp"

#include "probes/cuda/device/carveouts.hpp"
#include "tuning/cuda/replay/address_space.hpp"

namespace cacheprobe::replay {
namespace {

// Nanoseconds. Filling all of L2 is under 1% of a launch this long, so none is spent on warming it.
constexpr double fills_l2_unnoticed = 20e6;

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

// Gives this thread a context on the launch's card, with room for its memory.
CUdevice open_card(const capture::Launch& launch) {
  CHECKED(cuInit, 0);
  reserve_addresses(launch);
  int count = 0;
  CHECKED(cuDeviceGetCount, &count);
  for (int i = 0; i < count; ++i) {
    CUdevice device = 0;
    CHECKED(cuDeviceGet, &device, i);
    if (driver::uuid_of(device) != launch.uuid) continue;
    CUcontext context = nullptr;
    CHECKED(cuDevicePrimaryCtxRetain, &context, device);
    CHECKED(cuCtxSetCurrent, context);
    CHECKED(cuCtxSetLimit, CU_LIMIT_STACK_SIZE, launch.stack_size);
    map_memory(launch, device);
    return device;
  }
  throw std::runtime_error{"it ran on a GPU that cacheprobe cannot see: give both the same CUDA_VISIBLE_DEVICES"};
}

Card card_of(CUdevice device) {
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    CHECKED(cuDeviceGetAttribute, &value, which, device);
    return static_cast<std::uint64_t>(value);
  };
  std::array<char, 256> name{};
  CHECKED(cuDeviceGetName, name.data(), name.size() - 1, device);
  Card card{.name = name.data(),
            .arch = static_cast<int>(10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                     attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)),
            .sms = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            .l2 = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
            .max_set_aside = attribute(CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE),
            .max_window = attribute(CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE),
            .shared_per_sm = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
            .shared_per_block = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
            .reserved_shared = attribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK)};
  for (const Bytes carveout : cuda::carveouts_of(card.arch / 10, card.arch % 10, Bytes{card.shared_per_sm})) {
    card.carveouts.push_back(carveout.count);
  }
  return card;
}

}  // namespace

DeviceReplay::DeviceReplay(const std::string& launch_file)
    : launch_(wire::Reader{capture::load_file(launch_file)}.take<capture::Launch>()),
      device_(open_card(launch_)),
      card_(card_of(device_)),
      helpers_(folder_of(folder_of(launch_file)) + "/" + capture::helpers_file),
      memory_(launch_, folder_of(launch_file) + "/" + capture::memory_file, helpers_),
      caches_(card_, helpers_) {}

Card DeviceReplay::card() {
  CUfunction function = prepared({.dynamic_shared = launch_.dynamic_shared, .carveout = launch_.carveout}).function();
  int value = 0;
  CHECKED(cuFuncGetAttribute, &value, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
  card_.static_shared = static_cast<std::uint64_t>(value);
  CHECKED(cuFuncGetAttribute, &value, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function);
  card_.local_per_thread = static_cast<std::uint64_t>(value);
  CHECKED(cuOccupancyMaxActiveBlocksPerMultiprocessor, &value, function, static_cast<int>(launch_.threads()),
          launch_.dynamic_shared);
  card_.blocks_per_sm = static_cast<std::uint64_t>(value);
  return card_;
}

std::vector<std::string> DeviceReplay::assemble(const std::vector<std::string>& files) {
  return load_all(launch_, files, codes_);
}

const Code& DeviceReplay::prepared(const Variant& variant) {
  const Code& code = codes_.try_emplace(variant.ptx, launch_, variant.ptx).first->second;
  if (filled_.insert(variant.ptx).second) {
    restore(code, true);
    for (const auto& [symbol, source] : variant.constants) helpers_.copy(code.address_of(symbol), source);
  }
  const auto set = [&](CUfunction_attribute attribute, auto value) {
    CHECKED(cuFuncSetAttribute, code.function(), attribute, static_cast<int>(value));
  };
  set(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, variant.dynamic_shared);
  set(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, variant.carveout);
  if (launch_.cluster[0] != 0 && card_.arch >= 90) set(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
  return code;
}

void DeviceReplay::restore(const Code& code, bool every_variable) const {
  memory_.restore();
  for (const auto& [captured, address] : code.variables()) {
    if (every_variable || memory_.is_written(captured)) helpers_.copy(address, captured);
  }
}

void DeviceReplay::launch(const Code& code, const Variant& variant) {
  std::vector<CUlaunchAttribute> attributes;
  if (variant.window.span.size() > 0) attributes.push_back(window_attribute(variant.window));
  if (launch_.cluster[0] != 0) {
    CUlaunchAttribute& cluster = attributes.emplace_back();
    cluster.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    cluster.value.clusterDim = {launch_.cluster[0], launch_.cluster[1], launch_.cluster[2]};
  }
  std::vector<void*> parameters;
  parameters.reserve(launch_.parameters.size());
  for (const Span parameter : launch_.parameters) parameters.push_back(&launch_.arguments[parameter.start]);
  const auto& [grid, block] = std::tie(launch_.grid, launch_.block);
  const CUlaunchConfig config{grid[0],
                              grid[1],
                              grid[2],
                              block[0],
                              block[1],
                              block[2],
                              static_cast<unsigned>(variant.dynamic_shared),
                              helpers_.stream(),
                              attributes.data(),
                              static_cast<unsigned>(attributes.size())};
  CHECKED(cuLaunchKernelEx, &config, code.function(), parameters.data(), nullptr);
}

// From memory as it was, to memory as the kernel leaves it, with its variables back at their addresses.
double DeviceReplay::run_once(const Code& code, const Variant& variant) {
  caches_.reset(variant.window.set_aside);
  restore(code, true);
  const double time = last_time_ = caches_.time([&] { launch(code, variant); });
  for (const auto& [captured, address] : code.variables())
    helpers_.copy(captured.start, {address, address + captured.size()});
  return time;
}

bool DeviceReplay::settle(const Variant& baseline, const Checking& checking) {
  tracer_.reset();
  const Code& code = prepared(baseline);
  memory_.start_over(checking.scrambled);
  run_once(code, baseline);
  restores_ = checking.restores;
  return memory_.remember(checking.reals);
}

Checked DeviceReplay::check(const Variant& variant) {
  const double time = run_once(prepared(variant), variant);
  return {memory_.difference(), time};
}

std::vector<double> DeviceReplay::time(const Variant& variant, const Sampling& sampling) {
  const Code& code = prepared(variant);
  std::vector<double> times;
  for (int i = 0; i < sampling.samples; ++i) {
    if (i == 0 || sampling.flushed) caches_.reset(sampling.l2_taken > 0 ? sampling.l2_taken : variant.window.set_aside);
    if (i == 0 && !sampling.flushed && last_time_ < fills_l2_unnoticed) {
      if (restores_) restore(code);
      launch(code, variant);
    }
    if (restores_) restore(code);
    if (sampling.flushed) caches_.flush();
    if (sampling.l2_taken > 0) caches_.fill_set_aside();
    times.push_back(last_time_ = caches_.time([&] { launch(code, variant); }));
  }
  return times;
}

Trace DeviceReplay::trace(const Variant& variant, const std::uint32_t& sites) {
  const Code& code = prepared(variant);
  tracer_.emplace(launch_, code, sites, helpers_);
  run_once(code, variant);
  return tracer_->trace();
}

std::vector<Touched> DeviceReplay::touched(const std::vector<Span>& spans) {
  std::vector<Touched> counts;
  counts.reserve(spans.size());
  for (const Span span : spans) counts.push_back(tracer_.value().touched(span));
  return counts;
}

}  // namespace cacheprobe::replay

#include "tuning/cuda/replay/code.hpp"

#include <sched.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "tuning/capture/plain_files.hpp"
#include "tuning/ptx/version.hpp"

namespace cacheprobe::replay {
namespace {

// Threads can load libraries at once, whereas they take turns to load modules. The driver's linker is as quick, but it
// compiles as for -rdc, which can change a kernel's time by a fifth.
CUmodule load(const std::string& image) {
  std::array<char, 400> log{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void*, 2> values{log.data(),
                              reinterpret_cast<void*>(log.size() - 1)};  // NOLINT(performance-no-int-to-ptr)
  CUlibrary library = nullptr;
  CUmodule module = nullptr;
  CUresult result = DRIVER(cuLibraryLoadData)(&library, image.c_str(), options.data(), values.data(), options.size(),
                                              nullptr, nullptr, 0);
  if (result == CUDA_SUCCESS) result = DRIVER(cuLibraryGetModule)(&module, library);
  const std::string complaint = log.data();
  if (result != CUDA_SUCCESS && !complaint.empty()) throw std::runtime_error{complaint.substr(0, complaint.find('\n'))};
  driver::check(result, "cuLibraryLoadData");
  return module;
}

}  // namespace

std::vector<std::string> load_all(const capture::Launch& launch, const std::vector<std::string>& files, Codes& codes) {
  CUcontext context = nullptr;
  CHECKED(cuCtxGetCurrent, &context);
  std::vector<std::string> complaints(files.size());
  std::atomic<std::size_t> next = 0;
  std::mutex adding;
  const auto work = [&] {
    DRIVER(cuCtxSetCurrent)(context);
    for (std::size_t i = next++; i < files.size(); i = next++) {
      try {
        Code code{launch, files[i]};
        const std::scoped_lock lock{adding};
        codes.emplace(files[i], std::move(code));
      } catch (const std::exception& error) {
        complaints[i] = error.what();
      }
    }
  };
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  std::vector<std::thread> threads;
  for (std::size_t i = 1; i < std::min(files.size(), static_cast<std::size_t>(CPU_COUNT(&cores))); ++i)
    threads.emplace_back(work);
  work();
  for (std::thread& thread : threads) thread.join();
  return complaints;
}

Code::Code(const capture::Launch& launch, const std::string& ptx_file)
    : module_(load(ptx_file.empty() ? capture::load_file(launch.image)
                                    : ptx::for_driver(capture::load_file(ptx_file), driver::version()))) {
  CHECKED(cuModuleGetFunction, &function_, module_, launch.symbol.c_str());
  for (const capture::Region& region : launch.regions) {
    CUdeviceptr address = 0;
    if (!region.symbol.empty() &&
        DRIVER(cuModuleGetGlobal)(&address, nullptr, module_, region.symbol.c_str()) == CUDA_SUCCESS) {
      variables_.push_back({region.span, address});
    }
  }
}

std::uint64_t Code::address_of(const std::string& symbol) const {
  CUdeviceptr address = 0;
  CHECKED(cuModuleGetGlobal, &address, nullptr, module_, symbol.c_str());
  return address;
}

}  // namespace cacheprobe::replay

#include "experiments/structure/eviction/conflict_kernel.hpp"

#include <algorithm>
#include <numeric>

#include "probes/cuda/batch/walk_checks.hpp"
#include "probes/cuda/chase/load_global.cuh"
#include "probes/cuda/launch/device_buffer.hpp"
#include "probes/cuda/launch/job.cuh"
#include "probes/cuda/launch/kernel_registration.hpp"
#include "probes/cuda/launch/launch_record.cuh"

namespace cacheprobe::experiments::eviction_sets {
namespace {

using namespace cuda;

constexpr std::uint32_t word_bytes = sizeof(std::uint32_t);
constexpr std::uint32_t constant_array_words = constant_array.count / word_bytes;

// Each word, here and in global memory, holds its own offset.
__constant__ std::uint32_t constant_words[constant_array_words];

// One launch. The kernels take it from global memory, since their parameters would take lines of the constant L1.
struct ListJob {
  Job job;
  LaunchRecord record;
  const char* memory;
  Path path;
  std::uint32_t slowest_hit;
  std::uint32_t first;  // of its lines and its results, in the launch's arrays
  std::uint32_t count;
  std::uint32_t warming_laps;
  std::uint32_t laps;  // the most; afterwards, those that were made
  std::uint32_t fewest_misses;
  std::uint32_t longest_pause;  // between two loads, in cycles
};

struct ListArguments {
  ListJob* job;
  const std::uint32_t* lines;
  std::uint32_t* results;
  std::uint32_t sm;
};

struct NumberArguments {
  std::uint32_t* words;
  std::uint32_t count;
};

__global__ void number_words(const NumberArguments arguments) {
  for (std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < arguments.count; i += gridDim.x * blockDim.x) {
    arguments.words[i] = i * word_bytes;
  }
}

template <Path LoadPath>
__device__ __forceinline__ std::uint32_t load_word(const char* memory, std::uint32_t offset) {
  if constexpr (LoadPath == Path::constant) {
    std::uint32_t word = 0;
    asm volatile("ld.const.u32 %0, [%1];" : "=r"(word) : "l"(__cvta_generic_to_constant(constant_words) + offset));
    return word;
  } else {
    return static_cast<std::uint32_t>(load_global<LoadPath>(reinterpret_cast<std::uint64_t>(memory + offset)));
  }
}

// Times one load after another, sums what they read, and watches for a preemption between them.
struct LoadTimer {
  std::uint32_t sum = 0;
  std::uint32_t longest_pause = 0;
  std::uint32_t previous_end = cycles32_now();

  // The store to `sink`, in shared memory, makes the clock wait for the load.
  template <Path LoadPath>
  __device__ __forceinline__ std::uint32_t time(const char* memory, std::uint32_t offset,
                                                volatile std::uint32_t* sink) {
    *sink = offset;
    const std::uint32_t start = cycles32_now();
    const std::uint32_t word = load_word<LoadPath>(memory, offset);
    *sink = word;
    const std::uint32_t end = cycles32_now();
    sum += word;
    note(end);
    return end - start;
  }

  __device__ __forceinline__ void note(std::uint32_t now) {
    longest_pause = max(longest_pause, now - previous_end);
    previous_end = now;
  }
};

// A result is a ReplayedLoad.
template <Path LoadPath>
__device__ __forceinline__ void replay_laps(const ListJob& job, ListJob* out, volatile std::uint32_t* lines,
                                            volatile std::uint32_t* results) {
  constexpr std::uint32_t low_half = 0xFFFF;
  LoadTimer timer;
  std::uint32_t fewest_misses = job.count;
  std::uint32_t lap = 0;
#pragma unroll 1
  while (lap < job.laps && fewest_misses > 0) {
    ++lap;
    std::uint32_t misses = 0;
#pragma unroll 1
    for (std::uint32_t i = 0; i < job.count; ++i) {
      const std::uint32_t earlier = results[i];
      const std::uint32_t cycles = timer.time<LoadPath>(job.memory, lines[i], results + i);
      const bool missed = cycles > job.slowest_hit;
      misses += missed ? 1 : 0;
      results[i] = min(cycles, low_half) | (missed ? lap << 16U : earlier & ~low_half);
    }
    fewest_misses = min(fewest_misses, misses);
  }
  out->laps = lap;
  out->fewest_misses = fewest_misses;
  out->longest_pause = timer.longest_pause;
  out->record.checksum = timer.sum;
}

__global__ void __launch_bounds__(block_threads, 1) replay_lines(const ListArguments arguments) {
  __shared__ std::uint32_t lines[longest_replay];
  __shared__ std::uint32_t results[longest_replay];
  if (!takes_job(&arguments.job->job, arguments.sm)) return;
  record_start(&arguments.job->record);
  const ListJob job = read_uncached(arguments.job);
  if (threadIdx.x < job.count) {
    lines[threadIdx.x] = __ldcg(arguments.lines + job.first + threadIdx.x);
    results[threadIdx.x] = 0;
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    if (job.path == Path::constant) replay_laps<Path::constant>(job, arguments.job, lines, results);
    if (job.path == Path::l1) replay_laps<Path::l1>(job, arguments.job, lines, results);
    if (job.path == Path::l2) replay_laps<Path::l2>(job, arguments.job, lines, results);
  }
  record_end(&arguments.job->record);
  if (threadIdx.x < job.count) arguments.results[job.first + threadIdx.x] = results[threadIdx.x];
  if (threadIdx.x == 0) finish(&arguments.job->job, arguments.sm);
}

// Each warp takes 32 lines at a time. It warms them with one load, and times them one by one. A result has a bit for
// each of those lines.
template <Path LoadPath>
__device__ __forceinline__ void screen_laps(const ListJob& job, const ListArguments& arguments, std::uint32_t warps,
                                            volatile std::uint32_t* sink) {
  const std::uint32_t warp = threadIdx.x / warp_lanes;
  const std::uint32_t lane = threadIdx.x % warp_lanes;
  if (warp >= warps) return;
  LoadTimer timer;
  std::uint32_t warming_sum = 0;
#pragma unroll 1
  for (std::uint32_t lap = 0; lap < job.warming_laps + job.laps; ++lap) {
#pragma unroll 1
    for (std::uint32_t first = warp * warp_lanes; first < job.count; first += warps * warp_lanes) {
      const std::uint32_t line = __ldcg(arguments.lines + first + lane);
      if (lap < job.warming_laps) {
        warming_sum += load_word<LoadPath>(job.memory, line);
        timer.note(cycles32_now());
        continue;
      }
      std::uint32_t missed = 0;
#pragma unroll 1
      for (std::uint32_t i = 0; i < warp_lanes; ++i) {
        const std::uint32_t offset = __shfl_sync(~0U, line, static_cast<int>(i));
        if (timer.time<LoadPath>(job.memory, offset, sink) > job.slowest_hit) missed |= 1U << i;
      }
      if (lane == 0 && missed != 0) atomicOr(arguments.results + first / warp_lanes, missed);
    }
    // The warps start each lap together, so that every lap has nearly the same order. That wait is no preemption.
    if (warps == block_warps) __syncthreads();
    timer.previous_end = cycles32_now();
  }
  add_to_checksum(&arguments.job->record.checksum, warming_sum + (lane == 0 ? timer.sum : 0));
  if (lane == 0) atomicMax(&arguments.job->longest_pause, timer.longest_pause);
}

__global__ void __launch_bounds__(block_threads, 1) screen_pool(const ListArguments arguments) {
  __shared__ std::uint32_t sinks[block_threads];
  if (!takes_job(&arguments.job->job, arguments.sm)) return;
  record_start(&arguments.job->record);
  const ListJob job = read_uncached(arguments.job);
  // In L1, one warp's miss could delay another's hit.
  if (job.path == Path::l1) screen_laps<Path::l1>(job, arguments, 1, sinks + threadIdx.x);
  if (job.path == Path::l2) screen_laps<Path::l2>(job, arguments, block_warps, sinks + threadIdx.x);
  record_end(&arguments.job->record);
  if (threadIdx.x == 0) finish(&arguments.job->job, arguments.sm);
}

class CudaConflictKernel final : public ConflictKernel {
 public:
  explicit CudaConflictKernel(Card& card) : card_(&card) {}

  void prepare(Path path, Bytes span) override {
    const auto count = static_cast<std::uint32_t>(span.count / word_bytes);
    if (path == Path::constant) {
      Lines offsets(count);
      for (std::uint32_t i = 0; i < count; ++i) offsets[i] = i * word_bytes;
      return check(cudaMemcpyToSymbol(constant_words, offsets.data(), span.count));
    }
    card_->launch({.kernel = reinterpret_cast<const void*>(number_words), .grid = 2 * card_->sm_count()},
                  NumberArguments{reinterpret_cast<std::uint32_t*>(card_->arena()), count});
  }

  std::optional<Lines> screen(const Reader& reader, const Lines& pool, ScreenLaps laps) override {
    Lines padded = pool;
    while (padded.size() % warp_lanes != 0) padded.push_back(pool.back());
    std::vector<ListJob> jobs{job_for(reader, 0, padded, laps)};
    const std::vector<std::uint32_t> missed = run(screen_pool, reader, jobs, padded, padded.size() / warp_lanes);
    if (!counts(jobs[0], padded)) return std::nullopt;
    Lines lines;
    for (std::size_t i = 0; i < pool.size(); ++i) {
      if ((missed[i / warp_lanes] >> (i % warp_lanes) & 1U) != 0) lines.push_back(pool[i]);
    }
    return lines;
  }

  std::vector<std::optional<Replayed>> replay(const Reader& reader, std::span<const Replay> replays) override {
    std::vector<ListJob> jobs;
    Lines lines;
    for (const Replay& replay : replays) {
      if (replay.lines.size() > longest_replay) throw std::logic_error{"a replay does not fit in shared memory"};
      jobs.push_back(job_for(reader, lines.size(), replay.lines, {.timed = replay.most_laps}));
      lines.insert(lines.end(), replay.lines.begin(), replay.lines.end());
    }
    const std::vector<std::uint32_t> results = run(replay_lines, reader, jobs, lines, lines.size());

    std::vector<std::optional<Replayed>> replayed(jobs.size());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (!counts(jobs[i], replays[i].lines)) continue;
      Replayed& one = replayed[i].emplace(Replayed{.fewest_misses = jobs[i].fewest_misses});
      for (const std::uint32_t result : std::span{results}.subspan(jobs[i].first, jobs[i].count)) {
        one.loads.push_back({static_cast<std::uint16_t>(result), static_cast<std::uint16_t>(result >> 16U)});
      }
    }
    return replayed;
  }

 private:
  [[nodiscard]] ListJob job_for(const Reader& reader, std::size_t first, const Lines& lines, ScreenLaps laps) const {
    ListJob job{};
    job.memory = card_->arena();
    job.path = reader.path;
    job.slowest_hit = reader.slowest_hit;
    job.first = static_cast<std::uint32_t>(first);
    job.count = static_cast<std::uint32_t>(lines.size());
    job.warming_laps = laps.warming;
    job.laps = laps.timed;
    return job;
  }

  // Updates the jobs, and gives their results.
  std::vector<std::uint32_t> run(void (*kernel)(ListArguments), const Reader& reader, std::vector<ListJob>& jobs,
                                 const Lines& lines, std::size_t result_count) {
    jobs_.upload(jobs);
    lines_.upload(lines);
    results_.assign(result_count);
    card_->set_carveout(reinterpret_cast<const void*>(kernel), 0_B);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      card_->launch_for_one_sm(kernel, ListArguments{jobs_.on_gpu(i), lines_.on_gpu(), results_.on_gpu(),
                                                     static_cast<std::uint32_t>(reader.sm)});
    }
    jobs = jobs_.download();
    for (const ListJob& job : jobs) card_->track_longest_launch({&job.record, 1});
    return results_.download();
  }

  // Whether a job ran undisturbed on its SM. Throws if it did not read what it should have.
  static bool counts(const ListJob& job, const Lines& lines) {
    if (job.job.state != JobState::finished) return false;
    if (job.record.checksum != (job.warming_laps + job.laps) * std::accumulate(lines.begin(), lines.end(), 0U)) {
      throw std::runtime_error{"a list of lines was read with the wrong checksum, so its timings are void"};
    }
    return job.longest_pause <= longest_own_pause;
  }

  Card* card_;
  DeviceBuffer<ListJob> jobs_;
  DeviceBuffer<std::uint32_t> lines_;
  DeviceBuffer<std::uint32_t> results_;
};

const KernelRegistration<ConflictKernel, CudaConflictKernel> registration;

}  // namespace
}  // namespace cacheprobe::experiments::eviction_sets

#include "experiments/structure/instruction_caches_kernel.hpp"

#include "probes/cuda/batch/walk_checks.hpp"
#include "probes/cuda/launch/device_buffer.hpp"
#include "probes/cuda/launch/job.cuh"
#include "probes/cuda/launch/kernel_registration.hpp"

namespace cacheprobe::experiments::instruction_caches {
namespace {

using namespace cuda;

constexpr std::uint32_t warmup_passes = 2;
constexpr std::uint32_t timed_passes = 3;

// A segment is this many FMAs, a comparison and a branch. tests/machine_code/ checks its size.
constexpr std::uint32_t fmas_per_segment = segment_size / instruction_size - 2;

struct LoopJob {
  Job job;
  std::uint32_t segments;
  float one;  // which the compiler must not know
  std::uint32_t quickest_pass;
  std::uint32_t slowest_pass;
  float fmas;
};

struct LoopArguments {
  LoopJob* job;
  std::uint32_t sm;
};

// Eight chains, so that no FMA waits for the one before it. Each adds one to its chain.
#define CACHEPROBE_FMA(chain) "fma.rn.f32 %" #chain ", %" #chain ", %8, %8;\n"
#define CACHEPROBE_SIX_FMAS \
  CACHEPROBE_FMA(0) CACHEPROBE_FMA(1) CACHEPROBE_FMA(2) CACHEPROBE_FMA(3) CACHEPROBE_FMA(4) CACHEPROBE_FMA(5)
#define CACHEPROBE_EIGHT_FMAS CACHEPROBE_SIX_FMAS CACHEPROBE_FMA(6) CACHEPROBE_FMA(7)

#define CACHEPROBE_SEGMENT(number)                                                                              \
  CACHEPROBE_EIGHT_FMAS CACHEPROBE_EIGHT_FMAS CACHEPROBE_EIGHT_FMAS CACHEPROBE_EIGHT_FMAS CACHEPROBE_EIGHT_FMAS \
      CACHEPROBE_EIGHT_FMAS CACHEPROBE_EIGHT_FMAS CACHEPROBE_SIX_FMAS "setp.le.u32 ends, %11, " #number         \
                                                                      ";\n@ends bra.uni PASS;\n"
// NOLINTBEGIN(bugprone-macro-parentheses): the sums become text
#define CACHEPROBE_2_SEGMENTS(first) CACHEPROBE_SEGMENT(first) CACHEPROBE_SEGMENT(first + 1)
#define CACHEPROBE_8_SEGMENTS(first) \
  CACHEPROBE_2_SEGMENTS(first)       \
  CACHEPROBE_2_SEGMENTS(first + 2) CACHEPROBE_2_SEGMENTS(first + 4) CACHEPROBE_2_SEGMENTS(first + 6)
#define CACHEPROBE_32_SEGMENTS(first) \
  CACHEPROBE_8_SEGMENTS(first)        \
  CACHEPROBE_8_SEGMENTS(first + 8) CACHEPROBE_8_SEGMENTS(first + 16) CACHEPROBE_8_SEGMENTS(first + 24)
// NOLINTEND(bugprone-macro-parentheses)

// Every segment branches straight back to the top. From C++ the compiler would send them all through one block at the
// far end, whose lines would compete with the body's for the caches' sets.
__global__ void __launch_bounds__(block_threads, 1) loop_over_code(const LoopArguments arguments) {
  static_assert(fmas_per_segment == 7 * 8 + 6 && most_segments == 7 * 32);
  if (!takes_job(&arguments.job->job, arguments.sm) || threadIdx.x >= warp_lanes) return;
  const LoopJob job = read_uncached(arguments.job);
  float chains[8]{};
  float one = job.one;
  std::uint32_t quickest = ~0U;
  std::uint32_t slowest = 0;
  asm volatile(
      "{\n.reg .pred ends, timed;\n.reg .u32 pass, start, now, cycles;\n"
      "mov.u32 pass, 0;\nmov.u32 start, 0;\n"
      "PASS:\n.pragma \"nounroll\";\n"
      "mov.u32 now, %%clock;\nsub.u32 cycles, now, start;\nmov.u32 start, now;\n"
      "setp.gt.u32 timed, pass, %12;\n@timed min.u32 %9, %9, cycles;\n@timed max.u32 %10, %10, cycles;\n"
      "setp.eq.u32 ends, pass, %13;\nadd.u32 pass, pass, 1;\n@ends bra.uni DONE;\n"  //
      CACHEPROBE_32_SEGMENTS(1) CACHEPROBE_32_SEGMENTS(33) CACHEPROBE_32_SEGMENTS(65) CACHEPROBE_32_SEGMENTS(97)
          CACHEPROBE_32_SEGMENTS(129) CACHEPROBE_32_SEGMENTS(161) CACHEPROBE_32_SEGMENTS(193) "DONE:\n}"
      : "+f"(chains[0]), "+f"(chains[1]), "+f"(chains[2]), "+f"(chains[3]), "+f"(chains[4]), "+f"(chains[5]),
        "+f"(chains[6]), "+f"(chains[7]), "+f"(one), "+r"(quickest), "+r"(slowest)
      : "r"(job.segments), "n"(warmup_passes), "n"(warmup_passes + timed_passes));
  if (threadIdx.x != 0) return;
  arguments.job->quickest_pass = quickest;
  arguments.job->slowest_pass = slowest;
  for (const float chain : chains) arguments.job->fmas += chain;
  finish(&arguments.job->job, arguments.sm);
}

class CudaLoopKernel final : public LoopKernel {
 public:
  explicit CudaLoopKernel(Card& card) : card_(&card) {}

  std::optional<std::vector<Cycles>> time_passes(int sm, const std::vector<std::uint32_t>& segments) override {
    std::vector<LoopJob> jobs(segments.size());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      jobs[i].segments = segments[i];
      jobs[i].one = 1;
    }
    jobs_.upload(jobs);
    for (std::size_t i = 0; i < jobs.size(); ++i)
      card_->launch_for_one_sm(loop_over_code, LoopArguments{jobs_.on_gpu(i), static_cast<std::uint32_t>(sm)});

    std::vector<Cycles> passes;
    for (const LoopJob& job : jobs_.download()) {
      if (job.job.state != JobState::finished || job.slowest_pass - job.quickest_pass > longest_own_pause)
        return std::nullopt;
      if (job.fmas != static_cast<float>((warmup_passes + timed_passes) * job.segments * fmas_per_segment))
        throw std::runtime_error{"a loop ran the wrong number of instructions, so its timing is void"};
      passes.emplace_back(job.quickest_pass);
    }
    return passes;
  }

 private:
  Card* card_;
  DeviceBuffer<LoopJob> jobs_;
};

const KernelRegistration<LoopKernel, CudaLoopKernel> registration;

}  // namespace
}  // namespace cacheprobe::experiments::instruction_caches

#include "experiments/paths/route_kernel.hpp"

#include "experiments/paths/sm_walks.cuh"
#include "probes/cuda/chase/load_global.cuh"
#include "probes/cuda/chase/walk.cuh"
#include "probes/cuda/launch/device_buffer.hpp"
#include "probes/cuda/launch/job.cuh"
#include "probes/cuda/launch/kernel_registration.hpp"

namespace cacheprobe::experiments::routes {
namespace {

using namespace cuda;

// The least that cp.async.cg and cp.async.bulk copy. A node's link is in the first half.
constexpr std::uint32_t copy_bytes = 16;

constexpr std::uint32_t every_sm = UINT32_MAX;

struct RouteArguments {
  SmRecord* records;
  std::uint32_t warmup_links;
  std::uint32_t links;
  std::uint32_t zero;  // which the compiler must not know
  std::uint32_t only_sm;
  Route route;
};

struct alignas(copy_bytes) Landing {
  std::uint64_t copy[copy_bytes / sizeof(std::uint64_t)];
  std::uint64_t barrier;
};

__device__ __forceinline__ std::uint64_t load_from_host(std::uint64_t node) {
  asm volatile("ld.global.cv.u64 %0, [%0];" : "+l"(node));
  return node;
}

// It gives the low half of the next node's address. The whole ring shares the high half.
__device__ __forceinline__ std::uint64_t add_to_link(std::uint64_t node, std::uint32_t zero) {
  asm volatile(
      "{ .reg .u32 low, high; mov.b64 {low, high}, %0; atom.global.add.u32 low, [%0], %1;"
      "  mov.b64 %0, {low, high}; }"
      : "+l"(node)
      : "r"(zero)
      : "memory");
  return node;
}

#if __CUDA_ARCH__ >= 800
__device__ __forceinline__ std::uint32_t shared_address(const void* pointer) {
  auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
  asm volatile("" : "+r"(address));  // or it is worked out anew inside the timed loop
  return address;
}

__device__ __forceinline__ std::uint64_t read_link(std::uint32_t copy) {
  std::uint64_t node = 0;
  asm volatile("ld.shared.u64 %0, [%1];" : "=l"(node) : "r"(copy) : "memory");
  return node;
}

__device__ __forceinline__ void walk_by_cp_async(LaneRecord* lane, const RouteArguments& arguments, Landing& landing) {
  const std::uint32_t copy = shared_address(landing.copy);
  timed_walk<std::uint64_t>(lane, arguments.warmup_links, arguments.links, [copy](std::uint64_t node) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], %2;" ::"r"(copy), "l"(node), "n"(copy_bytes) : "memory");
    asm volatile("cp.async.wait_all;" ::: "memory");
    return read_link(copy);
  });
}
#endif

#if __CUDA_ARCH__ >= 900
// From sm_120 on, a copy that could go to another block is a call into the driver, which takes gigabytes of memory for
// its stack. Older toolkits can name no other destination.
#if CUDART_VERSION >= 12080
#define CACHEPROBE_BULK_DESTINATION ".shared::cta"
#else
#define CACHEPROBE_BULK_DESTINATION ".shared::cluster"
#endif

__device__ __forceinline__ void wait_for_phase(std::uint32_t barrier, std::uint32_t parity) {
  // Each try lasts tens of cycles at least, so these outlast any copy a thousand times over.
  constexpr std::uint32_t most_tries = 1U << 16U;
  std::uint32_t done = 0;
#pragma unroll 1
  for (std::uint32_t tries = 0; done == 0; ++tries) {
    if (tries == most_tries) __trap();
    asm volatile(
        "{ .reg .pred over; mbarrier.try_wait.parity.shared::cta.b64 over, [%1], %2; selp.u32 %0, 1, 0, over; }"
        : "=r"(done)
        : "r"(barrier), "r"(parity)
        : "memory");
  }
}

__device__ __forceinline__ void walk_by_tma(LaneRecord* lane, const RouteArguments& arguments, Landing& landing) {
  const std::uint32_t copy = shared_address(landing.copy);
  const std::uint32_t barrier = shared_address(&landing.barrier);
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier) : "memory");
  asm volatile("fence.proxy.async;" ::: "memory");
  std::uint32_t parity = 0;
  timed_walk<std::uint64_t>(lane, arguments.warmup_links, arguments.links, [&](std::uint64_t node) {
    asm volatile("cp.async.bulk" CACHEPROBE_BULK_DESTINATION
                 ".global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(copy),
                 "l"(node), "n"(copy_bytes), "r"(barrier)
                 : "memory");
    // While the copy is in flight, so that it adds nothing. The phase cannot end before this arrival.
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "n"(copy_bytes) : "memory");
    wait_for_phase(barrier, parity);
    parity ^= 1U;
    return read_link(copy);
  });
}
#endif

__device__ __forceinline__ SmRecord* own_record(const RouteArguments& arguments) {
  // With one thread per block, threadIdx.x only keeps the compiler from treating the atomics as a whole warp's.
  SmRecord* const record = arguments.records + blockIdx.x + threadIdx.x;
  record->sm = this_sm();
  return record;
}

// A route that this architecture lacks leaves its walk where it began, which the host notices.
__global__ void chase_route(RouteArguments arguments) {
  [[maybe_unused]] extern __shared__ Landing landing[];
  SmRecord* const record = own_record(arguments);
  if (arguments.only_sm != every_sm && arguments.only_sm != this_sm()) return occupy_sm_briefly();
  const auto walk = [&](auto follow) {
    timed_walk<std::uint64_t>(&record->lane, arguments.warmup_links, arguments.links, follow);
  };
  if (arguments.route == Route::load) walk([](std::uint64_t node) { return load_global<Path::l2>(node); });
  if (arguments.route == Route::atomic) walk([&](std::uint64_t node) { return add_to_link(node, arguments.zero); });
  if (arguments.route == Route::host) walk([](std::uint64_t node) { return load_from_host(node); });
#if __CUDA_ARCH__ >= 800
  if (arguments.route == Route::cp_async) walk_by_cp_async(&record->lane, arguments, *landing);
#endif
}

// A kernel of its own, so that the other routes never pay for that call, whatever PTX the driver is given.
__global__ void chase_by_tma([[maybe_unused]] RouteArguments arguments) {
#if __CUDA_ARCH__ >= 900
  extern __shared__ Landing landing[];
  walk_by_tma(&own_record(arguments)->lane, arguments, *landing);
#endif
}

class CudaRouteKernel final : public RouteKernel {
 public:
  explicit CudaRouteKernel(Card& card) : card_(&card) {}

  SmWalks chase(Route route, const Ring& ring, std::optional<int> only_sm) override {
    char* const memory = memory_for(route);
    const auto node_at = [&](std::uint64_t position) {
      return reinterpret_cast<std::uint64_t>(memory + ring.address_at(position).count);
    };
    std::vector<std::uint64_t> image(ring.end() / Ring::pointer_size);
    for (std::uint32_t position = 0; position < ring.nodes(); ++position)
      image[ring.address_at(position) / Ring::pointer_size] = node_at(position + 1);
    check(cudaMemcpy(memory, image.data(), ring.end().count, cudaMemcpyDefault));

    const std::uint32_t blocks = card_->sm_count();
    const std::uint32_t links = ring.nodes() + 1;  // a walk that ends where it began would prove nothing
    // The SMs are spread round the ring, so that they do not queue for one line.
    const auto start_of = [&](std::uint64_t block) { return block * ring.nodes() / blocks; };
    std::vector<SmRecord> records(blocks);
    for (std::uint32_t block = 0; block < blocks; ++block) records[block].lane.node = node_at(start_of(block));
    records_.upload(records);
    card_->launch(
        card_->config_for_each_sm(reinterpret_cast<const void*>(route == Route::tma ? chase_by_tma : chase_route)),
        RouteArguments{records_.on_gpu(), ring.nodes(), links, 0,
                       only_sm ? static_cast<std::uint32_t>(*only_sm) : every_sm, route});
    records = records_.download();
    const auto last_node = [&](std::size_t block) { return node_at(start_of(block) + links); };
    if (!only_sm) return checked_walks(records, links, last_node);
    for (std::size_t block = 0; block < blocks; ++block) {
      if (records[block].sm == static_cast<std::uint32_t>(*only_sm))
        return checked_walks({&records[block], 1}, links, [&](std::size_t) { return last_node(block); });
    }
    return std::nullopt;
  }

 private:
  // The ring in global memory is aligned to its largest size, so that the high half of its addresses cannot change.
  char* memory_for(Route route) {
    if (route != Route::host) return card_->aligned_arena(route_ring.footprint);
    if (pinned_.get() == nullptr) pinned_ = allocate_pinned(route_ring.footprint);
    return static_cast<char*>(pinned_.get());
  }

  Card* card_;
  PinnedMemory pinned_;
  DeviceBuffer<SmRecord> records_;
};

const KernelRegistration<RouteKernel, CudaRouteKernel> registration;

}  // namespace
}  // namespace cacheprobe::experiments::routes

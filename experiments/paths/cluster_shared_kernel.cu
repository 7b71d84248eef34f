#include "experiments/paths/cluster_shared_kernel.hpp"

#include "experiments/paths/sm_walks.cuh"
#include "probes/cuda/chase/walk.cuh"
#include "probes/cuda/driver/optional_queries.hpp"
#include "probes/cuda/launch/job.cuh"
#include "probes/cuda/launch/kernel_registration.hpp"
#include "probes/cuda/launch/launch_record.cuh"
#include "probes/cuda/launch/launch_timer.hpp"

namespace cacheprobe::experiments::cluster_shared {
namespace {

using namespace cuda;

// Shared memory is no cache, so a short ring in order will do.
constexpr std::uint32_t ring_nodes = block_threads;
constexpr std::uint32_t warmup_links = 3 * loads_per_chunk + 1;  // through both the unrolled loop and its remainder
constexpr std::uint32_t timed_links = 512;

constexpr auto table_words = static_cast<std::uint32_t>(read_per_round / 4_B);

struct ReadArguments {
  LaunchRecord* record;
  std::uint32_t rounds;
};

// Both depend on the block's rank in its cluster, so that reading the wrong block's memory gives the wrong checksum.
constexpr std::uint32_t word_of(std::uint32_t rank, std::uint32_t index) {
  return scramble(rank * table_words + index);
}
constexpr std::uint32_t weight_of(std::uint32_t rank) { return 2 * rank + 1; }

#if __CUDA_ARCH__ >= 900
// What cooperative groups' map_shared_rank gives: an ordinary pointer into another block's shared memory.
template <typename Element>
__device__ __forceinline__ Element* in_block(Element* own, std::uint32_t rank) {
  return static_cast<Element*>(__cluster_map_shared_rank(own, rank));
}

__device__ __forceinline__ std::uint32_t next_rank() {
  return (__clusterRelativeBlockRank() + 1) % __clusterSizeInBlocks();
}

// Also keeps a block's shared memory alive while another block reads it.
__device__ __forceinline__ void sync_cluster() {
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
}
#endif

// Leaves the last node as its index in the next block's ring: a walk in any other block's ring ends far outside it.
__global__ void __launch_bounds__(block_threads, 1) chase_cluster([[maybe_unused]] SmRecord* records) {
#if __CUDA_ARCH__ >= 900
  extern __shared__ std::uint64_t ring[];
  ring[threadIdx.x] =
      reinterpret_cast<std::uint64_t>(in_block(ring, __clusterRelativeBlockRank()) + (threadIdx.x + 1) % ring_nodes);
  sync_cluster();
  if (threadIdx.x == 0) {
    SmRecord* const record = records + blockIdx.x;
    const auto first = reinterpret_cast<std::uint64_t>(in_block(ring, next_rank()));
    record->sm = this_sm();
    store_node(&record->lane, first);
    timed_walk<std::uint64_t>(&record->lane, warmup_links, timed_links, [](std::uint64_t node) {
      asm volatile("ld.u64 %0, [%0];" : "+l"(node)::"memory");
      return node;
    });
    record->lane.node = (record->lane.node - first) / sizeof(std::uint64_t);
  }
  __syncthreads();
  sync_cluster();
#endif
}

__global__ void __launch_bounds__(block_threads, 1) read_cluster([[maybe_unused]] ReadArguments arguments) {
#if __CUDA_ARCH__ >= 900
  extern __shared__ uint4 table[];
  const std::uint32_t rank = __clusterRelativeBlockRank();
  for (std::uint32_t index = threadIdx.x; index < table_words; index += block_threads)
    reinterpret_cast<std::uint32_t*>(table)[index] = word_of(rank, index);
  const uint4* const source = in_block(table, next_rank()) + threadIdx.x;
  sync_cluster();

  record_start(arguments.record);
  std::uint32_t sum = 0;
#pragma unroll 1
  for (std::uint32_t round = 0; round < arguments.rounds; ++round) {
#pragma unroll
    for (std::uint32_t first = 0; first < table_words / 4; first += block_threads) {
      uint4 words;
      // Every round reads the same addresses, so ptxas would move a load that is not volatile out of the loop.
      asm volatile("ld.volatile.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                   : "l"(source + first));
      sum += words.x + words.y + words.z + words.w;
    }
  }
  record_end(arguments.record);
  add_to_checksum(&arguments.record->checksum, weight_of(rank) * sum);
  sync_cluster();
#endif
}

class CudaClusterKernel final : public ClusterKernel {
 public:
  explicit CudaClusterKernel(Card& card) : card_(&card), timer_(card) {
    card.set_carveout(reinterpret_cast<const void*>(chase_cluster), whole_sm());
    card.set_carveout(reinterpret_cast<const void*>(read_cluster), whole_sm());
  }

  std::uint32_t sms_reached(std::uint32_t cluster_size) override {
    cudaLaunchAttribute attribute{};
    const cudaLaunchConfig_t config = config_for(cluster_size, cluster_size, attribute);
    const int clusters = most_active_clusters(reinterpret_cast<const void*>(read_cluster), config);
    return static_cast<std::uint32_t>(clusters) * cluster_size;
  }

  SmWalks chase(std::uint32_t cluster_size) override {
    const std::uint32_t blocks = sms_reached(cluster_size);
    records_.assign(blocks);
    launch(chase_cluster, blocks, cluster_size, records_.on_gpu());
    return checked_walks(records_.download(), timed_links,
                         [](std::size_t) { return (warmup_links + timed_links) % ring_nodes; });
  }

  std::vector<Nanoseconds> time_reads(std::uint32_t cluster_size, std::uint32_t rounds, int repeats) override {
    const std::uint32_t blocks = sms_reached(cluster_size);
    std::uint32_t cluster_sum = 0;
    for (std::uint32_t rank = 0; rank < cluster_size; ++rank)
      cluster_sum += weight_of(rank) * table_sum((rank + 1) % cluster_size);
    return timer_.time(repeats, blocks / cluster_size * rounds * cluster_sum, [&](LaunchRecord* record) {
      launch(read_cluster, blocks, cluster_size, ReadArguments{record, rounds});
    });
  }

 private:
  // A block that takes all of an SM's shared memory has the SM to itself, so the next block is on another SM.
  [[nodiscard]] Bytes whole_sm() const { return card_->device().shared_per_block; }

  static std::uint32_t table_sum(std::uint32_t rank) {
    std::uint32_t sum = 0;
    for (std::uint32_t index = 0; index < table_words; ++index) sum += word_of(rank, index);
    return sum;
  }

  // The result points to `attribute`.
  cudaLaunchConfig_t config_for(std::uint32_t blocks, std::uint32_t cluster_size,
                                cudaLaunchAttribute& attribute) const {
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {cluster_size, 1, 1};
    return {.gridDim = blocks,
            .blockDim = block_threads,
            .dynamicSmemBytes = whole_sm().count,
            .stream = nullptr,
            .attrs = &attribute,
            .numAttrs = 1};
  }

  template <typename Argument>
  void launch(void (*kernel)(Argument), std::uint32_t blocks, std::uint32_t cluster_size, Argument argument) const {
    cudaLaunchAttribute attribute{};
    const cudaLaunchConfig_t config = config_for(blocks, cluster_size, attribute);
    check(cudaLaunchKernelEx(&config, kernel, argument));
  }

  Card* card_;
  LaunchTimer timer_;
  DeviceBuffer<SmRecord> records_;
};

const KernelRegistration<ClusterKernel, CudaClusterKernel> registration;

}  // namespace
}  // namespace cacheprobe::experiments::cluster_shared

#pragma once

// A batch of trials as launches and the records that they work on. All of it is laid out before anything runs, so
// that the launches can follow each other with no wait for the host. Nothing in this folder calls CUDA.

#include <algorithm>
#include <span>
#include <variant>
#include <vector>

#include "probes/cuda/batch/lane_record.hpp"
#include "probes/cuda/batch/schedule.hpp"
#include "probes/cuda/batch/step_params.hpp"
#include "probes/cuda/launch/job.hpp"
#include "probes/cuda/launch/launch_record.hpp"

namespace cacheprobe::cuda {

struct JobLaunch {
  std::size_t first_job = 0;
  std::uint32_t job_count = 0;
  std::size_t record = 0;
};

struct StreamLaunch {
  StreamParams params{};
  Readers readers = Readers::whole_gpu;
  std::size_t record = 0;
};

// How many SMs read each byte of a stream.
constexpr std::uint32_t readers_per_byte(Readers readers, std::uint32_t sm_count) {
  constexpr std::uint32_t many = 16;  // with two partitions, one chance in 30,000 that all are in the same
  return readers == Readers::every_sm ? sm_count : readers == Readers::many_sms ? std::min(many, sm_count) : 1;
}

using Action = std::variant<JobLaunch, StreamLaunch, Upload>;

// What to do for one LaunchGroup.
struct LaunchPlan {
  LaunchGroup slots{};
  std::size_t first_link = 0;
  std::uint32_t link_count = 0;
  std::uint32_t most_nodes = 0;
  std::vector<Action> actions{};
  std::size_t first_record = 0;
  std::size_t end_record = 0;
  Bytes shared_ring{};    // the shared memory that its walks need
  bool persists = false;  // it may leave lines persisting
};

// Where a step's results are, within the batch's records.
struct ResultIndex {
  std::vector<std::size_t> first_lanes{};  // a walk: one for each piece
  std::size_t first_load = 0;
  std::size_t record = 0;  // a stream: the first of its launches
};

struct TrialIndex {
  std::vector<ResultIndex> steps{};
  std::vector<std::size_t> jobs{};
};

struct Batch {
  std::vector<LinkParams> links;
  std::vector<StepParams> steps;
  std::vector<Job> jobs;
  std::vector<LaneRecord> lanes;
  std::vector<std::uint32_t> load_times;
  std::vector<LaunchRecord> records;
  std::vector<LaunchPlan> plans;
  std::vector<TrialIndex> indexes;  // one for each trial
  std::uint64_t idle_gap_ns = 0;    // this much of a pause between launches is no sign of other work
};

// The device memory in which trials run. Addresses within it are computed here, and never dereferenced.
struct Arena {
  char* start = nullptr;
  Bytes size{};

  [[nodiscard]] char* at(Bytes offset) const { return start + offset.count; }

  // What a node's value counts from on this path, for a trial whose memory begins at `base`.
  [[nodiscard]] std::uint64_t origin(Path path, Bytes base) const {
    return path == Path::texture ? base.count : reinterpret_cast<std::uint64_t>(at(base));
  }
};

// Throws std::logic_error if a trial spans more than the arena, or has too many steps in one launch.
Batch lay_out(std::span<const Trial> trials, const Device& device, Arena arena);

// Reads a batch whose records the kernels have filled in. Throws if any work was not done as asked.
std::vector<TrialResult> decode_results(const Batch& batch, std::span<const Trial> trials, const Device& device,
                                        Arena arena);

}  // namespace cacheprobe::cuda

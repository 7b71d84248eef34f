#include "probes/cuda/chase/trial_runner.hpp"

#include <algorithm>

#include "probes/chase/overloaded.hpp"
#include "probes/cuda/batch/ring_image.hpp"
#include "probes/cuda/chase/trial_kernels.hpp"
#include "probes/cuda/launch/persisting_state.hpp"

namespace cacheprobe::cuda {
namespace {

constexpr std::uint32_t link_threads = 256;

}  // namespace

TrialRunner::TrialRunner(Card& card)
    : card_(&card),
      arena_{card.arena(), card.arena_size()},
      texture_(make_texture(card.arena(), std::min(card.arena_size(), most_linear_texture), 4_B)),
      array_(make_array(Ring::pointer_size, texture_row / Ring::pointer_size, texture_2d_size / texture_row)),
      texture_2d_(make_texture(array_)),
      shared_image_(allocate(card.device().shared_per_block)) {
  check(cudaMemset(shared_image_.get(), 0, card.device().shared_per_block.count));
  load_now(link_kernel());
  load_now(stream_kernel());
}

std::vector<TrialResult> TrialRunner::run(std::span<const Trial> trials) {
  Batch batch = lay_out(trials, card_->device(), arena_);
  batch.idle_gap_ns = card_->idle_gap_ns();
  links_.upload(batch.links);
  steps_.upload(batch.steps);
  jobs_.upload(batch.jobs);
  lanes_.upload(batch.lanes);
  load_times_.upload(batch.load_times);
  records_.upload(batch.records);

  PersistingState persisting{card_->device().default_set_aside};
  for (const LaunchPlan& plan : batch.plans) {
    const Trial& first = trials[plan.slots.front().trial];
    persisting.prepare(first.set_aside, plan.persists && card_->device().no_set_aside_reason.empty());
    perform(plan, first);
  }

  batch.jobs = jobs_.download();
  batch.lanes = lanes_.download();
  batch.load_times = load_times_.download();
  batch.records = records_.download();
  card_->track_longest_launch(batch.records);
  return decode_results(batch, trials, card_->device(), arena_);
}

void TrialRunner::perform(const LaunchPlan& plan, const Trial& first) {
  // Asking for the whole of a carve-out leaves the driver no choice of a smaller one.
  const Bytes shared = std::max(plan.shared_ring, card_->max_shared_per_block(first.carveout.value_or(0_B)));
  card_->set_carveout(trial_kernel(), shared);
  const LaunchConfig on_sms{.kernel = trial_kernel(),
                            .grid = full_wave_blocks(trial_kernel(), block_threads, shared, card_->sm_count()),
                            .dynamic_shared = shared,
                            .window = first.window};
  if (plan.link_count > 0) {
    const dim3 grid{std::min(plan.most_nodes / link_threads + 1, 8 * card_->sm_count()), plan.link_count};
    card_->launch({.kernel = link_kernel(), .grid = grid, .threads = link_threads}, links_.on_gpu(plan.first_link));
  }
  const auto launch_jobs = [&](const JobLaunch& jobs) {
    card_->launch(on_sms, TrialArguments{.jobs = jobs_.on_gpu(jobs.first_job),
                                         .job_count = jobs.job_count,
                                         .steps = steps_.on_gpu(),
                                         .lanes = lanes_.on_gpu(),
                                         .load_times = load_times_.on_gpu(),
                                         .record = records_.on_gpu(jobs.record),
                                         .texture = texture_.get(),
                                         .texture_2d = texture_2d_.get(),
                                         .shared_image = static_cast<const std::uint32_t*>(shared_image_.get())});
  };
  const auto launch_stream = [&](const StreamLaunch& stream) {
    const std::uint32_t readers = readers_per_byte(stream.readers, card_->sm_count());
    card_->launch({.kernel = stream_kernel(), .grid = card_->sm_count() / readers * readers, .window = first.window},
                  StreamArguments{stream.params, readers, records_.on_gpu(stream.record)});
  };
  for (const Action& action : plan.actions) {
    std::visit(Overloaded{launch_jobs, launch_stream, [&](const Upload& upload) { copy_in(upload); }}, action);
  }
}

// CUDA takes its copy of pageable memory before an asynchronous call returns.
void TrialRunner::copy_in(const Upload& upload) {
  const Ring& ring = upload.ring;
  const std::vector<char> image = ring_image(upload.path, arena_.origin(upload.path, 0_B), ring);
  constexpr cudaMemcpyKind inward = cudaMemcpyHostToDevice;
  if (upload.path == Path::constant) {
    check(cudaMemcpyToSymbolAsync(trial_constant_bank(), image.data(), image.size(), ring.offset.count, inward));
  } else if (upload.path == Path::texture_2d) {
    const std::size_t row = texture_row.count;
    check(cudaMemcpy2DToArrayAsync(array_.get(), 0, ring.offset / texture_row, image.data(), row, row,
                                   image.size() / row, inward));
  } else {
    char* const memory = upload.path == Path::shared ? static_cast<char*>(shared_image_.get()) : card_->arena();
    check(cudaMemcpyAsync(memory + ring.offset.count, image.data(), image.size(), inward));
  }
}

}  // namespace cacheprobe::cuda

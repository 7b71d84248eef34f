#include "probes/cuda/banks/bank_runner.hpp"

#include "probes/cuda/batch/ring_image.hpp"
#include "probes/cuda/batch/walk_checks.hpp"

namespace cacheprobe::cuda {

BankRunner::BankRunner(Card& card)
    : card_(&card), banks_{{{bank_module_0()}, {bank_module_1()}, {bank_module_2()}, {bank_module_3()}}} {
  for (Bank& bank : banks_) {
    bank.stream = make_cuda_stream();
    load_now(bank.module.kernel);
  }
}

std::optional<Cycles> BankRunner::run(std::span<const BankWalk> walks) {
  std::vector<Job> jobs;
  std::vector<LaneRecord> lanes;
  for (std::size_t i = 0; i < walks.size(); ++i) {
    const Ring& ring = walks[i].ring;
    if (Bank& bank = banks_.at(i); std::exchange(bank.holds, ring) != ring) {
      const std::vector<char> image = ring_image(Path::constant, 0, ring);
      check(cudaMemcpyToSymbol(bank.module.bank, image.data(), image.size(), ring.offset.count));
    }
    jobs.push_back({0, 0, static_cast<std::uint32_t>(walks[i].sm), JobState::waiting});
    lanes.push_back({ring.address_at(0).count, 0, 0});
  }
  jobs_.upload(jobs);
  lanes_.upload(lanes);
  barrier_.assign(1);
  records_.assign(walks.size());
  check(cudaDeviceSynchronize());  // the streams do not wait for those copies

  for (std::size_t i = 0; i < walks.size(); ++i) {
    const Bank& bank = banks_.at(i);
    card_->launch({.kernel = bank.module.kernel,
                   .grid = bank_blocks_per_sm * card_->sm_count(),
                   .threads = 1,
                   .stream = bank.stream.get()},
                  BankArguments{jobs_.on_gpu(i), lanes_.on_gpu(i), barrier_.on_gpu(), records_.on_gpu(i),
                                walks[i].ring.nodes(), static_cast<std::uint32_t>(walks.size())});
  }
  check(cudaDeviceSynchronize());
  jobs = jobs_.download();
  lanes = lanes_.download();
  card_->track_longest_launch(records_.download());

  Cycles slowest{};
  for (std::size_t i = 0; i < walks.size(); ++i) {
    if (jobs[i].state != JobState::finished || was_briefly_preempted(lanes[i], 1)) return std::nullopt;
    verify_final_node(lanes[i].node, walks[i].ring.address_at(1).count);
    const Cycles latency{static_cast<double>(lanes[i].cycles) / (walks[i].ring.nodes() + 1)};
    if (walks[i].sm == walks.front().sm) slowest = std::max(slowest, latency);
  }
  return slowest;
}

}  // namespace cacheprobe::cuda

// Cards whose L2 fills evenly only from certain pages.

#include "probes/sweep/offsets.hpp"
#include "tests/pipeline/pipeline.hpp"

namespace cacheprobe::sim {
namespace {

// Data takes 3% more of the L2 for each page by which it starts short of an even one. Data too large for one partition
// has even pages of its own.
class UnevenGpu : public SimulatedGpu {
 public:
  UnevenGpu(const GpuModel& model, std::uint64_t even_page, std::uint64_t even_page_when_large)
      : SimulatedGpu(model), even_page_(even_page), even_page_when_large_(even_page_when_large) {}

  std::vector<TrialResult> run(std::span<const Trial> trials) override {
    std::vector<Trial> crowded{trials.begin(), trials.end()};
    for (Trial& trial : crowded) {
      const Walk* const timed = std::get_if<Walk>(&trial.steps.back());
      if (timed != nullptr && timed->ring.stride == model().l2.line) crowd(trial, Ring{timed->ring});
    }
    return SimulatedGpu::run(crowded);
  }

 private:
  void crowd(Trial& trial, const Ring& ring) const {
    constexpr std::uint64_t period = 5;
    const std::uint64_t even = ring.footprint > scaled(model().l2.size(), 1.45) ? even_page_when_large_ : even_page_;
    const std::uint64_t pages_short = (even + period - ring.offset / probes::offset_step % period) % period;
    const double growth = 1 + 0.03 * static_cast<double>(pages_short);
    const Bytes footprint = round_up(scaled(ring.footprint, growth), ring.stride);
    for (Step& step : trial.steps) {
      if (Walk* const walk = std::get_if<Walk>(&step)) {
        walk->ring.footprint = footprint;
        walk->loads = static_cast<std::uint32_t>(std::ceil(growth * walk->loads));
      } else if (Stream* const stream = std::get_if<Stream>(&step);
                 stream != nullptr && stream->offset == ring.offset) {
        stream->size = footprint;
      }
    }
  }

  std::uint64_t even_page_;
  std::uint64_t even_page_when_large_;
};

Table table_with_even_pages(std::uint64_t near, std::uint64_t far) {
  GpuModel model = small();
  model.l2_partitions = 2;
  model.l2.hashed = false;  // or the simulator has uneven pages of its own
  model.memory = 32_MiB;
  UnevenGpu gpu{model, near, far};
  return analyse(probe(gpu, {.only = {"l2_all_sms"}}));
}

TEST(Pages, TheL2sCapacitiesAreTheSameWhereverMemoryStarts) {
  const Table even = table_with_even_pages(0, 0);
  for (const auto& [near, far] : {std::pair{4U, 4U}, {3U, 0U}, {0U, 3U}, {2U, 4U}}) {
    const Table table = table_with_even_pages(near, far);
    for (const char* name : {"l2.near_capacity", "l2.capacity", "l2.capacity_all_sms"})
      EXPECT_THAT(measured(table, name), close_to(measured(even, name), 0.04)) << name << ' ' << near << ' ' << far;
  }
}

}  // namespace
}  // namespace cacheprobe::sim

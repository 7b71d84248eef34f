#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "advice/explain/questions.hpp"
#include "advice/shared_memory/l1_beside_shared.hpp"
#include "experiments/nominal.hpp"
#include "experiments/sizes/carveouts.hpp"
#include "experiments/sizes/l1.hpp"

namespace cacheprobe::advice {
namespace {

using experiments::carveouts::l1_capacity;

// In whole KiB, since the edge of L1 is no sharper.
std::string l1_room(const Figure& capacity) {
  const double kib = (1_KiB).as_double();
  return with_unit(Figure::reported(Unit::bytes, std::round(capacity.value / kib) * kib));
}

std::string carveout_advice(Evidence& evidence) {
  const std::vector<Bytes>& carveouts = evidence.device().carveouts;
  if (carveouts.empty()) {
    return fmt::format(
        "Keep your tables within {}, whatever shared memory you use: on this GPU it is separate from L1.",
        l1_room(evidence[experiments::l1::cache.capacity()]));
  }
  const Figure most = evidence[l1_capacity(carveouts.front())];
  for (std::size_t i = carveouts.size() - 1; i > 0; --i) {
    const auto least = evidence.find(l1_capacity(carveouts[i]));
    if (!least) continue;
    if (compare(*least, most) >= 0) {
      return fmt::format("Keep your tables within {}: L1 does not shrink with a shared-memory carve-out of up to {}.",
                         l1_room(most), size_text(carveouts[i]));
    }
    return fmt::format(
        "Keep your tables within the part of L1 that is not carved out as shared memory: from {} at the smallest "
        "carve-out down to {} at a carve-out of {}.",
        l1_room(most), l1_room(*least), size_text(carveouts[i]));
  }
  throw Unknown{"L1 was measured at only one carve-out"};
}

std::string choice_of_carveout(Evidence& evidence) {
  const Device& device = evidence.device();
  if (device.carveouts.size() < 2) return "";
  const Bytes reserved = reserved_shared_per_block(device);
  const std::string rule = "The carve-out must hold the shared memory of all blocks resident on an SM";
  if (reserved == 0_B) return rule + ".";
  // The trap is a block that uses exactly a carve-out's size, so show one from the middle of the range.
  const std::size_t example = std::min(device.carveouts.size() / 2, device.carveouts.size() - 2);
  const Bytes granted = device.carveouts[example + 1];
  const auto left = evidence.find(l1_capacity(granted));
  return fmt::format(
      "{}, plus {} per block that the driver reserves. So one resident block that uses {} of shared memory needs the "
      "{} carve-out{}.",
      rule, size_text(reserved), size_text(device.carveouts[example]), size_text(granted),
      left ? ", which leaves " + l1_room(*left) + " of L1" : "");
}

std::string resizing(Evidence& evidence) {
  std::vector<std::string> settings;
  if (!evidence.device().carveouts.empty())
    settings.emplace_back("ask for a carve-out with cudaFuncAttributePreferredSharedMemoryCarveout");
  if (const auto most = evidence.find(experiments::nominal::max_set_aside)) {
    settings.push_back("reserve up to " + with_unit(*most) + " of L2 as a set-aside for persisting data");
  }
  if (settings.empty()) return "No cache of this GPU can be resized.";
  return fmt::format("You can {}; no other cache can be resized.", list_text(settings, "and"));
}

AnswerTable carveout_table(Evidence& evidence) {
  const Bytes reserved = reserved_shared_per_block(evidence.device());
  AnswerTable table{"L1 at each shared-memory carve-out", {"Carve-out", "Holds one block that uses", "L1 left"}};
  bool measured = false;
  for (const Bytes carveout : evidence.device().carveouts) {
    const auto left = evidence.find(l1_capacity(carveout));
    measured = measured || left.has_value();
    table.rows.push_back({size_text(carveout), carveout > reserved ? "up to " + size_text(carveout - reserved) : "none",
                          left ? l1_room(*left) : no_value});
  }
  return measured ? table : AnswerTable{};
}

}  // namespace

const Question carveout_question{
    .number = 9,
    .text = "Do my tables fit in L1 beside my shared memory? Can I resize a cache?",
    .advice = {"how much L1 is left beside shared memory", carveout_advice},
    .reasons = {{"which carve-out a kernel gets", choice_of_carveout}, {"what can be resized", resizing}},
    .table = carveout_table};

}  // namespace cacheprobe::advice

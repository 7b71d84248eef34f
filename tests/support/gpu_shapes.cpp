#include "tests/support/gpu_shapes.hpp"

#include <algorithm>
#include <stdexcept>

namespace cacheprobe::sim {
namespace {

GpuModel hopper() { return {.name = "hopper", .sms_between_gaps = 10}; }

// One partition, no L2 hints and no set-aside.
GpuModel before_ampere(const char* name, int major, int minor) {
  return {.name = name,
          .compute_major = major,
          .compute_minor = minor,
          .clock_mhz = 1530,
          .l2_partitions = 1,
          .l2_hints = false,
          .max_set_aside_ways = 0};
}

// Full size but for L2: two L1s an SM beside a fixed shared memory, and an L1.5 that is smaller than a bank.
GpuModel pascal() {
  GpuModel model = before_ampere("pascal", 6, 1);
  model.l1 = {.sets = 4, .ways = 48, .write_allocate = false};
  model.l1_copies = 2;
  model.carveouts = {};
  model.shared_per_sm = 96_KiB;
  model.constant_bank = 64_KiB;
  model.constant_groups = 6;
  model.l2 = {.sets = 288, .ways = 16, .hashed = true};
  model.latency = {.constant_l1 = 25, .constant_l15 = 92, .l1 = 82, .read_only = 82, .texture = 96, .l2 = 216};
  return model;
}

GpuModel volta() {
  GpuModel model = before_ampere("volta", 7, 0);
  model.l1 = {.sets = 4, .ways = 61, .replacement = Replacement::random};
  model.carveouts = {0_KiB, 2_KiB, 4_KiB, 8_KiB, 16_KiB, 24_KiB};
  model.shared_per_sm = 24_KiB;
  model.l2 = {.sets = 384, .ways = 16, .line = 64_B, .fetch = 64_B, .hashed = true};
  model.latency = {.constant_l1 = 27, .constant_l15 = 89, .l1 = 28, .read_only = 28, .l2 = 193, .dram = 210};
  return model;
}

// Its smallest carve-out is a third of the array.
GpuModel turing() {
  GpuModel model = before_ampere("turing", 7, 5);
  model.l1 = {.sets = 4, .ways = 29, .hashed = true};
  model.carveouts = {8_KiB, 16_KiB};
  model.shared_per_sm = 16_KiB;
  model.constant_l15 = {.sets = 23, .ways = 2, .line = 256_B, .sector = 64_B};
  model.l2 = {.sets = 352, .ways = 16, .line = 64_B, .fetch = 64_B, .hashed = true};
  model.latency = {.constant_l1 = 26, .constant_l15 = 92, .l1 = 32, .read_only = 32, .l2 = 188, .dram = 250};
  return model;
}

GpuModel a100() {
  GpuModel model{.name = "a100", .compute_major = 8, .sm_count = 14, .clock_mhz = 1410};
  model.l1.ways = 45;
  model.carveouts = {1_KiB, 2_KiB, 4_KiB, 8_KiB, 16_KiB, 20_KiB};
  model.shared_per_sm = 20_KiB;
  model.constant_l15.sets = 8;
  model.constant_l15.ways = 7;
  model.l2.sets = 160;
  model.default_set_aside_ways = 0;
  model.max_set_aside_ways = 12;
  model.latency = {.l1 = 33, .l2 = 208, .far_partition = 190, .dram = 260};
  return model;
}

GpuModel sm_86() {
  GpuModel model{.name = "sm_86", .compute_major = 8, .compute_minor = 6, .clock_mhz = 1740, .l2_partitions = 1};
  model.l1.ways = 29;
  model.carveouts = {1_KiB, 2_KiB, 4_KiB, 8_KiB, 12_KiB};
  model.shared_per_sm = 12_KiB;
  model.constant_l15.sets = 8;
  model.constant_l15.ways = 7;
  model.l2.sets = 96;
  model.default_set_aside_ways = 0;
  model.latency = {.l2 = 215, .dram = 255};
  return model;
}

// A very large L2 in one piece.
GpuModel ada() {
  GpuModel model = sm_86();
  model.name = "ada";
  model.compute_minor = 9;
  model.clock_mhz = 2520;
  model.l2.sets = 576;
  model.latency = {.l2 = 273, .dram = 300};
  return model;
}

GpuModel blackwell() {
  GpuModel model{.name = "blackwell", .compute_major = 10, .sm_count = 16, .sms_between_gaps = 6, .constant_groups = 4};
  model.l2.sets = 252;
  model.latency = {.l1 = 39, .read_only = 39, .l2 = 295, .far_partition = 380, .dram = 330};
  return model;
}

GpuModel four_sms() {
  GpuModel model = sm_86();
  model.name = "four_sms";
  model.compute_minor = 7;
  model.sm_count = 4;
  model.constant_groups = 1;
  model.l2.sets = 64;
  return model;
}

GpuModel mig_slice() {
  GpuModel model = a100();
  model.name = "mig_slice";
  model.mig_slice = true;
  model.sm_count = 6;
  model.constant_groups = 1;
  model.runs_kernels_together = false;
  model.l2.sets = 100;
  model.l2_partitions = 1;
  model.max_set_aside_ways = 0;
  return model;
}

}  // namespace

std::vector<GpuModel> named_shapes() {
  return {pascal(), volta(), turing(), a100(), sm_86(), ada(), hopper(), blackwell(), four_sms(), mig_slice()};
}

GpuModel shape(std::string_view name) {
  const std::vector<GpuModel> shapes = named_shapes();
  const auto found = std::ranges::find(shapes, name, &GpuModel::name);
  if (found == shapes.end()) throw std::invalid_argument("no shape is named " + std::string(name));
  return *found;
}

}  // namespace cacheprobe::sim

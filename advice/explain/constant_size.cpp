#include <fmt/format.h>

#include "advice/explain/broadcast.hpp"
#include "advice/explain/questions.hpp"
#include "cacheprobe/lookups.hpp"
#include "experiments/nominal.hpp"
#include "experiments/sizes/constant.hpp"
#include "experiments/sizes/constant_banks.hpp"

namespace cacheprobe::advice {
namespace {

namespace constant = experiments::constant;

std::string large_table_advice(Evidence& evidence) {
  const Figure plain = evidence[broadcast(large_table, Placement::global)];
  const Figure indexed = evidence[broadcast(large_table, Placement::constant)];
  const Figure uniform = evidence[broadcast(large_table, Placement::constant_uniform)];
  const std::string size = size_text(large_table.table);
  if (compare(plain, indexed) <= 0) {
    return fmt::format(
        "A {} table can stay in constant memory if all threads of a warp read the same address: it is then {}.", size,
        speed_against(indexed, plain, "plain loads from global memory"));
  }
  if (compare(plain, uniform) <= 0) {
    return fmt::format(
        "Put a {} table in constant memory only if the compiler can tell that its index is uniform: otherwise plain "
        "loads from global memory are {}.",
        size, speed(plain, indexed));
  }
  return fmt::format(
      "Do not put a {} table in constant memory if it is read at random. Plain loads from global memory are faster, "
      "even when all threads of a warp read the same address. They are {} as constant reads whose index the compiler "
      "knows to be uniform, and {} as other constant reads.",
      size, speed(plain, uniform), speed(plain, indexed));
}

std::string first_level(Evidence& evidence) {
  return fmt::format("The first-level constant cache holds {}.",
                     with_range(evidence.or_bound(constant::l1.capacity())));
}

std::string whole_bank(Evidence& evidence) {
  const Figure size = evidence.or_bound(constant::l15.capacity());
  const Figure bank = evidence[experiments::nominal::constant_bank];
  const bool bound = size.status == Status::at_least;
  if (compare(size, bank) < 0) {
    if (bound) throw Unknown{"the sweep ended at " + with_unit(size)};
    return fmt::format("Not all {} is cached at once: past the second level's {}, reads start to go to L2.",
                       with_unit(bank), with_unit(size));
  }
  if (!bound && size.interval.low < bank.value) {
    return fmt::format("All {} is at the edge of what the second level holds, so the last of it may come from L2.",
                       with_unit(bank));
  }
  return fmt::format("All {} can be cached, but only in the slower second level.", with_unit(bank));
}

std::string read_in_order(Evidence& evidence) {
  const auto against_plain = [&](const InOrder& rates) {
    return speed_against(evidence[rates.constant], evidence[rates.plain], "plain loads");
  };
  return fmt::format(
      "If the {} table is read in order with a uniform index, time your own kernel. In short runs of {} consecutive "
      "words, constant memory is {}. {} (see question {}).",
      size_text(large_table.table), loads_per_batch, against_plain(in_short_runs()),
      in_one_loop().known(evidence)
          ? "In one loop over the whole table, constant memory is " + against_plain(in_one_loop())
          : "A loop over the whole table was not timed",
      constant_choice_question.number);
}

AnswerTable constant_size_table(Evidence& evidence) {
  AnswerTable table{"The constant cache's two levels, and the whole GPU's lookup rate at one random address per warp",
                    {"What", "Measured"},
                    {{"First level: size", cell(evidence, constant::l1.capacity())},
                     {"First level: latency", cell(evidence, constant::l1.latency())},
                     {"Second level (L1.5): size", cell(evidence, constant::l15.capacity())},
                     {"Second level: latency", cell(evidence, constant::l15.latency())},
                     {"Second level: SMs that share it", cell(evidence, experiments::constant_banks::shared_by_sms)}}};
  for (const auto& pattern : {small_table, large_table}) {
    const auto add = [&](const char* what, Placement placement) {
      table.rows.push_back({size_text(pattern.table) + what, cell(evidence, broadcast(pattern, placement))});
    };
    add(", constant, index not known to be uniform", Placement::constant);
    add(", constant, uniform index", Placement::constant_uniform);
    add(", plain loads", Placement::global);
  }
  return table;
}

}  // namespace

const Question constant_size_question{.number = 1,
                                      .text = "How large is the constant cache? Is all 64 KiB cached?",
                                      .advice = {"where a large table belongs", large_table_advice},
                                      .reasons = {{"how large the first level is", first_level},
                                                  {"whether all constant memory is cached", whole_bank},
                                                  {"how it does on a table read in order", read_in_order}},
                                      .table = constant_size_table};

}  // namespace cacheprobe::advice

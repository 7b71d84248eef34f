#include <fmt/format.h>

#include "advice/explain/questions.hpp"
#include "experiments/placement/first_touch.hpp"
#include "experiments/sizes/constant.hpp"
#include "experiments/sizes/l1.hpp"

namespace cacheprobe::advice {
namespace {

namespace first_touch = experiments::first_touch;

Source constant_source(Evidence& evidence, const experiments::FigureFamily<Path>& state) {
  return source_of(evidence, evidence[state(Path::constant)], evidence[first_touch::warm(Path::constant)]);
}

const char* miss_target(Source source) { return source == Source::dram ? "DRAM" : "L2"; }

std::string warming_advice(Evidence& evidence) {
  const bool copy_fills = constant_source(evidence, first_touch::after_copy) == Source::sm;
  const bool survives_launch = constant_source(evidence, first_touch::after_launch) == Source::sm;
  if (survives_launch) {
    return fmt::format("Reuse the same constants from launch to launch: {} finds them in the constant cache.",
                       copy_fills ? "even the first kernel after a copy" : "every kernel but the first");
  }
  if (copy_fills) return "Expect a warm constant cache only in the first kernel after a copy: later ones start cold.";
  return "Do not try to warm the constant cache with a copy or an earlier kernel: the cache is cold at the start of "
         "every launch.";
}

std::string after_copy(Evidence& evidence) {
  const Source source = constant_source(evidence, first_touch::after_copy);
  if (source == Source::sm) return "cudaMemcpyToSymbol fills the constant cache.";
  return fmt::format(
      "cudaMemcpyToSymbol does not fill the constant cache, so the first read after the copy goes to {}.",
      miss_target(source));
}

std::string after_launch(Evidence& evidence) {
  const Source source = constant_source(evidence, first_touch::after_launch);
  if (source == Source::sm) return "What one kernel read stays cached for the next.";
  return fmt::format("After one kernel reads a constant, the next kernel gets it from {}.", miss_target(source));
}

std::string after_window(Evidence& evidence) {
  const Figure first = evidence[first_touch::after_window(Path::l1)];
  if (source_of(evidence, first, evidence[first_touch::warm(Path::l1)]) == Source::dram) {
    return "Persisting data is not cached before its first use: setting an access-policy window fetches nothing, so "
           "the first read goes to DRAM.";
  }
  if (compare(first, evidence[first_touch::evicted(Path::l1)]) >= 0)
    throw Unknown{"the data was cached even without a window"};
  return "Persisting data is cached before its first use, once an access-policy window is set.";
}

AnswerTable first_touch_table(Evidence& evidence) {
  const auto l1_size = evidence.find(experiments::l1::cache.capacity());
  const auto constant_size = evidence.find(experiments::constant::l1.capacity());
  AnswerTable table{"Cycles per read", {"Read", "Constant", "Plain load"}};
  if (l1_size) {
    table.caption +=
        " in a table of " + size_text(first_touch::table_size(evidence.device(), to_bytes(l1_size->value)));
  }
  const auto add = [&](const char* what, const experiments::FigureFamily<Path>& state) {
    table.rows.push_back({what, bare_cell(evidence, state(Path::constant)), bare_cell(evidence, state(Path::l1))});
  };
  add("First, after a copy from the host", first_touch::after_copy);
  add("First, after an earlier kernel read it", first_touch::after_launch);
  add("First, after eviction from L2", first_touch::evicted);
  add("First, after eviction, under a persisting window", first_touch::after_window);
  add("Second, in the same kernel", first_touch::warm);
  if (constant_size) {
    table.rows.push_back({"Second, in a smaller table of up to " + with_unit(*constant_size),
                          bare_cell(evidence, experiments::constant::l1.latency()),
                          bare_cell(evidence, experiments::l1::cache.latency())});
  }
  return table;
}

}  // namespace

const Question first_touch_question{.number = 3,
                                    .text =
                                        "Does cudaMemcpyToSymbol fill the constant cache? Do its contents survive from "
                                        "one launch to the next? Is persisting data cached before its first use?",
                                    .advice = {"whether the constant cache can be warmed", warming_advice},
                                    .reasons = {{"what a copy fills", after_copy},
                                                {"what survives a launch", after_launch},
                                                {"whether setting a window fetches anything", after_window}},
                                    .table = first_touch_table};

}  // namespace cacheprobe::advice

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "advice/explain/questions.hpp"
#include "experiments/throughput/dram_access.hpp"
#include "wording/text.hpp"

namespace cacheprobe::advice {
namespace {

namespace dram_access = experiments::dram_access;

int loads_per_thread(const Figure& bytes_in_flight, int threads, int width) {
  return static_cast<int>(std::ceil(bytes_in_flight.value / (std::max<double>(threads, warp_lanes) * width)));
}

std::string in_flight_advice(Evidence& evidence) {
  const Figure needed = evidence[dram_access::bytes_in_flight];
  const int threads = evidence.device().threads_per_sm / 2;
  const int loads = loads_per_thread(needed, threads, 16);
  return fmt::format(
      "Keep at least {} of loads in flight on each SM: at half occupancy ({} threads), that is {}.", with_unit(needed),
      number_text(threads),
      loads == 1 ? "one 16-byte load per thread" : fmt::format("{} independent 16-byte loads per thread", loads));
}

std::string what_counts(Evidence& evidence) {
  static_cast<void>(evidence[dram_access::bytes_in_flight]);
  return "That many bytes in flight reach " + percent_text(dram_access::saturated) +
         " of DRAM's bandwidth. Bytes in flight are the resident threads, times the width of a load, times the loads "
         "that each thread issues before it uses any of their results.";
}

std::string cost_of_a_stride(Evidence& evidence) {
  constexpr Bytes stride = 32_B;
  return fmt::format(
      "The loads must also be coalesced: if neighbouring lanes read addresses {} apart, 4-byte loads deliver only {}.",
      size_text(stride), with_unit(evidence[dram_access::strided_bandwidth(stride)]));
}

AnswerTable in_flight_table(Evidence& evidence) {
  AnswerTable table{
      "The fewest independent loads per thread that keep those bytes in flight. The number of bytes was measured with "
      "16-byte loads. With narrower loads, a thread may need a few more than are shown",
      {"Threads per SM", "4-byte loads", "8-byte loads", "16-byte loads"}};
  const std::optional<Figure> needed = evidence.find(dram_access::bytes_in_flight);
  if (!needed) return table;
  for (const int parts : {8, 4, 2, 1}) {
    const int threads = evidence.device().threads_per_sm / parts;
    std::vector<std::string>& row = table.rows.emplace_back(1, number_text(threads));
    for (const int width : {4, 8, 16}) row.push_back(std::to_string(loads_per_thread(*needed, threads, width)));
  }
  return table;
}

}  // namespace

const Question loads_in_flight_question{
    .number = 12,
    .text = "How many loads must I keep in flight to saturate DRAM?",
    .advice = {"how many bytes must be in flight", in_flight_advice},
    .reasons = {{"what they achieve", what_counts}, {"what a stride between lanes costs", cost_of_a_stride}},
    .table = in_flight_table};

}  // namespace cacheprobe::advice

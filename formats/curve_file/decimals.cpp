#include "formats/curve_file/decimals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/curve_file/fault.hpp"
#include "formats/curve_file/plausible.hpp"

namespace cacheprobe::curve_file {
namespace {

using Field = Reading Record::*;
using Rows = std::span<const Record>;

constexpr Mark point = &Reading::with_point;
constexpr Mark comma = &Reading::with_comma;

std::string_view name_of(Mark mark) { return mark == point ? "point" : "comma"; }

// The mark that passes a test, if just one does.
template <typename Test>
Mark only_one(Test passes) {
  const bool with_point = passes(point);
  if (with_point == passes(comma)) return nullptr;
  return with_point ? point : comma;
}

// The mark of the first cell that can be read one way only, such as "33,5".
Mark proven_mark(Rows rows, Field field) {
  for (const Record& row : rows) {
    if (const Mark mark = only_one([&](Mark tried) { return ((row.*field).*tried).has_value(); })) return mark;
  }
  return nullptr;
}

void require_readable(Rows rows, Field field, Mark mark) {
  const auto odd = std::ranges::find_if(rows, [&](const Record& row) { return !((row.*field).*mark); });
  if (odd == rows.end()) return;
  throw Fault(odd->line, fmt::format("the {} here is no number with a decimal {}; write all of a column one way",
                                     field == &Record::size ? "size" : "latency", name_of(mark)));
}

bool reads_two_ways(const Reading& reading) { return reading.with_point != reading.with_comma; }

Mark keeping_sizes_whole(Rows rows) {
  return only_one([&](Mark mark) {
    return std::ranges::all_of(rows, [&](const Record& row) { return std::fmod(*(row.size.*mark), 1) == 0; });
  });
}

Mark keeping_sizes_in_order(Rows rows) {
  return only_one([&](Mark mark) {
    return std::ranges::is_sorted(rows, {}, [&](const Record& row) { return *(row.size.*mark); });
  });
}

// Read the wrong way, "33.125" or "1,024" puts a latency a thousand times from the others, or from any cache's.
Mark plausible_for_latencies(Rows rows) {
  constexpr double slowest_first_level = 1'000;
  return only_one([&](Mark mark) {
    const auto latency = [&](const Record& row) { return *(row.latency.*mark); };
    const auto [fastest, slowest] = std::ranges::minmax(rows, {}, latency);
    return latency(fastest) < slowest_first_level && latency(slowest) < widest_latency_ratio * latency(fastest);
  });
}

Mark first_of(std::initializer_list<Mark> marks) {
  const auto* const found = std::ranges::find_if(marks, [](Mark mark) { return mark != nullptr; });
  return found == marks.end() ? nullptr : *found;
}

// For a column with no cell that proves its mark.
Mark infer(Rows rows, Field field, Mark likeliest, char delimiter) {
  const auto doubtful = std::ranges::find_if(rows, [&](const Record& row) { return reads_two_ways(row.*field); });
  if (doubtful == rows.end()) return point;
  if (likeliest != nullptr) return likeliest;
  const Reading& reading = (*doubtful).*field;
  // Where commas mark decimals, spreadsheets part cells with semicolons.
  const bool has_point = reading.with_point < reading.with_comma;
  if (delimiter == ',' || (has_point && delimiter != ';')) return point;
  throw Fault(doubtful->line,
              fmt::format("a number here could be {} or {}; say which with --decimal point or --decimal comma",
                          *reading.with_point, *reading.with_comma));
}

}  // namespace

Marks settle_marks(std::span<const Record> records, char delimiter, bool sizes_in_bytes, std::string_view hint) {
  const Mark asked = hint == "point" ? point : comma;
  const Marks proven = hint.empty() ? Marks{proven_mark(records, &Record::size), proven_mark(records, &Record::latency)}
                                    : Marks{asked, asked};
  require_readable(records, &Record::size, first_of({proven.size, point}));
  require_readable(records, &Record::latency, first_of({proven.latency, point}));

  Marks marks = proven;
  if (proven.size == nullptr) {
    const Mark likeliest = first_of(
        {sizes_in_bytes ? keeping_sizes_whole(records) : nullptr, keeping_sizes_in_order(records), proven.latency});
    marks.size = infer(records, &Record::size, likeliest, delimiter);
  }
  if (proven.latency == nullptr) {
    marks.latency =
        infer(records, &Record::latency, first_of({plausible_for_latencies(records), proven.size}), delimiter);
  }
  return marks;
}

}  // namespace cacheprobe::curve_file

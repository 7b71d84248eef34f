#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/curve_file/columns.hpp"
#include "formats/curve_file/sheet.hpp"

namespace cacheprobe::curve_file {

// A cell's number as a decimal point and as a decimal comma would have it, times any unit that the cell carries.
struct Reading {
  std::optional<double> with_point{};
  std::optional<double> with_comma{};
  bool has_unit = false;
};

struct Record {
  std::size_t line = 0;
  std::size_t series = 0;
  Reading size{};
  Reading latency{};
};

struct Records {
  std::vector<Record> rows{};
  std::vector<std::string> series{};  // their labels
  std::string latency_unit{};
  std::vector<std::string> notes{};
};

// Every row of figures in the text. A row that is neither that, blank, a comment nor a footer is a Fault.
Records read_records(std::string_view text, const Sheet& sheet, const Columns& columns);

}  // namespace cacheprobe::curve_file

#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "formats/curve_file/rows.hpp"

namespace cacheprobe::curve_file {

// The top of a file, split into cells: enough to tell how the whole is laid out.
struct Sheet {
  char delimiter = ',';
  std::vector<Row> preamble{};  // titles, comments and headings
  std::vector<Row> body{};      // the first rows of figures; never empty
  std::vector<bool> numeric{};  // for each column of the body, whether over a third of its cells are numbers
};

// Splits the text at whichever delimiter gives the most rows of figures.
Sheet survey(std::string_view text);

}  // namespace cacheprobe::curve_file

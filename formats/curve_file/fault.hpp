#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cacheprobe::curve_file {

// What is wrong with a file, before its name is put in front.
struct Fault : std::runtime_error {
  Fault(std::size_t at_line, const std::string& cause) : std::runtime_error(cause), line(at_line) {}

  std::size_t line;  // from 1; 0 if the fault is the whole file's
};

// A cell for a message: in quotes, and cut short if it is long.
inline std::string excerpt(std::string_view cell) {
  constexpr std::size_t longest = 40;
  return "'" + std::string{cell.substr(0, longest)} + (cell.size() > longest ? "...'" : "'");
}

}  // namespace cacheprobe::curve_file

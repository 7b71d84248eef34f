#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cacheprobe::plots {

// In pixels, as are all lengths of a drawing.
inline constexpr double font_size = 12;
inline constexpr double line_height = 15;

// An estimate that errs on the wide side, since the reader's machine chooses the font.
double text_width(std::string_view text);
double text_width(const std::vector<std::string>& lines);

// Legible, and cut with an ellipsis if wider than `width`.
std::string shortened(std::string_view text, double width);

// One line if it fits `width`, or else two, the second shortened.
std::vector<std::string> wrapped(std::string_view text, double width);

}  // namespace cacheprobe::plots

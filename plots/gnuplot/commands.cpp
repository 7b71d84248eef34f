#include "plots/gnuplot/commands.hpp"

#include <fmt/format.h>

#include "plots/gnuplot/gnuplot.hpp"
#include "wording/escape.hpp"

namespace cacheprobe::plots {

std::string gnuplot_string(std::string_view text) {
  constexpr std::string_view inert = " .,:()+-=/_";
  std::string result = "\"";
  for (const char letter : legible(text)) {
    const auto code = static_cast<unsigned char>(letter);
    const bool plain = code >= 0x80 || is_alphanumeric(letter) || inert.find(letter) != std::string_view::npos;
    // gnuplot reads four digits of an escape that starts with 0, so with three it would swallow a digit that follows.
    result += plain ? std::string(1, letter) : fmt::format("\\0{:03o}", code);
  }
  return result + '"';
}

std::string Canvas::at(Spot pixel) const {
  return fmt::format("screen {:.4f},{:.4f}", pixel.x / width_, 1 - pixel.y / height_);
}

std::string Canvas::margins(Spot top_left, Spot bottom_right) const {
  return fmt::format(
      "set lmargin at screen {:.4f}; set rmargin at screen {:.4f}\n"
      "set tmargin at screen {:.4f}; set bmargin at screen {:.4f}\n",
      top_left.x / width_, bottom_right.x / width_, 1 - top_left.y / height_, 1 - bottom_right.y / height_);
}

std::string Canvas::text(Spot pixel, std::string_view words, std::string_view options) const {
  return fmt::format("set label {} at {} {} front\n", gnuplot_string(words), at(pixel), options);
}

std::string line_options(const Style& style) {
  const std::string dashes = style.dashes.empty() ? "solid" : fmt::format("({})", style.dashes);
  return fmt::format("lc rgb '{}' lw {} dt {}", style.colour, style == crowd_style ? 0.8 : 1.5, dashes);
}

std::string marker_options(const Style& style) {
  return fmt::format("lc rgb '{}' pt {} ps {:.2f}", style.colour, style.marker.gnuplot_type,
                     0.7 * style.marker.scale());
}

}  // namespace cacheprobe::plots

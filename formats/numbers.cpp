#include "formats/numbers.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "cacheprobe/formats.hpp"
#include "cacheprobe/text.hpp"

namespace cacheprobe {
namespace {

constexpr int kept_digits = 6;
constexpr double least_without_decimals = 1e5;

// About three digits: what a reader can use.
std::string short_text(double value) {
  const double size = std::abs(value);
  return number_text(value, size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3);
}

}  // namespace

std::string exact_text(double number) { return number == 0 ? "0" : fmt::format("{}", number); }

double rounded(double number) {
  if (!(std::abs(number) < least_without_decimals)) return std::round(number);
  std::array<char, 32> digits{};
  const auto end = std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, kept_digits);
  std::from_chars(digits.begin(), end.ptr, number);
  return number;
}

Figure rounded(Figure figure) {
  for (double* number : {&figure.value, &figure.interval.low, &figure.interval.high}) {
    *number = figure.unit == Unit::bytes ? std::round(*number) : rounded(*number);
  }
  return figure;
}

std::string quantity_text(double value, Unit unit) {
  switch (unit) {
    case Unit::bytes:
      return (value < 0 ? "-" : "") + size_text(to_bytes(std::round(std::abs(value))));
    case Unit::share:
      return number_text(100 * value, 1) + "%";
    case Unit::count:
      return short_text(value);
    default:
      return fmt::format("{} {}", short_text(value), name_of(unit));
  }
}

std::string figure_text(const Figure& figure) {
  if (!figure.has_value()) return std::string(name_of(figure.status));
  return (figure.status == Status::at_least ? "at least " : "") + quantity_text(figure.value, figure.unit);
}

std::string interval_text(const Figure& figure) {
  if (figure.status != Status::measured) return "";
  return quantity_text(figure.interval.low, figure.unit) + " to " + quantity_text(figure.interval.high, figure.unit);
}

}  // namespace cacheprobe

#include <fmt/format.h>

#include <cmath>

#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

constexpr double loose_interval = 0.1;  // of a value: a tile sized by one less sure than this may well not fit

// About three digits: what a reader can use.
std::string short_text(double value) {
  const double size = std::abs(value);
  return number_text(value, size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3);
}

}  // namespace

std::string quantity_text(double value, Unit unit) {
  switch (unit) {
    case Unit::bytes:
      return (value < 0 ? "-" : "") + size_text(to_bytes(std::round(std::abs(value))));
    case Unit::share:
      return number_text(100 * value, 1) + "%";
    case Unit::count:
      return short_text(value);
    case Unit::mask:
      return fmt::format("0x{:X}", std::llround(value));
    default:
      return fmt::format("{} {}", short_text(value), name_of(unit));
  }
}

std::string figure_text(const Figure& figure) {
  if (!figure.has_value()) return std::string(name_of(figure.status));
  const std::string_view lead = figure.status == Status::at_least ? "at least "
                                : has_warning(figure)             ? warning_mark
                                                                  : "";
  return std::string(lead) + quantity_text(figure.value, figure.unit);
}

std::string interval_text(const Figure& figure) {
  if (figure.status != Status::measured) return "";
  return quantity_text(figure.interval.low, figure.unit) + " to " + quantity_text(figure.interval.high, figure.unit);
}

std::string figure_note(const Figure& figure) {
  if (figure.status == Status::measured)
    return interval_text(figure) + (has_warning(figure) ? "; " + figure.reason : "");
  return figure.status == Status::reported && figure.reason.empty() ? "reported by the driver" : figure.reason;
}

bool is_loose(const Figure& figure) {
  return figure.status == Status::measured &&
         figure.interval.high - figure.interval.low > loose_interval * figure.value;
}

}  // namespace cacheprobe

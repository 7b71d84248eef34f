#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace cacheprobe::cli {

// None unless the whole of an option's value is such a number.
template <typename Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional{number} : std::nullopt;
}

}  // namespace cacheprobe::cli

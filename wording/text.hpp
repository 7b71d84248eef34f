#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "cacheprobe/units.hpp"

namespace cacheprobe {

// A number for a sentence: at most `decimals` places, no trailing zeros, the same in any locale.
inline std::string number_text(double value, int decimals = 0) {
  std::array<char, 400> digits{};  // holds the largest double in full
  const auto end = std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, decimals);
  std::string text(digits.begin(), end.ptr);
  if (text.find('.') != std::string::npos) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
  }
  return text;
}

// "64 B", "241 KiB", "31.25 MiB".
inline std::string size_text(Bytes size) {
  constexpr std::array units{" B", " KiB", " MiB", " GiB", " TiB"};
  double value = size.as_double();
  std::size_t unit = 0;
  for (; value >= 1024 && unit + 1 < units.size(); ++unit) value /= 1024;
  return number_text(value, value >= 100 ? 1 : 2) + units.at(unit);
}

inline std::string percent_text(double share) { return number_text(100 * share) + "%"; }

// ASCII letters alone, whatever the locale.
inline std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

// With `to` in the place of every `from`, which is not empty.
inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text, 0, at).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

// Lines, or the items of a list. Nothing follows a final `separator`.
inline std::vector<std::string> parts_of(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start < text.size(); start += parts.back().size() + 1) {
    parts.emplace_back(text.substr(start, text.find(separator, start) - start));
  }
  return parts;
}

// Unless it starts with a name from code, such as hitRatio.
inline std::string capitalised(std::string text) {
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
  const bool plain_word = end == std::string::npos || text[end] == ' ';
  if (plain_word && !text.empty() && text.front() >= 'a' && text.front() <= 'z') text.front() += 'A' - 'a';
  return text;
}

}  // namespace cacheprobe

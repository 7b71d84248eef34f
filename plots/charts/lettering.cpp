#include "plots/charts/lettering.hpp"

#include <algorithm>

#include "wording/escape.hpp"

namespace cacheprobe::plots {
namespace {

// In ems: between Arial's and those of DejaVu Sans, the usual stand-in for it.
double byte_width(char byte) {
  const auto among = [byte](std::string_view letters) { return letters.find(byte) != std::string_view::npos; };
  if (continues_character(byte)) return 0;
  if (static_cast<unsigned char>(byte) >= 0x80 || among("MWmw@%")) return 0.95;
  if (among(" .,:;'|!ijlI")) return 0.3;
  if (among("frt()[]-/")) return 0.38;
  return byte >= 'A' && byte <= 'Z' ? 0.71 : 0.6;
}

std::size_t bytes_within(std::string_view text, double width) {
  double used = 0;
  const auto* past =
      std::ranges::find_if(text, [&](char byte) { return (used += font_size * byte_width(byte)) > width; });
  return static_cast<std::size_t>(past - text.begin());
}

}  // namespace

double text_width(std::string_view text) {
  double ems = 0;
  for (const char byte : text) ems += byte_width(byte);
  return font_size * ems;
}

double text_width(const std::vector<std::string>& lines) {
  double widest = 0;
  for (const std::string& line : lines) widest = std::max(widest, text_width(line));
  return widest;
}

std::string shortened(std::string_view text, double width) {
  std::string whole = legible(text);
  if (text_width(whole) <= width) return whole;
  return whole.substr(0, bytes_within(whole, width - text_width("…"))) + "…";
}

std::vector<std::string> wrapped(std::string_view text, double width) {
  const std::string whole = legible(text);
  const std::size_t fitting = bytes_within(whole, width);
  if (fitting == whole.size()) return {whole};
  const std::size_t space = whole.rfind(' ', fitting);
  if (space == std::string::npos) return {whole.substr(0, fitting), shortened(whole.substr(fitting), width)};
  return {whole.substr(0, space), shortened(whole.substr(space + 1), width)};
}

}  // namespace cacheprobe::plots

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "cacheprobe/errors.hpp"
#include "formats/print/table/table.hpp"
#include "formats/print/text/numbers.hpp"
#include "wording/escape.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

// C++20's keywords, and the standard library's namespace.
constexpr std::string_view reserved_in_cpp =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int"
    " long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast std struct switch template"
    " this thread_local throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t"
    " while xor xor_eq ";

// Whether a program may declare a namespace of this name: "h100", or "gpus::h100".
bool is_namespace_name(std::string_view name) {
  const auto is_free = [](const std::string& word) {
    return reserved_in_cpp.find(' ' + word + ' ') == std::string::npos;
  };
  return RE2::FullMatch(std::string{name}, R"([A-Za-z_]\w*(::[A-Za-z_]\w*)*)") &&
         std::ranges::all_of(parts_of(name, ':'), is_free);
}

// "l1.capacity" gives l1_capacity. Every figure's name has a dot, so none gives a keyword.
std::string identifier(std::string name) {
  static const RE2 punctuation("[^[:alnum:]]+", RE2::Latin1);
  RE2::GlobalReplace(&name, punctuation, "_");
  name.erase(0, name.find_first_not_of('_'));
  return name.empty() || name[0] <= '9' ? "figure_" + name : name;
}

// The type follows from the unit, not from this GPU's value, so that code compiles alike with any card's header. A
// count is the exception: sizing an array needs an integer, and a few counts are ratios.
std::string_view type_of(const Figure& figure) {
  const bool whole = figure.unit == Unit::count && figure.value == std::floor(figure.value);
  return figure.unit == Unit::bytes || figure.unit == Unit::mask || whole ? "long long" : "double";
}

// A reason may come from a file, so it is quoted: bare, it could end the comment or swallow the next line.
std::string remark(const Figure& figure) {
  const std::string unit(name_of(figure.unit));
  if (figure.status == Status::reported) {
    return unit + ", " + (figure.reason.empty() ? "as the driver reports" : cpp_literal(figure.reason));
  }
  if (figure.status == Status::at_least) return unit + ", a lower bound";
  return fmt::format("{}, {} to {}{}", unit, exact_text(figure.interval.low), exact_text(figure.interval.high),
                     has_warning(figure) ? "; caution: " + cpp_literal(figure.reason) : "");
}

std::string line_for(const std::string& constant, const Figure& figure) {
  if (figure.has_value()) {
    return fmt::format("inline constexpr {} {} = {};  // {}\n", type_of(figure), constant, exact_text(figure.value),
                       remark(figure));
  }
  return fmt::format("// {} is {}\n", constant, name_of(figure.status));
}

// Code that was written while a figure was only a bound still compiles once the figure is measured.
std::string lower_bounds(const Table& table, std::set<std::string>& taken) {
  std::string lines;
  for (const auto& [name, exact] : table.figures) {
    const std::string constant = identifier(name + ".at_least");
    if (exact.status != Status::measured || !taken.insert(constant).second) continue;
    Figure bound = rounded(exact);
    bound.value = bound.interval.low;
    lines += fmt::format("inline constexpr {} {} = {};\n", type_of(bound), constant, exact_text(bound.value));
  }
  return lines.empty() ? "" : "\n// A measured figure is also a lower bound: the low end of its interval.\n" + lines;
}

}  // namespace

std::string table_header(const Table& table, std::string_view name_space) {
  if (!is_namespace_name(name_space)) {
    throw InputError(
        fmt::format("'{}' cannot name a C++ namespace; use a name such as h100 or gpus::h100", name_space));
  }
  const Device& device = table.device;
  std::string result = fmt::format(
      "// Written by `cacheprobe table --format header`. A figure with no value has no constant, and a lower bound's\n"
      "// name ends in _at_least, so code that needs either as a measured figure does not compile.\n"
      "#pragma once\n\n"
      "namespace {} {{\n\n"
      "inline constexpr char name[] = {};\n"
      "inline constexpr int compute_major = {};\n"
      "inline constexpr int compute_minor = {};\n"
      "inline constexpr int sm_count = {};\n"
      "inline constexpr bool mig_slice = {};\n\n",
      name_space, cpp_literal(device.name), device.compute_major, device.compute_minor, device.sm_count(),
      device.mig_slice);
  std::set<std::string> taken{"name", "compute_major", "compute_minor", "sm_count", "mig_slice"};
  for (const auto& [name, exact] : table.figures) {
    const Figure figure = rounded(exact);
    std::string constant = identifier(figure.status == Status::at_least ? name + ".at_least" : name);
    while (!taken.insert(constant).second) constant += 'x';  // names that differ only in punctuation
    result += line_for(constant, figure);
  }
  result += lower_bounds(table, taken);
  return result + fmt::format("\n}}  // namespace {}\n", name_space);
}

}  // namespace cacheprobe

// What a column leaves unsaid: whether "1,024" is a thousand or one, and what a size with no unit stands for.
#include "formats/print/text/sizes.hpp"
#include "formats/read/curve_file/stages.hpp"

namespace cacheprobe::sheets {
namespace {

constexpr double slowest_first_level = 1'000;  // read the wrong way, "33.125" is beyond it
constexpr double surely_bytes = 0x1p25;        // in KiB this would be more memory than a sweep covers
constexpr double widest_size_step = 64;        // from one size of a sweep to the next
constexpr double largest_logarithm = 64;       // of any size, whatever its heading says

using Values = std::vector<double>;

// The sampled numbers of some columns, read with either mark.
struct BothWays {
  BothWays(const Sheet& sheet, std::size_t first, std::size_t last) {
    for (const Row& row : sheet.sample) {
      for (std::size_t column = first; column <= last && column < row.cells.size(); ++column) {
        const auto point = read_number(row.cells[column], "."), comma = read_number(row.cells[column], ",");
        have_units |= !(point ? point : comma).value_or(Number{}).unit.empty();
        if (point) with_point.push_back(point->value);
        if (comma) with_comma.push_back(comma->value);
        if (!point != !comma && proven.empty()) proven = point ? "." : ",";
      }
    }
  }

  // Unless it is proven, the mark that alone passes a test, or none.
  [[nodiscard]] Marks by(bool (*passes)(const Values&)) const {
    if (!proven.empty() || with_point == with_comma || passes(with_point) == passes(with_comma)) return proven;
    return passes(with_point) ? "." : ",";
  }

  // The first of `marks`, or else the usual one. Where commas mark decimals, spreadsheets part cells with semicolons.
  [[nodiscard]] Marks settle(std::initializer_list<Marks> marks, const Sheet& sheet) const {
    if (const auto* const first = std::ranges::find_if_not(marks, &Marks::empty); first != marks.end()) return *first;
    const auto [a, b] = std::ranges::mismatch(with_point, with_comma);
    if (a == with_point.end() || sheet.delimiter == ',' || (*a < *b && sheet.delimiter != ';')) return ".";
    fail(sheet.first_line(), "a number could be {} or {}; say which with --decimal point or --decimal comma", *a, *b);
  }

  Values with_point, with_comma;
  bool have_units = false;
  Marks proven;  // by the first cell that can be read one way only, such as "33,5"
};

}  // namespace

std::pair<Marks, Marks> Reading::settle_marks() const {
  if (sheet.json || hints.decimal == "point") return {".", "."};
  if (hints.decimal == "comma") return {",", ","};
  if (!hints.decimal.empty()) throw InputError("--decimal " + excerpt(hints.decimal) + " is neither point nor comma");
  const BothWays sizes(sheet, columns.size, columns.size);
  const BothWays latencies(sheet, columns.latency, columns.timed_loads ? most_columns : columns.latency);
  const auto in_order = [](const Values& values) { return std::ranges::is_sorted(values); };
  const auto plausible = [](const Values& values) {
    const auto [fastest, slowest] = std::ranges::minmax(values);
    return fastest < slowest_first_level && slowest < widest_latency_ratio * fastest;
  };
  const auto unit = hints.size_unit.empty() ? size_unit_in(sheet.headings[columns.size]) : size_unit(hints.size_unit);
  const bool in_bytes = unit.value_or(1_B) == 1_B && !sizes.have_units;
  return {sizes.settle({in_bytes ? sizes.by(all_whole) : "", sizes.by(in_order), latencies.proven}, sheet),
          latencies.settle({latencies.by(plausible), sizes.proven}, sheet)};
}

std::optional<Bytes> Reading::unit_of_bare_sizes() const {
  Values bare, with_units{INFINITY};
  for (const Record& record : records) (record.bare_size ? bare : with_units).push_back(record.size);
  const auto hinted = read_number(hints.size_unit) ? parse_size(hints.size_unit) : size_unit(hints.size_unit);
  if (!hints.size_unit.empty() && hinted.value_or(0_B) == 0_B) {
    throw InputError("--size-unit " + excerpt(hints.size_unit) + " is no unit; use B, KiB, MiB, or a size such as 4B");
  }
  if (bare.empty()) return 1_B;
  const auto [least, most] = std::ranges::minmax(bare);
  const std::string& heading = sheet.headings[columns.size];
  const auto refuse = [&](std::string_view why) {
    fail(sheet.first_line(), "{}{}", sheet.describe(columns.size), why);
  };
  if (names_a_logarithm(heading) && most < largest_logarithm) refuse(" holds logarithms; add a column of sizes");
  if (hinted) return hinted;
  if (names_a_count(heading)) refuse(" counts other things; give the size of one, as in --size-unit 4B");
  if (size_unit_in(heading) || columns.from_mt4g) return size_unit_in(heading);

  const auto names_a_unit = [&](const Row& row) {  // in a title, a setting, or headings that could not be told apart
    if (sheet.json) return std::ranges::any_of(row.cells, [](const auto& cell) { return size_unit(cell) > 1_B; });
    const bool told_apart = !heading.empty() && row.cell(columns.size) == heading;
    return size_unit_in(told_apart ? sheet.headings[columns.latency] : row.line.text) > 1_B;
  };
  const bool starts_in_bytes = least >= plainly_bytes.low && most >= plainly_bytes.high && all_whole(bare);
  const bool said = std::ranges::any_of(sheet.preamble, names_a_unit) || (sheet.json && names_a_unit(sheet.sample[0]));
  const bool plain = most >= surely_bytes || (starts_in_bytes && !said);
  // "256, 512, 1K" starts in bytes; "256, 512, 1 MiB" does not.
  if (with_units.size() > 1 ? std::ranges::min(with_units) > widest_size_step * most : !plain) {
    refuse(fmt::format(" has sizes of {} to {} with no unit; give --size-unit B, KiB or MiB", least, most));
  }
  return std::nullopt;
}

}  // namespace cacheprobe::sheets

// Indices are a NumPy array or text. Text is columns of a table, or a list in which every number is one.
#include "formats/read/indices/indices.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "cacheprobe/errors.hpp"
#include "formats/read/sheet/sheet.hpp"
#include "formats/store/files/files.hpp"

namespace cacheprobe {
namespace sheets {
namespace {

constexpr std::size_t judged_text = 128 * 1024;  // enough to judge a table by, and too little for `most_columns`
constexpr std::size_t most_title_numbers = 2;    // in a row: a title may give a count or a shape, and more is data
constexpr double widest_column_ratio = 4;  // columns of indices reach much the same height; lanes or steps stay lower
constexpr std::size_t widest_table = 15;   // a wider one is a row for each warp or so

constexpr const char* too_many = "it holds more than the limit of 100 million indices; save a part of them";

// Takes a file's numbers in turn, and throws a Fault at the first that is no index of the table.
struct IndexSink {
  double elements = 0;
  std::vector<std::uint32_t> indices{};

  void add(double number, std::size_t line) {
    const auto index = [&] {
      return fmt::format("the index {} at position {} (counting from 0)", number, indices.size());
    };
    if (indices.size() == most_indices) throw Fault{0, too_many};
    if (number < 0) fail(line, "{} is negative; leave out the lookups that do not happen", index());
    if (number != std::floor(number)) fail(line, "{} is not a whole number", index());
    if (number >= elements) {
      fail(line, "{} is beyond the table's {} elements; check --table and --element, and that the file counts from 0",
           index(), elements);
    }
    indices.push_back(static_cast<std::uint32_t>(number));
  }
};

[[noreturn]] void refuse_npy(std::string_view cause) {
  fail(0, "{}; save it with numpy.save(FILE, indices.astype(numpy.uint32).ravel())", cause);
}

std::string_view take_bytes(std::string_view& bytes, std::size_t size) {
  if (size > bytes.size()) refuse_npy("it ends before its array does");
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

// `kind` is NumPy's: i, u or f. Every host that CUDA runs on is little-endian.
double take_number(std::string_view& bytes, char kind, std::size_t width, bool big_endian = false) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, take_bytes(bytes, width).data(), width);
  const std::size_t unused = 64 - (8 * width);
  if (big_endian) bits = __builtin_bswap64(bits) >> unused;
  if (kind == 'u') return static_cast<double>(bits);
  if (kind == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);  // keeps its sign
  return width == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

// NumPy's .npy format: a magic string, a version, a header that is a Python dictionary, and the array's bytes.
void read_npy(std::string_view bytes, IndexSink& sink) {
  const bool first_version = take_bytes(bytes, 8)[6] == 1;
  const auto length = static_cast<std::size_t>(take_number(bytes, 'u', first_version ? 2 : 4));
  const std::string header{take_bytes(bytes, length)};
  std::string order, type, shape;
  RE2::PartialMatch(header, R"(descr'\s*:\s*'(.)([iu][1248]|f[48])')", &order, &type);
  if (type.empty()) refuse_npy("its array does not hold integers");
  if (!RE2::PartialMatch(header, R"(shape'\s*:\s*\((.{0,200}?)\))", &shape)) refuse_npy("its header lacks a shape");
  double count = 1;
  int long_axes = 0;
  re2::StringPiece axes(shape);
  double axis = 0;
  while (RE2::FindAndConsume(&axes, R"((\d+))", &axis)) {
    count *= axis;
    long_axes += axis > 1 ? 1 : 0;
  }
  if (long_axes > 1 && RE2::PartialMatch(header, R"(fortran_order'\s*:\s*True)")) {
    refuse_npy("its array is in Fortran order, so it is unclear which indices are consecutive");
  }
  if (count > most_indices) throw Fault{0, too_many};
  const std::size_t width = std::stoul(type.substr(1));
  sink.indices.reserve(bytes.size() / width);
  const auto total = static_cast<std::size_t>(count);
  while (sink.indices.size() < total) sink.add(take_number(bytes, type[0], width, order[0] == '>'), 0);
}

void add_index(std::string_view cell, std::size_t line, IndexSink& sink) {
  const auto number = read_number(cell);
  if (!number || !number->unit.empty()) fail(line, "{} is not a whole number", excerpt(cell));
  const auto with_comma = cell.ends_with(".000") || cell.ends_with(",000") ? read_number(cell, ",") : number;
  if (with_comma && with_comma->value != number->value) {
    fail(line, "{} may have a thousands separator; write the numbers with none", excerpt(cell));
  }
  sink.add(number->value, line);
}

// Lines that start with a word may come first, and # starts a comment. Returns the most numbers on a line.
std::size_t read_list(Lines lines, IndexSink& sink) {
  std::size_t widest = 0;
  const auto separates = [](char letter) { return !is_digit(letter) && std::strchr(" \t,;|\"'", letter) != nullptr; };
  while (!lines.text.empty()) {
    const auto [text, line] = lines.take();
    const char* const end = std::ranges::find(text, '#');
    bool title = false;
    std::size_t words = 0, in_a_row = 0;
    for (const char* next = text.begin(); (next = std::find_if_not(next, end, separates)) != end; ++words) {
      const std::string_view word{next, std::find_if(next, end, separates)};
      next = word.end();
      title |= words == 0 && sink.indices.empty() && !is_digit(word[0]) && !read_number(word) && word != "nan";
      if (title) {
        in_a_row = read_number(word) ? in_a_row + 1 : 0;  // the first line of "x = [1, 2, 3," must not be lost
        if (in_a_row <= most_title_numbers) continue;
        fail(line, "it starts with a word but goes on with numbers; delete the word, or put # first to skip the line");
      }
      const bool thousands = words > 0 && word.size() == 3 && word[0] == '0' && is_digit(word[1]);  // "1,024"
      if (thousands) fail(line, "write the numbers with no thousands separator");
      add_index(word, line, sink);
      widest = std::max(widest, words + 1);
    }
  }
  return widest;
}

// A data frame heads its columns 0, 1, 2 and so on, with no heading above its row labels.
bool starts_with_labels(const Sheet& sheet) {
  const Texts& first = sheet.sample[0].cells;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] != std::to_string(i)) return false;
  }
  if (sheet.sample.size() < 2 || !sheet.preamble.empty()) return false;
  const Row& next = sheet.sample[1];
  return next.cells.size() == first.size() + 1 || (first.size() > 3 && next.cell(0) != std::to_string(first.size()));
}

// Whether the columns hold different things, and not just a list in rows.
bool is_table(const Sheet& sheet) {
  const Positions numeric = sheet.numeric_columns();
  if (numeric.empty() || sheet.headings.size() < 2) return false;
  const bool headed = std::ranges::any_of(sheet.headings, [](const std::string& name) { return !name.empty(); });
  const auto has_corner = [](const Row& row) { return !row.comment && row.cell(0).empty(); };
  if (headed || std::ranges::any_of(sheet.preamble, has_corner) || starts_with_labels(sheet)) return true;
  if (sheet.sample.size() < 2) return false;
  const auto width = static_cast<double>(numeric.size() - 1);  // a row's label may be the position of its first index
  const auto jumps = [&](double a, double b) { return b != 0 && b != a && b != a + 1 && b != a + width; };
  const std::vector<double>& first = sheet.values[numeric[0]];
  if (numeric.size() < 3 || std::ranges::adjacent_find(first, jumps) == first.end()) return true;
  const auto height = [&](std::size_t column) { return std::ranges::max(sheet.values[column]); };
  const auto [lowest, highest] = std::ranges::minmax(numeric, {}, height);
  return numeric.size() <= widest_table && height(highest) > widest_column_ratio * height(lowest);
}

void read_columns(const Sheet& sheet, const std::string& name, IndexSink& sink) {
  if (sheet.sample.empty()) return;
  Positions columns = sheet.numeric_columns();
  if (const auto range = range_in(name)) {
    std::erase_if(columns, [&](std::size_t i) { return i + 1 < range->first || i >= range->second; });
  } else if (!name.empty() && name != "all") {
    columns = {*sheet.named("--indices-column", name, true)};
  } else if (name.empty() && columns.size() > 1) {
    fail(sheet.first_line(), "several columns could be the indices: {}; give --indices-column one, a range, or all",
         sheet.listed(columns));
  }
  bool under_headings = false;
  for (const Row& row : sheet.preamble) {  // a damaged first row looks like a title
    const bool figures = !row.comment && std::ranges::any_of(row.cells, [](auto& cell) { return !!read_number(cell); });
    if (under_headings && figures) fail(row.line.number, "a cell here is no number; correct or remove the row");
    under_headings |= row.cells == sheet.headings;
  }
  const std::size_t labels = starts_with_labels(sheet) ? sheet.first_line() : 0;
  sheet.each_row([&](const Row& row) {
    for (const std::size_t i : columns) {
      const bool absent = sheet.json ? row.cell(i).empty() : i > columns[0] && i >= row.cells.size();
      if (!absent && (sheet.json || row.line.number != labels)) add_index(row.cell(i), row.line.number, sink);
    }
  });
}

void read_index_text(std::string text, const std::string& column, Sheet& sheet, IndexSink& sink) {
  if (text.find("\":") != text.npos) sheet = json_sheet(text).value_or(Sheet{});  // with no keys, it is a plain list
  if (sheet.json) return read_columns(sheet, column, sink);
  const bool printed = text.starts_with("tensor([") || text.starts_with("array([");  // by Python, with a dtype after it
  if (printed) text.erase(std::min(text.rfind(']'), text.size())).erase(0, text.find('['));
  std::ranges::replace_if(text, [](char letter) { return !is_digit(letter) && std::strchr("[](){}", letter); }, ' ');
  const std::size_t judged = text.size() <= judged_text ? text.size() : text.rfind('\n', judged_text) + 1;
  sheet = delimited_sheet({std::string_view{text}.substr(0, judged)}, 1);
  sheet.rest = Lines{text}.from(sheet.rest.number);
  if (column.empty() ? is_table(sheet) : column != "all") return read_columns(sheet, column, sink);
  if (read_list({text}, sink) != 2 || sink.indices.size() == 2 || column == "all") return;  // "1,234" may be one
  fail(0, "some lines have two numbers; write them with no thousands separator, or give --indices-column all");
}

}  // namespace
}  // namespace sheets

std::vector<std::uint32_t> load_indices(const std::string& file, std::uint64_t elements, const std::string& column) {
  using namespace sheets;
  std::string bytes = read_file(file, 3_GiB);  // room for the most that numpy.savetxt writes
  IndexSink sink{static_cast<double>(elements)};
  Sheet sheet;
  try {
    const bool npy = bytes.starts_with("\x93NUMPY");
    if (npy && !column.empty() && column != "all") fail(0, "--indices-column is for text; save just that column");
    npy ? read_npy(bytes, sink) : read_index_text(plain_text(std::move(bytes)), column, sheet, sink);
    if (sink.indices.empty()) fail(0, "it holds no index; give a .npy file, or whole numbers as text");
  } catch (const Fault& fault) {
    throw InputError{fmt::format("{}: {}{}", file, sheet.place(fault), fault.cause)};
  }
  return std::move(sink.indices);
}

}  // namespace cacheprobe

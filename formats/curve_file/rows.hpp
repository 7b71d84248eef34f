#pragma once

#include <csv.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cacheprobe::curve_file {

struct Row {
  std::size_t line = 0;     // where it starts, from 1
  std::string_view text{};  // that line, less any comment mark
  bool comment = false;
  std::vector<std::string> cells{};  // without the empty ones at the end

  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells.size() ? std::string_view{cells[column]} : std::string_view{};
  }
};

// Takes the first line off `text`, whichever way it ends.
std::string_view take_line(std::string_view& text);

// The rows of a text that hold something, one at a time. A space as the delimiter stands for any run of blanks, and
// keeps "32 KiB" in one cell.
class RowReader {
 public:
  RowReader(std::string_view text, char delimiter);
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader();

  std::optional<Row> next();

 private:
  static void add_cell(void* bytes, std::size_t length, void* reader);
  static void end_row(int terminator, void* reader);
  void feed(std::string_view line);

  std::string_view unread_;
  char delimiter_;
  csv_parser parser_{};
  std::size_t lines_read_ = 0;
  Row row_{};
  bool row_ended_ = false;
};

}  // namespace cacheprobe::curve_file

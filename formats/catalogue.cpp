#include "cacheprobe/catalogue.hpp"

#include <algorithm>

#include "cacheprobe/formats.hpp"

namespace cacheprobe {

namespace fs = std::filesystem;

std::vector<std::string> catalogue_gpus(const fs::path& catalogue) {
  std::vector<std::string> names;
  if (!fs::is_directory(catalogue)) return names;
  for (const fs::directory_entry& entry : fs::directory_iterator(catalogue)) {
    if (fs::is_regular_file(entry.path() / run_file_name)) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

void write_tables(const Table& table, const fs::path& folder) {
  write_file(folder / "table.json", render(table, Format::json));
  write_file(folder / "table.csv", render(table, Format::csv));
  write_file(folder / "table.md", render(table, Format::markdown));
}

}  // namespace cacheprobe

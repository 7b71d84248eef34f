#include "formats/store/files/manifest.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "analysis/transformed.hpp"
#include "formats/store/files/checksum.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

namespace fs = std::filesystem;

bool can_be_listed(const fs::path& name) {
  const auto is_plain = [](const fs::path& part) { return !part.empty() && part != "." && part != ".."; };
  return name.is_relative() && std::ranges::all_of(name, is_plain) &&
         name.native().find_first_of(std::string_view("\n\0", 2)) == std::string::npos;
}

}  // namespace

Manifest::Manifest(std::string_view text) {
  static const RE2 entry{R"(([0-9a-f]{16})  (.+?)\r?)", RE2::Latin1};
  std::uint64_t sum = 0;
  for (std::string name; const std::string& line : parts_of(text, '\n')) {
    if (RE2::FullMatch(line, entry, RE2::Hex(&sum), &name) && can_be_listed(name)) checksums_[name].insert(sum);
  }
}

bool Manifest::matches(const fs::path& name, std::string_view content) const {
  const auto listed = checksums_.find(name);
  if (listed == checksums_.end()) return false;
  const auto has = [&](std::string_view text) { return listed->second.contains(checksum<std::uint64_t>(text)); };
  // git may have changed the line endings, which is nobody's work.
  return has(content) || has(replaced(content, "\r\n", "\n"));
}

std::vector<fs::path> Manifest::names() const {
  return transformed(checksums_, [](const auto& entry) { return entry.first; });
}

std::string Manifest::text() const {
  std::string text =
      "# What cacheprobe wrote here. It replaces a file only while the file has this checksum (FNV-1a).\n";
  for (const auto& [name, sums] : checksums_) {
    for (const std::uint64_t sum : sums) text += fmt::format("{:016x}  {}\n", sum, name.string());
  }
  return text;
}

void Manifest::record(const fs::path& name, std::string_view content) {
  if (can_be_listed(name)) checksums_[name] = {checksum<std::uint64_t>(content)};
}

void Manifest::merge(const Manifest& other) {
  for (const auto& [name, sums] : other.checksums_) checksums_[name].insert(sums.begin(), sums.end());
}

}  // namespace cacheprobe

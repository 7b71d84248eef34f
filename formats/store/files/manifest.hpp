#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cacheprobe {

inline constexpr const char* manifest_file_name = ".cacheprobe-manifest";

// The checksums of what cacheprobe wrote in a folder, by relative path. Only a file that matches is cacheprobe's.
class Manifest {
 public:
  Manifest() = default;
  // Skips a line that it cannot read, or whose path leads out of the folder. That can only make a file the user's.
  explicit Manifest(std::string_view text);

  [[nodiscard]] bool matches(const std::filesystem::path& name, std::string_view content) const;
  [[nodiscard]] std::vector<std::filesystem::path> names() const;
  [[nodiscard]] std::string text() const;

  void record(const std::filesystem::path& name, std::string_view content);
  void forget(const std::filesystem::path& name) { checksums_.erase(name); }
  // Afterwards a file matches if it matched either.
  void merge(const Manifest& other);

  bool operator==(const Manifest&) const = default;

 private:
  // A file has two during an update, and in a manifest that holds both sides of a merge in git.
  std::map<std::filesystem::path, std::set<std::uint64_t>> checksums_{};
};

}  // namespace cacheprobe

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cacheprobe {

// Tells cacheprobe's files from a user's by their contents alone, which survive a copy, an archive and git.

// How a catalogue's README.md begins.
inline constexpr std::string_view index_mark = "<!-- Written by `cacheprobe publish`";

// The content as it is stored. A page, a script and answers.md get a second line, a comment with a checksum of
// their name and text, so that a copy or an edit counts as the user's. Other files are stored as they are.
std::string sealed(const std::filesystem::path& file, std::string_view content);
std::string without_seal(std::string content);

// A site holds a copy of each run. A comment in the script beside it, with the run's checksum, says that it is a copy.
inline constexpr const char* comparison_file_name = "compare.js";
std::string copied_run_mark(std::string run);

// Whether this is a plain file that some release of cacheprobe wrote. A run cannot be made again, so only a site's copy
// of one counts.
bool written_by_cacheprobe(const std::filesystem::path& file);

}  // namespace cacheprobe

#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#include "cacheprobe/units.hpp"

namespace cacheprobe {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// Well above any file that cacheprobe writes.
inline constexpr Bytes largest_output = 1_GiB;

// Replaces any file of that name, whole or not at all, and makes its folder. A failure, such as a full disk, throws.
// In a folder that the user chose, write through a FolderUpdate instead.
void write_file(const std::filesystem::path& file, std::string_view content);

// Where to write a file, or a folder of them, before renaming it into place. The name is random, because processes on
// several machines, or in several containers, may share both the folder and a process id.
std::filesystem::path draft_in(const std::filesystem::path& folder);

// Removes the drafts that killed processes left. Only for a folder in which no other process can be writing.
void remove_drafts(const std::filesystem::path& folder);

// Makes the file, which must not exist, and its folder. Throws std::system_error.
void write_new_file(const std::filesystem::path& file, std::string_view content);

// What to tell the user of a failed write.
std::runtime_error write_error(const std::filesystem::path& file, std::error_code cause);

// Makes the folder and writes in it, or throws InputError.
void require_writable(const std::filesystem::path& folder);

// Throws InputError, naming the file, if it cannot be read or is larger than `limit`.
std::string read_file(const std::filesystem::path& file, Bytes limit);
std::string read_stdin(Bytes limit);

// Text as an editor or PowerShell may have saved it. A byte-order mark is dropped, and one of UTF-16 has the text
// converted. Anything else is unchanged. Throws InputError if the UTF-16 is broken.
std::string as_utf8(std::string bytes);

}  // namespace cacheprobe

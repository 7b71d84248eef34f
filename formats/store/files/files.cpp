#include "formats/store/files/files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <utf8cpp/utf8.h>

#include <array>
#include <cerrno>
#include <iterator>
#include <random>
#include <system_error>

#include "cacheprobe/errors.hpp"
#include "formats/store/files/signal_hold.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

// A null `stream` is one that could not be opened.
std::string read_stream(std::FILE* stream, const std::string& name, Bytes limit) {
  try {
    require(stream != nullptr);
    const auto require_within_limit = [&](std::size_t size) {
      if (size <= limit.count) return;
      throw InputError(
          fmt::format("{}: too large: the limit is {}; check that this is the right file", name, size_text(limit)));
    };
    std::string content;
    if (struct stat status{}; fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode)) {
      require_within_limit(static_cast<std::size_t>(status.st_size));
      content.reserve(static_cast<std::size_t>(status.st_size));
    }
    std::array<char, (64_KiB).count> block{};
    // Counting as we read, since a pipe has no size to ask for.
    while (std::feof(stream) == 0) {
      content.append(block.data(), std::fread(block.data(), 1, block.size(), stream));
      require(std::ferror(stream) == 0);
      require_within_limit(content.size());
    }
    return content;
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot read {}: {}", name, error.code().message()));
  }
}

}  // namespace

fs::path draft_in(const fs::path& folder) {
  std::random_device random;
  return folder / fmt::format(".cacheprobe-{}-{}.tmp", random(), random());
}

void remove_drafts(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.filename();
    if (name.starts_with(".cacheprobe-") && name.ends_with(".tmp")) fs::remove_all(entry, ignored);
  }
}

void write_new_file(const fs::path& file, std::string_view content) {
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  OpenFile stream(std::fopen(file.c_str(), "wxe"), std::fclose);
  require(stream != nullptr);
  require(content.empty() || std::fwrite(content.data(), content.size(), 1, stream.get()) == 1);
  require(stream.get_deleter()(stream.release()) == 0);  // a full disk may show only now
}

std::runtime_error write_error(const fs::path& file, std::error_code cause) {
  return std::runtime_error(
      fmt::format("cannot write {}: {}; make room, or choose another folder", file.string(), cause.message()));
}

void write_file(const fs::path& file, std::string_view content) {
  const fs::path draft = draft_in(file.parent_path());
  try {
    write_new_file(draft, content);
    fs::rename(draft, file);
  } catch (const std::system_error& error) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw write_error(file, error.code());
  }
}

std::string read_file(const fs::path& file, Bytes limit) {
  const OpenFile stream(std::fopen(file.c_str(), "re"), std::fclose);
  return read_stream(stream.get(), file.native(), limit);
}

std::string read_stdin(Bytes limit) { return read_stream(stdin, "stdin", limit); }

std::string as_utf8(std::string bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  const bool big_endian = bytes.starts_with("\xfe\xff");
  if (!big_endian && !bytes.starts_with("\xff\xfe")) return bytes;
  constexpr const char* broken = "its UTF-16 is cut short or damaged; save it again, as UTF-8";
  if (bytes.size() % 2 != 0) throw InputError(broken);
  std::u16string units;
  units.reserve(bytes.size() / 2);
  for (std::size_t at = 2; at < bytes.size(); at += 2) {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    units += static_cast<char16_t>(big_endian ? first << 8U | second : second << 8U | first);
  }
  bytes.clear();
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(bytes));
  } catch (const utf8::exception&) {
    throw InputError(broken);
  }
  return bytes;
}

void require_writable(const fs::path& folder) {
  const SignalHold hold;
  const fs::path trial = draft_in(folder);
  std::error_code error;
  try {
    fs::create_directories(folder);
    write_new_file(trial, "\n");  // permissions do not show a full disk or a spent quota; only a write does
  } catch (const std::system_error& failure) {
    error = failure.code();
  }
  std::error_code absent;
  fs::remove(trial, absent);
  if (error) {
    throw InputError(fmt::format("cannot write in '{}': {}; choose another folder", folder.string(), error.message()));
  }
}

}  // namespace cacheprobe

#include "cli/runs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cacheprobe/errors.hpp"
#include "cacheprobe/formats.hpp"
#include "formats/catalogue/catalogue.hpp"
#include "formats/files/folder_names.hpp"
#include "formats/text/grid.hpp"

namespace cacheprobe::cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> matching(std::vector<std::string> gpus, const std::string& name) {
  const std::string part = slug(name);
  if (part.empty() || name.find('/') != std::string::npos) return {};
  if (std::ranges::count(gpus, part) > 0) return {part};
  std::erase_if(gpus, [&](const std::string& gpu) { return gpu.find(part) == std::string::npos; });
  return gpus;
}

}  // namespace

fs::path recorded_folder() {
  const fs::path program_folder = fs::read_symlink("/proc/self/exe").parent_path();
  fs::path installed = program_folder.parent_path() / "share/cacheprobe/data";
  if (fs::is_directory(installed)) return installed;
  for (fs::path folder = program_folder; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "include/cacheprobe/version.hpp")) return folder / "data";
  }
  return installed;
}

fs::path locate_run(const std::string& name) {
  std::error_code unknown;
  const fs::file_type type = fs::status(name, unknown).type();
  const bool is_folder = type == fs::file_type::directory;
  fs::path file = is_folder ? fs::path(name) / run_file_name : fs::path(name);
  // A file that cannot even be looked at goes to the reader too, which says why.
  if (fs::status(file, unknown).type() != fs::file_type::not_found) return file;

  const std::vector<std::string> gpus = catalogue_gpus(recorded_folder());
  const std::vector<std::string> matches = matching(gpus, name);
  if (matches.size() == 1) return recorded_folder() / matches[0] / run_file_name;
  if (!matches.empty()) {
    throw InputError(fmt::format("'{}' could be {}; give more of the name", name, fmt::join(matches, " or ")));
  }
  if (is_folder) throw InputError(fmt::format("{} holds no {}; give a folder that `probe` wrote", name, run_file_name));
  throw InputError(fmt::format("'{}' is no file, folder or recorded GPU; give a {}{}{}", name, run_file_name,
                               gpus.empty() ? "" : ", or one of ", fmt::join(gpus, ", ")));
}

bool is_recorded(const fs::path& file) {
  std::error_code absent;
  return fs::equivalent(fs::absolute(file).parent_path() / "..", recorded_folder(), absent);
}

std::string recorded_label(const fs::path& file, Format format) {
  if (!is_recorded(file) || !for_people(format)) return "";
  return std::string("A recorded run: not measured on this machine.\n") + (format == Format::markdown ? "\n" : "");
}

Option run_option(std::string& name) {
  return {.name = "RUN",
          .help = "A run.json, its folder, or a recorded GPU's name or a unique part of it",
          .target = &name,
          .required = true};
}

}  // namespace cacheprobe::cli

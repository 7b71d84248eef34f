#include "formats/names.hpp"

#include <fmt/core.h>

#include "cacheprobe/errors.hpp"
#include "cacheprobe/escape.hpp"
#include "cacheprobe/formats.hpp"
#include "cacheprobe/text.hpp"

namespace cacheprobe {
namespace {

// Leaves room for a time and a counter within any file system's limit on a name.
constexpr std::size_t longest_slug = 80;

}  // namespace

std::string_view name_of(Unit unit) { return names_of(unit).at(static_cast<std::size_t>(unit)); }
std::string_view name_of(Status status) { return names_of(status).at(static_cast<std::size_t>(status)); }
std::string_view name_of(Ending ending) { return names_of(ending).at(static_cast<std::size_t>(ending)); }

Format parse_format(std::string_view name) {
  if (const auto format = named<Format>(name)) return *format;
  throw InputError(
      fmt::format("there is no format '{}'; use text, json, csv or markdown (or header, for table)", name));
}

std::string gpu_text(const Device& device) { return device.name + (device.mig_slice ? " (MIG slice)" : ""); }

std::string date_text(const Conditions& conditions) {
  return conditions.started.substr(0, conditions.started.find('T'));
}

std::string slug(std::string_view name) {
  std::string result;
  for (const char letter : lower_case(name)) {
    if (result.size() == longest_slug) break;
    if (is_alphanumeric(letter)) {
      result += letter;
    } else if (!result.empty() && result.back() != '-') {
      result += '-';
    }
  }
  if (result.ends_with('-')) result.pop_back();
  return result;
}

std::string folder_name(const Device& device) {
  std::string name = slug(device.name);
  if (name.empty()) name = "gpu";
  if (device.mig_slice && name.find("-mig-") == std::string::npos) name += fmt::format("-mig-{}sm", device.sm_count());
  return name;
}

}  // namespace cacheprobe

#include "formats/store/catalogue/publishable.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "advice/check/impossible.hpp"
#include "cacheprobe/analysis.hpp"
#include "cacheprobe/errors.hpp"
#include "wording/escape.hpp"
#include "wording/names.hpp"

namespace cacheprobe {
namespace {

bool holds_uuid(std::string_view word) {
  static const RE2 uuid{"[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}", RE2::Latin1};
  return RE2::PartialMatch({word.data(), word.size()}, uuid);
}

// "/tmp", "~/runs" and "a/b/c", but not "GB/s".
bool holds_path(std::string_view word) {
  const std::size_t slash = word.find('/');
  if (slash == std::string_view::npos || word.size() == 1) return false;
  return slash == 0 || !is_alphanumeric(word[slash - 1]) || word.rfind('/') != slash;
}

bool holds_name(std::string_view word, std::string_view name) {
  if (name.empty()) return false;
  for (std::size_t at = word.find(name); at != std::string_view::npos; at = word.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || !is_alphanumeric(word[at - 1])) && (end == word.size() || !is_alphanumeric(word[end]))) return true;
  }
  return false;
}

void remove_words(std::string& text, const auto& is_private) {
  std::string kept;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(" \t\n", start), text.size());
    const std::string_view word = std::string_view(text).substr(start, end - start);
    // No longer than what it replaces, so that the text stays within the file's limit.
    kept += is_private(word) ? std::string_view("***").substr(0, word.size()) : word;
    kept += text.substr(end, 1);
    start = end + 1;
  }
  text = std::move(kept);
}

}  // namespace

void check_publishable(const Run& run) {
  for (const ExperimentRecord& experiment : run.experiments) {
    if (experiment.settled()) continue;
    throw InputError(fmt::format("the run is {}: experiment '{}' {}{} ({}); probe again on an idle GPU",
                                 experiment.ending == Ending::disturbed ? "disturbed" : "partial", experiment.name,
                                 experiment.ending == Ending::failed ? "" : "was ", name_of(experiment.ending),
                                 experiment.reason));
  }
  if (run.conditions.partial || run.curves.empty()) {
    throw InputError("the run is partial: not every experiment ran; probe again, with all of them");
  }
  if (const std::vector<std::string> faults = check::impossibilities(run, analyse(run)); !faults.empty()) {
    throw InputError(fmt::format(
        "the run is physically impossible: {}; probe again, and report it if that gives the same", faults.front()));
  }
}

Run without_private_words(Run run, std::span<const std::string> names) {
  const auto is_private = [&](std::string_view word) {
    return holds_uuid(word) || holds_path(word) ||
           std::ranges::any_of(names, [&](const std::string& name) { return holds_name(word, name); });
  };
  // Messages may quote the system's errors. All other text is the program's own, or the driver's name for the model.
  for (std::string& warning : run.conditions.warnings) remove_words(warning, is_private);
  for (ExperimentRecord& experiment : run.experiments) {
    remove_words(experiment.reason, is_private);
    remove_words(experiment.caution, is_private);
  }
  remove_words(run.device.no_l2_hints_reason, is_private);
  remove_words(run.device.no_set_aside_reason, is_private);
  remove_words(run.device.name, holds_uuid);
  return run;
}

}  // namespace cacheprobe

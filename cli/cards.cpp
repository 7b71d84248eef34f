#include "cli/cards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>
#include <set>
#include <thread>

#include "analysis/compare/models.hpp"
#include "analysis/transformed.hpp"
#include "cacheprobe/errors.hpp"
#include "cacheprobe/formats.hpp"
#include "cli/runs.hpp"
#include "formats/store/catalogue/catalogue.hpp"
#include "formats/store/catalogue/model_folders.hpp"

namespace cacheprobe::cli {

Option against_option(std::string& folder) {
  return {"--against", "DIR", "Judge by this catalogue of healthy runs (default: the recorded GPUs)", &folder};
}

std::filesystem::path catalogue_to_judge_by(const std::string& against) {
  if (against.empty()) return recorded_folder();
  if (!std::filesystem::is_directory(against))
    throw InputError(fmt::format("'{}' is not a folder; --against takes a catalogue that `publish` wrote", against));
  // It would be a catalogue of no GPUs, by which a slow card might pass.
  if (std::filesystem::exists(std::filesystem::path{against} / run_file_name)) {
    throw InputError(fmt::format(
        "'{0}' is one run, and --against takes a catalogue; make one with `cacheprobe publish {0} --to DIR`", against));
  }
  return against;
}

std::vector<check::Card> read_cards(const std::vector<std::string>& runs, const RunVisitor& visit) {
  const std::vector<std::filesystem::path> files = transformed(runs, locate_run);
  const auto read = [](const std::filesystem::path& file) {
    Run run = load_run(file);
    check::Card card = check::card_of(file.string(), run);
    return std::pair{std::move(run), std::move(card)};
  };

  // Enough to keep the cores busy while the oldest is awaited, but not to crowd a large login node.
  const std::size_t most_at_once = std::clamp(2 * std::thread::hardware_concurrency(), 2U, 16U);
  std::deque<std::future<std::pair<Run, check::Card>>> reading;
  std::vector<check::Card> cards;
  for (auto next = files.begin(); cards.size() < files.size(); reading.pop_front()) {
    // Where no more threads may be started, this one does the work.
    for (; next != files.end() && reading.size() < most_at_once; ++next)
      reading.push_back(std::async(std::launch::async | std::launch::deferred, read, std::cref(*next)));
    auto [run, card] = reading.front().get();
    if (visit) visit(files[cards.size()], run);
    cards.push_back(std::move(card));
  }
  return cards;
}

std::vector<check::CardReport> judge_cards(std::span<const check::Card> cards, const std::filesystem::path& catalogue) {
  const std::vector<Device> devices = transformed(cards, &check::Card::device);
  std::set<std::string> files;
  for (const std::vector<std::size_t>& model : group_by_model(devices)) {
    const std::filesystem::path file = catalogue / folder_to_compare_with(catalogue, devices[model[0]]) / run_file_name;
    if (exists(file)) files.insert(file);
  }
  return check::judge(cards, read_cards({files.begin(), files.end()}));
}

}  // namespace cacheprobe::cli

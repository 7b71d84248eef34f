#include "cli/results.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <system_error>

#include "cacheprobe/catalogue.hpp"
#include "cacheprobe/errors.hpp"
#include "cacheprobe/formats.hpp"
#include "cacheprobe/plots.hpp"
#include "cli/output.hpp"
#include "formats/escape.hpp"

namespace cacheprobe::cli {

namespace fs = std::filesystem;

fs::path new_results_folder(const Device& device, const fs::path& results) {
  require_writable(results);
  const std::string stem = fmt::format("{}-{:%Y%m%d-%H%M%S}", folder_name(device), fmt::gmtime(std::time(nullptr)));
  fs::path folder = results / stem;
  // Only one process can make a folder, on a network's file system too.
  for (int attempt = 2; !fs::create_directory(folder); ++attempt)
    folder = results / fmt::format("{}-{}", stem, attempt);
  return folder;
}

void require_writable(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error) {
    // Permissions do not show a full disk or a spent quota; only a write does.
    std::string trial = folder / ".cacheprobe-XXXXXX";
    const int file = mkstemp(trial.data());
    if (file == -1 || write(file, "\n", 1) != 1) error.assign(errno, std::generic_category());
    if (file != -1) {
      close(file);
      unlink(trial.c_str());
    }
  }
  if (error) {
    throw InputError(fmt::format("cannot write in '{}': {}; choose another folder", folder.string(), error.message()));
  }
}

void write_outputs(const Run& run, const Table& table, const fs::path& folder) {
  write_files(table_files(table), folder);
  for (const Curve& curve : run.curves) write_file(folder / "curves" / (curve.name + ".csv"), curve_csv(curve));
  const std::vector<Answer> answers = explain(table);
  write_file(folder / "answers.md",
             "# Answers for the " + markdown_text(gpu_text(run.device)) + "\n\n" + render(answers, Format::markdown));
  write_file(folder / "report.html", report_page(run, table, answers));
  // Last, so that a failing gnuplot costs nothing else.
  const Plotted plotted = write_plots(run, table, folder / "plots");
  if (!plotted.advice.empty()) tell(plotted.advice);
}

std::string summary_of(const Table& table, Format format) {
  std::string summary = render(table, format);
  if (format != Format::text) return summary;
  std::vector<Answer> answers = explain(table);
  std::erase_if(answers, [](const Answer& answer) { return !answer.headline; });
  if (answers.empty()) return summary;
  // The first sentence holds the verdict, and more would push the table off the screen.
  for (Answer& answer : answers) {
    if (const std::size_t end = answer.text.find(". "); end != std::string::npos) answer.text.resize(end + 1);
    answer.curves.clear();
  }
  return summary + "\n" + render(answers, format) + "\nAll ten answers are in answers.md, in full.\n";
}

}  // namespace cacheprobe::cli

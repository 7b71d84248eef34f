#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <utility>

#include "advice/explain/answers.hpp"
#include "cacheprobe/analysis.hpp"
#include "cacheprobe/errors.hpp"
#include "cacheprobe/formats.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/results.hpp"
#include "cli/runs.hpp"
#include "formats/catalogue/catalogue.hpp"
#include "formats/files/files.hpp"
#include "formats/files/ownership.hpp"
#include "plots/pages/pages.hpp"
#include "wording/escape.hpp"

namespace cacheprobe::cli {
namespace {

namespace fs = std::filesystem;

struct SiteOptions {
  std::string from{};
  std::string out = "results/site";
};

// Only those that the site's own index links to: any other report was put there by the user.
void drop_reports_of_removed_gpus(const std::vector<std::string>& gpus, FolderUpdate& site) {
  const fs::path index_file = site.folder() / "index.html";
  if (!fs::exists(index_file)) return;
  const std::string index = read_file(index_file, largest_output);
  for (const fs::path& folder : fs::directory_iterator(site.folder())) {
    const std::string gpu = folder.filename();
    const bool linked = index.find("href=\"" + url_path(gpu) + "/report.html\"") != std::string::npos;
    if (linked && std::ranges::count(gpus, gpu) == 0) site.remove(fs::path(gpu) / "report.html");
  }
}

int build_site(const SiteOptions& options) {
  const fs::path catalogue = options.from.empty() ? recorded_folder() : fs::path(options.from);
  const std::vector<std::string> gpus = catalogue_gpus(catalogue);
  if (gpus.empty()) {
    throw InputError(
        fmt::format("'{}' holds no <gpu>/{}; add a run with `cacheprobe publish`, or name a catalogue with --from",
                    catalogue.string(), run_file_name));
  }
  FolderUpdate site(options.out);
  require_replaceable(site.folder(), "index.html");
  drop_reports_of_removed_gpus(gpus, site);
  std::vector<SiteEntry> entries;
  for (const std::string& gpu : gpus) {
    const Run run = load_run(catalogue / gpu / run_file_name);
    Table table = analyse(run);
    site.write(fs::path(gpu) / "report.html", report_page(run, table, explain(table)));
    entries.push_back({.folder = gpu, .table = std::move(table)});
  }
  // GitHub Pages then serves the files as they are. What it holds does not matter.
  if (!fs::exists(fs::symlink_status(site.folder() / ".nojekyll"))) site.write(".nojekyll", "");
  site.write("index.html", site_index(entries));
  site.commit();
  print((site.folder() / "index.html").string() + "\n");
  return 0;
}

}  // namespace

Command site_command() {
  const auto options = std::make_shared<SiteOptions>();
  return {.name = "site",
          .summary = "Render a catalogue as a static site: a sortable table of GPUs, and each one's report",
          .example = "cacheprobe site --from data --out results/site",
          .options = {{.name = "--from",
                       .value_name = "DIR",
                       .help = "The catalogue (default: the recorded runs)",
                       .target = &options->from},
                      {.name = "--out",
                       .value_name = "DIR",
                       .help = "Where the site goes (default: results/site)",
                       .target = &options->out}},
          .run = [options] { return build_site(*options); }};
}

}  // namespace cacheprobe::cli

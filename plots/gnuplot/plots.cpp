#include "plots/gnuplot/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "analysis/transformed.hpp"
#include "formats/store/files/files.hpp"
#include "formats/store/files/signal_hold.hpp"
#include "plots/charts/charts.hpp"
#include "plots/charts/plot_names.hpp"
#include "plots/gnuplot/gnuplot.hpp"
#include "tuning/process/child.hpp"
#include "wording/text.hpp"

namespace cacheprobe {

namespace fs = std::filesystem;

namespace plots {
namespace {

constexpr const char* earlier_folder = "earlier";
constexpr std::size_t most_processes = 16;  // each loads its fonts anew, which takes as long as a plot

// Beside a plot's script lies a picture of each kind.
struct ImageKind {
  const char* extension = "";
  std::string_view ending{};  // near the end of a whole file
};
constexpr std::array<ImageKind, 2> image_kinds{{{".svg", "</svg>"}, {".png", "IEND"}}};

fs::path picture_of(fs::path script, const ImageKind& kind) { return script.replace_extension(kind.extension); }

// gnuplot does not notice a full disk.
bool is_whole(const fs::path& image, std::string_view ending) {
  std::string tail(16, '\0');
  const auto length = static_cast<std::streamsize>(tail.size());
  std::ifstream(image, std::ios::binary).seekg(-length, std::ios::end).read(tail.data(), length);
  return tail.find(ending) != std::string::npos;
}

enum class Drawn : std::uint8_t { done, no_gnuplot, failed, interrupted, cut_short };

// Runs scripts that lie in one folder, on every core.
Drawn draw(std::span<const fs::path> scripts, Pngs pngs) {
  const auto has_png = [pngs](std::size_t index) { return index == 0 || pngs == Pngs::of_all; };
  // Without the user's start-up file.
  const process::Invocation gnuplot{.words = {"gnuplot", "--default-settings"}, .talks = process::Talks::to_nobody};
  std::vector shares(std::min({process::usable_cores(), most_processes, scripts.size()}), gnuplot);
  for (std::size_t index = 0; index < scripts.size(); ++index) {
    process::Invocation& share = shares[index % shares.size()];
    share.folder = scripts[index].parent_path();
    share.words.insert(share.words.end(),
                       {"-e", has_png(index) ? "kinds = 'svg png'" : "kinds = 'svg'", scripts[index].filename()});
  }

  try {
    const auto succeeded = [](const process::Transcript& share) { return share.exit.ok(); };
    if (!std::ranges::all_of(process::run_all(shares, fatal_signal_waits), succeeded))
      return signal_waits() ? Drawn::interrupted : Drawn::failed;
  } catch (const process::Stopped&) {
    return Drawn::interrupted;
  } catch (const std::system_error& error) {
    return error.code() == std::errc::no_such_file_or_directory ? Drawn::no_gnuplot : Drawn::failed;
  }
  for (std::size_t index = 0; index < scripts.size(); ++index) {
    for (const ImageKind& kind : std::span(image_kinds).first(has_png(index) ? 2 : 1)) {
      if (!is_whole(picture_of(scripts[index], kind), kind.ending)) return Drawn::cut_short;
    }
  }
  return Drawn::done;
}

void remove_pictures(const fs::path& script, FolderUpdate& update) {
  for (const ImageKind& kind : image_kinds) update.remove(picture_of(script, kind));
}

// Copies the pictures of a script, if it has any, into a folder of their own, and the script with them.
bool keep_as_earlier(const fs::path& script, std::string_view text, FolderUpdate& update) {
  const fs::path kept = script.parent_path() / earlier_folder / script.filename();
  Files pictures;
  for (const ImageKind& kind : image_kinds) {
    const fs::path picture = update.folder() / picture_of(script, kind);
    if (fs::exists(picture)) pictures.emplace(picture_of(kept, kind), read_file(picture, largest_output));
  }
  if (pictures.empty()) return false;
  remove_pictures(kept, update);
  update.write(kept, text);
  update.write(pictures);
  return true;
}

// Pictures stay beside a script only while it is the one that drew them. Returns whether any were moved away.
bool add_plot(const fs::path& drafted, const fs::path& script, bool drawn, FolderUpdate& update) {
  const std::string text = read_file(drafted, largest_output);
  const fs::path existing = update.folder() / script;
  const std::string before = fs::is_regular_file(existing) ? read_file(existing, largest_output) : "";
  const auto is_drawn = [&](const ImageKind& kind) { return drawn && fs::exists(picture_of(drafted, kind)); };
  bool moved = false;
  if (before != text && !std::ranges::all_of(image_kinds, is_drawn)) {
    update.require_replaceable(script);
    for (const ImageKind& kind : image_kinds) {
      if (!is_drawn(kind)) update.require_replaceable(picture_of(script, kind));
    }
    moved = !drawn && !before.empty() && keep_as_earlier(script, before, update);
    remove_pictures(script, update);
  }
  update.write(script, text);
  for (const ImageKind& kind : image_kinds) {
    if (is_drawn(kind)) update.write(picture_of(script, kind), read_file(picture_of(drafted, kind), largest_output));
  }
  return moved;
}

std::string command_to_draw(const fs::path& folder) {
  const std::string word = replaced(folder.string(), "'", R"('\'')");
  return fmt::format("(cd '{}{}' && gnuplot *.gp)", word.starts_with('-') ? "./" : "", word);
}

Plotted write_all(std::span<const Plot> all, FolderUpdate& update, const fs::path& subfolder, Pngs pngs) {
  const auto scripts = transformed(all, [&](const Plot& plot) { return write_script(plot, update.scratch()); });
  return draw_and_commit(scripts, update, subfolder, pngs);
}

}  // namespace

Plotted draw_and_commit(std::span<const fs::path> scripts, FolderUpdate& update, const fs::path& subfolder, Pngs pngs) {
  const fs::path folder = subfolder.empty() ? update.folder() : update.folder() / subfolder;
  const Drawn drawn = draw(scripts, pngs);
  bool moved = false;
  for (const fs::path& script : scripts) {
    moved = add_plot(script, subfolder / script.filename(), drawn == Drawn::done, update) || moved;
  }
  update.commit();
  if (drawn == Drawn::done) return {};

  const auto message = [&](std::string_view cause, std::string_view cure) {
    const std::string note = "Pictures that no longer match them were moved to " + (folder / earlier_folder).string();
    return fmt::format("{}, so only the plots' scripts were written. {}To draw them, {}run: {}", cause,
                       moved ? note + ". " : "", cure.empty() ? "" : std::string{cure} + " and ",
                       command_to_draw(folder));
  };
  if (drawn == Drawn::interrupted) throw std::runtime_error(message("the drawing was interrupted", ""));
  if (drawn == Drawn::failed) {
    throw std::runtime_error(message("gnuplot failed", "get gnuplot 5.2 or later, built with cairo,"));
  }
  if (drawn == Drawn::cut_short) {
    throw std::runtime_error(message("gnuplot did not finish a picture", "check that the disk has room"));
  }
  return {message("gnuplot is not installed", "install gnuplot-nox (or, without root, gnuplot from conda-forge)")};
}

}  // namespace plots

std::set<fs::path> plot_extensions() {
  std::set<fs::path> extensions{plots::script_extension};
  for (const plots::ImageKind& kind : plots::image_kinds) extensions.insert(kind.extension);
  return extensions;
}

Plotted write_plots(const Run& run, const Table& table, FolderUpdate& update, const fs::path& subfolder, Pngs pngs) {
  return plots::write_all(plots::run_plots(run, table), update, subfolder, pngs);
}

void remove_plots(const Run& run, const Table& table, FolderUpdate& update, const fs::path& subfolder) {
  for (const plots::Plot& plot : plots::run_plots(run, table)) {
    const fs::path script = subfolder / (plot.name + plots::script_extension);
    plots::remove_pictures(script, update);
    update.remove(script);
  }
}

Plotted write_fit_plots(std::span<const FittedCurve> fits, const Destination& destination) {
  std::vector<plots::Plot> fitted;
  for (const auto& [curve, levels] : fits) {
    fitted.push_back({.name = curve.name,
                      .title = curve.title,
                      .subtitle = "Grey: fitted levels. Dashed: capacities, with their intervals shaded.",
                      .charts = {plots::curve_chart(curve)}});
    plots::mark_levels(fitted.back().charts.front(), levels);
  }
  plots::settle_names(fitted);
  FolderUpdate update(destination);
  return plots::write_all(fitted, update, {}, Pngs::of_all);
}

}  // namespace cacheprobe

#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "cacheprobe/answers.hpp"
#include "cacheprobe/grid.hpp"
#include "cacheprobe/overview.hpp"
#include "cacheprobe/run.hpp"
#include "cacheprobe/table.hpp"
#include "cacheprobe/wording.hpp"

namespace cacheprobe {

// Of run files, and of the JSON made from them.
inline constexpr int format_version = 1;

// Replaces the file whole or not at all, and makes its folder. A failure, such as a full disk, throws.
void write_file(const std::filesystem::path& file, std::string_view content);

// Makes the folder and writes in it, or throws InputError.
void require_writable(const std::filesystem::path& folder);

// Throws InputError, naming the file, if it cannot be read or is larger than `limit`.
std::string read_file(const std::filesystem::path& file, Bytes limit);

// The run as its file holds it: samples rounded to six digits, and nothing that is not a number. Analyse this rather
// than the live run, and the table is the one that the file gives later.
Run as_saved(Run run);

std::string run_json(const Run& run);
void save_run(const Run& run, const std::filesystem::path& file);

// Both throw InputError unless the run keeps every promise of run.hpp and curve.hpp. Every series has a point, every
// curve has a series, and a curve's name is safe as a file's name.
Run parse_run(std::string_view text);
Run load_run(const std::filesystem::path& file);

// Text is the one-screen summary; the other formats hold every figure.
std::string render(const Table& table, Format format);
std::string render(std::span<const Answer> answers, Format format);

// The few answers that stand under the text table.
std::string headline_text(std::vector<Answer> answers);

// A row for each figure, with its interval.
Grid figure_grid(const Table& table);

// A row for each point: "footprint_bytes,latency_cycles,min,max,repeats,series", then the category and the series'
// parameters, if any. The second column is the median.
std::string curve_csv(const Curve& curve);

// Lower-case letters, digits and hyphens, whatever the name holds: "nvidia-h100-80gb-hbm3".
std::string slug(std::string_view name);
// The slug that a GPU's folders bear. A MIG slice never has that of the whole card.
std::string folder_name(const Device& device);

}  // namespace cacheprobe

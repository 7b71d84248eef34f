#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "cacheprobe/run.hpp"
#include "cacheprobe/table.hpp"

namespace cacheprobe {

// Of run files, and of the JSON made from them.
inline constexpr int format_version = 1;

// The run as its file holds it: samples rounded to six digits, and nothing that is not a number. Analyse this rather
// than the live run, and the table is the one that the file gives later.
Run as_saved(Run run);

std::string run_json(const Run& run);
void save_run(const Run& run, const std::filesystem::path& file);

// Both throw InputError unless the run keeps every promise of run.hpp and curve.hpp. Every series has a point, every
// curve has a series, and a curve's name is safe as a file's name.
Run parse_run(std::string_view text);
Run load_run(const std::filesystem::path& file);

enum class Format : std::uint8_t { text, json, csv, markdown, header, latex, bibtex };

// Text and LaTeX are the summary, and BibTeX cites the run; the other formats hold every figure.
std::string render(const Table& table, Format format);

// A row for each point: "footprint_bytes,latency_cycles,min,max,repeats,series", then the category and the series'
// parameters, if any. The second column is the median.
std::string curve_csv(const Curve& curve);

}  // namespace cacheprobe

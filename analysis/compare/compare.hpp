#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cacheprobe/table.hpp"

namespace cacheprobe {

// Where the truth lies, by a figure that has a value. A bound has no upper end.
Interval range_of(const Figure& figure);

struct FigureComparison {
  std::string name{};
  std::vector<std::optional<Figure>> figures{};  // one for each table, if it has it
  bool differs = false;                          // no value lies within all their intervals
};

// Every figure that any of the tables has, by name.
std::vector<FigureComparison> side_by_side(std::span<const Table> tables);

struct Deviation {
  std::string figure{};
  Unit unit = Unit::count;
  std::optional<double> value{};  // none if only this card leaves it unresolved
  double typical = 0;             // of the model
};

struct Outlier {
  std::size_t index = 0;                // among the tables
  std::vector<Deviation> deviations{};  // the largest first
};

struct Fleet {
  std::vector<Outlier> outliers{};   // worse than is typical of their models
  std::vector<Outlier> leaders{};    // better than most: no fault of theirs, but perhaps of all the others
  std::vector<std::size_t> alone{};  // the only runs of their models, which cannot be judged
};

// Whether one model has so many of the runs that what is typical of it says more than a column for each.
bool is_fleet(std::span<const Table> tables);

// Whether less of this figure is the sign of a fault, or more, or neither: cards differ in much that does no harm.
enum class Worse : std::uint8_t { neither, lower, higher };
Worse worse_way(const Figure& figure);

// What a healthy card at one SM clock may show, if another card showed this latency at another. Part of a latency is
// fixed in cycles and part in time, so a card whose clock is held back counts fewer cycles to DRAM.
double latency_at_clock(double cycles, double measured_mhz, double mhz);

// A run's SM clock, as a figure beside the others.
inline constexpr const char* sm_clock_figure = "run.sm_clock_mhz";
Figure sm_clock_of(const Table& table);

// Judges each run against those of its own model.
Fleet find_outliers(std::span<const Table> tables);

}  // namespace cacheprobe

#pragma once

#include <span>
#include <vector>

#include "analysis/fit/levels.hpp"
#include "cacheprobe/table.hpp"
#include "experiments/declarations.hpp"
#include "plots/charts/chart.hpp"

// What to draw for a curve, and for a run.
namespace cacheprobe::plots {

// The default for any curve: medians and the spread of repeats, as lines, or as stems if x is categorical.
// `styles` has one for each series; with none, they take the palette in order.
Chart curve_chart(const Curve& curve, std::span<const Style> styles = {});

// Draws each dot on a stem from the axis, and joins none.
void add_stems(Chart& chart);

// Marks those figures from a curve that are a level on its y axis or a place on its x axis.
void mark_figures(Chart& chart, const Curve& curve, const Table& table,
                  const experiments::Declarations<experiments::FigureKey>& keys);
void mark_levels(Chart& chart, std::span<const Level> levels);

// A cache's latency, drawn as far as the chart's trace stays near it.
Rule plateau_rule(const Trace& trace, double latency);

// These have no chart if the run lacks their curves.
Plot overview_plot(const Run& run, const Table& table);
Plot carveouts_plot(const Curve& curve, const Table& table);
Plot sm_map_plot(const Curve& curve, const Run& run);  // in columns by GPC, if the run shows them

// Puts each series' capacity on the curve of carve-outs, and into its legend.
void mark_carveouts(Chart& chart, const Curve& curve, const Table& table);

// Every plot of a run, the overview first and then the curves that it gathers. They point into the run.
std::vector<Plot> run_plots(const Run& run, const Table& table);

}  // namespace cacheprobe::plots

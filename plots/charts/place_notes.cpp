#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <optional>
#include <utility>

#include "plots/charts/layout.hpp"
#include "plots/charts/lettering.hpp"

namespace cacheprobe::plots {
namespace {

constexpr double cell = 3;            // pixels: the grain at which lines count as being in the way
constexpr double line_reach = 3;      // of markers, to either side of their line
constexpr double padding = 2;         // round a note's text
constexpr double widest_share = 0.3;  // of the chart: wider notes crowd each other far from their anchors
constexpr int bearings = 24;
constexpr std::array reaches{9.0, 13.0, 19.0, 26.0, 36.0, 48.0, 64.0, 84.0, 110.0, 140.0, 180.0, 230.0, 290.0};

// A place costs the length of its leader in pixels, and as much again as these.
constexpr double covering_cost = 20;  // for each cell of a line that the text covers
constexpr double crossing_cost = 6;   // for each cell of a line that the leader passes through
constexpr double piercing_cost = 60;  // for each cell of another note that the leader passes through

constexpr double slant_cost = 6;  // unless it lies square above, below or beside its anchor

constexpr double stray_cost = 100;  // if it has no leader, and does not follow its anchor on the right

double bearing_cost(const Note& note, int bearing) {
  if (!note.leader && bearing != 0) return stray_cost;
  return bearing % (bearings / 4) == 0 ? 0 : slant_cost;
}

template <typename Visit>
void walk(Spot from, Spot to, Visit visit) {
  const int steps = 1 + static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / cell);
  for (int step = 0; step <= steps; ++step) {
    const double along = static_cast<double>(step) / steps;
    visit(Spot{std::lerp(from.x, to.x, along), std::lerp(from.y, to.y, along)});
  }
}

// The cells of a chart that a line passes through.
class Ink {
 public:
  Ink(double width, double height)
      : size_{width, height}, columns_(index(width) + 1), cells_(columns_ * (index(height) + 1)) {}

  void draw(Spot from, Spot to) {
    walk(from, to, [this](Spot spot) {
      for (const double x : {spot.x - line_reach, spot.x, spot.x + line_reach}) {
        for (const double y : {spot.y - line_reach, spot.y, spot.y + line_reach}) {
          cells_[index(std::clamp(y, 0.0, size_.y)) * columns_ + index(std::clamp(x, 0.0, size_.x))] = 1;
        }
      }
    });
  }
  [[nodiscard]] int at(Spot spot) const { return cells_[index(spot.y) * columns_ + index(spot.x)]; }
  [[nodiscard]] int under(const Box& box) const {
    int count = 0;
    const auto width = static_cast<std::ptrdiff_t>(index(box.right) - index(box.left) + 1);
    for (std::size_t row = index(box.top); row <= index(box.bottom); ++row) {
      const int* const left = &cells_[row * columns_ + index(box.left)];
      count = std::accumulate(left, left + width, count);
    }
    return count;
  }

 private:
  static std::size_t index(double pixels) { return static_cast<std::size_t>(pixels / cell); }

  Spot size_;
  std::size_t columns_;
  std::vector<int> cells_;
};

Ink ink_of(const Chart& chart, double width) {
  Ink drawn(width, chart.height);
  const auto draw = [&](Spot from, Spot to) { drawn.draw(pixel_of(chart, width, from), pixel_of(chart, width, to)); };
  for (const Rule& rule : chart.rules) {
    if (rule.colour != grid_ink) draw(rule.from, rule.to);
  }
  for (const Trace& trace : chart.traces) {
    for (std::size_t dot = 0; dot < trace.dots.size(); ++dot) {
      draw(trace.dots[chart.joined && dot > 0 ? dot - 1 : dot].at, trace.dots[dot].at);
    }
  }
  return drawn;
}

void break_at_colon(std::vector<std::string>& lines) {
  const std::size_t colon = lines.front().find(": ");
  if (colon == std::string::npos) return;
  lines.insert(lines.begin() + 1, lines.front().substr(colon + 2));
  lines.front().erase(colon);
}

// The note's box, `reach` from its anchor along a bearing, and pushed back within the axes.
PlacedNote candidate(Spot anchor, Spot size, Spot area, double reach, int bearing) {
  const double angle = 2 * std::numbers::pi * bearing / bearings;
  const auto start = [reach](double from, double toward, double length, double limit) {
    const double side = std::clamp(std::numbers::sqrt2 * toward, -1.0, 1.0);
    return std::clamp(from + reach * toward + (side - 1) * length / 2, 0.0, limit - length);
  };
  const double left = start(anchor.x, std::cos(angle), size.x, area.x);
  const double top = start(anchor.y, -std::sin(angle), size.y, area.y);
  const Box box{left, top, std::min(left + size.x, area.x), std::min(top + size.y, area.y)};
  return {.box = box,
          .anchor = anchor,
          .leader_end = {std::clamp(anchor.x, box.left, box.right), std::clamp(anchor.y, box.top, box.bottom)}};
}

double cost_of(const PlacedNote& place, const Ink& drawn, const std::vector<PlacedNote>& placed) {
  double cost = std::hypot(place.leader_end.x - place.anchor.x, place.leader_end.y - place.anchor.y);
  cost += covering_cost * drawn.under(place.box);
  walk(place.anchor, place.leader_end, [&](Spot spot) {
    cost += crossing_cost * drawn.at(spot);
    const auto pierced = [&](const PlacedNote& other) { return other.box.overlaps({spot.x, spot.y, spot.x, spot.y}); };
    if (std::ranges::any_of(placed, pierced)) cost += piercing_cost;
  });
  return cost;
}

std::optional<PlacedNote> best_place(const Note& note, const Chart& chart, double width, const Ink& drawn,
                                     const std::vector<PlacedNote>& placed) {
  const Spot size{text_width(note.lines) + 2 * padding,
                  line_height * static_cast<double>(note.lines.size()) + 2 * padding};
  if (size.x > width || size.y > chart.height) return std::nullopt;
  const Spot anchor = pixel_of(chart, width, note.anchor);
  std::optional<PlacedNote> best;
  double least = std::numeric_limits<double>::infinity();
  for (const double reach : reaches) {
    for (int bearing = 0; bearing < bearings && reach < least; ++bearing) {
      const PlacedNote place = candidate(anchor, size, {width, chart.height}, reach, bearing);
      if (std::ranges::any_of(placed, [&](const PlacedNote& other) { return other.box.overlaps(place.box); })) continue;
      if (const double cost = cost_of(place, drawn, placed) + bearing_cost(note, bearing); cost < least) {
        least = cost;
        best = place;
      }
    }
  }
  return best;
}

}  // namespace

std::vector<PlacedNote> place_notes(const Chart& chart, double width) {
  if (chart.notes.empty()) return {};
  Ink drawn = ink_of(chart, width);
  std::vector<PlacedNote> placed;
  for (Note note : chart.notes) {
    if (text_width(note.lines) > widest_share * width) break_at_colon(note.lines);
    if (auto place = best_place(note, chart, width, drawn, placed)) {
      place->note = std::move(note);
      drawn.draw(place->anchor, place->leader_end);
      placed.push_back(*std::move(place));
    }
  }
  return placed;
}

}  // namespace cacheprobe::plots

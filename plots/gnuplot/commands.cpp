#include "plots/gnuplot/commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "analysis/transformed.hpp"
#include "plots/charts/layout.hpp"
#include "plots/charts/lettering.hpp"
#include "wording/escape.hpp"

namespace cacheprobe::plots {
namespace {

constexpr double tick_label_offset = 7;  // from the axis

// A string of gnuplot's language in which nothing is run, expanded or able to end the string.
std::string gnuplot_string(std::string_view text) {
  constexpr std::string_view inert = " .,:()+-=/_";
  std::string result = "\"";
  for (const char letter : legible(text)) {
    const auto code = static_cast<unsigned char>(letter);
    const bool plain = code >= 0x80 || is_alphanumeric(letter) || inert.find(letter) != std::string_view::npos;
    // gnuplot reads four digits of an escape that starts with 0, so with three it would swallow a digit that follows.
    result += plain ? std::string(1, letter) : fmt::format("\\0{:03o}", code);
  }
  return result + '"';
}

// gnuplot takes a tick's own label for a format, so only the grid is left to it. Every value has a decimal point,
// because gnuplot 5.2 reads a number without one as an integer of 32 bits.
std::string axis_commands(char name, const Scale& scale, const std::vector<Tick>& marks, bool grid) {
  const auto values = transformed(marks, [](const Tick& tick) { return fmt::format("'' {:#}", tick.value); });
  std::string text = fmt::format("{1} logscale {0}; set {0}range [{2:.10e}:{3:.10e}]\n", name,
                                 scale.axis.logarithmic ? "set" : "unset", scale.from, scale.to);
  if (marks.empty()) return text + fmt::format("unset {}tics\n", name);
  return text + fmt::format("set {0}tics out nomirror scale 0.4,0 ({1})\nset grid {2}{0}tics\n", name,
                            fmt::join(values, ", "), grid && scale.axis.categories.empty() ? "" : "no");
}

// A chart's place on the canvas.
struct Frame {
  const Chart* chart = nullptr;
  const Canvas* canvas = nullptr;
  Spot top_left{};
  double width = 0;

  [[nodiscard]] Spot shifted(Spot pixel) const { return {top_left.x + pixel.x, top_left.y + pixel.y}; }
  [[nodiscard]] Spot pixel(Spot spot) const { return shifted(pixel_of(*chart, width, spot)); }
  [[nodiscard]] std::string at(Spot spot) const { return canvas->at(pixel(spot)); }

  [[nodiscard]] std::string lines(Spot middle, const std::vector<std::string>& words, std::string_view options) const {
    std::string text;
    middle.y -= line_height * static_cast<double>(words.size() - 1) / 2;
    for (const std::string& line : words) {
      text += canvas->text(middle, line, options);
      middle.y += line_height;
    }
    return text;
  }
};

std::string axes(const Frame& frame) {
  const Chart& chart = *frame.chart;
  const std::vector<Tick> across = ticks(chart.x, Direction::across, frame.width);
  const std::vector<Tick> up = ticks(chart.y, Direction::up, chart.height);
  std::string text = frame.canvas->margins(frame.top_left, frame.shifted({frame.width, chart.height}));
  text += axis_commands('x', chart.x, across, chart.grid) + axis_commands('y', chart.y, up, chart.grid);
  for (const Tick& tick : across) {
    const Spot foot = frame.pixel({tick.value, chart.y.from});
    text += frame.lines({foot.x, foot.y + line_height}, tick.lines, "center");
  }
  for (const Tick& tick : up) {
    const Spot foot = frame.pixel({chart.x.from, tick.value});
    text += frame.lines({foot.x - tick_label_offset, foot.y}, tick.lines, "right");
  }
  text += frame.canvas->text(frame.shifted({frame.width / 2, chart.height + 2.3 * line_height}),
                             shortened(chart.x.title(), frame.width), "center");
  return text + frame.canvas->text(frame.shifted({-room_for(up) - line_height, chart.height / 2}),
                                   shortened(chart.y.title(), chart.height + 4 * line_height), "center rotate by 90");
}

std::string rule_command(const Frame& frame, const Rule& rule) {
  return fmt::format("set arrow from {} to {} nohead back lc rgb '#{}{}' lw {}{}\n", frame.at(rule.from),
                     frame.at(rule.to), rule.faint ? "b8" : "", rule.colour.substr(1), rule.width,
                     rule.dashed ? " dt (5,4)" : "");
}

std::string marks(const Frame& frame) {
  std::string text;
  for (const Patch& patch : frame.chart->patches) {
    const Spot from = frame.pixel({patch.x.low, patch.y.low});
    const Spot to = frame.pixel({patch.x.high, patch.y.high});
    text += fmt::format("set object rectangle from {} to {} back fc rgb '{}' fs solid noborder\n",
                        frame.canvas->at(from), frame.canvas->at(to), patch.colour);
    if (patch.text.empty()) continue;
    text += frame.canvas->text({(from.x + to.x) / 2, (from.y + to.y) / 2}, patch.text,
                               fmt::format("center tc rgb '{}'", patch.text_colour));
  }
  for (const Rule& rule : frame.chart->rules) text += rule_command(frame, rule);
  for (const PlacedNote& placed : place_notes(*frame.chart, frame.width)) {
    if (placed.note.leader) {
      text += fmt::format("set arrow from {} to {} nohead front lc rgb '{}' lw 1\n",
                          frame.canvas->at(frame.shifted(placed.anchor)),
                          frame.canvas->at(frame.shifted(placed.leader_end)), soft_ink);
    }
    text += frame.lines(frame.shifted(placed.box.centre()), placed.note.lines, "center");
  }
  return text;
}

// The data that a chart sends, and the clauses of the plot command that draw it.
struct Layers {
  std::vector<DataBlock>* data = nullptr;
  std::vector<std::string> clauses{};

  void add(std::string_view kind, std::vector<std::vector<double>> rows, std::string_view how) {
    if (rows.empty()) return;
    data->push_back({.name = fmt::format("${}{}", kind, data->size()), .rows = std::move(rows)});
    clauses.push_back(fmt::format("{} with {}", data->back().name, how));
  }
};

std::vector<std::vector<double>> vectors_of(const std::vector<Rule>& rules) {
  return transformed(rules, [](const Rule& rule) {
    return std::vector{rule.from.x, rule.from.y, rule.to.x - rule.from.x, rule.to.y - rule.from.y};
  });
}

std::vector<std::vector<double>> points_of(const std::vector<Spot>& spots) {
  return transformed(spots, [](Spot spot) { return std::vector{spot.x, spot.y}; });
}

void add_trace(Layers& layers, const Frame& frame, const Trace& trace) {
  layers.add("spread", vectors_of(whiskers(*frame.chart, trace, frame.width)),
             fmt::format("vectors nohead lc rgb '{}' lw 0.8", trace.style.colour));
  if (frame.chart->joined)
    layers.add("medians", points_of(transformed(trace.dots, &Dot::at)), "lines " + line_options(trace.style));
  layers.add("markers", points_of(marked_spots(*frame.chart, trace, frame.width)),
             "points " + marker_options(trace.style));
}

}  // namespace

std::string Canvas::at(Spot pixel) const {
  return fmt::format("screen {:.4f},{:.4f}", pixel.x / width, 1 - pixel.y / height);
}

std::string Canvas::margins(Spot top_left, Spot bottom_right) const {
  return fmt::format(
      "set lmargin at screen {:.4f}; set rmargin at screen {:.4f}\n"
      "set tmargin at screen {:.4f}; set bmargin at screen {:.4f}\n",
      top_left.x / width, bottom_right.x / width, 1 - top_left.y / height, 1 - bottom_right.y / height);
}

std::string Canvas::text(Spot pixel, std::string_view words, std::string_view options) const {
  return fmt::format("set label {} at {} {} front\n", gnuplot_string(words), at(pixel), options);
}

std::string line_options(const Style& style) {
  const std::string dashes = style.dashes.empty() ? "solid" : fmt::format("({})", style.dashes);
  return fmt::format("lc rgb '{}' lw {} dt {}", style.colour, style == crowd_style ? 0.8 : 1.5, dashes);
}

std::string marker_options(const Style& style) {
  return fmt::format("lc rgb '{}' pt {} ps {:.2f}", style.colour, style.marker.gnuplot_type,
                     0.7 * style.marker.scale());
}

void add_chart(Script& script, const Chart& chart, const Canvas& canvas, Spot top_left, double width) {
  const Frame frame{.chart = &chart, .canvas = &canvas, .top_left = top_left, .width = width};
  Layers layers{.data = &script.data};
  layers.add("crowd", vectors_of(crowd_strokes(chart, width)),
             chart.joined ? "vectors nohead " + line_options(crowd_style) : "points " + marker_options(crowd_style));
  for (const Trace& trace : chart.traces) {
    if (trace.style != crowd_style) add_trace(layers, frame, trace);
  }
  if (layers.clauses.empty()) layers.clauses.emplace_back("NaN");
  script.drawing += axes(frame) + marks(frame);
  script.drawing +=
      fmt::format("plot {}\nunset label; unset arrow; unset object\n", fmt::join(layers.clauses, ", \\\n     "));
}

}  // namespace cacheprobe::plots

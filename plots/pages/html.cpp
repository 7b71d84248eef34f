#include "plots/pages/html.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "plots/charts/style.hpp"
#include "plots/pages/assets.hpp"
#include "wording/escape.hpp"
#include "wording/text.hpp"

namespace cacheprobe::plots {
namespace {

// The markers of every chart's series.
std::string marker_definitions() {
  std::string paths;
  for (const Style& style : palette) {
    paths += fmt::format(
        R"svg(<path id="m{}" d="{}" fill="{}" stroke="currentColor" transform="scale({:.1f})" data-dashes="{}"/>)svg",
        style.colour.substr(1), style.marker.outline, style.marker.filled ? "currentColor" : "none",
        style.marker.scale(), style.dashes);
  }
  return fmt::format(R"(<svg class="definitions" aria-hidden="true"><defs>{}</defs></svg>)", paths);
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string result;
  for (const char letter : legible(text)) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    result += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return result;
}

std::string html_lines(const std::string& text) {
  std::string lines;
  for (const std::string& line : parts_of(text, '\n')) lines += html_text(line) + '\n';
  return lines;
}

std::string_view asset(std::string_view name) {
  const std::span<const Asset> assets = page_assets();
  const auto found = std::ranges::find(assets, name, &Asset::name);
  if (found == assets.end()) throw std::logic_error(fmt::format("the program was built without {}", name));
  return found->text;
}

std::string filled(std::string_view asset_name, std::initializer_list<Slot> slots) {
  fmt::dynamic_format_arg_store<fmt::format_context> named;
  for (const Slot& slot : slots) named.push_back(fmt::arg(slot.name, slot.html));
  return fmt::vformat(asset(asset_name), named);
}

std::string html_page(const Page& page) {
  const std::string styles = fmt::format("{}{}{}", asset("page.css"), asset("chart.css"), asset(page.style));
  std::string scripts = fmt::format("{}{}{}", asset("elements.js"), asset("readings.js"), asset("save-plot.js"));
  for (const std::string_view name : page.scripts) scripts += asset(name);
  return filled("page.html", {{"title", html_text(page.title)},
                              {"script_sources", page.loads_own_scripts ? " 'self'" : ""},
                              {"styles", styles},
                              {"body", page.body},
                              {"markers", marker_definitions()},
                              {"scripts", scripts}});
}

std::string list_html(const std::vector<std::string>& lines, std::string_view css_class) {
  std::string items;
  for (const std::string& line : lines) items += fmt::format("<li>{}</li>\n", html_text(line));
  return items.empty() ? "" : fmt::format("<ul class=\"{}\">\n{}</ul>\n", css_class, items);
}

std::string download_link(std::string_view text, std::string_view file_name, std::string_view content) {
  return fmt::format(R"(<a download="{}" href="{}">{}</a>)", html_text(file_name), data_url(content), html_text(text));
}

}  // namespace cacheprobe::plots

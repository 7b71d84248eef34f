// JSON as one table. Each item of a list is a row, which also has the fields of the items that hold it. A field is
// headed by its key, and lists of numbers that are equally long stand side by side as columns.
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <tuple>
#include <utility>

#include "formats/print/text/trimmed.hpp"
#include "formats/read/sheet/sheet.hpp"
#include "wording/escape.hpp"

namespace cacheprobe::sheets {
namespace {

using Node = nlohmann::json;
using Lists = std::vector<std::pair<std::string, const Node*>>;

constexpr int deepest_node = 32;
constexpr std::size_t most_json_cells = 10'000'000;

bool is_flat(const Node& list) { return list.is_array() && std::ranges::all_of(list, &Node::is_primitive); }

struct Flattener {
  Sheet sheet{.json = true};
  std::map<std::string, std::size_t> columns{};
  std::size_t cells = 0;

  void set(Texts& row, const std::string& key, const Node& value) {
    const auto [column, fresh] = columns.try_emplace(key, columns.size());
    if (fresh) sheet.headings.push_back(printable(key));
    row.resize(std::max(row.size(), column->second + 1));
    const std::string text = value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
    row[column->second] = text.substr(0, longest_heading);
  }

  void add_row(Texts row) {
    cells += row.size();
    if (cells > most_json_cells) fail(0, "more than {} cells; keep only one list", most_json_cells);
    if (!row.empty()) sheet.sample.push_back({.line = {"", sheet.sample.size() + 1}, .cells = std::move(row)});
  }

  void gather(const Node& node, const std::string& key, Texts& row, Lists& lists, int depth) {
    if (depth > deepest_node) fail(0, "its JSON is nested more than {} deep; keep only one list", deepest_node);
    if (node.is_array()) {
      lists.emplace_back(key, &node);
    } else if (node.is_object()) {
      for (const auto& field : node.items()) {
        const std::string path = key.empty() ? field.key() : key + "." + field.key();
        gather(field.value(), path.substr(0, longest_heading), row, lists, depth + 1);
      }
    } else {
      set(row, key, node);
    }
  }

  void add_item(const Node& item, Texts row, int depth) {
    if (depth > 0 && is_flat(item)) {  // a row with no keys
      for (std::size_t i = 0; i < item.size(); ++i) set(row, std::to_string(i + 1), item[i]);
      return add_row(row);
    }
    Lists lists;
    gather(item, "", row, lists, depth);
    // What the outermost item holds beside its lists are the settings of the whole run.
    if (depth == 0) *this = {.sheet = {.json = true, .preamble = {{.cells = std::exchange(row, {})}}}};
    if (lists.empty()) return add_row(row);
    std::map<std::size_t, Lists> side_by_side;
    for (const auto& [key, list] : lists) {
      if (is_flat(*list)) {
        side_by_side[list->size()].emplace_back(key, list);
        continue;
      }
      if (!key.empty()) set(row, "list " + std::to_string(depth + 1), key);
      for (const Node& inner : *list) add_item(inner, row, depth + 1);
    }
    for (const auto& [length, group] : side_by_side) {
      for (std::size_t i = 0; i < std::max<std::size_t>(length, 1); ++i) {
        Texts own = row;
        for (const auto& [key, list] : group) set(own, key, i < length ? (*list)[i] : Node{});
        add_row(std::move(own));
      }
    }
  }
};

}  // namespace

void require_json(std::string_view text) try { std::ignore = Node::parse(text); } catch (const Node::exception& error) {
  fail(0, "it is no table, nor valid JSON: {}", std::string_view{error.what()}.substr(0, 2 * longest_heading));
}

std::optional<Sheet> json_sheet(std::string_view text) {
  if (text = trimmed(text); !text.starts_with('{') && !text.starts_with('[')) return std::nullopt;
  std::string json{text};
  RE2::GlobalReplace(&json, R"(\bNaN\b|-?\bInfinity\b)", "null");  // as Python writes them
  Node root = Node::parse(json, nullptr, false);
  const bool by_lines = root.is_discarded() && RE2::GlobalReplace(&json, R"(\n\s*)", ",") > 0;
  if (by_lines) root = Node::parse("[" + json + "]", nullptr, false);
  if (root.is_discarded()) return std::nullopt;
  Flattener table;
  table.add_item(root, {}, 0);
  table.sheet.count_values();
  table.sheet.values.resize(table.sheet.headings.size());
  return std::move(table.sheet);
}

}  // namespace cacheprobe::sheets

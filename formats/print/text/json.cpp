#include "formats/print/text/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/print/text/numbers.hpp"
#include "wording/text.hpp"

namespace cacheprobe {

Json::Json(std::string_view text)
    : text_(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

Json::Json(double number) : text_(std::isfinite(number) ? exact_text(number) : "null") {}

Json Json::list(const std::vector<Json>& items) { return enclose('[', items, ']'); }

Json Json::object(const Members& members) {
  std::vector<Json> items;
  items.reserve(members.size());
  for (const auto& [key, value] : members) {
    items.push_back(value);
    items.back().text_.insert(0, Json(key).text_ + ": ");
  }
  Json whole = enclose('{', items, '}');
  whole.holds_object_ = true;
  return whole;
}

Json Json::enclose(char open, const std::vector<Json>& items, char close) {
  Json whole;
  whole.holds_object_ = std::ranges::any_of(items, &Json::holds_object_);
  whole.text_ = open;
  for (const Json& item : items) {
    const bool first = &item == items.data();
    if (!first) whole.text_ += ',';
    if (whole.holds_object_) whole.text_ += "\n ";
    if (!whole.holds_object_ && !first && open == '{') whole.text_ += ' ';
    whole.text_ += replaced(item.text_, "\n", "\n ");
  }
  if (whole.holds_object_) whole.text_ += '\n';
  whole.text_ += close;
  return whole;
}

}  // namespace cacheprobe

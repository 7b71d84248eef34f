#include "formats/run/run_checks.hpp"

#include <fmt/format.h>

#include <functional>
#include <set>
#include <vector>

#include "cacheprobe/errors.hpp"
#include "wording/escape.hpp"

namespace cacheprobe {
namespace {

// Several times a real run's. They bound the files written for a run, and the work of drawing it.
constexpr std::size_t most_curves = 500;
constexpr std::size_t most_series = 256;
constexpr std::size_t most_parameters = 16;
constexpr std::size_t most_sms = 4096;
constexpr std::size_t most_carveouts = 256;
constexpr std::size_t longest_name = 100;

void require(bool holds, std::string_view where, std::string_view fault) {
  if (!holds) refuse_damaged(where, fault);
}

void require_at_most(std::size_t count, std::size_t limit, std::string_view where, std::string_view things) {
  require(count <= limit, where, fmt::format("has {} {}, and the limit is {}", count, things, limit));
}

bool rises(const auto& values, auto key) {
  return std::ranges::adjacent_find(values, std::ranges::greater_equal{}, key) == values.end();
}

bool is_plain_name(std::string_view name) {
  const auto plain = [](char letter) {
    return is_alphanumeric(letter) || letter == '.' || letter == '_' || letter == '-';
  };
  return !name.empty() && name.size() <= longest_name && is_alphanumeric(name[0]) && std::ranges::all_of(name, plain);
}

void check_device(const Device& device) {
  require(!device.name.empty(), "device.name", "is empty");
  require(!device.sm_ids.empty() && rises(device.sm_ids, std::identity{}), "device.sm_ids", "must be a rising list");
  require_at_most(device.sm_count(), most_sms, "device.sm_ids", "SMs");
  require(rises(device.carveouts, std::identity{}), "device.carveouts", "must rise");
  require_at_most(device.carveouts.size(), most_carveouts, "device.carveouts", "sizes");
}

void check_point(const Point& point, const Curve& curve, std::string_view where) {
  require(!point.samples.empty(), where, "has a point with no samples");
  require(curve.x.unit != Unit::bytes || point.x >= 0, where, "has a negative size");
  require(curve.y.unit != Unit::bytes || std::ranges::min(point.samples) >= 0, where, "has a negative size");
  if (curve.x.categories.empty()) return;
  const bool is_index = point.x >= 0 && point.x < static_cast<double>(curve.x.categories.size()) &&
                        point.x == static_cast<double>(static_cast<std::size_t>(point.x));
  require(is_index, where, "has an x that is no index into its categories");
}

void check_curve(const Curve& curve) {
  const std::string where = fmt::format("curve '{}'", curve.name);
  require(is_plain_name(curve.name), where, "needs a short name of letters, digits, '.', '_' and '-'");
  require(!curve.series.empty(), where, "has no series");
  require_at_most(curve.series.size(), most_series, where, "series");
  std::set<std::string_view> parameters;
  for (const Series& series : curve.series) {
    require(!series.points.empty(), where, "has a series with no points");
    require(rises(series.points, &Point::x), where, "has a series whose x does not rise");
    for (const Point& point : series.points) check_point(point, curve, where);
    for (const auto& parameter : series.parameters) parameters.insert(parameter.first);
  }
  require_at_most(parameters.size(), most_parameters, where, "parameters");
}

// Counts what the punctuation outside strings shows, from the first bracket on.
class Outline {
 public:
  // False once that bracket has closed.
  bool goes_on_after(char letter) {
    const bool opens = letter == '{' || letter == '[';
    if (opens) members_.push_back(0);
    if (members_.size() > deepest_nesting) refuse("too deeply nested", deepest_nesting, "levels");
    if ((opens || letter == ',') && ++values_ > most_values) refuse("too full", most_values, "values");
    if (letter == ':' && ++keys_ > most_keys) refuse("too full", most_keys, "keys");
    if (letter == ':' && ++members_.back() > most_members) refuse("too full", most_members, "keys in one object");
    if (letter == '}' || letter == ']') members_.pop_back();
    return !members_.empty();
  }

 private:
  [[noreturn]] static void refuse(std::string_view fault, std::size_t limit, std::string_view things) {
    throw InputError(fmt::format("{}: the limit is {} {}; give a run.json", fault, limit, things));
  }

  std::vector<std::size_t> members_;  // so far, in each bracket that is open
  std::size_t keys_ = 0;
  std::size_t values_ = 0;
};

}  // namespace

void refuse_damaged(std::string_view where, std::string_view fault) {
  throw InputError(fmt::format("damaged: {} {}; restore the file, or probe again", where, fault));
}

void check_outline(std::string_view json) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (json.starts_with(byte_order_mark)) json.remove_prefix(byte_order_mark.size());
  const std::size_t start = json.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) throw InputError("empty; copy it again, or probe again");
  if (json[start] != '{') {
    throw InputError(
        "not a cacheprobe run, which is a JSON object in UTF-8; give a run.json, or use `fit` for a curve");
  }
  Outline outline;
  bool quoted = false;
  for (std::size_t i = start; i < json.size(); ++i) {
    const char letter = json[i];
    if (letter == '"') quoted = !quoted;
    if (quoted) {
      if (letter == '\\') ++i;
    } else if (!outline.goes_on_after(letter)) {
      return;
    }
  }
  throw InputError("truncated: it ends before its brackets close; copy it again, or probe again");
}

void check_run(const Run& run) {
  check_device(run.device);
  require(run.conditions.sm_clock_mhz >= 0, "conditions.sm_clock_mhz", "is negative");
  require(run.conditions.seconds >= 0, "conditions.seconds", "is negative");
  require_at_most(run.experiments.size(), most_curves, "the run", "experiments");
  require_at_most(run.curves.size(), most_curves, "the run", "curves");
  std::set<std::string_view> names;
  for (const Curve& curve : run.curves) {
    check_curve(curve);
    require(names.insert(curve.name).second, fmt::format("curve '{}'", curve.name), "appears twice");
  }
}

}  // namespace cacheprobe

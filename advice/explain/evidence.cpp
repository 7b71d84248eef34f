#include "advice/explain/evidence.hpp"

#include <algorithm>

#include "experiments/sizes/l2.hpp"

namespace cacheprobe::advice {
namespace {

// Nobody should rewrite a kernel for less, and a whole-GPU rate varies by half of it between runs.
constexpr double least_difference = 1.05;

Interval bounds_of(const Figure& figure) {
  return figure.status == Status::measured ? figure.interval : Interval{figure.value, figure.value};
}

}  // namespace

Figure Evidence::or_bound(const FigureKey& key) {
  const Figure* figure = table_->find(key.name());
  if (figure == nullptr) throw Unknown{"the run has no figure " + key.name()};
  if (!figure->has_value()) {
    throw Unknown{key.name() + (figure->status == Status::unsupported ? " is unsupported (" : " is unresolved (") +
                  figure->reason + ")"};
  }
  if (!figure->curve.empty()) curves_.push_back(figure->curve);
  cautions_.add(figure);
  return *figure;
}

Figure Evidence::operator[](const FigureKey& key) {
  Figure figure = or_bound(key);
  if (figure.status == Status::at_least) throw Unknown{key.name() + " is only a lower bound (" + figure.reason + ")"};
  return figure;
}

std::optional<Figure> Evidence::find(const FigureKey& key) {
  return table_->value(key.name()) ? std::optional{or_bound(key)} : std::nullopt;
}

std::weak_ordering compare(const Figure& a, const Figure& b) {
  if (bounds_of(a).overlaps(bounds_of(b))) return std::weak_ordering::equivalent;
  if (a.value > least_difference * b.value) return std::weak_ordering::greater;
  return b.value > least_difference * a.value ? std::weak_ordering::less : std::weak_ordering::equivalent;
}

Source source_of(Evidence& evidence, const Figure& latency, const Figure& hit) {
  namespace l2 = experiments::l2;
  const Figure near = evidence[l2::cache.latency()];
  if (latency.value < (hit.value + near.value) / 2) return Source::sm;
  const Figure far = evidence.find(l2::far_latency).value_or(near);
  return latency.value < (far.value + evidence[l2::dram_latency].value) / 2 ? Source::l2 : Source::dram;
}

std::string amount(const Figure& figure) {
  constexpr std::size_t group = 3;
  if (figure.value < 10) return number_text(figure.value, 1);
  std::string digits = number_text(figure.value);
  for (std::size_t end = digits.size(); end > group; end -= group) digits.insert(end - group, 1, ',');
  return digits;
}

std::string with_unit(const Figure& figure) {
  constexpr double largest_size = 1e18;  // a file may hold any number
  if (figure.unit == Unit::bytes) return size_text(to_bytes(std::clamp(figure.value, 0.0, largest_size)));
  if (figure.unit == Unit::share) return percent_text(figure.value);
  if (figure.unit == Unit::count) return amount(figure);
  return amount(figure).append(" ").append(name_of(figure.unit));
}

std::string with_range(const Figure& figure) {
  if (figure.status == Status::at_least) return "at least " + with_unit(figure);
  if (!is_loose(figure)) return with_unit(figure);
  return with_unit(Figure::reported(figure.unit, figure.interval.low)) + " to " +
         with_unit(Figure::reported(figure.unit, figure.interval.high));
}

std::string speed(const Figure& rate, const Figure& other) {
  // Past this a percentage misleads: a rate that is 80% lower takes five times as long, not 1.8 times.
  constexpr double largest_factor_in_percent = 1.5;
  const std::weak_ordering order = compare(rate, other);
  if (order == 0) return "as fast";
  if (order > 0) return times_text(rate.value / other.value) + " as fast";
  if (rate.value <= 0) return "far slower";
  const double factor = other.value / rate.value;
  return (factor > largest_factor_in_percent ? times_text(factor) : percent_text(1 - 1 / factor)) + " slower";
}

std::string speed_against(const Figure& rate, const Figure& other, std::string_view other_name) {
  return speed(rate, other).append(compare(rate, other) < 0 ? " than " : " as ").append(other_name);
}

std::string cell(Evidence& evidence, const FigureKey& key) {
  const auto figure = analysis::if_known([&] { return evidence.or_bound(key); });
  if (!figure) return no_value;
  return figure->unit == Unit::bytes ? with_range(*figure) : with_unit(*figure);
}

std::string bare_cell(Evidence& evidence, const FigureKey& key) {
  const auto figure = evidence.find(key);
  return figure ? amount(*figure) : no_value;
}

}  // namespace cacheprobe::advice

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "wording/figures.hpp"

namespace cacheprobe {

bool has_warning(const Figure& figure) { return figure.status == Status::measured && !figure.reason.empty(); }

std::string caution_text(std::string_view reason) { return fmt::format("Caution: {}.", reason); }

void Cautions::add(const Figure* figure) {
  if (figure != nullptr && has_warning(*figure)) reasons_.insert(figure->reason);
}

void Cautions::add(const Cautions& others) { reasons_.insert(others.reasons_.begin(), others.reasons_.end()); }

std::string Cautions::warning() const {
  return reasons_.empty() ? "" : fmt::format("where marked {}, {}", warning_mark, fmt::join(reasons_, "; "));
}

std::string Cautions::legend() const { return reasons_.empty() ? "" : "W" + warning().substr(1) + "."; }

std::string Cautions::sentence() const {
  return reasons_.empty() ? "" : caution_text(fmt::format("{}", fmt::join(reasons_, "; ")));
}

}  // namespace cacheprobe

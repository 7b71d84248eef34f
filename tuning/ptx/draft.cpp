#include "tuning/ptx/draft.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cacheprobe::ptx {
namespace {

// The hints need PTX 7.4, and most of them sm_80. A kernel that was compiled for less is raised to those.
constexpr std::string_view least_version = "7.4";
constexpr int arch_of_hints = 80;

}  // namespace

Draft::Draft(const Kernel& kernel, int arch) : kernel_(&kernel), arch_(arch) {
  for (const std::string_view directive : kernel.line_directives) replace(directive, "");
}

void Draft::replace(std::string_view part, std::string text) { splices_.push_back({part, std::move(text)}); }

void Draft::start_with(const Function& function, std::string text) {
  if (starts_.emplace(&function, text).second) insert_after(function.body.front(), std::move(text));
}

std::string Draft::module() const {
  const std::string_view version = kernel_->version;
  const auto major = integer_in(version.substr(0, version.find('.')));
  const bool is_old = major < 7 || (major == 7 && version < least_version);
  const int least_arch = std::min(arch_, arch_of_hints);
  const bool is_low = kernel_->arch() < least_arch;
  std::string text =
      fmt::format(".version {}\n.target {}\n.address_size 64\n{}", is_old ? least_version : version,
                  is_low ? fmt::format("sm_{}", least_arch) : std::string{kernel_->target}, declarations_);

  std::vector<const Splice*> ordered;
  ordered.reserve(splices_.size());
  for (const Splice& splice : splices_) ordered.push_back(&splice);
  std::ranges::stable_sort(ordered, {}, [](const Splice* s) { return std::pair{s->part.begin(), s->part.end()}; });
  auto next = ordered.begin();
  for (const std::string_view item : kernel_->items) {
    const char* copied = item.begin();
    for (; next != ordered.end() && (*next)->part.end() <= item.end(); ++next) {
      if ((*next)->part.begin() < copied) throw Unreadable{"two of its statements overlap"};
      text.append(copied, (*next)->part.begin()).append((*next)->text);
      copied = (*next)->part.end();
    }
    text.append(copied, item.end()).append("\n");
  }
  return text;
}

}  // namespace cacheprobe::ptx

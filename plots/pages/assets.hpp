#pragma once

#include <span>
#include <string_view>

namespace cacheprobe::plots {

struct Asset {
  std::string_view name;  // "report.css"
  std::string_view text;
};

// The files of plots/pages/assets/, which the program carries. mk/site.mk generates the definition.
std::span<const Asset> page_assets();

}  // namespace cacheprobe::plots

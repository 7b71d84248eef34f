#pragma once

#include <string_view>

namespace cacheprobe::capture {

// What this program carries for `tune`. All are empty if it was built without CUPTI's headers.
struct Tools {
  std::string_view injected{};  // a shared library
  std::string_view replay{};    // a program
  std::string_view helpers{};   // the PTX of their own kernels
};
Tools carried_tools();

}  // namespace cacheprobe::capture

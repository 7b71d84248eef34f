#pragma once

// Buffers and kernels by the names that the user knows.

#include <string>
#include <vector>

#include "tuning/program/code.hpp"

namespace cacheprobe::tune {

struct Name {
  std::string label{};       // "weights", "parameter 2"
  std::string place{};       // "parameter 2", "a __device__ variable"; empty if the label says it
  std::string identifier{};  // for code
  bool is_variable = false;
  bool is_placeholder = false;  // the identifier is made up, and the label does not suggest it
};

// `parameters` may be empty.
Name name_of(const Pointer& pointer, const std::vector<std::string>& parameters);

// From the kernel's source file, if it has line information and the file is still there. Empty if in any doubt.
std::vector<std::string> parameter_names(const ptx::Kernel& kernel);
std::vector<std::string> parameter_names_in(std::string_view source, std::string_view kernel, std::int64_t line,
                                            std::size_t count);

// For `void filters::blur<3>(float*)`, "filters::blur<3>" and "blur".
std::string qualified_name(const std::string& symbol);
std::string short_name(const std::string& symbol);

}  // namespace cacheprobe::tune

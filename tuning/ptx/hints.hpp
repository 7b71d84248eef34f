#pragma once

#include <string>
#include <string_view>

#include "tuning/ptx/accesses.hpp"
#include "tuning/ptx/draft.hpp"

namespace cacheprobe::ptx {

struct Hint {
  std::string_view modifiers{};  // such as ".L1::no_allocate"
  std::string_view policy{};     // for L2: "evict_first" or "evict_last"
  // As Triton makes it, where CUDA C++ makes it once. ptxas schedules the two differently.
  bool policy_at_each_access = false;
};

// The opcode of a plain access, with this hint in place of any other. `read_only` adds `.nc`.
std::string hinted_opcode(const Access& access, const Hint& hint, bool read_only);

// The access must be to global memory, even if its address is generic.
void add_hint(Draft& draft, const Access& access, const Hint& hint, bool read_only);

// The access's vector size and type: ".v4.f32".
std::string shape_of(const Access& access);

}  // namespace cacheprobe::ptx

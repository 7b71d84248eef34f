#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tuning/capture/launch.hpp"
#include "tuning/ptx/accesses.hpp"
#include "tuning/ptx/origins.hpp"

namespace cacheprobe::tune {

// A pointer that the launch starts with.
struct Pointer {
  std::uint64_t address = 0;
  capture::Span region{};     // the allocation or the variable that it points into
  std::string symbol{};       // of that variable, if the kernel uses it by name
  std::size_t parameter = 0;  // otherwise, from 0
  std::uint64_t offset = 0;   // within the parameter
  bool in_struct = false;

  [[nodiscard]] bool is_parameter() const { return symbol.empty() && !in_struct; }
};

std::vector<Pointer> pointers_in_arguments(const capture::Launch& launch);

// A captured kernel's PTX, read with its launch's arguments.
struct Code {
  // Throws ptx::Unreadable.
  Code(std::string module, const capture::Launch& launch);

  ptx::Kernel kernel;
  ptx::Accesses accesses;
  std::vector<Pointer> pointers;
  std::vector<ptx::Root> roots;  // one for each pointer
  ptx::Origins origins;

  [[nodiscard]] std::optional<std::size_t> origin_of(const ptx::Access& access) const;
  [[nodiscard]] bool sees_all() const { return accesses.unseen_read.empty() && accesses.unseen_write.empty(); }
};

}  // namespace cacheprobe::tune

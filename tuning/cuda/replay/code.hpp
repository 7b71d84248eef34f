#pragma once

#include <map>
#include <string>
#include <vector>

#include "tuning/cuda/helpers.hpp"
#include "tuning/replay/replay.hpp"

namespace cacheprobe::replay {

// One version of the kernel, in a module of its own, which lasts as long as the process.
class Code {
 public:
  // The module has its own copy of each variable. The captured one lies at the address that it had in the program.
  struct Variable {
    Span captured;
    std::uint64_t address;
  };

  Code(const capture::Launch& launch, const std::string& ptx_file);

  [[nodiscard]] CUfunction function() const { return function_; }
  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] std::uint64_t address_of(const std::string& symbol) const;

 private:
  CUmodule module_;
  CUfunction function_ = nullptr;
  std::vector<Variable> variables_;
};

// By the file of their PTX, which is empty for the program's own machine code.
using Codes = std::map<std::string, Code>;

// On all cores. Returns for each file the assembler's complaint, or nothing.
std::vector<std::string> load_all(const capture::Launch& launch, const std::vector<std::string>& files, Codes& codes);

}  // namespace cacheprobe::replay

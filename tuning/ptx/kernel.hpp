#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tuning/ptx/instruction.hpp"

namespace cacheprobe::ptx {

struct Function {
  Token name{};
  std::vector<Token> parameters{};
  Tokens head{};  // all before the body's brace
  Tokens body{};  // with its braces
  std::vector<Instruction> instructions{};
};

struct Variable {
  Token name{};
  Token space{};  // ".global", ".const" or ".shared"
  bool managed = false;
};

// One kernel of a module, with the functions and variables that it reaches. All its views point into its own text.
class Kernel {
 public:
  // Throws Unreadable, also if the module has no such kernel.
  Kernel(std::string module, std::string_view name);
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;

  [[nodiscard]] const Function& entry() const { return functions.front(); }
  // Of its target: 90 for sm_90a.
  [[nodiscard]] std::int64_t arch() const;
  // Whether any of its code has a token that starts so, such as "%cluster".
  [[nodiscard]] bool mentions(std::string_view start) const;

  std::string_view version{};
  std::string_view target{};
  std::vector<std::string_view> items{};  // the text of each declaration and function, in the module's order
  std::vector<Function> functions{};      // those with a body; the kernel is first
  std::vector<Variable> variables{};
  std::vector<std::string_view> line_directives{};  // `.loc`, which refer to sections that are not among the items
  std::uint64_t constant_bytes = 0;                 // of the whole module, which shares one bank

 private:
  std::string text_;
  std::vector<Token> tokens_;
};

}  // namespace cacheprobe::ptx

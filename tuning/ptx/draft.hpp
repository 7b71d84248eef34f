#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tuning/ptx/kernel.hpp"

namespace cacheprobe::ptx {

// A kernel with edits, which are placed by views of its own text.
class Draft {
 public:
  // `arch` is the card's, such as 86. The result is for that card, whatever the kernel was first compiled for.
  Draft(const Kernel& kernel, int arch);

  [[nodiscard]] const Kernel& kernel() const { return *kernel_; }

  // Replacements must not overlap.
  void replace(std::string_view part, std::string text);
  void insert_before(std::string_view part, std::string text) { replace(part.substr(0, 0), std::move(text)); }
  void insert_after(std::string_view part, std::string text) { replace(part.substr(part.size()), std::move(text)); }
  // Before anything else that the function does. The same text is added only once.
  void start_with(const Function& function, std::string text);
  // Outside any function.
  void declare(const std::string& text) { declarations_ += text; }

  // A module of this kernel alone, without line information.
  [[nodiscard]] std::string module() const;

 private:
  struct Splice {
    std::string_view part;
    std::string text;
  };

  const Kernel* kernel_;
  int arch_;
  std::string declarations_;
  std::vector<Splice> splices_;
  std::set<std::pair<const Function*, std::string>> starts_;
};

}  // namespace cacheprobe::ptx

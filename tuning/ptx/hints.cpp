#include "tuning/ptx/hints.hpp"

#include <fmt/format.h>

namespace cacheprobe::ptx {

std::string shape_of(const Access& access) {
  const std::uint32_t count = access.width / size_of_type(access.type);
  return count > 1 ? fmt::format(".v{}.{}", count, access.type) : fmt::format(".{}", access.type);
}

std::string hinted_opcode(const Access& access, const Hint& hint, bool read_only) {
  return fmt::format("{}.global{}{}{}{}", access.instruction->name(), read_only ? ".nc" : "", hint.modifiers,
                     hint.policy.empty() ? "" : ".L2::cache_hint", shape_of(access));
}

void add_hint(Draft& draft, const Access& access, const Hint& hint, bool read_only) {
  const Instruction& instruction = *access.instruction;
  if (instruction.operands.size() < 2) throw Unreadable{"a load or store lacks an operand"};
  draft.replace(instruction.opcode, hinted_opcode(access, hint, read_only));
  const std::string_view after_operands{instruction.operands[1].back().end(), instruction.text.end()};
  const std::string policy = fmt::format("%cacheprobe_{}", hint.policy);
  draft.replace(after_operands, hint.policy.empty() ? ";" : ", " + policy + ";");
  if (hint.policy.empty()) return;
  draft.start_with(*access.function, "\n.reg .b64 " + policy + ";");
  std::string creation = fmt::format("createpolicy.fractional.L2::{}.b64 {}, 1.0; ", hint.policy, policy);
  if (hint.policy_at_each_access) return draft.insert_before(instruction.text, std::move(creation));
  draft.start_with(*access.function, std::move(creation));
}

}  // namespace cacheprobe::ptx

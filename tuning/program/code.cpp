#include "tuning/program/code.hpp"

namespace cacheprobe::tune {
namespace {

std::vector<Pointer> pointers_of(const ptx::Kernel& kernel, const capture::Launch& launch) {
  if (kernel.entry().parameters.size() != launch.parameters.size())
    throw ptx::Unreadable{"it has other parameters than the launch"};
  std::vector<Pointer> pointers = pointers_in_arguments(launch);
  for (const capture::Region& region : launch.regions) {
    const auto variable = std::ranges::find(kernel.variables, region.symbol, &ptx::Variable::name);
    if (variable != kernel.variables.end() && variable->space == ".global")
      pointers.push_back({region.span.start, region.span, region.symbol});
  }
  return pointers;
}

std::vector<ptx::Root> roots_of(const ptx::Kernel& kernel, const std::vector<Pointer>& pointers) {
  std::vector<ptx::Root> roots;
  roots.reserve(pointers.size());
  for (const Pointer& pointer : pointers) {
    roots.push_back(
        {pointer.symbol.empty() ? kernel.entry().parameters[pointer.parameter] : std::string_view{pointer.symbol},
         static_cast<std::int64_t>(pointer.offset)});
  }
  return roots;
}

}  // namespace

std::vector<Pointer> pointers_in_arguments(const capture::Launch& launch) {
  std::vector<Pointer> pointers;
  for (const auto [word, parameter, offset, in_struct] : launch.words_in_arguments()) {
    if (const capture::Region* const region = launch.region_at(word))
      pointers.push_back({word, region->span, "", parameter, offset, in_struct});
  }
  return pointers;
}

Code::Code(std::string module, const capture::Launch& launch)
    : kernel(std::move(module), launch.symbol),
      accesses(ptx::accesses_of(kernel)),
      pointers(pointers_of(kernel, launch)),
      roots(roots_of(kernel, pointers)),
      origins(kernel.entry(), roots) {}

std::optional<std::size_t> Code::origin_of(const ptx::Access& access) const {
  return access.function == &kernel.entry() ? origins.of(access.address.base) : std::nullopt;
}

}  // namespace cacheprobe::tune

#include "wording/names.hpp"

namespace cacheprobe {

std::string_view name_of(Unit unit) { return names_of(unit).at(static_cast<std::size_t>(unit)); }
std::string_view name_of(Status status) { return names_of(status).at(static_cast<std::size_t>(status)); }
std::string_view name_of(Ending ending) { return names_of(ending).at(static_cast<std::size_t>(ending)); }

}  // namespace cacheprobe

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cacheprobe {

// The names that `typed` is most likely a misspelling or a part of: a few at most, and none if it is like none.
// Case and the punctuation between words do not matter.
std::vector<std::string> likely_meant(std::string_view typed, const std::vector<std::string>& names);

// To stand between an error's cause and its general advice: "; did you mean 'table'? Otherwise ", or else "; ".
std::string suggestion(std::string_view typed, const std::vector<std::string>& names);

}  // namespace cacheprobe

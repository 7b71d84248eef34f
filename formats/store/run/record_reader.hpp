#pragma once

// Reads JSON straight into records that list their keys with `fields`. Building a document first takes twice as long.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <functional>
#include <limits>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "formats/print/text/names.hpp"
#include "formats/store/run/run_checks.hpp"
#include "formats/store/run/run_fields.hpp"

namespace cacheprobe::record_reader {

using nlohmann::json;

// What is wrong with the value being read. Only the reader knows where that is.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const char* fault) {
  if (!holds) throw Fault(fault);
}

// Takes any value, and notes only that there was one.
struct Presence {
  bool found = false;
};

// Each `take` gets a plain value, or an empty list or object whose contents follow.
inline void take(const json& /*value*/, Presence& presence) { presence.found = true; }
inline void take(const json& value, bool& truth) {
  require(value.is_boolean(), "must be true or false");
  truth = value.get<bool>();
}
inline void take(const json& value, double& number) {
  require(value.is_number(), "must be a number");
  number = value.get<double>();
  if (std::abs(number) > largest_number) throw Fault(fmt::format("is beyond the limit of {:g}", largest_number));
}
inline double whole_number(const json& value) {
  double number = 0;
  take(value, number);
  require(number >= 0 && number == std::floor(number), "must be a whole number, and not negative");
  return number;
}
inline void take(const json& value, int& count) {
  require(whole_number(value) <= std::numeric_limits<int>::max(), "is too large");
  count = static_cast<int>(whole_number(value));
}
inline void take(const json& value, std::uint64_t& seed) {
  seed = value.is_number_unsigned() ? value.get<std::uint64_t>() : static_cast<std::uint64_t>(whole_number(value));
}
inline void take(const json& value, Bytes& size) { size = to_bytes(whole_number(value)); }
inline void take(const json& value, std::string& text) {
  require(value.is_string(), "must be text");
  text = value.get<std::string>();
  if (text.size() > longest_text) throw Fault(fmt::format("is longer than the limit of {} bytes", longest_text));
}
template <typename T>
void take(const json& value, std::vector<T>& items) {
  require(value.is_array(), "must be a list");
  items.clear();
}
template <typename T>
void take(const json& value, T& target) {
  if constexpr (std::is_enum_v<T>) {
    std::string name;
    take(value, name);
    const auto known = named<T>(name);
    if (!known) throw Fault(fmt::format("must be one of {}", fmt::join(names_of(T{}), ", ")));
    target = *known;
  } else {
    static_assert(std::is_class_v<T>, "this type of number needs a `take` of its own");
    require(value.is_object(), "must be an object");
  }
}

struct Contents;

// Stores a value, whatever its type, and says where the contents of a list or an object go.
using Slot = std::function<Contents(const json& value)>;

template <typename T>
Slot slot_of(T& target);

struct Member {
  std::string_view key;
  Slot slot;
  bool missing;  // it is required, and has not been read yet
};

struct Contents {
  std::vector<Member> members{};                      // of a record, whose `fields` calls the two functions below
  std::function<Slot(const std::string& key)> add{};  // to a list or a map

  void operator()(const char* key, auto& member) { members.push_back({key, slot_of(member), true}); }
  void optional(const char* key, auto& member) { members.push_back({key, slot_of(member), false}); }
};

template <typename T>
Slot slot_of(T& target) {
  return [&target](const json& value) {
    take(value, target);
    Contents contents;
    if constexpr (requires { fields(contents, target); }) {
      fields(contents, target);
    } else if constexpr (std::is_same_v<T, decltype(Series::parameters)>) {
      contents.add = [&target](const std::string& key) {
        require(!key.empty() && key.size() <= longest_text, "is a name that is empty or too long");
        return slot_of(target[key]);
      };
    } else if constexpr (requires { target.emplace_back(); }) {
      contents.add = [&target](const std::string& /*key*/) { return slot_of(target.emplace_back()); };
    }
    return contents;
  };
}

// Throws InputError, with the place, if the text is no valid JSON or does not fit the record.
void read_json(std::string_view text, const Slot& record);

}  // namespace cacheprobe::record_reader

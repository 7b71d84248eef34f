#include "formats/store/run/record_reader.hpp"

#include "cacheprobe/errors.hpp"

namespace cacheprobe::record_reader {
namespace {

// Takes the parser's events, as nlohmann::json_sax describes them.
class Events {
 public:
  Events(Slot record, std::size_t text_size) : record_(std::move(record)), text_size_(text_size) {}

  bool null() { return take(nullptr); }
  bool boolean(bool truth) { return take(truth); }
  bool number_integer(json::number_integer_t number) { return take(number); }
  bool number_unsigned(json::number_unsigned_t number) { return take(number); }
  bool number_float(double number, const std::string& /*text*/) { return take(number); }
  bool string(std::string& text) { return take(text); }
  static bool binary(json::binary_t& /*bytes*/) { return false; }  // JSON has none
  bool start_object(std::size_t /*size*/) { return take(empty_object_); }
  bool start_array(std::size_t /*size*/) { return take(empty_list_); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    count(keys_, most_keys, "keys");
    if (skipped_ == 0) open_.back().key = name;
    return true;
  }

  [[noreturn]] bool parse_error(std::size_t position, const std::string& /*token*/,
                                const json::exception& error) const {
    constexpr std::size_t longest_complaint = 200;  // the library quotes the bad token whole
    if (position > text_size_)
      throw InputError("truncated: it ends before its brackets close; copy it again, or probe again");
    const std::string_view complaint = error.what();
    refuse_damaged("it is not valid JSON:", complaint.substr(complaint.find(' ') + 1, longest_complaint));
  }

  // Of the value being read: "curves[0].name".
  [[nodiscard]] std::string path() const {
    std::string text;
    for (const Container& step : open_)
      text += step.is_list ? fmt::format("[{}]", step.values - 1) : "." + step.key.substr(0, longest_text);
    return text.erase(0, 1);
  }

 private:
  struct Container {
    Contents contents{};
    bool is_list = false;
    std::size_t values = 0;
    std::string key{};

    // None for an unknown key.
    Slot next_slot() {
      ++values;
      if (contents.add) return contents.add(key);
      const auto member = std::ranges::find(contents.members, key, &Member::key);
      if (member == contents.members.end()) return {};
      member->missing = false;
      return member->slot;
    }
  };

  static void count(std::size_t& counter, std::size_t limit, const char* things) {
    if (++counter > limit)
      throw InputError(fmt::format("too full: the limit is {} {}; give a run.json", limit, things));
  }

  bool take(const json& value) {
    count(values_, most_values, "values");
    const Slot slot = skipped_ > 0 ? Slot{} : open_.empty() ? record_ : open_.back().next_slot();
    if (slot) {
      Contents contents = slot(value);
      if (value.is_structured()) open_.push_back({std::move(contents), value.is_array()});
    } else if (value.is_structured()) {
      ++skipped_;
    }
    return true;
  }

  bool close() {
    if (skipped_ > 0) {
      --skipped_;
      return true;
    }
    for (const Member& member : open_.back().contents.members) {
      if (!member.missing) continue;
      open_.back().key = member.key;
      throw Fault("is missing");
    }
    open_.pop_back();
    return true;
  }

  Slot record_;
  std::size_t text_size_;
  json empty_object_ = json::object();
  json empty_list_ = json::array();
  std::vector<Container> open_{};
  std::size_t skipped_ = 0;  // brackets open inside an unknown key's value
  std::size_t values_ = 0;
  std::size_t keys_ = 0;
};

}  // namespace

void read_json(std::string_view text, const Slot& record) {
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);  // or a line break would hide a string that is cut short
  Events events(record, text.size());
  try {
    json::sax_parse(text, &events);
  } catch (const Fault& fault) {
    refuse_damaged(events.path(), fault.what());
  }
}

}  // namespace cacheprobe::record_reader

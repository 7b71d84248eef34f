#include "tuning/program/naming.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "tuning/capture/names.hpp"
#include "tuning/capture/plain_files.hpp"
#include "wording/escape.hpp"
#include "wording/text.hpp"

namespace cacheprobe::tune {
namespace {

constexpr std::uintmax_t largest_source = 64U << 20U;
// A function's first instruction is put down to its name or to one of the lines after it.
constexpr std::int64_t longest_head = 60;

bool is_identifier(std::string_view word) {
  return !word.empty() && (word.front() < '0' || word.front() > '9') &&
         std::ranges::all_of(word, [](char letter) { return is_alphanumeric(letter) || letter == '_'; });
}

// `tokens` follow the opening parenthesis. A parameter's name is its last word, outside any brackets.
std::vector<std::string> names_in_list(ptx::Tokens tokens) {
  std::vector<std::string> names(1);
  int depth = 0;
  bool in_default = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const ptx::Token token = tokens[i];
    if (token == ")" && depth == 0)
      return i + 1 < tokens.size() && tokens[i + 1] == "{" ? names : std::vector<std::string>{};
    depth += token == "(" || token == "<" || token == "[" ? 1 : token == ")" || token == ">" || token == "]" ? -1 : 0;
    if (depth != 0) continue;
    if (token == ",") names.emplace_back();
    in_default = token == "=" || (in_default && token != ",");
    if (!in_default && is_identifier(token)) names.back() = token;
  }
  return {};
}

}  // namespace

Name name_of(const Pointer& pointer, const std::vector<std::string>& parameters) {
  if (!pointer.symbol.empty()) {
    const std::string name = capture::demangled(pointer.symbol);
    return {name, "a __device__ variable", name.substr(name.rfind(':') + 1), true};
  }
  const std::string place = fmt::format("parameter {}", pointer.parameter + 1);
  const bool is_named = pointer.parameter < parameters.size();
  const std::string identifier =
      is_named ? parameters[pointer.parameter] : fmt::format("parameter_{}", pointer.parameter + 1);
  const std::string& label = is_named ? identifier : place;
  if (!pointer.in_struct) return {label, is_named ? place : "", identifier};
  return {fmt::format("{}+{}", label, pointer.offset),
          fmt::format("the pointer at byte {} of {}", pointer.offset, place),
          fmt::format("{}_member_{}", identifier, pointer.offset), false, true};
}

std::vector<std::string> parameter_names_in(std::string_view source, std::string_view kernel, std::int64_t line,
                                            std::size_t count) {
  std::vector<std::string> found;
  std::size_t start = 0;
  for (std::int64_t number = 1; number <= line && start < source.size(); ++number) {
    const std::size_t end = std::min(source.find('\n', start), source.size());
    const std::size_t at =
        number + longest_head < line ? std::string_view::npos : source.substr(start, end - start).find(kernel);
    if (at != std::string_view::npos) {
      // C++ has the same comments and words as PTX, and a head ends at its brace.
      const std::string_view rest = source.substr(start + at);
      const std::vector<ptx::Token> tokens = ptx::tokenise(rest.substr(0, rest.find('{') + 1));
      if (tokens.size() > 2 && tokens[0] == kernel && tokens[1] == "(")
        found = names_in_list(ptx::Tokens{tokens}.subspan(2));
    }
    start = end + 1;
  }
  return found.size() == count && std::ranges::count(found, "") == 0 ? found : std::vector<std::string>{};
}

std::vector<std::string> parameter_names(const ptx::Kernel& kernel) {
  const ptx::Function& entry = kernel.entry();
  if (entry.instructions.empty()) return {};
  const auto [file, line] = entry.instructions.front().source;
  std::error_code absent;
  if (std::filesystem::file_size(file, absent) > largest_source) return {};
  try {
    return parameter_names_in(capture::load_file(std::string{file}), short_name(std::string{entry.name}), line,
                              entry.parameters.size());
  } catch (const std::runtime_error&) {
    return {};
  }
}

std::string qualified_name(const std::string& symbol) {
  std::string name = replaced(capture::demangled(symbol), "(anonymous namespace)::", "");
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    depth += name[i] == '<' ? 1 : name[i] == '>' ? -1 : 0;
    if (depth == 0 && name[i] == ' ') start = i + 1;
    if (depth == 0 && name[i] == '(') return name.substr(start, i - start);
  }
  return name;
}

std::string short_name(const std::string& symbol) {
  std::string name = qualified_name(symbol);
  name.resize(std::min(name.size(), name.find('<')));
  return name.substr(name.rfind(':') + 1);
}

}  // namespace cacheprobe::tune

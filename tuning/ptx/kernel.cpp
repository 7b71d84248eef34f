#include "tuning/ptx/kernel.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cacheprobe::ptx {
namespace {

using SourceFiles = std::map<std::int64_t, std::string_view>;

// A declaration or a function of the module.
struct Item {
  Token name{};
  Tokens tokens{};
  std::size_t body = 0;  // where a function's starts; 0 if it has none
};

bool has_token(Tokens tokens, std::string_view token) { return std::ranges::find(tokens, token) != tokens.end(); }

bool is_name(Token token) {
  const char first = token.front();
  return (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z') || first == '_' || first == '$';
}

// For the directives that have no semicolon.
Tokens rest_of_line(Tokens tokens) {
  std::size_t count = 1;
  while (count < tokens.size() &&
         std::find(tokens[count - 1].end(), tokens[count].begin(), '\n') == tokens[count].begin()) {
    ++count;
  }
  return tokens.first(count);
}

// Up to a semicolon outside braces, or to the end of a body.
Item read_item(Tokens tokens) {
  Item item;
  bool has_body = tokens.front() == ".section";
  int braces = 0;
  int parentheses = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token token = tokens[i];
    has_body |= token == ".entry" || token == ".func";
    parentheses += token == "(" ? 1 : token == ")" ? -1 : 0;
    if (item.name.empty() && parentheses == 0 && is_name(token)) item.name = token;
    if (token == "{" && braces == 0 && has_body) item.body = i;
    braces += token == "{" ? 1 : token == "}" ? -1 : 0;
    const bool ends_pragma = has_body && i >= 2 && tokens[i - 2] == ".pragma";
    if ((token == "}" && braces == 0 && has_body) || (token == ";" && braces == 0 && !ends_pragma)) {
      item.tokens = tokens.first(i + 1);
      return item;
    }
  }
  throw Unreadable{"a declaration does not end"};
}

// Line 0 is the compiler's own code. What comes from a library's header, such as __ldg(), is put down to its caller.
SourceLine source_of(Tokens directive, const SourceFiles& files, const SourceLine& before) {
  const auto at = [&](std::size_t i) {
    if (i + 1 >= directive.size()) return SourceLine{};
    const auto file = files.find(integer_in(directive[i]).value_or(0));
    return file == files.end() ? SourceLine{} : SourceLine{file->second, integer_in(directive[i + 1]).value_or(0)};
  };
  const auto caller = static_cast<std::size_t>(std::ranges::find(directive, "inlined_at") - directive.begin());
  for (const SourceLine& line : {at(1), at(caller + 1)}) {
    const auto within = [&](std::string_view part) { return line.file.find(part) != std::string_view::npos; };
    const bool of_library = (within("cuda") && within("/include/")) || within("/triton/language/");
    if (line.line > 0 && !of_library) return line;
  }
  return before;
}

Function read_function(const Item& item, const SourceFiles& files, std::vector<std::string_view>& line_directives) {
  Function function{.name = item.name, .head = item.tokens.first(item.body), .body = item.tokens.subspan(item.body)};
  bool past_name = false;
  for (const Token token : function.head) {
    if (past_name && token == ")") break;
    if (past_name && is_name(token)) function.parameters.push_back(token);
    past_name |= token.data() == item.name.data();
  }
  SourceLine source;
  for (Tokens rest = function.body; !rest.empty();) {
    std::size_t length = 1;
    if (rest.front() == ".loc") {
      const Tokens directive = rest_of_line(rest);
      source = source_of(directive, files, source);
      line_directives.push_back(text_of(directive));
      length = directive.size();
    } else if (rest.size() > 1 && rest[1] == ":") {
      length = 2;
    } else if (rest.front() != "{" && rest.front() != "}") {
      length = static_cast<std::size_t>(std::ranges::find(rest, ";") - rest.begin()) + 1;
      if (length > rest.size()) throw Unreadable{"a statement does not end"};
      if (rest.front().front() != '.')
        function.instructions.emplace_back(read_instruction(rest.first(length))).source = source;
    }
    rest = rest.subspan(length);
  }
  return function;
}

std::uint64_t declared_bytes(Tokens tokens) {
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i + 1 < tokens.size() && tokens[i] != "="; ++i) {
    if (tokens[i].front() == '.') bytes = std::max<std::uint64_t>(bytes, size_of_type(tokens[i].substr(1)));
    if (tokens[i] == "[") bytes *= static_cast<std::uint64_t>(integer_in(tokens[i + 1]).value_or(1));
  }
  return bytes;
}

std::set<Token> names_reached(const std::vector<Item>& items, Token start) {
  std::multimap<Token, const Item*> by_name;
  for (const Item& item : items) by_name.emplace(item.name, &item);
  std::set<Token> reached{start};
  for (std::vector<Token> waiting{start}; !waiting.empty();) {
    const auto [first, last] = by_name.equal_range(waiting.back());
    waiting.pop_back();
    for (auto each = first; each != last; ++each) {
      for (const Token token : each->second->tokens) {
        if (is_name(token) && by_name.contains(token) && reached.insert(token).second) waiting.push_back(token);
      }
    }
  }
  return reached;
}

std::vector<Item> read_module(Tokens rest, Kernel& kernel, SourceFiles& files) {
  std::vector<Item> items;
  while (!rest.empty()) {
    const Token first = rest.front();
    if (first == ".version" || first == ".target" || first == ".address_size" || first == ".file") {
      const Tokens line = rest_of_line(rest);
      if (line.size() < 2) throw Unreadable{"a directive has no value"};
      if (first == ".version") kernel.version = line[1];
      if (first == ".target") kernel.target = line[1];
      if (first == ".file" && line.size() > 2)
        files[integer_in(line[1]).value_or(0)] = line[2].substr(1, line[2].size() - 2);
      rest = rest.subspan(line.size());
    } else {
      const Item item = read_item(rest);
      if (first != ".section" && !item.name.empty()) items.push_back(item);
      rest = rest.subspan(item.tokens.size());
    }
  }
  return items;
}

}  // namespace

Kernel::Kernel(std::string module, std::string_view name) : text_(std::move(module)), tokens_(tokenise(text_)) {
  SourceFiles files;
  const std::vector<Item> all = read_module(tokens_, *this, files);
  const std::set<Token> reached = names_reached(all, name);
  for (const Item& item : all) {
    const bool is_variable = item.body == 0 && !has_token(item.tokens, ".func") && !has_token(item.tokens, ".entry");
    if (is_variable && has_token(item.tokens, ".const")) constant_bytes += declared_bytes(item.tokens);
    if (!reached.contains(item.name)) continue;
    items.push_back(text_of(item.tokens));
    if (item.body != 0) {
      functions.insert(item.name == name ? functions.begin() : functions.end(),
                       read_function(item, files, line_directives));
    }
    for (const Token space : {".global", ".const", ".shared"}) {
      if (is_variable && has_token(item.tokens, space))
        variables.push_back({item.name, space, has_token(item.tokens, ".managed")});
    }
  }
  if (functions.empty() || entry().name != name || !has_token(entry().head, ".entry")) {
    throw Unreadable{"it does not define the kernel"};
  }
}

std::int64_t Kernel::arch() const {
  const std::string_view number = target.substr(target.find('_') + 1);
  return integer_in(number.substr(0, number.find_first_of("af"))).value_or(0);
}

bool Kernel::mentions(std::string_view start) const {
  return std::ranges::any_of(functions, [&](const Function& function) {
    const Tokens all{function.head.data(), function.head.size() + function.body.size()};
    return std::ranges::any_of(all, [&](Token token) { return token.starts_with(start); });
  });
}

}  // namespace cacheprobe::ptx

#include "experiments/declarations.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <utility>

#include "experiments/nominal.hpp"
#include "experiments/registry.hpp"

namespace cacheprobe::experiments {
namespace {

class DeclarationIndex {
 public:
  // A key that spells a name out wins over a family that could also give it.
  void add(const std::string& name, Declaration declaration) {
    if (name.find('<') != std::string::npos) return add_family(name, std::move(declaration));
    declaration.order = added_++;
    by_name_.insert_or_assign(name, std::move(declaration));
  }

  [[nodiscard]] const Declaration* find(const std::string& name) const {
    if (const auto found = by_name_.find(name); found != by_name_.end()) return &found->second;
    for (const auto& [wildcards, declaration] : by_wildcards_) {
      if (fnmatch(wildcards.c_str(), name.c_str(), 0) == 0) return &declaration;
    }
    return nullptr;
  }

 private:
  static std::string with_value(std::string text, const std::string& placeholder, std::string_view value) {
    const std::size_t at = text.find(placeholder);
    return at == std::string::npos ? text : text.replace(at, placeholder.size(), value);
  }

  // Fills the first placeholder with each of its values. One with no list, such as a size, stands for anything.
  void add_family(const std::string& pattern, Declaration declaration) {
    const std::size_t open = pattern.find('<');
    if (open == std::string::npos) {
      declaration.order = added_++;
      if (pattern.find('*') == std::string::npos) {
        by_name_.emplace(pattern, std::move(declaration));
      } else {
        by_wildcards_.emplace_back(pattern, std::move(declaration));
      }
      return;
    }
    const std::string name = pattern.substr(open + 1, pattern.find('>', open) - open - 1);
    const std::string slot = '<' + name + '>';
    const std::vector<Placeholder>& lists = declaration.experiment->placeholders;
    const auto listed = std::ranges::find(lists, name, &Placeholder::name);
    if (listed == lists.end()) {
      if (declaration.title.find(slot) != std::string::npos) declaration.title.clear();
      return add_family(with_value(pattern, slot, "*"), std::move(declaration));
    }
    const std::vector<std::string>& titles = listed->titles.empty() ? listed->values : listed->titles;
    for (std::size_t index = 0; index < listed->values.size(); ++index) {
      Declaration member = declaration;
      member.title = with_value(declaration.title, slot, titles.at(index));
      add_family(with_value(pattern, slot, listed->values[index]), std::move(member));
    }
  }

  std::map<std::string, Declaration> by_name_;
  std::vector<std::pair<std::string, Declaration>> by_wildcards_;
  std::size_t added_ = 0;
};

DeclarationIndex index_figures() {
  DeclarationIndex index;
  for (const Experiment* experiment : registry()) {
    for (const FigureKey& key : experiment->figures)
      index.add(key.name(), {.experiment = experiment, .meaning = key.meaning});
  }
  for (const FigureKey& key : nominal::figures) index.add(key.name(), {.meaning = key.meaning});
  return index;
}

DeclarationIndex index_curves() {
  DeclarationIndex index;
  for (const Experiment* experiment : registry()) {
    for (const CurveKey& key : experiment->curves)
      index.add(key.name(), {.experiment = experiment, .curve = &key, .title = key.with().title});
  }
  return index;
}

}  // namespace

const Declaration* figure_declaration(const std::string& name) {
  static const DeclarationIndex index = index_figures();
  return index.find(name);
}

const Declaration* curve_declaration(const std::string& name) {
  static const DeclarationIndex index = index_curves();
  return index.find(name);
}

Curve as_declared(Curve curve) {
  const Declaration* declared = curve_declaration(curve.name);
  if (declared == nullptr) return curve;
  const CurveKey& key = *declared->curve;
  // With other units it is another measurement under the same name, which today's caption does not describe.
  if (key.x.unit != curve.x.unit || key.y.unit != curve.y.unit) return curve;
  if (!declared->title.empty()) curve.title = declared->title;
  curve.caption = key.caption;
  curve.x.name = key.x.name;
  curve.y.name = key.y.name;
  return curve;
}

}  // namespace cacheprobe::experiments

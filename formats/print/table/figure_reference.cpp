#include "formats/print/table/figure_reference.hpp"

#include "analysis/transformed.hpp"
#include "experiments/nominal.hpp"
#include "experiments/registry.hpp"
#include "wording/names.hpp"
#include "wording/phrases.hpp"

namespace cacheprobe {

std::vector<std::string> declared_figures() {
  std::vector<std::string> names;
  for (const experiments::Experiment* experiment : experiments::registry()) {
    for (const experiments::FigureKey& key : experiment->figures) names.push_back(key.name());
  }
  for (const experiments::FigureKey& key : experiments::nominal::figures) names.push_back(key.name());
  return names;
}

std::vector<Grid> figure_reference() {
  const Column source{"experiment", "Experiment"};
  Grid figures{.name = "figures", .columns = {source, {"name", "Figure"}, {"unit", "Unit"}, {"meaning", "Meaning"}}};
  Grid placeholders{.name = "placeholders", .columns = {source, {"name", "Placeholder"}, {"values", "Stands for"}}};
  Grid curves{.name = "curves", .columns = {source, {"name", "Curve"}, {"title", "Shows"}}};
  const auto add_figure = [&](const std::string& experiment, const experiments::FigureKey& key) {
    figures.rows.push_back({{experiment}, {key.name()}, {std::string{name_of(key.unit)}}, {std::string{key.meaning}}});
  };
  for (const experiments::Experiment* experiment : experiments::registry()) {
    const std::string name{experiment->name};
    for (const experiments::FigureKey& key : experiment->figures) add_figure(name, key);
    for (const experiments::Placeholder& placeholder : experiment->placeholders) {
      const std::vector<std::string> values = transformed(placeholder.values, &experiments::NamePart::name);
      if (values.empty()) continue;  // the GPU's own, as the figure's meaning says
      placeholders.rows.push_back({{name}, {std::string{placeholder.name}}, {list_text(values, "or")}});
    }
    for (const experiments::CurveKey& key : experiment->curves) {
      curves.rows.push_back({{name}, {key.name()}, {key.with().title}});
    }
  }
  for (const experiments::FigureKey& key : experiments::nominal::figures) add_figure("", key);
  return {figures, placeholders, curves};
}

}  // namespace cacheprobe

#include "formats/print/table/table_latex.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "analysis/transformed.hpp"
#include "formats/print/citation/bibtex.hpp"
#include "formats/print/summary/overview.hpp"
#include "formats/print/text/latex.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

// A tabular cannot cross a page. This many rows fit on one, even if each takes three lines.
constexpr std::size_t most_latex_rows = 16;

std::string latex_row(const std::vector<std::string>& cells) {
  return fmt::format("{} \\tabularnewline\n", fmt::join(cells, " & "));
}

// Sets the marks for a lower bound and for a caution as mathematics.
std::string latex_value(std::string_view text) {
  constexpr std::string_view bound_mark = ">= ";
  if (text.starts_with(bound_mark)) return R"($\geq$\,)" + latex_text(text.substr(bound_mark.size()));
  if (text.starts_with(warning_mark)) return R"($\sim$)" + latex_text(text.substr(warning_mark.size()));
  return latex_text(text);
}

// "239.5--244.3", in the unit of the value above it where both ends have that unit.
std::string latex_interval(const Overview::Entry& entry) {
  if (entry.low == entry.high) return "";
  const auto unit_start = [](const std::string& text) { return std::min(text.rfind(' '), text.size()); };
  const std::string unit = entry.text.substr(unit_start(entry.text));
  const bool one_unit = entry.low.ends_with(unit) && entry.high.ends_with(unit);
  const auto end = [&](const std::string& text) { return one_unit ? text.substr(0, text.size() - unit.size()) : text; };
  return fmt::format(R"({{\tiny {}--{}}})", end(entry.low), end(entry.high));
}

std::string latex_summary_part(const Overview::Part& part) {
  const std::vector<std::string> titles = transformed(part.columns, latex_text);
  std::string rows;
  for (const auto& entries : part.rows) {
    rows += latex_row(transformed(entries, [](const Overview::Entry& entry) { return latex_value(entry.text); }));
    const std::vector<std::string> intervals = transformed(entries, latex_interval);
    if (intervals != std::vector<std::string>(intervals.size())) {
      rows += "\\noalign{\\vskip-2.5pt}\n" + latex_row(intervals);
    }
  }
  return fmt::format(R"(\begin{{tabular}}{{@{{}}l{}@{{}}}}
\toprule
{}\midrule
{}\bottomrule
\end{{tabular}}
\par\smallskip
)",
                     std::string(titles.size() - 1, 'r'), latex_row(titles), rows);
}

// Why each bound is one, and why each missing value is missing.
std::vector<std::string> latex_reasons(const Table& table, const Overview& summary) {
  std::vector<std::string> sentences;
  for (const auto& entries : summary.parts.front().rows) {
    std::string_view last;  // a latency has two cells
    for (const Overview::Entry& entry : entries) {
      const Figure* figure = table.find(entry.figure);
      if (figure == nullptr || table.value(entry.figure) || entry.figure == last) continue;
      last = entry.figure;
      sentences.push_back(fmt::format(R"(\texttt{{{}}} is {}: {}.)", latex_text(entry.figure),
                                      figure->has_value() ? "a lower bound" : name_of(figure->status),
                                      latex_text(figure->reason)));
    }
  }
  return sentences;
}

std::string latex_warning(std::string warning) {
  const std::string marked = "where marked " + std::string{warning_mark};
  const bool explains_mark = warning.starts_with(marked);
  if (explains_mark) warning.erase(0, marked.size());
  return fmt::format(R"(\textbf{{Warning:}} {}{}.)", explains_mark ? R"(where marked $\sim$)" : "",
                     latex_text(warning));
}

std::string latex_notes(const Table& table, const Overview& summary) {
  std::vector<std::string> sentences{"The small numbers under a value are its interval."};
  for (const std::string& note : summary.notes) sentences.push_back(latex_text(note));
  for (const std::string& reason : latex_reasons(table, summary)) sentences.push_back(reason);
  for (const std::string& warning : summary.warnings) sentences.push_back(latex_warning(warning));
  return fmt::format("{}", fmt::join(sentences, "\n"));
}

// A long name may break after any dot or underscore.
std::string latex_figure_name(const std::string& name) {
  const std::string dotted = replaced(latex_text(name), ".", R"(.\allowbreak{})");
  return R"(\raggedright\texttt{)" + replaced(dotted, "_", R"(_\allowbreak{})") + "}";
}

std::string latex_figure_table(const std::string& rows) {
  return R"(\begin{center}\scriptsize\setlength{\tabcolsep}{3pt}
\begin{tabular}{@{}p{0.42\linewidth}p{0.2\linewidth}p{0.3\linewidth}@{}}
\toprule
Figure & \raggedleft Value & Interval, or note \tabularnewline
\midrule
)" + rows +
         "\\bottomrule\n\\end{tabular}\n\\end{center}\n";
}

}  // namespace

std::string summary_latex(const Table& table) {
  const Overview summary = overview(table);
  std::string parts;
  for (const Overview::Part& part : summary.parts) parts += latex_summary_part(part);
  return fmt::format(R"(% Written by `cacheprobe table --format latex`. The document needs \usepackage{{booktabs}}.
\begin{{table*}}[tp]
\centering
\caption{{Caches of the {}. {}.}}
\label{{tab:{}}}
\footnotesize\setlength{{\tabcolsep}}{{3pt}}\smallskip
{}\parbox{{\linewidth}}{{\scriptsize\raggedright
{}}}
\end{{table*}}
)",
                     latex_text(summary.title), latex_text(summary.conditions), citation_key(table), parts,
                     latex_notes(table, summary));
}

std::string every_figure_latex(const Table& table) {
  std::string result;
  std::string rows;
  std::size_t count = 0;
  for (const auto& [name, figure] : table.figures) {
    rows += latex_row({latex_figure_name(name), R"(\raggedleft )" + latex_value(figure_text(figure)),
                       R"(\raggedright )" + latex_text(figure_note(figure))});
    ++count;
    if (count % most_latex_rows != 0 && count != table.figures.size()) continue;
    result += latex_figure_table(rows);
    rows.clear();
  }
  return result;
}

}  // namespace cacheprobe

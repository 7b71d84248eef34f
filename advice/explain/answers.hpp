#pragma once

#include <string>
#include <vector>

#include "cacheprobe/table.hpp"

namespace cacheprobe {

// The numbers behind an answer, as text for people.
struct AnswerTable {
  std::string caption{};
  std::vector<std::string> columns{};
  std::vector<std::vector<std::string>> rows{};  // a cell for each column; the first names the row
};

struct Answer {
  int number = 0;
  std::string question{};
  std::string text{};                 // what to do, why, and the exception; the first sentence stands alone
  std::vector<std::string> curves{};  // the evidence
  bool settled = false;               // false if the evidence is missing; the text then says what is
  bool headline = false;              // one of the few shown under the table
  std::string caution{};              // the last sentence of the text, if it rests on figures measured with a caution
  AnswerTable table{};                // has no rows if the run has none of its figures

  // The text's first sentence, with the caution; and all that lies between the two.
  [[nodiscard]] std::string verdict() const;
  [[nodiscard]] std::string reasoning() const;
};

// The questions that kernel authors ask, answered for this GPU, in the order of their numbers.
std::vector<Answer> explain(const Table& table);

}  // namespace cacheprobe

#include <algorithm>
#include <array>

#include "advice/explain/answers.hpp"
#include "advice/explain/questions.hpp"

namespace cacheprobe {
namespace advice {
namespace {

// Every question. Those whose answers most often change a kernel come first.
constexpr std::array by_importance{&constant_choice_question, &beyond_constant_question, &eviction_question,
                                   &column_question,          &loads_in_flight_question, &histogram_question,
                                   &read_only_question,       &carveout_question,        &uniform_read_question,
                                   &set_aside_question,       &streaming_question,       &first_touch_question,
                                   &constant_size_question};
constexpr int headlines = 3;

// Gathers one answer: what can be said, what cannot, and the evidence.
class AnswerDraft {
 public:
  AnswerDraft(const Table& table, const Question& question)
      : table_(&table), answer_{.number = question.number, .question = question.text} {
    advised_ = say(question.advice);
    for (const Statement& reason : question.reasons) say(reason);
    tabulate(question);
  }

  [[nodiscard]] Answer finished() const {
    Answer answer = answer_;
    answer.settled = open_topics_.empty();
    answer.caution = cautions_.sentence();
    const std::string said = paragraph(said_);
    const std::string gap =
        answer.settled ? "" : "This run cannot say " + list_text(open_topics_, "or") + ": " + first_gap_ + ".";
    // With no advice, the gap comes first, or a reason would be taken for the advice.
    answer.text = advised_ ? paragraph({said, gap, answer.caution}) : paragraph({gap, said, answer.caution});
    return answer;
  }

 private:
  bool say(const Statement& statement) {
    try {
      Evidence evidence{*table_};
      said_.push_back(statement.say(evidence));
      cite(evidence);
      return true;
    } catch (const Unknown& gap) {
      if (open_topics_.empty()) first_gap_ = gap.what();
      open_topics_.emplace_back(statement.topic);
      return false;
    }
  }

  void tabulate(const Question& question) {
    Evidence evidence{*table_};
    AnswerTable table = question.table(evidence);
    std::erase_if(table.rows, [](const std::vector<std::string>& row) {
      return std::all_of(row.begin() + 1, row.end(), [](const std::string& text) { return text == no_value; });
    });
    if (table.rows.empty()) return;
    answer_.table = std::move(table);
    cite(evidence);
  }

  void cite(const Evidence& evidence) {
    cautions_.add(evidence.cautions());
    for (const std::string& curve : evidence.curves()) {
      if (std::ranges::count(answer_.curves, curve) == 0) answer_.curves.push_back(curve);
    }
  }

  const Table* table_;
  Answer answer_;
  bool advised_ = false;
  std::vector<std::string> said_;
  std::vector<std::string> open_topics_;
  std::string first_gap_;
  Cautions cautions_;
};

}  // namespace
}  // namespace advice

std::string Answer::verdict() const {
  const std::size_t end = text.find(". ");
  const std::string first = end == std::string::npos ? text : text.substr(0, end + 1);
  return first.ends_with(caution) ? first : first + " " + caution;
}

std::string Answer::reasoning() const {
  const std::size_t end = text.find(". ");
  if (end == std::string::npos) return "";
  std::string rest = text.substr(end + 2);
  if (rest.ends_with(caution)) rest.resize(rest.size() - caution.size());
  return rest;
}

std::vector<Answer> explain(const Table& table) {
  std::vector<Answer> answers;
  int shown = 0;
  for (const advice::Question* question : advice::by_importance) {
    Answer answer = advice::AnswerDraft{table, *question}.finished();
    answer.headline = answer.settled && shown++ < advice::headlines;
    const auto place = std::ranges::upper_bound(answers, answer.number, {}, &Answer::number);
    answers.insert(place, std::move(answer));
  }
  return answers;
}

}  // namespace cacheprobe

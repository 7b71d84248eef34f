#include <fmt/format.h>

#include "advice/explain/questions.hpp"
#include "advice/explain/survival.hpp"

namespace cacheprobe::advice {
namespace {

Survival after_short_stream(Evidence& evidence, Hint unhinted) {
  return survival(evidence, unhinted, {streams::l1_kept, streams::l2_kept_short});
}

// What to do about a stream that evicts, as a clause.
std::string remedy(const Survival& table, const char* verb) {
  if (table.is_cured()) return fmt::format("{} the stream with {}", verb, table.best_hint);
  if (table.best_hint == nullptr) return fmt::format("no hint helps when you {} the stream", verb);
  return fmt::format("{} the stream with {}, though even then the table's hit rate is only {}", verb, table.best_hint,
                     percent_text(table.hinted));
}

std::string short_stream_advice(Evidence& evidence) {
  const std::string size = with_unit(evidence[streams::short_size]);
  const Survival read = after_short_stream(evidence, Hint::plain);
  const Survival written = after_short_stream(evidence, Hint::store);
  if (read.needs_no_hint() && written.needs_no_hint()) {
    return fmt::format(
        "Use plain loads and stores for a stream of up to {} that you read or write once: your tables stay in both L1 "
        "and L2.",
        size);
  }
  if (read.best_hint == nullptr && written.best_hint == nullptr) {
    return fmt::format(
        "Copy your tables to shared memory if they fit: a stream of {} evicts them from the caches, whatever its hint.",
        size);
  }
  std::vector<std::string> steps;
  if (!read.needs_no_hint()) steps.push_back(remedy(read, "read"));
  if (!written.needs_no_hint()) steps.push_back(remedy(written, "write"));
  return fmt::format("To stop a stream of {} evicting your tables, {}.", size, list_text(steps));
}

std::string read_twice(Evidence& evidence) {
  const Survival table = survival(evidence, Hint::plain, {streams::l1_kept_twice});
  if (table.needs_no_hint()) return "A stream that reads each line twice leaves a hot table in L1.";
  return fmt::format("A stream that reads each line twice evicts a hot table from L1: {}.", remedy(table, "read"));
}

std::string long_read(Evidence& evidence) {
  const Survival table = survival(evidence, Hint::plain, {streams::l2_kept});
  if (table.needs_no_hint()) return "Even a stream of several times the L2's size leaves a hot table in L2.";
  return fmt::format("A stream of several times the L2's size evicts a hot table from L2: {}.", remedy(table, "read"));
}

std::string long_write(Evidence& evidence) {
  const Survival table = survival(evidence, Hint::store, {streams::l2_kept});
  if (table.needs_no_hint()) return "Stores do not evict from L2, even in a stream of several times its size.";
  return fmt::format("Stores evict a hot table from L2 when a stream of output is several times the L2's size: {}.",
                     remedy(table, "write"));
}

AnswerTable eviction_table(Evidence& evidence) {
  const auto size = evidence.find(streams::short_size);
  const std::string short_stream = size ? with_unit(*size) : "a short stream";
  AnswerTable table{"A hot table's hit rate after a stream", {"Stream", "Table in", "No hint", "__ldcs or __stcs"}};
  const auto add = [&](const std::string& what, const char* cache, const auto& hit_rate, Hint unhinted) {
    if (!evidence.find(hit_rate(unhinted))) return;
    table.rows.push_back({what, cache, cell(evidence, hit_rate(unhinted)),
                          cell(evidence, hit_rate(is_store(unhinted) ? Hint::store_cs : Hint::cs))});
  };
  for (const Hint unhinted : {Hint::plain, Hint::store}) {
    const std::string verb = is_store(unhinted) ? "Write " : "Read ";
    add(verb + short_stream, "L1", streams::l1_kept, unhinted);
    add(verb + short_stream, "L2", streams::l2_kept_short, unhinted);
    if (!is_store(unhinted)) add(verb + short_stream + ", each line twice", "L1", streams::l1_kept_twice, unhinted);
    add(verb + "much more than L2 holds", "L2", streams::l2_kept, unhinted);
  }
  return table;
}

}  // namespace

const Question eviction_question{.number = 8,
                                 .text =
                                     "I read 2 MiB once, write 2 MiB once, and look up two 32 KiB tables hundreds of "
                                     "times. How do I stop the stream evicting the tables? Do stores evict them too?",
                                 .advice = {"whether a short stream needs a hint", short_stream_advice},
                                 .reasons = {{"what one that is read twice evicts", read_twice},
                                             {"what a long one evicts", long_read},
                                             {"whether stores evict", long_write}},
                                 .table = eviction_table};

}  // namespace cacheprobe::advice

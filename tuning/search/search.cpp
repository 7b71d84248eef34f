#include "tuning/search/search.hpp"

#include <algorithm>
#include <deque>

#include "tuning/search/proposals.hpp"
#include "tuning/search/ties.hpp"

namespace cacheprobe::tuning {
namespace {

// A plan's budgets are for a baseline of up to this many nanoseconds.
constexpr double budgeted_baseline = 1e6;

// A round takes as many samples as fit this time.
constexpr double round_length = 2e6;
constexpr double most_samples = 3;
// One sample could be an interruption, and screening gives no second chance.
constexpr double least_screening_samples = 2;

// A first launch that takes this many times the leader's time, and more than loading a kernel can, is not repeated.
constexpr double hopeless_factor = 8;
constexpr double longest_loading = 20e6;

// Screening is rough, but not by this factor.
constexpr double contending_factor = 1.15;
constexpr std::size_t most_finalists = 12;
constexpr std::size_t most_unions = 10;  // in one stage
constexpr int final_rounds = 5;

// A change that gains nothing wins six of seven rounds, each by 2%, under once in a hundred, even with 5% of noise.
constexpr int duel_rounds = 7;
// Each further head-to-head is another chance for noise to win.
constexpr int most_duels = 2;

struct Runner : Entry {
  std::vector<Rounds> rounds;  // for each condition
  bool prepared = true;
  bool lost_duel = false;

  [[nodiscard]] bool eligible() const { return fate == Fate::timed && prepared && !yardstick; }
};

using Entries = std::vector<const Entry*>;

double overall_time(const Entry* entry) { return overall(*entry).time; }

class Search {
 public:
  explicit Search(Subject& subject) : subject_(&subject), choices_(subject.choices()), plan_(subject.plan()) {}

  Ranking run() && {
    std::vector<Candidate> singles = single_changes(choices_);
    singles.emplace(singles.begin(), choices_.size());
    run_stage(singles, plan_.singles_budget);

    const double start = subject_->spent();
    const auto left = [&] { return plan_.combining_budget - (subject_->spent() - start) / growth(); };
    run_stage(untried(subject_->combinations(std::vector<Entry>(runners_.begin(), runners_.end()))), left());
    for (int stage = 0; stage < plan_.most_stages; ++stage) {
      const std::vector<Candidate> next = proposals();
      if (next.empty()) break;
      run_stage(next, left());
      if (left() <= 0) break;
    }
    run_finals();
    const Entry* choice = &pick();
    for (int duels = 0; choice != &baseline() && !wins_duel(runner_of(choice->candidate));) {
      choice = ++duels < most_duels ? &fastest_worthy() : &baseline();
    }
    return ranking(choice == &baseline() ? *choice : simplified(runner_of(choice->candidate)));
  }

 private:
  [[nodiscard]] const Runner& baseline() const { return runners_.front(); }
  Runner& runner_of(const Candidate& candidate) { return *std::ranges::find(runners_, candidate, &Entry::candidate); }

  [[nodiscard]] double growth() const {
    return runners_.empty() ? 1 : std::clamp(baseline().time() / budgeted_baseline, 1.0, plan_.most_budget_growth);
  }

  [[nodiscard]] Objection objection(const Runner& runner) const {
    if (runner.lost_duel) return Objection::unconfirmed;
    return objection_to(runner, baseline(), subject_->must_gain_in_all(runner.candidate), plan_);
  }

  // Those that could be recommended if they gained enough. The baseline is first.
  [[nodiscard]] Entries sound() const {
    Entries found;
    for (const Runner& runner : runners_) {
      if (runner.fate != Fate::timed || runner.yardstick) continue;
      if (&runner == &baseline() || objection(runner) != Objection::one_condition) found.push_back(&runner);
    }
    return found;
  }

  [[nodiscard]] double lead() const { return overall_time(std::ranges::min(sound(), {}, overall_time)); }

  [[nodiscard]] Entries worthy_changes() const {
    Entries worthy;
    for (const Runner& runner : runners_) {
      if (runner.eligible() && objection(runner) == Objection::none) worthy.push_back(&runner);
    }
    return worthy;
  }

  // Of changes that are worth making, the simplest that ties with the fastest; or else the baseline.
  [[nodiscard]] const Entry& pick_from(const Entries& worthy) const {
    return worthy.empty() ? baseline() : simplest_within(worthy, longest_tie(worthy, plan_), choices_);
  }
  [[nodiscard]] const Entry& pick() const { return pick_from(worthy_changes()); }

  // The last head-to-head is for the likeliest winner, so that none is passed over for simpler ones that then lose.
  [[nodiscard]] const Entry& fastest_worthy() const {
    const Entries worthy = worthy_changes();
    return worthy.empty() ? baseline() : *std::ranges::min(worthy, {}, overall_time);
  }

  [[nodiscard]] std::vector<Candidate> untried(const std::vector<Candidate>& candidates) const {
    std::vector<Candidate> found;
    for (const Candidate& candidate : candidates) {
      if (std::ranges::count(runners_, candidate, &Entry::candidate) + std::ranges::count(found, candidate) > 0)
        continue;
      if (subject_->obstacle(candidate).empty()) found.push_back(candidate);
    }
    return found;
  }

  [[nodiscard]] std::vector<Candidate> proposals() const {
    const Entries known = sound();
    const Evidence evidence{choices_, known, &plan_};
    std::vector<Candidate> next = untried(promising_unions(evidence, *subject_));
    next.resize(std::min(next.size(), most_unions));
    const std::vector<Candidate> fewer = simplifications(evidence, pick().candidate);
    next.insert(next.end(), fewer.begin(), fewer.end());
    return untried(next);
  }

  // False if it did not run.
  bool accept(Runner& runner, const Outcome& outcome) {
    if (outcome.fate == Fate::timed) return true;
    if (&runner == &baseline()) throw BaselineFailure{outcome.reason};
    runner.fate = outcome.fate;
    runner.reason = outcome.reason;
    if (outcome.fate != Fate::differs) runner.timings.clear();
    return outcome.fate == Fate::differs;
  }

  void update_timings(Runner& runner) const {
    runner.timings.clear();
    for (const Rounds& rounds : runner.rounds) runner.timings.push_back(timing_of(rounds, plan_.resolution));
  }

  void add_round(Runner& runner, double rough_time, double least_samples = 1) {
    const auto samples = static_cast<int>(std::clamp(round_length / rough_time, least_samples, most_samples));
    for (std::size_t i = 0; i < plan_.conditions.size(); ++i) {
      Outcome outcome = subject_->time(runner.candidate, plan_.conditions[i], samples);
      if (!accept(runner, outcome)) return;
      runner.rounds[i].push_back(std::move(outcome.times));
    }
    update_timings(runner);
  }

  void screen(const Candidate& candidate) {
    const double hopeless = runners_.empty() ? 0 : hopeless_factor * lead() + longest_loading;
    Runner& runner =
        runners_.emplace_back(Runner{{.candidate = candidate}, std::vector<Rounds>(plan_.conditions.size())});
    for (std::size_t i = 0; i < candidate.size(); ++i) runner.yardstick |= choices_[i].options[candidate[i]].yardstick;
    const std::string obstacle = subject_->obstacle(candidate);
    const Outcome first = obstacle.empty() ? subject_->check(candidate) : Outcome{Fate::skipped, obstacle};
    if (!accept(runner, first)) return;
    const double rough = std::max(1.0, std::ranges::min(first.times));
    if (hopeless == 0 || rough <= hopeless) return add_round(runner, rough, least_screening_samples);
    std::ranges::fill(runner.rounds, Rounds{first.times});
    update_timings(runner);
  }

  void run_stage(const std::vector<Candidate>& candidates, double budget) {
    if (candidates.empty()) return;
    const bool first = runners_.empty();
    if (!first && budget <= 0) {
      untried_ += candidates.size();
      return;
    }
    const std::vector<Runner*> kept = first ? std::vector<Runner*>{} : finalists();
    std::vector<Candidate> stage;
    for (Runner& runner : runners_) {
      runner.prepared = std::ranges::count(kept, &runner) > 0;
      if (runner.prepared) stage.push_back(runner.candidate);
    }
    std::ranges::copy_if(candidates, std::back_inserter(stage),
                         [&](const Candidate& candidate) { return subject_->obstacle(candidate).empty(); });
    subject_->prepare(stage);
    const double start = subject_->spent();
    for (const Candidate& candidate : candidates) {
      if (runners_.empty() || subject_->spent() - start < budget * growth()) {
        screen(candidate);
      } else {
        ++untried_;
      }
    }
    for (Runner& runner : runners_) {
      const std::string obstacle = runner.fate == Fate::timed ? subject_->obstacle(runner.candidate) : "";
      if (!obstacle.empty()) accept(runner, {Fate::skipped, obstacle});
    }
    // So that no change seems to gain because the baseline was timed before the clock had come up.
    add_round(runners_.front(), baseline().time());
  }

  Runner* fastest_yardstick() {
    Runner* fastest = nullptr;
    for (Runner& runner : runners_) {
      if (!runner.yardstick || !runner.prepared || runner.timings.empty()) continue;
      if (fastest == nullptr || runner.time() < fastest->time()) fastest = &runner;
    }
    return fastest;
  }

  // The baseline, a yardstick, and of the contenders the fastest and the simplest.
  std::vector<Runner*> finalists() {
    const double contending = contending_factor * lead();
    std::vector<Runner*> all;
    for (Runner& runner : runners_) {
      if (runner.eligible() && &runner != &baseline() && overall_time(&runner) <= contending) all.push_back(&runner);
    }
    if (all.size() > most_finalists) {
      const Entry* const leader = &pick();
      std::ranges::stable_sort(all, {}, [&](const Runner* r) { return std::pair{r != leader, overall_time(r)}; });
      const Timing fastest = overall(*all[1]);
      std::ranges::stable_sort(all.begin() + most_finalists / 2, all.end(), {}, [&](const Runner* r) {
        return std::pair{!ties_with(overall(*r), fastest, plan_), complexity_of(r->candidate, choices_)};
      });
      all.resize(most_finalists);
    }
    all.insert(all.begin(), &runners_.front());
    if (Runner* const yardstick = fastest_yardstick()) all.push_back(yardstick);
    return all;
  }

  // Rounds are interleaved, so that a drifting clock widens every interval instead of picking a winner.
  void run_finals() {
    const double end = subject_->spent() + plan_.finals_budget * growth();
    for (int round = 0; round < final_rounds && (round == 0 || subject_->spent() < end); ++round) {
      for (Runner* runner : finalists()) add_round(*runner, runner->time());
    }
  }

  // The fastest of many is partly the luckiest, so its earlier times are forgotten.
  bool wins_duel(Runner& change, Runner* beside = nullptr) {
    std::vector<Runner*> turns{&runners_.front(), &change};
    if (beside != nullptr) turns.push_back(beside);
    if (Runner* const yardstick = fastest_yardstick()) turns.push_back(yardstick);
    for (Runner* runner : turns) std::ranges::fill(runner->rounds, Rounds{});
    for (int round = 0; round < duel_rounds; ++round) {
      for (Runner* runner : turns) {
        if (!runner->timings.empty()) add_round(*runner, runner->time());
      }
      std::ranges::reverse(turns);
    }
    if (change.fate != Fate::timed || objection(change) != Objection::none) return false;
    std::size_t wins = 0;
    for (std::size_t i = 0; i < change.rounds.size(); ++i) {
      if (wins_steadily(change.rounds[i], baseline().rounds[i])) ++wins;
    }
    change.lost_duel = wins < (subject_->must_gain_in_all(change.candidate) ? change.rounds.size() : 1);
    return !change.lost_duel;
  }

  // The baseline has been timed afresh, and against that a simpler change that ties may be worth making after all.
  const Entry& simplified(Runner& winner) {
    Runner& rival = runner_of(pick().candidate);
    const auto work = [&](const Runner& runner) {
      const auto [changes, effort, order] = complexity_of(runner.candidate, choices_);
      return std::pair{changes, effort};
    };
    if (work(rival) >= work(winner)) return winner;
    Entries worthy;
    if (wins_duel(rival, &winner)) worthy.push_back(&rival);
    if (winner.eligible() && objection(winner) == Objection::none) worthy.push_back(&winner);
    return pick_from(worthy);
  }

  Ranking ranking(const Entry& choice) {
    const Entries rivals = sound();
    const double longest = std::max(longest_tie(rivals, plan_), overall_time(&choice));
    Ranking result{.choices = choices_, .plan = plan_, .untried = untried_};
    for (const Runner& runner : runners_) {
      if (&runner == &choice) result.chosen = result.entries.size();
      Entry& entry = result.entries.emplace_back(static_cast<const Entry&>(runner));
      if (runner.fate != Fate::timed || runner.yardstick) continue;
      entry.best = std::ranges::count(rivals, &runner) > 0 && overall_time(&runner) <= longest;
      if (&runner == &baseline()) continue;
      entry.objection = objection(runner);
      if (&choice == &baseline() && entry.objection == Objection::none) entry.objection = Objection::unconfirmed;
    }
    return result;
  }

  Subject* subject_;
  std::vector<Choice> choices_;
  Plan plan_;
  std::deque<Runner> runners_;
  std::size_t untried_ = 0;
};

}  // namespace

Ranking search(Subject& subject) { return Search{subject}.run(); }

}  // namespace cacheprobe::tuning

#include "experiments/structure/eviction/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "analysis/transformed.hpp"

namespace cacheprobe::experiments::eviction_sets {
namespace {

// Where replacement is close to LRU, every line of an overfull set misses in every lap. Under a random policy it takes
// many laps until each has missed, or until no stale line is left in a set that is only just full.
struct Effort {
  ScreenLaps screen;
  std::uint32_t replay_laps;
};
constexpr std::array efforts{Effort{{.warming = 2, .timed = 2}, 4}, Effort{{.warming = 24, .timed = 32}, 96}};

// Pools, as shares of the capacity. In a cache of few ways the smallest overfills some sets; one of 64 ways needs more
// than its capacity.
constexpr double smallest_pool = 0.25;
constexpr int pool_sizes = 9;
constexpr double pool_growth = 1.26;

// Most of this many parts hold no line of a set of 4 ways.
constexpr std::size_t first_parts = 12;

bool fits(const Replayed& replayed) { return replayed.fewest_misses == 0; }

Lines first_of(const Lines& lines, std::size_t count) {
  return {lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(count)};
}

// Both are sorted.
Lines without(const Lines& lines, const Lines& unwanted) {
  Lines rest;
  std::ranges::set_difference(lines, unwanted, std::back_inserter(rest));
  return rest;
}

// The lines of some overfull sets, few enough to replay.
Lines suspects_in(LineReader& reader, Lines pool, ScreenLaps laps) {
  while (pool.size() > longest_replay) {
    Lines missed = reader.screen(pool, laps);
    // With a tenth of the lines gone, the sets that were only just overfull fit, and drop out of the next screen.
    if (2 * missed.size() > pool.size()) missed.resize(missed.size() * 9 / 10);
    pool = std::move(missed);
  }
  return pool;
}

// Cuts lines that do not fit down to those that went on missing, if these do not fit either.
void keep_those_that_missed(LineReader& reader, Lines& lines, const Replayed& replayed, std::uint32_t laps) {
  Lines missed;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (replayed.loads[i].last_missed_lap > laps / 4) missed.push_back(lines[i]);
  }
  if (missed.size() < lines.size() && !fits(reader.replay(missed, laps))) lines = std::move(missed);
}

// Lines among which just one set is overfull, by one line; none if they all fit. It bisects for the shortest prefix
// that does not fit, and drops the lines of other sets on the way.
Lines isolate_one_set(LineReader& reader, Lines lines, std::uint32_t laps) {
  if (lines.empty()) return {};
  const Replayed all = reader.replay(lines, laps);
  if (fits(all)) return {};
  keep_those_that_missed(reader, lines, all, laps);
  std::uint32_t fit_below = 0;  // the lines at lower offsets are known to fit
  while (true) {
    const auto fitting = static_cast<std::size_t>(std::ranges::lower_bound(lines, fit_below) - lines.begin());
    if (fitting + 1 >= lines.size()) return lines;
    Lines prefix = first_of(lines, (fitting + lines.size()) / 2);
    const Replayed replayed = reader.replay(prefix, laps);
    if (fits(replayed)) {
      fit_below = prefix.back() + 1;
    } else {
      keep_those_that_missed(reader, prefix, replayed, laps);
      lines = std::move(prefix);
    }
  }
}

Lines part_of(const Lines& lines, std::size_t part, std::size_t parts) {
  const auto start = [&](std::size_t i) {
    return lines.begin() + static_cast<std::ptrdiff_t>(i * lines.size() / parts);
  };
  return {start(part), start(part + 1)};
}

std::vector<Replayed> leave_each_out(LineReader& reader, const Lines& lines, std::size_t parts, std::uint32_t laps) {
  std::vector<Replay> replays;
  replays.reserve(parts);
  for (std::size_t i = 0; i < parts; ++i) replays.push_back({without(lines, part_of(lines, i, parts)), laps});
  return reader.replay(std::move(replays));
}

// Where just one set is overfull by one line, the parts without which the rest fits are those that hold its lines.
Lines essential_parts(LineReader& reader, const Lines& lines, std::size_t parts, std::uint32_t laps) {
  const std::vector<Replayed> replayed = leave_each_out(reader, lines, parts, laps);
  Lines kept;
  for (std::size_t i = 0; i < parts; ++i) {
    if (fits(replayed[i])) std::ranges::copy(part_of(lines, i, parts), std::back_inserter(kept));
  }
  return kept;
}

Lines essential_lines(LineReader& reader, Lines lines, std::uint32_t laps) {
  for (std::size_t parts = first_parts; lines.size() > 2 * parts;) {
    const std::size_t before = lines.size();
    lines = essential_parts(reader, lines, parts, laps);
    if (3 * lines.size() > 2 * before) parts *= 2;
  }
  return essential_parts(reader, lines, lines.size(), laps);
}

// A TLB has sets too. Lines that conflict there would still do so after this.
Lines moved_within_their_pages(LineReader& reader, Lines lines) {
  constexpr Bytes smallest_page = 4_KiB;
  const Bytes line_size = reader.subject().line;
  const auto lines_per_page = static_cast<std::uint32_t>(smallest_page / line_size);
  for (std::uint32_t& line : lines) {
    const auto index = static_cast<std::uint32_t>(line / line_size.count) ^ (reader.seed() % lines_per_page);
    if (index < reader.lines_in_span()) line = static_cast<std::uint32_t>(index * line_size.count);
  }
  return lines;
}

std::vector<double> fewest_misses(const std::vector<Replayed>& replays) {
  return transformed(replays, [](const Replayed& replayed) -> double { return replayed.fewest_misses; });
}

// Measures a conflict afresh, with laps enough for random replacement to push every stale line out of the set.
Conflict check(LineReader& reader, const Lines& lines) {
  constexpr std::size_t repeats = 2;
  constexpr std::size_t laps_per_line = 8;
  const auto laps = static_cast<std::uint32_t>(laps_per_line * lines.size());
  std::vector<Replay> prefixes;
  for (std::size_t count = 1; count + 1 < lines.size(); ++count) prefixes.push_back({first_of(lines, count), laps});
  return {.lines = lines,
          .whole = fewest_misses(reader.replay(std::vector(repeats, Replay{lines, laps}))),
          .without_one = fewest_misses(leave_each_out(reader, lines, lines.size(), laps)),
          .prefixes = fewest_misses(reader.replay(std::move(prefixes)))};
}

bool holds(LineReader& reader, const Conflict& conflict, std::uint32_t laps) {
  if (std::ranges::min(conflict.whole) == 0 || std::ranges::max(conflict.without_one) > 0) return false;
  const Subject& cache = reader.subject();
  const bool only_set = 2 * conflict.lines.size() * cache.line > cache.capacity;
  return only_set || fits(reader.replay(moved_within_their_pages(reader, conflict.lines), laps));
}

// Adds the conflicts among the suspects. False if they show that no larger pool will do better.
bool take_conflicts(LineReader& reader, Lines suspects, std::uint32_t laps, std::size_t wanted,
                    std::vector<Conflict>& found) {
  for (const Conflict& conflict : found) suspects = without(suspects, conflict.lines);
  while (found.size() < wanted) {
    const Lines overfull = isolate_one_set(reader, suspects, laps);
    if (overfull.size() < 2) break;
    const Lines lines = essential_lines(reader, overfull, laps);
    if (lines.size() > most_ways + 1) return false;
    if (lines.size() < 2) break;
    Conflict conflict = check(reader, lines);
    if (!holds(reader, conflict, laps)) break;
    suspects = without(suspects, lines);
    found.push_back(std::move(conflict));
  }
  return true;
}

}  // namespace

// Lines drawn at random overfill a few sets long before they fill the cache, and only the lines of those sets keep
// missing. So the pool grows until such lines exist.
std::vector<Conflict> find_conflicts(LineReader& reader, std::size_t wanted) {
  const Subject& cache = reader.subject();
  std::vector<Conflict> found;
  for (const Effort& effort : efforts) {
    for (int pool_size = 0; pool_size < pool_sizes && found.size() < wanted; ++pool_size) {
      const double share = smallest_pool * std::pow(pool_growth, pool_size);
      const auto lines = static_cast<std::uint32_t>(scaled(cache.capacity, share) / cache.line);
      const Lines pool = reader.draw(std::clamp(lines, 1U, reader.lines_in_span()));
      try {
        if (!take_conflicts(reader, suspects_in(reader, pool, effort.screen), effort.replay_laps, wanted, found)) break;
      } catch (const probes::CutShort& cut) {
        // Many laps of a large pool do not fit between a display's frames. The conflicts so far have been checked.
        if (cut.ending != Ending::disturbed) throw;
        return found;
      }
    }
  }
  return found;
}

}  // namespace cacheprobe::experiments::eviction_sets

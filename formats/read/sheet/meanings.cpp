#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "formats/print/text/sizes.hpp"
#include "formats/read/sheet/words.hpp"
#include "wording/escape.hpp"
#include "wording/text.hpp"

namespace cacheprobe::sheets {
namespace {

constexpr const char* digits = "0123456789";

// "arraySizeKiB (1)" is array, size, kib and 1.
Texts words_of(std::string_view heading) {
  heading = heading.substr(0, longest_heading);
  Texts words{""};
  for (std::size_t i = 0; i < heading.size(); ++i) {
    // An accent's two bytes stay inside their word, or "Tiça" would start with the unit "Ti".
    const bool accent = heading[i] >= '\xc3' && heading[i] <= '\xcd' && i + 1 < heading.size();
    if (accent) ++i;
    const char letter = accent ? 'x' : heading[i];
    const bool hump = letter >= 'A' && letter <= 'Z' && i > 0 && heading[i - 1] >= 'a' && !size_unit(words.back());
    if ((!is_alphanumeric(letter) || hump) && !words.back().empty()) words.emplace_back();
    if (heading.substr(i).starts_with("\u00b5s") || heading.substr(i).starts_with("\u03bcs")) words.emplace_back("us");
    if (is_alphanumeric(letter)) words.back() += lower_case({&letter, 1});
  }
  std::erase(words, "");
  return words;
}

// "size (4 KiB stride)" and "size (<= 8MB)" give the size of something else.
bool sizes_something_else(std::string_view heading) {
  return heading.find('<') != heading.npos || mentions(heading, "stride|step|page|pages|line|lines|carveout|to|max");
}

// The first unit of size that has a number of its own, as in "4 KiB pages" or "32B", or else the first that has none,
// as in "GPU 0 (KiB)" or "1 KiB".
std::optional<Bytes> first_size_unit(std::string_view heading, bool numbered) {
  const Texts words = words_of(heading);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t figures = std::min(words[i].find_first_not_of(digits), words[i].size());
    const bool follows_id = i > 1 && is_among(words[i - 2], "gpu device card sm test run");
    const bool follows_number = i > 0 && !follows_id && words[i - 1].find_first_not_of(digits) == std::string::npos;
    const std::string number = figures == 0 && follows_number ? words[i - 1] : words[i].substr(0, figures);
    std::string name = words[i].substr(figures);
    if (!name.empty() && i + 1 < words.size() && size_unit(name + words[i + 1])) name += words[++i];  // "K bytes"
    // One letter is a unit only at the end of a longer heading: "size (K)", but neither "k" nor "m array".
    if (!size_unit(name) || (name.size() == 1 && number.empty() && (i == 0 || i + 1 < words.size()))) continue;
    if (numbered == (!number.empty() && (number != "1" || sizes_something_else(heading)))) return size_unit(name);
  }
  return std::nullopt;
}

}  // namespace

bool is_among(std::string_view word, std::string_view list) {
  return std::ranges::any_of(std::views::split(list, ' '), [&](auto one) { return std::ranges::equal(one, word); });
}

bool mentions(std::string_view heading, const char* phrases) {
  thread_local std::map<const char*, RE2> compiled;
  const RE2& regex = compiled.try_emplace(phrases, fmt::format(R"(\b(?:{})\d*\b)", phrases)).first->second;
  return RE2::PartialMatch(fmt::to_string(fmt::join(words_of(heading), " ")), regex);
}

bool names_a_rate(std::string_view heading) {
  return mentions(heading, "bandwidth|bw|throughput|[gm]bps|per second") ||
         mentions(heading, R"((per|[kmg]?i?b|[kmg]?bytes|[kmg]?ops|loads) (s|sec|cycle|clk)\b)") ||
         (mentions(heading, "rate|ratio|[mg]?hz|freq|frequency") && !mentions(heading, "latency|cycles|ns"));
}

bool names_a_spread(std::string_view heading) {
  const auto opens_with = [&](std::string_view sign) { return heading.starts_with(sign); };
  return mentions(heading, "var|variance|variation|stdev|stddev|sd|deviation|sigma|rsd|err|error|stderr|sem|ci") ||
         mentions(heading, "confidence|iqr|mad|spread|jitter|uncertainty") ||
         (mentions(heading, "std") && !mentions(heading, "chrono")) || std::ranges::any_of(plus_or_minus, opens_with) ||
         opens_with("\u03c3");
}

bool names_a_count(std::string_view heading) {
  static const RE2 scaled(R"((?i)/\W*([02-9]|1\w)|\b(x1000|x1024|1000s|thousands|millions)\b)", RE2::Latin1);
  if (RE2::PartialMatch(std::string{heading}, scaled)) return true;  // "bytes / 1024"
  if (size_unit_in(heading)) return false;
  return mentions(heading, "elements|elems|elts|entries|items|nodes|pointers|count|length|floats?|fp|doubles?") ||
         mentions(heading, "u?ints?|integers|longs|[dq]?words|bits|[km]bits?|lines|cachelines|sectors|blocks|pages") ||
         (first_size_unit(heading, true) && !sizes_something_else(heading));
}

bool names_a_logarithm(std::string_view heading) {
  return !mentions(heading, "scale|spaced|axis") &&
         (mentions(heading, "log|logsize|lg|ln|exp|exponent|pow|power|shift") || heading.find("2^") != heading.npos);
}

int size_rank(std::string_view heading) {
  if (mentions(heading, "latency") || names_a_rate(heading) || latency_unit_in(heading)) return 0;
  const bool has_unit = size_unit_in(heading).has_value();
  if (mentions(heading, "stride|line|block|page|step|element|carveout")) return has_unit ? 1 : 0;
  if (mentions(heading, "(sample|batch|warp) size")) return 0;
  const bool named = mentions(heading, "size|sizes|footprint|working|workingset|wss|array|buffer|region");
  if (!named && !has_unit) return 0;
  if (names_a_count(heading) || names_a_logarithm(heading)) return 2;
  return named ? 4 : 3;
}

// From what may be a whole walk's time, through the extremes of a load's, to a load's usual time.
int latency_rank(std::string_view heading) {
  const auto unit = latency_unit_in(heading);
  const bool named = mentions(heading, "latency|latencies|lat");
  const bool typical = mentions(heading, R"(median|mean|avg|average|p50\b)");
  const bool timed = mentions(heading, "time");
  if (size_rank(heading) > 0 || names_a_rate(heading) || names_a_spread(heading)) return 0;
  if (!named && !unit && !typical && !timed) return 0;

  const double multiple = unit ? unit->multiple : 0;
  const bool of_a_load = named || (unit && multiple <= 1) || (typical && !timed && multiple <= 1e3);
  const bool of_a_walk =
      mentions(heading, a_total) || (mentions(heading, "elapsed|wall") && !named && !mentions(heading, "per"));
  const bool extreme = mentions(heading, "min|minimum|max|maximum|best|worst|fastest|slowest|low|high|lower|upper") ||
                       mentions(heading, R"((q1|q3|p1|p5|p05|p10|p25|p75|p90|p95|p99)\b)");
  // "latency cv" may be a spread, while "ld.cv latency" and "dev latency" are a hint's and a device's.
  const bool spread = named ? mentions(heading, R"(latency .*\b(dev|cv|cov|se|range|noise|margin)\b)")
                            : mentions(heading, "dev|cv|cov|se|range|noise|margin");
  if (of_a_walk || spread || (extreme && !of_a_load)) return 1;
  if (!of_a_load) return typical ? 3 : 2;
  if (extreme) return named ? 5 : 4;
  // Nothing says whether "time (ns)" is a load's or a walk's, so it ties with "min latency", and the user is asked.
  if (timed && !named && !typical && unit && unit->base != "cycles") return 5;
  const int by_unit = !unit ? 0 : static_cast<int>(unit->base == "cycles") + static_cast<int>(unit->multiple == 1);
  return 6 + (named ? 8 : 0) + (2 * by_unit) + (typical ? 1 : 0);
}

bool is_only_a_unit(std::string_view heading) {
  const Texts words = words_of(heading);
  return words.size() == 2 ? size_unit(words[0] + words[1]).has_value() : words.size() == 1 && is_unit(words[0]);
}

std::optional<Bytes> size_unit_in(std::string_view heading) { return first_size_unit(heading, false); }

std::optional<LatencyUnit> latency_unit_in(std::string_view heading) {
  for (const std::string& word : words_of(heading)) {
    if (const auto unit = latency_unit(word)) return unit;
  }
  return std::nullopt;
}

}  // namespace cacheprobe::sheets

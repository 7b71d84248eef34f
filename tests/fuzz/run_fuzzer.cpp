#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <random>

#include "cacheprobe/analysis.hpp"
#include "cacheprobe/errors.hpp"
#include "cacheprobe/formats.hpp"
#include "cacheprobe/plots.hpp"

namespace cacheprobe {
namespace {

std::optional<Run> try_parse(const std::uint8_t* bytes, std::size_t size) {
  try {
    return parse_run({reinterpret_cast<const char*>(bytes), size});
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// Changes that keep a run well formed. Changed bytes alone seldom get past the reader to the analysis.
void mutate(Run& run, std::minstd_rand& random) {
  const auto pick = [&](auto& items) { return items.begin() + static_cast<std::ptrdiff_t>(random() % items.size()); };
  constexpr std::array oddities{0.0, 1.0, -1.0, 0.5, 1e-300, 1e15, -1e15, 4294967296.0};
  const double odd = *pick(oddities);
  const auto curve = pick(run.curves);
  const auto series = pick(curve->series);
  auto& points = series->points;
  const std::array sizes{&run.device.l2_size, &run.device.max_set_aside, &run.device.constant_bank,
                         &run.device.shared_per_sm};
  switch (random() % 14) {
    case 0:
      run.curves.erase(curve);
      break;
    case 1:
      run.curves.erase(pick(run.curves), run.curves.end());
      break;
    case 2:
      curve->series.erase(series);
      break;
    case 3:
      points.erase(pick(points), points.end());
      break;
    case 4:
      points.erase(points.begin(), pick(points));
      break;
    case 5:
      pick(points)->samples = {odd};
      break;
    case 6:
      for (Point& point : points) point.samples = {odd};
      break;
    case 7:
      (odd > 1 ? points.back() : points.front()).x = odd;
      break;
    case 8:
      for (Point& point : points) point.x *= odd;
      break;
    case 9:
      series->parameters.clear();
      break;
    case 10:
      for (auto& parameter : series->parameters) parameter.second = odd;
      break;
    case 11:
      curve->x.categories.clear();
      break;
    case 12:
      **pick(sizes) = to_bytes(std::abs(odd));
      break;
    default:
      run.conditions.sm_clock_mhz = odd;
  }
}

}  // namespace
}  // namespace cacheprobe

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  auto run = seed % 2 == 0 ? cacheprobe::try_parse(bytes, size) : std::nullopt;
  if (!run || run->curves.empty()) return LLVMFuzzerMutate(bytes, size, room);
  cacheprobe::mutate(*run, random);
  return cacheprobe::run_json(*run).copy(reinterpret_cast<char*>(bytes), room);
}

// A file is refused with a reason, or else everything that follows from it can be made, and it can be saved again.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace cacheprobe;
  const auto parsed = try_parse(bytes, size);
  if (!parsed) return 0;
  const Run& run = *parsed;
  if (parse_run(run_json(run)) != as_saved(run)) std::abort();
  for (const Curve& curve : run.curves) curve_csv(curve);
  const Table table = analyse(run);
  for (const Format format : {Format::text, Format::json, Format::csv, Format::markdown, Format::header}) {
    render(table, format);
  }
  const std::vector<Answer> answers = explain(table);
  render(answers, Format::text);
  report_page(run, table, answers);
  return 0;
}

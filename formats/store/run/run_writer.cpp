#include <fmt/format.h>

#include <cmath>

#include "cacheprobe/formats.hpp"
#include "formats/print/text/json.hpp"
#include "formats/print/text/numbers.hpp"
#include "formats/store/files/files.hpp"
#include "formats/store/run/run_fields.hpp"
#include "wording/names.hpp"

namespace cacheprobe {
namespace {

class Writer {
 public:
  void operator()(const char* key, const auto& value) { members_.emplace_back(key, json_of(value)); }
  void optional(const char* key, const auto& value) {
    if (value != std::remove_cvref_t<decltype(value)>{}) (*this)(key, value);
  }
  [[nodiscard]] Json object() const { return Json::object(members_); }

 private:
  static Json json_of(Bytes size) { return size.count; }

  static Json json_of(const decltype(Series::parameters)& parameters) {
    return Json::object({parameters.begin(), parameters.end()});
  }

  template <typename T>
  static Json json_of(const std::vector<T>& values) {
    return Json::list(values, [](const T& value) { return json_of(value); });
  }

  template <typename T>
  static Json json_of(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      return name_of(value);
    } else if constexpr (std::is_convertible_v<T, Json>) {
      return value;
    } else {
      Writer writer;
      fields(writer, value);
      return writer.object();
    }
  }

  Json::Members members_;
};

// A clock that an interrupted run never measured is 0, rather than a reason to lose the run.
void round_reading(double& reading) { reading = std::isfinite(reading) ? rounded(reading) : 0; }

// Returns how many samples were no numbers.
std::size_t round_samples(Curve& curve) {
  std::size_t dropped = 0;
  for (Series& series : curve.series) {
    for (Point& point : series.points) {
      dropped += std::erase_if(point.samples, [](double sample) { return !std::isfinite(sample); });
      for (double& sample : point.samples) sample = rounded(sample);
    }
    std::erase_if(series.points, [](const Point& point) { return point.samples.empty(); });
  }
  std::erase_if(curve.series, [](const Series& series) { return series.points.empty(); });
  return dropped;
}

}  // namespace

Run as_saved(Run run) {
  Conditions& conditions = run.conditions;
  for (double* reading : {&conditions.seconds, &conditions.sm_clock_mhz, &conditions.longest_launch_ms}) {
    round_reading(*reading);
  }
  for (ExperimentRecord& experiment : run.experiments) {
    round_reading(experiment.seconds);
    round_reading(experiment.sm_clock_mhz);
  }
  for (Curve& curve : run.curves) {
    if (const std::size_t dropped = round_samples(curve); dropped > 0) {
      conditions.warnings.push_back(fmt::format("{}: left out {} samples that were no numbers", curve.name, dropped));
    }
  }
  std::erase_if(run.curves, [](const Curve& curve) { return curve.series.empty(); });
  return run;
}

std::string run_json(const Run& run) {
  Run saved = as_saved(run);
  swap_reasons_and_cautions(saved);
  Writer writer;
  writer("format_version", format_version);
  fields(writer, saved);
  return writer.object().document();
}

void save_run(const Run& run, const std::filesystem::path& file) { write_file(file, run_json(run)); }

}  // namespace cacheprobe

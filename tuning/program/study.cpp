#include "tuning/program/study.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cacheprobe/curve.hpp"
#include "tuning/capture/plain_files.hpp"
#include "tuning/ptx/recorder.hpp"
#include "wording/phrases.hpp"

namespace cacheprobe::tune {
namespace {

// Sums that atomics make in another order differ by about this share of the largest, or by a few times what they do
// from one launch to the next.
constexpr double usual_tolerance = 1e-5;
constexpr double variation_margin = 4;
constexpr int repeats = 2;

// Assembling the recorder's calls takes a second for each thousand.
constexpr std::size_t most_sites = 20'000;

// Two assemblers' code for one kernel usually ties.
constexpr double other_code_differs = 1.05;

constexpr const char* only_the_launch = ", so only the carve-out and a persisting window were tried";

std::string no_ptx_note(const Study& study) {
  const std::string way_out =
      study.launch.from_cupy ? "If it is your CuPy kernel, leave CUPY_COMPILE_WITH_PTX unset"
                             : fmt::format(
                                   "If it is yours, build it with -gencode arch=compute_{0},code=compute_{0} as well, "
                                   "and without -rdc; -lineinfo adds names and lines",
                                   study.card.arch);
  return fmt::format("Its module has no PTX{}. {}.", only_the_launch, way_out);
}

void require_supported(const Code& code) {
  if (!code.accesses.texture.empty()) {
    throw Unsupported{"it uses a texture or surface object, which cannot be replayed: `cacheprobe try` times textures"};
  }
  if (std::ranges::any_of(code.kernel.variables, &ptx::Variable::managed)) {
    throw Unsupported{"it uses a __managed__ variable: make that __device__ to tune it"};
  }
}

replay::Difference variation_of(const replay::Variant& variant, replay::Replay& replay) {
  replay::Difference worst;
  for (int i = 0; i < repeats; ++i) {
    const replay::Difference difference = replay.check(variant).difference;
    worst = {worst.in_bytes || difference.in_bytes, std::max(worst.in_reals, difference.in_reals)};
  }
  return worst;
}

// With atomics, two launches may agree by chance and a third differ.
void require_faithful(const Study& study, const Code* code, replay::Replay& replay) {
  try {
    if (replay.settle(study.baseline, {})) return;
  } catch (const replay::Crashed&) {
    if (study.launch.doubt.empty()) throw;
    throw Unsupported{study.launch.doubt};
  }
  const auto is_atomic = [](const ptx::Access& access) { return access.reads && access.writes; };
  if (code != nullptr && std::ranges::any_of(code->accesses.sites, is_atomic)) return;
  if (variation_of(study.baseline, replay).in_bytes) return;
  if (!study.launch.doubt.empty()) throw Unsupported{study.launch.doubt};
  throw Unsupported{
      "replayed alone, it does not give the program's result. It may use a texture, or share an allocation "
      "with work in another stream: try CUDA_LAUNCH_BLOCKING=1"};
}

// Returns the file of the PTX as it is.
std::string record(Study& study, const Code& code, const std::vector<std::string>& names, replay::Replay& replay,
                   PtxFiles& files) {
  const std::vector<ptx::Access>& sites = code.accesses.sites;
  if (study.card.arch < ptx::least_arch_to_record) throw replay::Refused{"that needs compute capability 7.0"};
  if (sites.size() > most_sites) throw replay::Refused{fmt::format("it has over {} loads and stores", most_sites)};
  ptx::Draft draft{code.kernel, study.card.arch};
  const std::string plain = files.save(draft);
  ptx::record_accesses(draft, sites, study.launch.threads());
  replay::Variant recording = study.baseline;
  recording.ptx = files.save(draft);
  for (const std::string& complaint : replay.assemble({plain, recording.ptx})) {
    if (!complaint.empty()) throw replay::Refused{"the driver did not assemble its PTX: " + complaint};
  }
  study.trace = replay.trace(recording, static_cast<std::uint32_t>(sites.size()));
  std::vector<Buffer> buffers =
      buffers_of(code, study.launch, study.trace, names.empty() ? parameter_names(code.kernel) : names);
  std::vector<capture::Span> spans(1);
  for (const Buffer& buffer : buffers) spans.push_back(buffer.span);
  const std::vector<replay::Touched> touched = replay.touched(spans);
  if (code.sees_all()) study.touched = touched.front();
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (is_within_one_region(buffers[i].span, study.launch)) buffers[i].touched = touched[i + 1];
  }
  study.buffers = std::move(buffers);
  return plain;
}

// A store of untyped words is taken for floats only if the user has given a tolerance.
replay::Real real_type(const ptx::Access& access, bool is_tolerant) {
  if (!access.writes || (!access.reads && !is_tolerant)) return replay::Real::none;
  if (access.type.starts_with("f16")) return replay::Real::f16;
  if (access.type.starts_with("bf16")) return replay::Real::bf16;
  if (access.type == "f32" || (!access.reads && access.type == "b32")) return replay::Real::f32;
  return access.type == "f64" ? replay::Real::f64 : replay::Real::none;
}

replay::Checking checking_of(const Study& study, bool is_tolerant) {
  replay::Checking checking{.restores = !study.code->sees_all()};
  for (const Buffer& buffer : study.buffers) {
    if (!buffer.stores.any()) continue;
    checking.restores |= !buffer.write_only;
    if (!buffer.touched) continue;
    if (buffer.write_only) checking.scrambled.push_back(buffer.span);
    const replay::Real type = real_type(study.code->accesses.sites[buffer.stores.busiest], is_tolerant);
    if (type != replay::Real::none) checking.reals.push_back({buffer.span, type});
  }
  std::ranges::sort(checking.reals, {}, [](const replay::Output& output) { return output.span.start; });
  return checking;
}

double time_ratio(const replay::Variant& one, const replay::Variant& other, replay::Replay& replay) {
  std::vector<double> ratios(3);
  for (double& ratio : ratios) ratio = replay.time(one, {}).front() / replay.time(other, {}).front();
  return median(ratios);
}

// The variants are assembled by the driver, and the program's own code by its toolkit. The baseline is the driver's
// unless that is clearly slower, so that no change is credited with the difference. False if the two are not one
// kernel.
bool settle_on_faster_code(Study& study, const std::string& plain, replay::Replay& replay,
                           std::optional<double> tolerance) {
  const replay::Variant own = study.baseline;
  study.baseline.ptx = plain;
  const double ratio = time_ratio(own, study.baseline, replay);
  replay.settle(study.baseline, checking_of(study, tolerance.value_or(0) > 0));
  const replay::Difference variation = variation_of(study.baseline, replay);
  study.is_repeatable = !variation.in_bytes;
  study.tolerance = tolerance.value_or(std::max(usual_tolerance, variation_margin * variation.in_reals));
  const replay::Difference difference = replay.check(own).difference;
  const bool agree = !study.is_repeatable || (!difference.in_bytes && difference.in_reals <= study.tolerance);
  if (std::max(ratio, 1 / ratio) <= other_code_differs) return true;
  if (!agree) {
    study.baseline = own;
    return false;
  }
  if (ratio < 1) study.baseline = own;
  study.notes.push_back(
      ratio > 1
          ? "The driver's compiler alone makes its PTX " + times_text(ratio) +
                " as fast as the program's machine code, and all the times here start from that. Build "
                "for this card and without -G, or try another toolkit."
          : "The driver's compiler makes its PTX " + times_text(1 / ratio) +
                " as slow as the program's machine code, so a change to the code may gain more than it did here.");
  return true;
}

std::unique_ptr<const Code> code_of(Study& study, std::string module) {
  if (module.empty()) {
    study.notes.push_back(no_ptx_note(study));
    return nullptr;
  }
  try {
    return std::make_unique<const Code>(std::move(module), study.launch);
  } catch (const ptx::Unreadable& error) {
    study.notes.push_back(fmt::format("Its PTX could not be read ({}){}.", error.what(), only_the_launch));
    return nullptr;
  }
}

}  // namespace

double Study::overall_reuse() const {
  if (!touched) return HUGE_VAL;
  std::uint64_t sectors = 0;
  for (const Buffer& buffer : buffers) sectors += buffer.loads.total.sectors + buffer.stores.total.sectors;
  const double distinct = std::max(1.0, static_cast<double>(touched->sectors_read + touched->sectors_written));
  return std::max(std::ranges::any_of(trace.sites, &replay::Site::reads_written) ? 2.0 : 0.0,
                  static_cast<double>(sectors) / distinct);
}

double Study::reuse() const {
  double most = overall_reuse();
  for (const Buffer& buffer : buffers) most = std::max(most, buffer.requests_per_sector());
  return most;
}

std::string PtxFiles::save(const ptx::Draft& draft) {
  std::string file = fmt::format("{}-{}.ptx", stem_, ++count_);
  capture::save_file(file, draft.module());
  return file;
}

Study study_launch(capture::Launch launch, replay::Replay& replay, PtxFiles& files, std::optional<double> tolerance) {
  Study study{.launch = std::move(launch), .card = replay.card()};
  study.baseline = {"", study.launch.dynamic_shared, study.launch.carveout, study.launch.window};
  study.buffers = buffers_of(study.launch);
  capture::Source source = capture::source_of(study.launch, study.card.arch);
  study.language = source.language;
  std::unique_ptr<const Code> code = code_of(study, std::move(source.ptx));
  if (code) require_supported(*code);
  require_faithful(study, code.get(), replay);

  std::string plain;
  try {
    if (code) plain = record(study, *code, source.parameters, replay, files);
  } catch (const replay::Failure& error) {
    study.notes.push_back(fmt::format("Its accesses could not be recorded ({}){}.", error.what(), only_the_launch));
  }
  if (plain.empty()) {
    study.is_repeatable = !variation_of(study.baseline, replay).in_bytes;
    return study;
  }
  study.code = std::move(code);
  if (!settle_on_faster_code(study, plain, replay, tolerance)) {
    study.notes.push_back(
        fmt::format("Its PTX, which is for {}, computes something else than its machine code{}. Build it with "
                    "-arch=sm_{}.",
                    study.code->kernel.target, only_the_launch, study.card.arch));
    study.code.reset();
    study.touched.reset();
    study.buffers = buffers_of(study.launch);
    replay.settle(study.baseline, {});
    return study;
  }
  if (!study.is_repeatable) {
    study.notes.push_back(
        fmt::format("Its output differs from one launch to the next, and a change to its code could not be "
                    "checked{}. If the outputs are floats, give --tolerance.",
                    only_the_launch));
  }
  if (!study.code->sees_all()) {
    const ptx::Accesses& accesses = study.code->accesses;
    study.notes.push_back(fmt::format("The buffers' figures leave out what `{}` moves.",
                                      accesses.unseen_read.empty() ? accesses.unseen_write : accesses.unseen_read));
  }
  return study;
}

}  // namespace cacheprobe::tune

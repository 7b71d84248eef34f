#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/support/scratch.hpp"
#include "tuning/capture/plain_files.hpp"
#include "tuning/program/judgement.hpp"

namespace cacheprobe::tune {

// A card on which a kernel takes the time that the test says. Every 8 bytes of its arguments point to an allocation of
// their own, which it accesses so that every change is worth trying.
class FakeReplay final : public replay::Replay {
 public:
  static constexpr std::uint64_t kib = 1024;
  static constexpr std::uint64_t mib = kib * kib;

  struct Trial {
    std::string_view ptx{};  // empty for the program's own machine code
    int carveout = -1;
    bool flushed = false;
    std::uint64_t l1 = 0;  // left
    std::uint64_t l2 = 0;

    [[nodiscard]] bool has(std::string_view text) const { return ptx.find(text) != std::string_view::npos; }
  };
  std::function<double(const Trial&)> microseconds = [](const Trial&) { return 100.0; };
  std::function<replay::Difference(const Trial&)> difference = [](const Trial&) { return replay::Difference{}; };
  double requests_per_sector = 8;
  bool reads_written = false;
  double time_in_program = 0;
  bool settles = true;
  double stream_slowdown = 1;
  capture::Launch launch{.number = 2, .grid = {60, 50, 1}, .block = {128, 1, 1}};

  FakeReplay(const Scratch& scratch, std::string module, const std::string& symbol)
      : module_(std::move(module)), file_(scratch / "launch") {
    launch.symbol = symbol;
    launch.image = scratch / "image";
    capture::save_file(launch.image, module_);
    const ptx::Kernel kernel{module_, symbol};
    for (const ptx::Token name : kernel.entry().parameters) add_parameter(size_of_parameter(kernel.entry().head, name));
    for (const ptx::Variable& variable : kernel.variables) {
      if (variable.space == ".global") allocate(std::string{variable.name});
    }
    allocate();  // for the accesses whose pointer is not known
  }

  Study study() {
    PtxFiles files{file_};
    return study_launch(launch, *this, files, {});
  }

  Judgement judged(std::optional<double> tolerance = {}) {
    capture::save_file(file_, wire::pack(launch));
    Judgement judgement{{.symbol = launch.symbol, .launches = 5, .launch_file = file_, .launch_time = time_in_program},
                        0.75};
    judge(judgement, *this, tolerance);
    return judgement;
  }

  replay::Card card() override { return card_; }

  std::vector<std::string> assemble(const std::vector<std::string>& files) override {
    for (const std::string& file : files) assembled_[file] = capture::load_file(file);
    return std::vector<std::string>(files.size());
  }

  bool settle(const replay::Variant&, const replay::Checking&) override {
    if (!settles) throw replay::Crashed{"it faulted"};
    return true;
  }

  replay::Checked check(const replay::Variant& variant) override {
    return {difference(trial_of(variant, {})), time(variant, {}).front()};
  }

  std::vector<double> time(const replay::Variant& variant, const replay::Sampling& sampling) override {
    std::vector<double> times(static_cast<std::size_t>(sampling.samples),
                              1e3 * microseconds(trial_of(variant, sampling)));
    return times;
  }

  replay::Trace trace(const replay::Variant&, const std::uint32_t& sites) override {
    sites_ = sites;
    const Code code{module_, launch};
    replay::Trace trace;
    for (const ptx::Access& access : code.accesses.sites) {
      const auto origin = code.origin_of(access);
      trace.sites.push_back({sectors / 4, sectors, sectors / 2, sectors * sector_size,
                             origin ? code.pointers[*origin].region : launch.regions.back().span});
      trace.sites.back().reads_written = reads_written && access.reads;
    }
    return trace;
  }

  std::vector<replay::Touched> touched(const std::vector<capture::Span>& spans) override {
    std::vector<replay::Touched> touched;
    touched.reserve(spans.size());
    for (const capture::Span span : spans) {
      const std::uint64_t asked = (span.size() == 0 ? sites_ : 1) * sectors;
      const auto read = static_cast<std::uint64_t>(static_cast<double>(asked) / requests_per_sector);
      touched.push_back({read * sector_size, read * sector_size, read, 0});
    }
    return touched;
  }

  double dram_bytes_per_ns(const std::uint64_t& taken) override { return taken == 0 ? 2000 : 2000 / stream_slowdown; }
  std::uint64_t l1_left(const int& carveout) override {
    const std::uint64_t asked = card_.shared_per_sm * static_cast<std::uint64_t>(std::max(carveout, 0)) / 100;
    return 256 * kib - *std::ranges::lower_bound(card_.carveouts, asked);
  }
  std::uint64_t l2_left(const std::uint64_t& taken) override { return card_.l2 - taken; }

 private:
  static constexpr std::uint64_t sectors = 4 * mib;  // that each site asks for

  static std::uint64_t size_of_parameter(ptx::Tokens head, ptx::Token name) {
    const auto at = std::ranges::find(head, name);
    if (at[1] == "[") return static_cast<std::uint64_t>(*ptx::integer_in(at[2]));
    auto type = at - 1;
    while (ptx::size_of_type(type->substr(1)) == 0) --type;
    return ptx::size_of_type(type->substr(1));
  }

  std::uint64_t allocate(std::string symbol = "") {
    const std::uint64_t start = (launch.regions.size() + 1) << 32U;
    launch.regions.push_back({{start, start + kib}, std::move(symbol)});
    return start;
  }

  void add_parameter(std::uint64_t size) {
    const std::uint64_t start = launch.arguments.size();
    launch.parameters.push_back({start, start + size});
    while (launch.arguments.size() < start + size)
      launch.arguments.append(std::bit_cast<std::array<char, 8>>(allocate()).data(), 8);
  }

  Trial trial_of(const replay::Variant& variant, const replay::Sampling& sampling) {
    return {assembled_.at(variant.ptx), variant.carveout, sampling.flushed, l1_left(variant.carveout),
            l2_left(sampling.l2_taken)};
  }

  std::string module_;
  std::string file_;
  std::uint64_t sites_ = 0;
  std::map<std::string, std::string> assembled_{{"", ""}};
  replay::Card card_{.name = "Fake GPU",
                     .arch = 80,
                     .sms = 100,
                     .l2 = 40 * mib,
                     .max_set_aside = 30 * mib,
                     .max_window = 128 * mib,
                     .shared_per_sm = 224 * kib,
                     .shared_per_block = 223 * kib,
                     .reserved_shared = kib,
                     .carveouts = {0, 8 * kib, 32 * kib, 64 * kib, 96 * kib, 128 * kib, 192 * kib, 224 * kib},
                     .blocks_per_sm = 8};
};

// A module whose kernel `k` has these statements, after it has put its two parameters in %a and %b.
inline std::string module_with(const std::string& statements, const std::string& declarations = "") {
  return ".version 8.0\n.target sm_80\n.address_size 64\n" + declarations + R"(
.visible .entry k(.param .u64 a, .param .u64 b)
{
  .reg .pred %p; .reg .b32 %r<4>; .reg .b64 %a, %b, %c, %d;
  ld.param.u64 %a, [a]; ld.param.u64 %b, [b];
)" + statements +
         "\nret;\n}\n";
}

inline constexpr const char* copy_a_to_b = "mov.u32 %r0, %ctaid.x; ld.global.u32 %r1, [%a]; st.global.u32 [%b], %r1;";

}  // namespace cacheprobe::tune

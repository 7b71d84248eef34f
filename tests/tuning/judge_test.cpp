#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/print/tuning/judgements.hpp"
#include "plots/pages/tune_page.hpp"
#include "tests/tuning/fake_replay.hpp"

namespace cacheprobe::tune {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Judging : public testing::Test {
 protected:
  using Trial = FakeReplay::Trial;
  static constexpr std::uint64_t kib = FakeReplay::kib;
  static constexpr std::uint64_t mib = FakeReplay::mib;

  // Each is written as "buffer change".
  static std::vector<std::string> recommended(const Judgement& judgement) {
    std::vector<std::string> changes;
    for (const Edit& edit : judgement.findings.value().edits) changes.push_back(edit.buffer + " " + edit.change);
    return changes;
  }

  // Without the line breaks and the indents.
  static std::string printed(const Judgement& judgement, Format format = Format::text) {
    std::string text;
    for (const char letter : render({&judgement, 1}, format, true)) {
      const bool is_space = letter == ' ' || letter == '\n';
      if (!is_space || !text.ends_with(' ')) text += is_space ? ' ' : letter;
    }
    return text;
  }

  static double streaming_gains(const Trial& trial) { return trial.has("ld.global.cs") ? 50 : 100; }
  static double reuses_both_caches(const Trial& trial) {
    return (trial.l1 < 150 * kib || trial.has("ld.global.cg") ? 180 : 100) * (trial.l2 < 20 * mib ? 1.5 : 1);
  }

  Scratch scratch;
  FakeReplay fake{scratch, module_with(copy_a_to_b), "k"};
};

TEST_F(Judging, AGainIsRecommendedWithItsEdit) {
  fake.microseconds = streaming_gains;
  const Judgement judgement = fake.judged();
  EXPECT_THAT(recommended(judgement), testing::ElementsAre("parameter 1 cs"));
  EXPECT_THAT(printed(judgement), HasSubstr("__ldcs(&parameter_1[i])"));
  const std::string json = printed(judgement, Format::json);
  for (const char* const member : {R"("kernels": [)",
                                   R"("name": "k",)",
                                   R"("launches": 5,)",
                                   R"("share": 0.75,)",
                                   R"("status": "measured",)",
                                   R"("reason": null,)",
                                   R"("microseconds": 100,)",
                                   R"("best_microseconds": 50,)",
                                   R"("gain": 2,)",
                                   R"("gain_flushed": 2,)",
                                   R"("l1_needed": null,)",
                                   R"("l2_needed": null,)",
                                   R"("changes": [)",
                                   R"("buffer": "parameter 1",)",
                                   R"("change": "cs",)",
                                   R"("edit": "__ldcs()",
                                   R"("buffers": [)",
                                   R"("bytes_touched": 16777216,)",
                                   R"("reads_per_byte": 8,)",
                                   R"("sectors_per_request": 4,)"}) {
    EXPECT_THAT(json, HasSubstr(member));
  }
}

TEST_F(Judging, AnEditThatRenamesABufferCompilesWhateverTheParametersType) {
  if (!scratch.has_nvcc()) GTEST_SKIP() << "there is no nvcc; set NVCC";
  std::string source;
  for (const char* const load : {"ld.const", "ld.shared", "L2::evict_first"}) {
    fake.microseconds = [=](const Trial& trial) { return trial.has(load) ? 50 : 100; };
    const std::string code = fake.judged().findings.value().edits.at(0).code;
    const std::size_t start = code.starts_with("__shared__") ? 0 : code.find("// In the kernel");
    const std::string inside = code.substr(start, code.find("// Before the launch") - start);
    source += code.substr(0, start);
    for (const std::string type : {"const float* __restrict__", "const void*", "int2*"}) {
      source += fmt::format("__global__ void k{}({} parameter_1) {{\n{}}}\n", source.size(), type, inside);
    }
  }
  EXPECT_THAT(source, AllOf(HasSubstr("parameter_1_constant"), HasSubstr("parameter_1_shared"),
                            HasSubstr("parameter_1_hinted")));
  capture::save_file(scratch / "edits.cu", source);
  const Outcome outcome = scratch.shell("\"${NVCC-nvcc}\" -arch=sm_80 -ptx edits.cu");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_F(Judging, ALoopThatWalksAlongLinesGetsOnlyEditsThatLeaveItsLoadsToTheCompiler) {
  const auto edit_for = [&](int distance, const char* load) -> std::string {
    const std::string second = fmt::format("ld.global.u32 %r2, [%a+{}];", distance);
    FakeReplay loop{scratch, module_with(second + copy_a_to_b), "k"};
    loop.microseconds = [=](const Trial& trial) { return trial.has(load) ? 50 : 100; };
    const std::vector<Edit> edits = loop.judged().findings.value().edits;
    return edits.empty() ? "" : edits.front().code;
  };
  EXPECT_THAT(edit_for(128, "ld.global.cs"), HasSubstr("__ldcs"));
  EXPECT_THAT(edit_for(128, "ld.global.nc.u32"), HasSubstr("__ldg"));
  EXPECT_EQ(edit_for(4, "ld.global.cs"), "");
  EXPECT_THAT(edit_for(4, "ld.global.nc.u32"), HasSubstr("__restrict__"));
  EXPECT_THAT(edit_for(4, "L2::evict_first"), HasSubstr("access_property::streaming"));
}

TEST_F(Judging, AnAccessPropertyIsOfferedOnlyAsNvccWouldKeepIt) {
  const auto printed_for = [&](const std::string& module) {
    FakeReplay kernel{scratch, module, "k"};
    kernel.microseconds = [](const Trial& trial) { return trial.has("L2::evict_first") ? 50 : 100; };
    return printed(kernel.judged());
  };
  std::string module = module_with(copy_a_to_b);
  EXPECT_THAT(printed_for(module), AllOf(HasSubstr("access_property"), Not(HasSubstr("-arch"))));
  EXPECT_THAT(printed_for(module.replace(module.find("sm_80"), 5, "sm_75")), HasSubstr("Build with -arch=sm_80"));
  EXPECT_THAT(printed_for(module_with("ld.u32 %r1, [%a]; st.global.u32 [%b], %r1;")), HasSubstr("Nothing to gain"));
}

TEST_F(Judging, ACandidateThatDiffersOrCrashesIsReportedAndTheSearchGoesOn) {
  fake.microseconds = [](const Trial& trial) {
    return trial.has("ld.const") || trial.has("ld.shared") ? 10 : streaming_gains(trial);
  };
  fake.difference = [](const Trial& trial) {
    if (trial.has("ld.const")) throw replay::Crashed{"it faulted"};
    return replay::Difference{trial.has("ld.shared")};
  };
  const Judgement judgement = fake.judged();
  EXPECT_THAT(recommended(judgement), testing::ElementsAre("parameter 1 cs"));
  EXPECT_THAT(printed(judgement), AllOf(HasSubstr("it faulted"), HasSubstr("it leaves other bytes in memory")));
}

TEST_F(Judging, NoOrderIsRecommendedOnceAnyHasGoneWrong) {
  fake.microseconds = [](const Trial& trial) {
    return trial.has("%cacheprobe_x") ? 50 : streaming_gains(trial) / 2 + 50;
  };
  ASSERT_THAT(recommended(fake.judged()), testing::ElementsAre(HasSubstr("block order")));
  for (const bool hangs : {false, true}) {
    int orders = 0;
    fake.difference = [&](const Trial& trial) {
      const bool goes_wrong = trial.has("%cacheprobe_x") && ++orders == 3;
      if (goes_wrong && hangs) throw replay::Crashed{"it hung"};
      return replay::Difference{goes_wrong};
    };
    const Judgement judgement = fake.judged();
    EXPECT_THAT(recommended(judgement), testing::ElementsAre("parameter 1 cs"));
    EXPECT_THAT(printed(judgement),
                AllOf(HasSubstr("so none is trusted"), HasSubstr(hangs ? "it hung" : "it leaves other bytes")));
    EXPECT_EQ(orders, 3);
  }
}

TEST_F(Judging, AHostPointerInAStructIsBlamedOnlyIfTheReplayFaults) {
  fake.launch.doubt = "it uses host memory";
  EXPECT_TRUE(fake.judged().findings);
  fake.settles = false;
  EXPECT_EQ(fake.judged().reason, "it uses host memory");
}

TEST_F(Judging, FloatsMayDifferOnlyWithinTheTolerance) {
  fake.microseconds = streaming_gains;
  fake.difference = [](const Trial& trial) { return replay::Difference{false, trial.has("ld.global.cs") ? 1e-3 : 0}; };
  EXPECT_THAT(recommended(fake.judged()), IsEmpty());
  EXPECT_THAT(recommended(fake.judged(1e-2)), testing::ElementsAre("parameter 1 cs"));
}

TEST_F(Judging, AGainInOnlyOneStateOfL2IsNotRecommended) {
  for (const bool flushed : {false, true}) {
    fake.microseconds = [=](const Trial& trial) { return trial.flushed == flushed ? streaming_gains(trial) : 100; };
    const Judgement judgement = fake.judged();
    EXPECT_THAT(recommended(judgement), IsEmpty());
    EXPECT_THAT(printed(judgement), HasSubstr("Nothing to gain"));
    EXPECT_THAT(printed(judgement, Format::json), HasSubstr(R"("gain": 1, "gain_flushed": 1,)"));
  }
}

TEST_F(Judging, NoChangeIsCreditedWithWhatTheDriversCompilerGains) {
  fake.microseconds = [](const Trial& trial) { return trial.ptx.empty() ? 100 : 50; };
  const Judgement judgement = fake.judged();
  EXPECT_THAT(recommended(judgement), IsEmpty());
  EXPECT_THAT(printed(judgement), HasSubstr("compiler alone"));
}

TEST_F(Judging, SaysWhenTheProgramsOwnLaunchTookAnotherTime) {
  fake.microseconds = [](const Trial& trial) { return trial.flushed ? 1200 : 1000; };
  for (const int microseconds : {900, 980, 1230, 1300}) {
    fake.time_in_program = 1e3 * microseconds;
    const bool says =
        printed(fake.judged()).find(fmt::format("this launch took {}", microseconds)) != std::string::npos;
    EXPECT_EQ(says, microseconds == 900 || microseconds == 1300) << microseconds;
  }
}

TEST_F(Judging, WithoutPtxOnlyTheLaunchChanges) {
  capture::save_file(fake.launch.image, "");
  fake.microseconds = [](const Trial& trial) {
    EXPECT_EQ(trial.ptx, "");
    return trial.carveout < 0 ? 100 : 60;
  };
  const Judgement judgement = fake.judged();
  EXPECT_THAT(recommended(judgement), testing::ElementsAre(HasSubstr("carve-out")));
  EXPECT_THAT(printed(judgement), HasSubstr("-gencode arch=compute_80,code=compute_80"));
  EXPECT_THAT(printed(judgement, Format::json), HasSubstr(R"("buffer": null,)"));
}

TEST_F(Judging, AKernelThatCannotBeReplayedGetsItsReason) {
  fake.microseconds = [](const Trial&) -> double { throw replay::Crashed{"it hung"}; };
  EXPECT_THAT(printed(fake.judged(), Format::json), AllOf(HasSubstr(R"("unsupported")"), HasSubstr("it hung")));
  FakeReplay textured{scratch, module_with("tex.1d.v4.u32.s32 {%r0, %r1, %r2, %r3}, [%a, {%r0}];"), "k"};
  EXPECT_THAT(printed(textured.judged()), HasSubstr("It cannot be judged: it uses a texture"));
}

TEST_F(Judging, ANeedIsTheLeastCacheThatCostsNoTime) {
  fake.microseconds = reuses_both_caches;
  const Judgement judgement = fake.judged();
  EXPECT_EQ(judgement.findings.value().needs.l1.needed(), 160 * kib);
  EXPECT_EQ(judgement.findings.value().needs.l2.needed(), 22 * mib);
  EXPECT_THAT(printed(judgement), HasSubstr("You can use up to 88 KiB of shared memory per SM"));
}

TEST_F(Judging, RoomForLoadsInFlightIsNoNeed) {
  fake.microseconds = [](const Trial& trial) { return trial.l1 < 100 * kib || trial.l2 < 20 * mib ? 120 : 100; };
  const Judgement rereading = fake.judged();
  EXPECT_EQ(rereading.findings.value().needs.l1.needed(), std::nullopt);
  EXPECT_THAT(printed(rereading), HasSubstr("below 128 KiB too few loads can be in flight"));

  fake.requests_per_sector = 1;
  const Judgement streaming = fake.judged();
  EXPECT_EQ(streaming.findings.value().needs.l2.needed(), std::nullopt);
  EXPECT_THAT(printed(streaming), HasSubstr("It reuses too little"));

  fake.reads_written = true;
  EXPECT_EQ(fake.judged().findings.value().needs.l2.needed(), 22 * mib);
}

TEST_F(Judging, AFewRereadsDoNotMakeALargeLossANeed) {
  fake.requests_per_sector = 1.1;
  for (const double slowed : {120.0, 180.0}) {
    fake.microseconds = [=](const Trial& trial) { return trial.l2 < 20 * mib ? slowed : 100; };
    EXPECT_EQ(fake.judged().findings.value().needs.l2.needed().has_value(), slowed < 150);
  }
}

TEST_F(Judging, WithoutPtxALossThatAStreamSharesIsNoNeed) {
  capture::save_file(fake.launch.image, "");
  fake.microseconds = reuses_both_caches;
  EXPECT_EQ(fake.judged().findings.value().needs.l2.needed(), 22 * mib);
  fake.stream_slowdown = 1.5;
  const Judgement judgement = fake.judged();
  EXPECT_EQ(judgement.findings.value().needs.l2.needed(), std::nullopt);
  EXPECT_THAT(printed(judgement), HasSubstr("It shows no need for L2"));
}

TEST_F(Judging, ASecondPageReplacesTheFirstAndItsPlots) {
  const auto write = [&](const std::vector<Judgement>& judgements) {
    FolderUpdate update{scratch / "out"};
    write_tune_page(judgements, update);
  };
  fake.microseconds = [](const Trial& trial) { return reuses_both_caches(trial) * (trial.has("ld.shared") ? 0.5 : 1); };
  std::vector<Judgement> judgements;
  judgements.push_back(fake.judged());
  fake.microseconds = streaming_gains;
  judgements.push_back(fake.judged());
  judgements.push_back({{.symbol = "<script>", .launches = 1}, 0.1, {}, "it ran in a <graph>"});
  write(judgements);
  EXPECT_THAT(scratch.entries("out/plots"), testing::IsSupersetOf({"kernel-1-l1.gp", "kernel-2-l2.gp"}));
  EXPECT_THAT(scratch.read("out/tune.html"),
              AllOf(HasSubstr("Fake GPU"), HasSubstr("__ldcs(&#38;"), HasSubstr("\n__syncthreads();\n"),
                    HasSubstr("&#60;script&#62;"), HasSubstr("&#60;graph&#62;")));

  capture::save_file(scratch / "out/plots/kernel-notes.txt", "mine");
  judgements.resize(1);
  write(judgements);
  EXPECT_THAT(scratch.entries("out/plots"), AllOf(testing::IsSupersetOf({"kernel-1-l1.gp", "kernel-notes.txt"}),
                                                  testing::Each(Not(HasSubstr("kernel-2")))));
  EXPECT_THAT(scratch.read("out/tune.html"), Not(HasSubstr("__ldcs")));
}

}  // namespace
}  // namespace cacheprobe::tune

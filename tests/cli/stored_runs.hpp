#pragma once

#include <gmock/gmock.h>

#include "cacheprobe/formats.hpp"
#include "tests/support/example_run.hpp"
#include "tests/support/scratch.hpp"

namespace cacheprobe {

// A scratch folder with an example run in each of first/ and second/, of different models.
class StoredRuns : public testing::Test, public Scratch {
 protected:
  StoredRuns() {
    store(example_run("Example A100"), "first");
    store(example_run("Example A10", 48_KiB), "second");
  }

  void store(const cacheprobe::Run& run, const std::string& folder) const {
    save_run(run, *this / folder / "run.json");
  }

  // Returns what it printed.
  std::string succeeds(const std::string& script) const {
    const Outcome outcome = shell("set -e\n" + script);
    EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.err;
    return outcome.out;
  }

  void fails(const std::string& script, int status, const std::string& message) const {
    const Outcome outcome = shell(script);
    EXPECT_EQ(outcome.status, status) << script;
    EXPECT_THAT(outcome.err, testing::HasSubstr(message)) << script;
    EXPECT_EQ(outcome.out, "") << script;
  }
};

}  // namespace cacheprobe

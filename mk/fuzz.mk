# libFuzzer on everything that reads a user's text or file.

FUZZ_CXX ?= clang++-22
FUZZ_SECONDS ?= 60
fuzzers := size curve run
FUZZERS ?= $(fuzzers)
program_sources += $(fuzzers:%=tests/fuzz/%_fuzzer.cpp)

$(BUILD)/size-fuzzer: $(call objects,tests/fuzz/size_fuzzer.cpp formats/sizes.cpp)
	$(call link,-fsanitize=fuzzer)
$(BUILD)/curve-fuzzer: $(call objects,tests/fuzz/curve_fuzzer.cpp analysis/fit/*.cpp formats/curve_file/*.cpp \
    formats/sizes.cpp wording/escape.cpp formats/files.cpp)
	$(call link,-fsanitize=fuzzer -lfmt -lcsv)
$(BUILD)/run-fuzzer: $(call objects,tests/fuzz/run_fuzzer.cpp analysis/*.cpp analysis/*/*.cpp formats/*.cpp formats/*/*.cpp \
    plots/*.cpp plots/*/*.cpp wording/*.cpp)
	$(call link,-fsanitize=fuzzer $(shared_libraries))

seeds.size := tests/fuzz/seeds/size
seeds.curve := tests/fuzz/seeds/curve
seeds.run := tests/formats/format-1 $(dir $(wildcard data/*/run.json))

.PHONY: fuzz $(fuzzers:%=run-%-fuzzer)
packages.fuzz := clang-22 libclang-rt-22-dev
fuzz: | setup ## Fuzz the readers of sizes, curves and runs (FUZZERS=), each for FUZZ_SECONDS=
	$(MAKE) BUILD=$(BUILD)/fuzz CXX=$(FUZZ_CXX) CXXFLAGS='$(SANITIZER_FLAGS) -fsanitize=fuzzer-no-link' \
	  $(FUZZERS:%=run-%-fuzzer)

$(fuzzers:%=run-%-fuzzer): run-%-fuzzer: $(BUILD)/%-fuzzer
	mkdir -p $(BUILD)/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$(BUILD)/ $(BUILD)/corpus/$* $(seeds.$*)

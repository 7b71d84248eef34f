# Checks of the fitter and of the curve reader that `make test` leaves out.

.PHONY: curves bench-fit fuzz-fit

packages.curves := python3
curves: $(CACHEPROBE) ## Score the fitter on a folder of curves with an expected.csv: CURVES=
	@test -f $(call quote,$(CURVES))/expected.csv || { echo 'Name a folder that holds expected.csv with CURVES=' >&2; exit 2; }
	@$(PYTHON) scripts/score_curves.py $(CACHEPROBE) $(call quote,$(CURVES))

$(eval $(call program,bench-fit,tests/bench/fit_bench.cpp))
bench-fit: $(BUILD)/bench-fit ## Time the fitter and the curve reader on up to 100,000 points
	@$<

FUZZ_CXX ?= clang++-22
FUZZ_SECONDS ?= 60
fitter_fuzzers := size curve
program_sources += $(fitter_fuzzers:%=tests/fuzz/%_fuzzer.cpp)

$(BUILD)/size-fuzzer: $(call objects,tests/fuzz/size_fuzzer.cpp formats/sizes.cpp)
	$(call link,-fsanitize=fuzzer)
$(BUILD)/curve-fuzzer: $(call objects,tests/fuzz/curve_fuzzer.cpp analysis/fit/*.cpp formats/curve_file/*.cpp \
    formats/sizes.cpp formats/escape.cpp formats/files.cpp)
	$(call link,-fsanitize=fuzzer -lfmt -lcsv)

packages.fuzz-fit := clang-22 libclang-rt-22-dev
fuzz-fit: | setup ## Fuzz the size parser, the curve reader and the fitter, each for FUZZ_SECONDS=
	$(MAKE) BUILD=$(BUILD)/fuzz CXX=$(FUZZ_CXX) CXXFLAGS='$(SANITIZER_FLAGS) -fsanitize=fuzzer-no-link' \
	  $(fitter_fuzzers:%=run-%-fuzzer)

.PHONY: $(fitter_fuzzers:%=run-%-fuzzer)
$(fitter_fuzzers:%=run-%-fuzzer): run-%-fuzzer: $(BUILD)/%-fuzzer
	mkdir -p $(BUILD)/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$(BUILD)/ $(BUILD)/corpus/$* tests/fuzz/seeds/$*

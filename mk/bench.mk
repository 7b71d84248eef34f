.PHONY: bench bench-fit

# Everything is built first, so that no compiler runs beside the timings.
packages.bench = python3 $(packages.bench-fit)
bench: $(CACHEPROBE) $(BUILD)/bench-fit ## Time the fitter and, with a GPU, each experiment against --serial
	@$(BUILD)/bench-fit
	@$(PYTHON) -B scripts/bench_probe.py $(CACHEPROBE) $(ARGS)

$(eval $(call program,bench-fit,tests/bench/fit_bench.cpp))
bench-fit: $(BUILD)/bench-fit ## Time the fitter and the curve reader on up to 100,000 points
	@$<

# Checks of the fitter and of the curve reader that `make test` leaves out.

.PHONY: curves bench-fit

packages.curves := python3
curves: $(CACHEPROBE) ## Score the fitter on a folder of curves with an expected.csv: CURVES=
	@test -f $(call quote,$(CURVES))/expected.csv || { echo 'Name a folder that holds expected.csv with CURVES=' >&2; exit 2; }
	@$(PYTHON) scripts/score_curves.py $(CACHEPROBE) $(call quote,$(CURVES))

$(eval $(call program,bench-fit,tests/bench/fit_bench.cpp))
bench-fit: $(BUILD)/bench-fit ## Time the fitter and the curve reader on up to 100,000 points
	@$<

# The check of the fitter and the curve reader on files that are not ours to ship.

.PHONY: curves

packages.curves := python3
curves: $(CACHEPROBE) ## Score the fitter on a folder of curves with an expected.csv: CURVES=
	@test -f $(call quote,$(CURVES))/expected.csv || { echo 'Name a folder that holds expected.csv with CURVES=' >&2; exit 2; }
	@$(PYTHON) scripts/score_curves.py $(CACHEPROBE) $(call quote,$(CURVES))

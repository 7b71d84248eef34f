.PHONY: repeatability
packages.repeatability := python3
repeatability: $(CACHEPROBE) ## Probe this GPU ten times, and check that the figures agree
	rm -rf $(BUILD)/repeatability
	$(PYTHON) -B scripts/repeatability.py $(CACHEPROBE) $(BUILD)/repeatability

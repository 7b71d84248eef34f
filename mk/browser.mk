.PHONY: test-browser

$(eval $(call program,sample-pages,tests/browser/sample_pages.cpp))

packages.test-browser = $(packages.test-libraries) chromium chromium-driver python3 python3-selenium
test-browser: $(CACHEPROBE) $(BUILD)/sample-pages ## Test the pages in Chromium; screenshots go to build/browser/
	rm -rf $(BUILD)/browser
	$(BUILD)/sample-pages $(BUILD)/browser/sample
	$(if $(wildcard data/*/run.json),$(CACHEPROBE) site --from data --out $(BUILD)/browser/recorded)
	PAGES=$(BUILD)/browser $(PYTHON) -B tests/browser/pages_test.py $(ARGS)

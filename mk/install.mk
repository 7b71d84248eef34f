PREFIX ?= /usr/local
install_root = $(call quote,$(DESTDIR)$(if $(filter ~/%,$(PREFIX)),$(HOME)$(PREFIX:~%=%),$(PREFIX)))

.PHONY: install uninstall deb check-install

packages.install := gnuplot-nox?
install: $(CACHEPROBE) ## Install the program and the recorded runs (PREFIX=, DESTDIR=)
	@packaging/files.sh install $(install_root) $<

uninstall: ## Remove what install put under PREFIX
	@packaging/files.sh uninstall $(install_root)

deb: $(BUILD)/cacheprobe-portable ## Build a Debian package of the portable binary
	@packaging/deb.sh $< $(BUILD)

packages.check-install := git gnuplot-nox
check-install: $(BUILD)/cacheprobe-portable ## Install the package and a clone of HEAD elsewhere, and use both
	+tests/install/run $<

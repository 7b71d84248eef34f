SITE ?= results/site

.PHONY: site

site: $(CACHEPROBE) ## Render data/ as a static site under results/site, or SITE=
	@$(CACHEPROBE) site --from data --out $(call quote,$(SITE))

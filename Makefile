# `make help` lists the targets. docs/building.md explains the variables.

BUILD ?= build
JOBS ?= $(shell nproc)
AUTO_INSTALL ?= 1
DEPS_PREFIX ?=
CXXFLAGS ?=
UNITY ?= 1
NVCCFLAGS ?= -O1
PYTHON ?= /usr/bin/python3

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDEXPANSION:

# A -j on the command line wins over this one, and a nested make shares its parent's jobs.
ifeq ($(MAKELEVEL),0)
  MAKEFLAGS += -j$(JOBS)
endif
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

include mk/core/functions.mk mk/core/setup.mk mk/core/units.mk mk/core/host.mk mk/core/cuda.mk mk/core/programs.mk
include $(sort $(wildcard mk/*.mk))
include mk/core/tests.mk

.PHONY: all probe try publish clean help

all: $(CACHEPROBE) ## Build the program

packages.probe := gnuplot-nox?
probe: announce-fallback $(CACHEPROBE) ## Measure this GPU, or with none show a recorded run (ARGS= passes flags on)
	@scripts/probe.sh run '$(no_gpu_reason)' $(CACHEPROBE) $(ARGS)

.PHONY: announce-fallback
announce-fallback:
	@scripts/probe.sh announce '$(no_gpu_reason)'
setup: | $(if $(filter probe,$(MAKECMDGOALS)),announce-fallback)

try: $(CACHEPROBE) ## Time each place for a table: make try ARGS="examples/fir.cu", or ARGS="--table 32KiB"
	@$(CACHEPROBE) try $(ARGS)

RUN ?= $(shell ls -t results/*/run.json 2>/dev/null | head -n 1)
packages.publish := gnuplot-nox?
publish: $(CACHEPROBE) ## File a run under data/: RUN=, or else the latest under results/
	$(if $(RUN),,$(error There is no run under results/: run `make probe` first, or name one with RUN=))
	$(CACHEPROBE) publish $(call quote,$(RUN)) $(ARGS)

clean: ## Remove what was built; results/ stays
	rm -rf $(call quote,$(BUILD))

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter Makefile %.mk,$(MAKEFILE_LIST)) | expand -t 20

-include $(shell find $(BUILD)/objects $(BUILD)/kernels $(BUILD)/lint -name '*.d' 2>/dev/null)

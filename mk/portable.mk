# One binary that needs only glibc and the driver. It shares its host objects with the ordinary build.

PORTABLE := $(BUILD)/cacheprobe-portable

# Every major architecture that this toolkit knows; Turing, the oldest that CUDA 13 does; and Jetson Orin's, as a Tegra
# runs no machine code but its own.
PORTABLE_ARCHS ?= $(call once,PORTABLE_ARCHS,$(shell $(or $(NVCC),true) --list-gpu-code 2>/dev/null \
  | grep -xE 'sm_([0-9]+0|75|87)' | sort -V))

$(eval $(call kernel_set,portable,$$(PORTABLE_ARCHS),portable))

static_fmt := $(call objects,packaging/static_fmt.cpp)
$(static_fmt): file_flags += -fkeep-inline-functions -ffunction-sections -fdata-sections
# Newer releases of RE2 need Abseil.
re2_needs = $(filter -labsl%,$(shell pkg-config --static --libs re2 2>/dev/null))
static_libraries = -Wl,-Bstatic $(libraries) $(re2_needs) -Wl,-Bdynamic -static-libstdc++ -static-libgcc -Wl,--gc-sections -s

$(PORTABLE): $(call kernel_units,portable,$(cuda_sources)) $(hot_objects) $(cli_objects) $(static_fmt) $(LIBRARY)
	$(call link,$(static_libraries) $(cuda_libraries))

# The same for ARCH alone, which also builds with no toolkit.
static_program := $(BUILD)/cacheprobe-static
$(static_program): $(gpu_objects) $(hot_objects) $(cli_objects) $(static_fmt) $(LIBRARY) $(BUILD)/settings/toolkit
	$(call link,$(static_libraries) $(cuda_libraries))

.PHONY: portable
portable: $(PORTABLE) ## Build one binary to copy to a GPU node
	@echo "Copy $< to the GPU node, and run it there with the argument: probe" >&2

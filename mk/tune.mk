# `tune` carries a library that it injects into the user's program, a program that replays a launch, and their kernels.
# Both need only glibc and the driver. Without CUPTI's headers it carries nothing, and says so when it is run.

cupti_folders = $(patsubst -I%,%,$(filter-out -isystem,$(toolkit_includes))) $(toolkit_root)/extras/CUPTI/include /usr/include
CUPTI_INCLUDE ?= $(call once,CUPTI_INCLUDE,$(if $(NVCC),$(dir $(firstword $(wildcard $(addsuffix /cupti.h,$(cupti_folders)))))))
cupti_includes = $(toolkit_includes) $(addprefix -idirafter ,$(CUPTI_INCLUDE))

tools_folder := $(BUILD)/carried
carried_files := $(addprefix $(tools_folder)/,injected.so replay helpers.ptx)
# The two share a unit, of which the linker keeps for each only what it uses.
tool_objects = $(call units,tuning/cuda/helpers.cpp tuning/cuda/$(1)/*.cpp)

setting.tools = $(NVCC) $(CUPTI_INCLUDE)
$(sort $(call tool_objects,injected) $(call tool_objects,replay)): $(BUILD)/settings/tools
# A sanitizer's runtime cannot be loaded into a program that lacks it.
$(sort $(call tool_objects,injected) $(call tool_objects,replay)): file_flags += $(cupti_includes) -fPIC -fno-sanitize=all \
  -fvisibility=hidden -ffunction-sections -fdata-sections
$(BUILD)/lint/tuning/cuda/%: cuda_flags = $(cupti_includes)

# The user's process may have another libstdc++, so ours stays private.
tool_libraries := -fno-sanitize=all -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,--gc-sections -s -ldl
$(tools_folder)/injected.so: $(call tool_objects,injected) tuning/cuda/injected/exports.map
	$(call link,-shared -Xlinker --version-script=$(lastword $^) -Xlinker --no-undefined $(tool_libraries))
$(tools_folder)/replay: $(call tool_objects,replay)
	$(call link,$(tool_libraries))
$(tools_folder)/helpers.ptx: tuning/cuda/helper_kernels.cu tuning/cuda/helper_kernels.hpp $(BUILD)/settings/tools | setup
	$(call step,NVCC,$<) $(NVCC) $(nvcc_flags) -ptx $< -o $@

# ccache does not see what the assembler includes.
$(BUILD)/generated/carried_tools.o: tuning/cuda/carried_tools.cpp tuning/capture/tools.hpp $(BUILD)/settings/tools \
    $(BUILD)/settings/host $$(if $$(CUPTI_INCLUDE),$(carried_files)) | setup
	$(call step,CXX,$<) $(CXX) $(host_flags) $(if $(CUPTI_INCLUDE),-DCACHEPROBE_TOOLS='"$(tools_folder)"') -c $< -o $@
$(LIBRARY): $(BUILD)/generated/carried_tools.o

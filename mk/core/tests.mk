# Each folder of tests/ becomes a program, $(BUILD)/test-FOLDER, and `make test-FOLDER` runs it from the root with
# CACHEPROBE naming the built program. The folders of `quick_tests` share the program test-quick.
# To link more into one: $(BUILD)/test-cli: $(call objects,cli/output.cpp)

test_sources := $(filter-out $(compiled_alone) tests/support/% tests/gpu/%,$(call files_under,tests,*.cpp))
test_folders := $(sort $(foreach source,$(test_sources),$(word 2,$(subst /, ,$(source)))))
test_names := $(addprefix test-,quick $(filter-out $(quick_tests),$(test_folders)))
sources_of_test = $(foreach folder,$(if $(filter quick,$(1)),$(quick_tests),$(1)),$(filter tests/$(folder)/%,$(test_sources)))
quick_aliases := $(addprefix test-,$(quick_tests))
test_programs := $(addprefix $(BUILD)/,$(test_names))
test_libraries := -lgmock -lgtest_main -lgtest
# Property tests draw the same cases each time; RC_PARAMS=seed=N draws others.
export RC_PARAMS ?= seed=1

packages.test += $(packages.test-libraries) gnuplot-nox
$(foreach name,$(test_names) $(quick_aliases),$(eval packages.$(name) += $$(packages.test)))

$(test_programs): $(BUILD)/test-%: $(hot_objects) $$(call units,$$(call sources_of_test,$$*)) $(SUPPORT) $(LIBRARY)
	$(call link,$(shared_libraries) -lrapidcheck $(test_libraries))

.PHONY: test test-make test-gpu $(test_names) $(quick_aliases)
test: $(CACHEPROBE) $(test_names) test-make ## Run the tests that need no GPU

test-make:
	tests/make/run

$(quick_aliases): test-quick
test-cli: $(CACHEPROBE)
run_tests = CACHEPROBE=$(abspath $(CACHEPROBE)) $< --gtest_brief=1 $(ARGS)
$(filter-out test-pipeline,$(test_names)): test-%: $(BUILD)/test-%
	$(run_tests)

# These take longer than all the others together, so they are dealt out to several jobs.
pipeline_shards := $(addprefix test-pipeline-,0 1 2 3)
.PHONY: $(pipeline_shards)
test-pipeline: $(pipeline_shards)
$(pipeline_shards): test-pipeline-%: $(BUILD)/test-pipeline
	GTEST_TOTAL_SHARDS=$(words $(pipeline_shards)) GTEST_SHARD_INDEX=$* $(run_tests)

# tests/gpu/ stands apart from tests/support/ and RapidCheck, so that a bare GPU node can build it.
packages.test-gpu := libgtest-dev libgmock-dev
$(BUILD)/test-gpu: $(gpu_objects) $(call kernel_units,native,$(wildcard tests/gpu/*.cpp tests/gpu/*.cu)) $(LIBRARY)
	$(call link,$(shared_libraries) $(test_libraries) $(cuda_libraries))

test-gpu: $(BUILD)/test-gpu $(CACHEPROBE) ## Run the tests that need a card
	CACHEPROBE=$(abspath $(CACHEPROBE)) $< $(ARGS)

# tests/gpu/driver/ needs the toolkit but no card. The program exports its fake NVML to itself, and the linker
# sends the calls that tests/gpu/driver/mock_runtime.cpp defines there.
ifneq ($(NVCC),)
.PHONY: test-driver
mocked_calls := cudaGetLastError cudaDeviceGetAttribute cudaDeviceGetLimit cudaDeviceSetLimit cudaDeviceSynchronize \
  cudaCtxResetPersistingL2Cache cudaMemGetInfo cudaMalloc cudaFree
packages.test-driver := $(packages.test-gpu)
$(BUILD)/test-driver: $(call kernel_units,native,$(wildcard tests/gpu/driver/*.cpp)) $(gpu_objects) $(LIBRARY)
	$(call link,-rdynamic $(addprefix -Xlinker --wrap=,$(mocked_calls)) $(shared_libraries) $(test_libraries) \
	  $(cuda_libraries))

test: test-driver
test-driver: $(BUILD)/test-driver
	$< --gtest_brief=1 $(ARGS)
endif

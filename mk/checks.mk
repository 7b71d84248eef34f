# Checks that build the project another way. Each has a folder of its own under $(BUILD).

.PHONY: check-warnings check-gpu-tests check-sanitizers check-old-cards check-machine-code

check-warnings: ## Build the program with warnings as errors
	$(MAKE) BUILD=$(BUILD)/warnings WERROR=1

packages.check-gpu-tests = $(packages.test-gpu)
check-gpu-tests: $(BUILD)/test-gpu ## Build the tests that need a card, without running them

SANITIZER_FLAGS := -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
check-sanitizers: ## Run the host tests under AddressSanitizer and UBSan
	$(MAKE) BUILD=$(BUILD)/sanitizers NVCC= CXXFLAGS='$(SANITIZER_FLAGS)' $(test_names)
	$(if $(NVCC),$(MAKE) BUILD=$(BUILD)/sanitizers CXXFLAGS='$(SANITIZER_FLAGS)' test-driver)

# Tools that this machine may lack, and Debian does, come from conda-forge.
conda_packages.cuda-12 := cuda-nvcc-impl cuda-version=12.9
conda_packages.disassembler := cuda-cuobjdump cuda-nvdisasm cuda-version=13.0
conda_packages.ruff := ruff
conda_tools := $(addprefix $(BUILD)/tools/,cuda-12/bin/nvcc disassembler/bin/cuobjdump ruff/bin/ruff)
$(conda_tools): tool = $(notdir $(@D:/bin=))
$(conda_tools):
	@AUTO_INSTALL=$(call quote,$(AUTO_INSTALL)) scripts/conda-install.sh $(@D:/bin=) $(conda_packages.$(tool))

NVCC12 ?= $(BUILD)/tools/cuda-12/bin/nvcc
# With the same generated units, ccache has the host code from the ordinary build.
check-old-cards: $(NVCC12) ## Build for sm_61 and sm_70 with CUDA 12 (NVCC12=)
	$(MAKE) BUILD=$(BUILD)/cuda-12 units_folder=$(units_folder) NVCC=$(abspath $(NVCC12)) ARCH='sm_61 sm_70'

CHECKED_ARCHS ?= sm_75 sm_80 sm_86 sm_89 sm_90 sm_120
CUOBJDUMP ?= $(or $(shell command -v cuobjdump),$(BUILD)/tools/disassembler/bin/cuobjdump)
$(eval $(call kernel_set,checked,$$(CHECKED_ARCHS),checked))

packages.check-machine-code := python3
check-machine-code: $(call kernel_units,checked,$(filter %.cu,$(cuda_sources))) | $(CUOBJDUMP) ## Check the kernels' loads and hints
	PATH=$(abspath $(dir $(CUOBJDUMP))):"$$PATH" $(PYTHON) -B tests/machine_code/check.py $(NVCC) '$(CHECKED_ARCHS)' $^

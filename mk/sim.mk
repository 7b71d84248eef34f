MODELS ?= 500
FIRST_SEED ?= 1

$(eval $(call program,accuracy,tests/accuracy/*.cpp))

.PHONY: accuracy
accuracy: $(BUILD)/accuracy ## Score the whole pipeline on random simulated GPUs (MODELS=, FIRST_SEED=, MISSES=1)
	$< $(MODELS) $(FIRST_SEED) $(if $(MISSES),misses)

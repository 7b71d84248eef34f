# The test of `try`'s lines of CUDA compiles them with the build's own compiler.
test-advice test-results: export NVCC := $(NVCC)

# The program with simulated GPUs and a disk that fails on demand, which tests/cli/ runs as $CACHEPROBE-simulated.
$(eval $(call program,cacheprobe-simulated,$(cli_sources) tests/cli/simulated_*.cpp))

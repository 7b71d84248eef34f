CXX := ccache g++
CXXFLAGS := -std=c++20 -O1 -Wall -Wextra -Wconversion -Iinclude -I. -isystem /usr/include/eigen3 -MMD -MP
NVCC := ccache nvcc
ARCH ?= sm_90
LIBS := -lfmt -lcsv -lboost_iostreams -lboost_filesystem
objects = $(patsubst %,build/%.o,$(wildcard $(1)))

build/cacheprobe: $(call objects,cli/*.cpp probes/cuda/*.cu) build/libcacheprobe.a
	$(CXX) $^ $(LIBS) -L/usr/local/cuda/lib64 -lcudart_static -ldl -o $@

build/libcacheprobe.a: $(call objects,probes/*.cpp analysis/*.cpp analysis/*/*.cpp formats/*.cpp plots/*.cpp)
	rm -f $@ && ar rcs $@ $^

.SECONDEXPANSION:
.SECONDARY:
build/test-%: $$(call objects,tests/$$*/*.cpp tests/support/*.cpp) build/libcacheprobe.a
	$(CXX) $^ $(LIBS) -lrapidcheck -lgmock -lgtest -lgtest_main -o $@

build/%.cpp.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -c $< -o $@

build/%.cu.o: %.cu
	@mkdir -p $(@D)
	$(NVCC) -std=c++20 -O2 --expt-relaxed-constexpr -arch=$(ARCH) -Iinclude -I. -MMD -MP -MF $(@:.o=.d) -c $< -o $@

-include $(shell find build -name '*.d' 2>/dev/null)

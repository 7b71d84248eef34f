# Compiling and linking plain C++. Flags for some files alone: $(call objects,cli/x.cpp): file_flags += -DNAME

CCACHE ?= $(call once,CCACHE,$(shell command -v ccache))
cxx = $(if $(findstring ccache,$(CXX)),,$(CCACHE)) $(CXX)

warnings := -Wall -Wextra -Wconversion $(if $(filter 1,$(WERROR)),-Werror)
source_flags = -std=c++20 -Iinclude -I. $(CPPFLAGS)
host_flags = $(source_flags) $(library_includes) $(warnings) $(CXXFLAGS)
libraries := -lcsv -lboost_iostreams -lboost_filesystem

objects = $(patsubst %,$(BUILD)/objects/%.o,$(sort $(wildcard $(1))))

setting.host = $(CXX) $(host_flags)
setting.link = $(LDFLAGS) $(library_folders) $(sort $(wildcard */*.cpp */*/*.cpp */*/*.cu))

$(BUILD)/objects/%.cpp.o: %.cpp $(BUILD)/settings/host | setup
	$(call step,CXX,$<) $(cxx) $(host_flags) $(file_flags) -MMD -MP -c $< -o $@

# Links a rule's objects, then its archives, then $(1).
link = $(call step,LINK,$@) $(CXX) $(CXXFLAGS) $(LDFLAGS) $(library_folders) $(filter %.o,$^) $(filter %.a,$^) $(1) \
  -pthread -o $@
shared_libraries = -lfmt $(libraries) $(library_rpath)

archive = $(call step,AR,$@) rm -f $@; $(AR) qcs $@ $(filter %.o,$^)

# Compiling and linking plain C++. Flags for one folder alone: $(call units,cli/*.cpp): file_flags += -DNAME

CCACHE ?= $(call once,CCACHE,$(shell command -v ccache))
cxx = $(if $(findstring ccache,$(CXX)),,$(CCACHE)) $(CXX)

warnings := -Wall -Wextra -Wconversion $(if $(filter 1,$(WERROR)),-Werror)
source_flags = -std=c++20 -Iinclude -I. $(CPPFLAGS)
host_flags = $(source_flags) $(library_includes) $(warnings) $(CXXFLAGS)

# -Og compiles as quickly as -O0, and runs several times faster. An -O in CXXFLAGS comes later, and so wins.
lies_in = $(filter $(addsuffix /%,$(1)),$*)
optimisation = $(if $(call lies_in,$(computing_folders)),-O2,$(if $(call lies_in,$(hot_folders)),-O1,-Og))
libraries := -lcsv -lre2 -llz4 -lzstd -lboost_iostreams -lboost_filesystem

# The objects of some sources: one for each file, or one for each folder.
objects = $(patsubst %,$(BUILD)/objects/%.o,$(sort $(wildcard $(1))))
units = $(patsubst %,$(BUILD)/objects/%.o,$(call in_units,$(wildcard $(1))))

setting.host = $(CXX) $(host_flags) $(hot_folders) $(computing_folders)
setting.link = $(LDFLAGS) $(library_folders) $(UNITY) $(call files_under,$(library_parts) cli tests,*.cpp *.cu)

# $(call compile,LABEL,MORE_FLAGS)
compile = $(call step,CXX,$(1)) $(cxx) $(optimisation) $(host_flags) $(2) $(file_flags) -MMD -MP -c $< -o $@

$(BUILD)/objects/%.cpp.o: %.cpp $(BUILD)/settings/host | setup
	$(call compile,$<)
$(BUILD)/objects/%.unit.o: $(units_folder)/%.unit.cpp $(BUILD)/settings/host | setup
	$(call compile,"$(addsuffix /,$(filter-out %.cpp,$(guests_of.$(*D))) $(*D))")

# Links a rule's objects, then its archives, then $(1).
link = $(call step,LINK,$@) $(CXX) $(CXXFLAGS) $(LDFLAGS) $(library_folders) $(filter %.o,$^) $(filter %.a,$^) $(1) \
  -pthread -o $@
shared_libraries = -lfmt $(libraries) $(library_rpath)

archive = $(call step,AR,$@) rm -f $@; $(AR) qcs $@ $(filter %.o,$^)

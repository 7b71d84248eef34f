# Most of the time to compile a small file goes on its headers and their templates. So the .cpp files of a folder are
# compiled together, as one generated unit that includes them all, and a file-local name must be unique in its unit.
# UNITY=0 compiles each file alone.

# The folders whose speed shows. They alone are optimised: fully if they compute, and with -O1 if they mostly read and
# copy, which runs as fast and compiles a fifth sooner.
computing_folders := analysis/fit tests/support tests/bench
hot_folders := $(computing_folders) formats/read formats/store probes/cuda
# The unit of each of these takes in its subfolders too, but for those that are listed themselves.
unit_trees := $(sort analysis probes experiments advice tuning tuning/cuda formats plots cli $(hot_folders))
# Folders and files that use the same templates as one of these folders join its unit, as its guests. A larger unit than
# these would hold up a parallel build.
shared_units := advice plots formats/store
guests_of.advice := wording analysis probes experiments
guests_of.plots := formats
guests_of.formats/store := formats/read formats/print/text/json.cpp
# GoogleTest's templates take seconds in every unit, so the folders of tests/ in each group share a unit and a program.
test_groups := toolbox results
folders_in.toolbox := analysis experiments fit kernel plots probes simulator tuning
folders_in.results := advice cli formats pipeline
group_main := $(wildcard tests/group_main.cpp)
# Files that stay out of any unit, such as a program's main() among tests.
compiled_alone := $(wildcard probes/cuda/absent/*.cpp) tuning/cuda/carried_tools.cpp $(group_main)

# The experiments' .cu files form units too. A unit is one CUDA module, which has a single constant bank, so any file
# but one that uses __constant__ stays alone. Those that use __shared__ are kept from the rest: on sm_90, one kernel's
# dynamic shared memory makes ptxas count 1 KiB for every kernel of its module.
owns_the_bank := experiments/structure/eviction/conflict_kernel.cu
device_code = $(file <$(1)) \
  $(foreach header,$(patsubst "%",%,$(filter "%.cuh",$(file <$(1)))),$(call device_code,$(header)))
device_code_has = $(filter $(1),$(call device_code,$(2)))
experiment_unit_of = $(if $(and $(filter-out $(owns_the_bank),$(1)),$(call device_code_has,__constant__,$(1))),, \
  experiments/$(if $(call device_code_has,__shared__,$(1)),shared_memory_)kernels.unit.cu)
# The lookup kernels can all use one bank. The strided ones stay alone, or that unit would hold up a parallel build.
lookups_in_a_unit := $(addprefix probes/cuda/lookups/,broadcast_kernels.cu gather_kernels.cu)
# These of the toolbox's kernels need neither memory, so they join the experiments'.
plain_kernels := probes/cuda/chase/all_sm_kernels.cu probes/cuda/device/query_kernels.cu
kernel_unit_of = $(if $(filter experiments/% $(plain_kernels),$(1)),$(call experiment_unit_of,$(1)), \
  $(if $(filter $(lookups_in_a_unit),$(1)),probes/cuda/lookups/kernels.unit.cu))
folder_of = $(or $(lastword $(foreach tree,$(unit_trees),$(if $(filter $(tree)/%,$(1)),$(tree)))),$(patsubst %/,%,$(dir $(1))))
joined_by = $(strip $(foreach folder,$(shared_units),$(if $(filter $(1),$(guests_of.$(folder))),$(folder))))
folder_unit_of = $(or $(call joined_by,$(1)),$(call joined_by,$(call folder_of,$(1))),$(call folder_of,$(1)))/folder.unit
test_group_of = $(strip $(foreach group,$(test_groups),$(if $(filter $(addsuffix /%,$(addprefix tests/,$(folders_in.$(group)))),$(1)),$(group))))
host_unit_of = $(or $(patsubst %,tests/%.unit,$(call test_group_of,$(1))),$(call folder_unit_of,$(1)))

# A source's unit, or nothing if it is compiled alone.
unit_of = $(strip $(if $(filter 1,$(UNITY)),$(if $(filter-out $(compiled_alone),$(1)), \
  $(call $(if $(filter %.cu,$(1)),kernel,host)_unit_of,$(1)))))

# $(call in_units,SOURCES) puts each unit in the place of the sources that it includes.
in_units = $(sort $(foreach source,$(1),$(or $(call unit_of,$(source)),$(source))))

# g++ takes every included file for a header, in which a member of a file-local type would be a fault.
# It also spends a tenth of a unit's time collecting garbage, unless it may first take 1.5 GiB.
gcc_unit_flags := -Wno-subobject-linkage --param=ggc-min-heapsize=1572864
$(BUILD)/%.unit.o: file_flags += $(if $(findstring clang,$(CXX)),,$(gcc_unit_flags))
$(BUILD)/%.unit.cu.o: file_flags += $(if $(findstring clang,$(CXX)),,$(addprefix -Xcompiler=,$(gcc_unit_flags)))

# A unit is written again only when it gains or loses a file.
# A build in another folder that names the same units_folder gets from ccache whatever it compiles with the same flags.
units_folder ?= $(BUILD)/units
unit_candidates = $(if $(filter %.cu,$@),$(call files_under,experiments probes/cuda,*.cu), \
  $(foreach part,$(guests_of.$(*D)) $(*D),$(wildcard $(filter %.cpp,$(part))) $(call files_under,$(part),*.cpp)))
unit_members = $(strip $(foreach source,$(unit_candidates), \
  $(if $(filter $*.unit $*.unit.cu,$(call unit_of,$(source))),$(source))) \
  $(if $(filter $(test_groups:%=tests/%),$*),$(group_main)))
written_members = $(patsubst "%",%,$(filter "%",$(file <$@)))
write_unit = @mkdir -p $(@D); printf '$(hash)include "%s"\n' $(unit_members) > $@
.PRECIOUS: $(units_folder)/%.unit.cpp $(units_folder)/%.unit.cu
$(units_folder)/%.unit.cpp: $$(if $$(call differ,$$(written_members),$$(unit_members)),FORCE)
	$(write_unit)
$(units_folder)/%.unit.cu: $$(if $$(call differ,$$(written_members),$$(unit_members)),FORCE)
	$(write_unit)

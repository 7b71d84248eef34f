empty :=
space := $(empty) $(empty)
comma := ,
hash := \#

quote = '$(subst ','\'',$(1))'
differ = $(subst x$(strip $(1)),,x$(strip $(2)))$(subst x$(strip $(2)),,x$(strip $(1)))

# $(call files_under,FOLDERS,*.cpp *.cu) finds files at any depth.
files_under = $(sort $(foreach folder,$(1),$(wildcard $(addprefix $(folder)/,$(2))) \
  $(call files_under,$(patsubst %/.,%,$(wildcard $(folder)/*/.)),$(2))))

# $(call once,NAME,VALUE) as the body of NAME works VALUE out on first use alone.
once = $(eval $(1) := $(2))$($(1))

# Starts a recipe line. Progress goes to stderr, so that `make probe > file` holds results alone; V=1 shows commands.
step = @mkdir -p $(@D); $(if $(V),set -x;,printf '  %-6s%s\n' $(1) $(2) >&2;)

# What depends on $(BUILD)/settings/NAME is rebuilt when the variable setting.NAME changes.
.PHONY: FORCE
.PRECIOUS: $(BUILD)/settings/%
$(BUILD)/settings/%: $$(if $$(call differ,$$(file <$$@),$$(setting.$$*)),FORCE)
	@mkdir -p $(@D); printf '%s' $(call quote,$(strip $(setting.$*))) > $@

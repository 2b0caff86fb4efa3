# make layers   checks that each layer links with nothing but the layers below it, and the libraries that it names
#
# A layer is a folder of src/. tests/test_layers.py reads this table too, and holds the includes to it.

LAYERS := platform base classfile events compiler debug vm model replay ui viewer export lessons inspector workbench app

USES_platform :=
USES_base := platform
USES_classfile := platform base
USES_events := platform base classfile
USES_compiler := platform base classfile
USES_debug := platform base classfile events compiler
USES_vm := platform base classfile events compiler debug
USES_model := platform base classfile events compiler debug
USES_replay := $(USES_model) vm model
USES_ui := platform base classfile events compiler debug model
USES_viewer := $(USES_replay) replay ui
USES_export := $(USES_viewer) viewer
USES_lessons := $(USES_export) export
USES_inspector := $(USES_export) export
USES_workbench := $(USES_lessons) lessons inspector
USES_app := $(USES_workbench) workbench

NEEDS_platform := glib-2.0
NEEDS_events := zlib libzstd libcjson
NEEDS_model := libcjson
NEEDS_ui := libpng
NEEDS_app := sdl2 SDL2_ttf fontconfig

library_of = $(1:%=$(BUILD)/layers/lib%.a)
reversed = $(if $1,$(call reversed,$(wordlist 2,$(words $1),$1)) $(firstword $1))
packages_for = $(sort $(foreach layer,$1 $(USES_$1),$(NEEDS_$(layer))))

define layer_rules
$(call library_of,$1): $(call objects_of,$(filter src/$1/%,$(SOURCES)))
$(BUILD)/layers/$1.linked: $(call library_of,$1 $(call reversed,$(USES_$1)))
endef
$(foreach layer,$(LAYERS),$(eval $(call layer_rules,$(layer))))

.PHONY: layers
layers: $(LAYERS:%=$(BUILD)/layers/%.linked)

$(call library_of,$(LAYERS)):
	@mkdir -p $(@D)
	@rm -f $@ && $(AR) qcs $@ $^

# The result is never run, so it needs no main.
$(BUILD)/layers/%.linked:
	@echo "link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--defsym=main=0,--strip-all,--whole-archive $< -Wl,--no-whole-archive $^ \
	    $(shell pkg-config --libs $(call packages_for,$*)) -lm -ldl $(LDLIBS) -o $@

# This test is a shell of its own, so it gets nothing of app's.
$(BUILD)/tests/unit/viewer_test: %: %.o $(call objects_of,$(filter-out src/app/%,$(SOURCES)))
	@echo "link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs cmocka $(call packages_for,workbench)) -lm -ldl $(LDLIBS) -o $@

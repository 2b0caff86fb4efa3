# make layers   checks that each layer links with nothing but the layers below it, and the libraries that it names
#
# A layer is a folder of src/. tests/test_layers.py reads this table too, and holds the includes to it.

LAYERS := base classfile events compiler debug vm model ui app

USES_base :=
USES_classfile := base
USES_events := base classfile
USES_compiler := base classfile
USES_debug := base classfile events compiler
USES_vm := base classfile events compiler debug
USES_model := base classfile events compiler debug
USES_ui := base classfile events compiler debug model
USES_app := base classfile events compiler debug vm model ui

NEEDS_base := glib-2.0
NEEDS_events := zlib libzstd libcjson
NEEDS_model := libcjson
NEEDS_ui := libpng sdl2 SDL2_ttf fontconfig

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
	@$(CC) $(CFLAGS) $(LDFLAGS) -nostartfiles -Wl,--entry=0,--strip-all,--whole-archive $< -Wl,--no-whole-archive $^ \
	    $(shell pkg-config --libs $(call packages_for,$*)) -lm -ldl $(LDLIBS) -o $@

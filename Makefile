# make        builds build/jvmscope
# make run    installs what is missing, builds, and opens the gallery (a demo with DEMO=Recursion)
# make test   installs what is missing, builds, and runs the tests (some with ONLY=word)
# make test-variants   repeats the programs' tests on newer JDKs and in harder ways
# make lint   checks the format and runs the linters
#
# Each file in make/ begins with the targets that it adds, such as install and deb.

BUILD ?= build
CFLAGS ?= -O2 -g
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

PACKAGES := glib-2.0 zlib libzstd libcjson sdl2 SDL2_ttf fontconfig libpng
SANITIZE := -O1 -g1 -DHEAP_CHECKS -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

# The libraries' headers count as the system's, so that warnings and linters are about our code alone.
PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(PACKAGES)))
PREPROCESS := -std=gnu11 -D_GNU_SOURCE -Isrc -Itests -I$(BUILD) $(PACKAGE_FLAGS) $(CPPFLAGS)
COMPILE := $(PREPROCESS) -Wall -Wextra -Werror -fno-strict-aliasing -ffp-contract=off $(CFLAGS)

# The compiler's back end is built only for its own processor. Debian's Zydis has no file for pkg-config.
BACK_END := src/vm/compiler/x86_64/%
FOR_X86_64 := $(filter 1,$(shell echo __x86_64__ | $(CC) $(CFLAGS) -E -P -))
override LDLIBS += $(if $(FOR_X86_64),-lZydis)
LIBRARIES := $(shell pkg-config --silence-errors --libs $(PACKAGES)) -lm -ldl $(LDLIBS)

SOURCES := $(filter-out $(if $(FOR_X86_64),,$(BACK_END)),$(sort $(shell find src -name '*.c' -not -path '*/web/*')))
TEST_SOURCES := $(wildcard tests/unit/*_test.c tests/tools/*.c)
SUPPORT_SOURCES := $(wildcard tests/support/*.c)
ALL_SOURCES := $(SOURCES) $(TEST_SOURCES) $(SUPPORT_SOURCES)
objects_of = $(1:%.c=$(BUILD)/%.o)

.PHONY: all objects test-programs test-tools sanitized run test test-variants lint format clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/jvmscope
objects: $(call objects_of,$(SOURCES))
test-programs: $(TEST_SOURCES:%.c=$(BUILD)/%)
test-tools: $(filter $(BUILD)/tests/tools/%,$(TEST_SOURCES:%.c=$(BUILD)/%))

sanitized:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' all test-programs

# These two build in a second make, which sees the libraries that have just been installed.
run:
	@scripts/install-packages run
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@scripts/open-demo $(BUILD) $(DEMO)

test:
	@scripts/install-packages run test deb
	@$(MAKE) --no-print-directory -j$(JOBS) all layers test-tools sanitized
	@BUILD=$(BUILD) python3 -B tests/run.py $(ONLY)

test-variants:
	@$(MAKE) --no-print-directory test ONLY=--variants

lint: $(ALL_SOURCES:%.c=$(BUILD)/%.tidy)
	@clang-format --dry-run --Werror $(shell find src tests -name '*.[ch]')
	shellcheck .ci/run scripts/* packaging/jvmscope.bash
	flake8 tests

format:
	@clang-format -i $(shell find src tests -name '*.[ch]')

clean:
	rm -rf $(BUILD)

$(BUILD)/jvmscope: $(call objects_of,$(SOURCES))
	@echo "link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/libjvmscope.a: $(call objects_of,$(filter-out src/app/cli/main.c,$(SOURCES)) $(SUPPORT_SOURCES))
	@rm -f $@ && $(AR) qcs $@ $^

$(filter-out %/viewer_test,$(TEST_SOURCES:%.c=$(BUILD)/%)): %: %.o $(BUILD)/libjvmscope.a
	@echo "link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) $(shell pkg-config --libs cmocka) -o $@

$(BUILD)/%.o: %.c | $(BUILD)/data_directory.h
	@echo "compile $@"
	@mkdir -p $(@D)
	@$(CC) $(COMPILE) -MMD -MP -c $< -o $@

# Depending on the object file is depending on every header that the source includes.
$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@echo "tidy    $<"
	@clang-tidy --quiet $< -- $(PREPROCESS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

# Rewritten only when the checkout has moved.
$(BUILD)/data_directory.h: FORCE
	@pkg-config --exists --print-errors $(PACKAGES) || { echo "'make run' installs what is missing."; exit 1; }
	@mkdir -p $(@D)
	@printf '#define DATA_DIRECTORY "%s"\n' "$$(pwd | sed 's/["\\]/\\&/g')" >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

include $(wildcard make/*.mk)
-include $(ALL_SOURCES:%.c=$(BUILD)/%.d)

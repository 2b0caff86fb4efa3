# make fuzz   runs each fuzz target for FUZZ_SECONDS, or some with ONLY=word: see docs/fuzzing.md

FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
FUZZ_LINK = -Wl,--wrap=arena_alloc,--wrap=arena_copy $(LIBRARIES) \
    "$$(clang --print-runtime-dir)"/libclang_rt.fuzzer-$$(uname -m).a -lstdc++

# What the targets reach, and so what is built again with coverage. The rest comes from the plain build.
FUZZED := $(filter src/base/% src/classfile/% src/events/% src/compiler/provenance.c src/model/% src/ui/% src/lessons/% \
    src/replay/% src/viewer/why.c src/export/record.c src/app/cli/options.c src/vm/loading/jimage.c,$(SOURCES))
GUIDED := $(patsubst %.c,$(BUILD)/guided/%.o,$(FUZZED) $(FUZZ_SOURCES))
# Unlike GCC, Clang does not say that it sanitizes, which the fibers need to know.
GUIDE := $(SANITIZE) -D__SANITIZE_ADDRESS__ -gline-tables-only -w -fsanitize=fuzzer-no-link

.PHONY: fuzz

fuzz:
	@scripts/install-packages run test
	@$(MAKE) --no-print-directory -j$(JOBS) all $(BUILD)/tests/tools/make_seeds $(BUILD)/guided/fuzzer
	@BUILD=$(BUILD) PYTHONPATH=tests python3 -B -m fuzz.campaign $(FUZZ_SECONDS) $(ONLY)

$(BUILD)/guided/fuzzer: $(GUIDED) $(BUILD)/libjvmscope.a
	@echo "link    $@"
	@$(FUZZ_CC) $(SANITIZE) $(LDFLAGS) $^ $(FUZZ_LINK) -o $@

# Following comparisons finds a parser's magic numbers, and only slows down what draws.
$(filter $(BUILD)/guided/src/model/% $(BUILD)/guided/src/ui/%,$(GUIDED)): GUIDE += -fno-sanitize-coverage=trace-cmp

$(BUILD)/guided/%.o: %.c | $(BUILD)/%.o
	@echo "compile $@"
	@mkdir -p $(@D)
	@$(FUZZ_CC) $(PREPROCESS) -fno-strict-aliasing $(GUIDE) -MMD -MP -c $< -o $@

# The tests' short pass links the same targets with the sanitized build that they have anyway.
ifneq ($(findstring -fsanitize=address,$(CFLAGS)),)
test-programs: $(BUILD)/tests/fuzz/fuzzer
endif

$(BUILD)/tests/fuzz/fuzzer: $(call objects_of,$(FUZZ_SOURCES)) $(BUILD)/libjvmscope.a
	@echo "link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(FUZZ_LINK) -o $@

lint: $(FUZZ_SOURCES:%.c=$(BUILD)/%.tidy)

-include $(FUZZ_SOURCES:%.c=$(BUILD)/%.d) $(GUIDED:.o=.d)

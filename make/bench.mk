# make bench   measures jvmscope against its peers (one row with ONLY=word): see docs/performance.md

BENCH_SOURCES := $(wildcard bench/tools/*.c)
BENCH_TOOLS := $(BENCH_SOURCES:%.c=$(BUILD)/%)

.PHONY: bench lint-bench

bench:
	@scripts/install-packages run bench
	@scripts/install-packages test test-web
	@$(MAKE) --no-print-directory web
	@$(MAKE) --no-print-directory -j$(JOBS) all $(BENCH_TOOLS)
	@BUILD=$(BUILD) python3 -B bench/run.py $(ONLY)

$(BENCH_TOOLS): %: %.o $(BUILD)/libjvmscope.a
	@echo "link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

lint: lint-bench
lint-bench: $(BENCH_SOURCES:%.c=$(BUILD)/%.tidy)
	@clang-format --dry-run --Werror $(BENCH_SOURCES) $(wildcard bench/tools/*.h)
	flake8 bench

-include $(BENCH_SOURCES:%.c=$(BUILD)/%.d)

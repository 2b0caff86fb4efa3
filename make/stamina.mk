# make stamina   runs the programs that are too much, at their size and at ten times it (some with ONLY=word)
# make races     runs the tests of the VM and its viewer, with all the code under ThreadSanitizer

# Green threads change stacks under it, so it must not keep track of calls.
WATCH_THREADS := -fsanitize=thread --param=tsan-instrument-func-entry-exit=0
WRAP_LOCKS := -Wl,--wrap=g_mutex_lock,--wrap=g_mutex_unlock,--wrap=g_cond_wait,--wrap=g_cond_wait_until
RACE_TESTS := channel_test journal_test session_test player_test

# `make test` has a short pass, in which only the code that threads share is watched.
WATCHED ?= src/platform/task.c src/platform/files.c src/events/ring.c src/events/channel.c $(wildcard src/vm/outside/*.c)
WATCHED_OBJECTS := $(patsubst %.c,$(BUILD)/watched/%.o,$(WATCHED) tests/races/glib_locks.c)

.PHONY: stamina races

stamina:
	@$(MAKE) --no-print-directory -j$(JOBS) all $(BUILD)/tests/tools/endure
	@BUILD=$(BUILD) python3 -B tests/monsters.py $(ONLY)

races:
	@$(MAKE) --no-print-directory -j$(JOBS) WATCHED='$(filter-out src/app/cli/main.c,$(SOURCES))' WATCHED_AS=all \
		$(RACE_TESTS:%=$(BUILD)/watched/all_%)
	@for test in $(RACE_TESTS); do scripts/watch-threads $(BUILD)/watched/all_$$test || exit 1; done

ifeq ($(findstring -fsanitize,$(CFLAGS)),)
test-tools: $(BUILD)/watched/shared_channel_test $(BUILD)/watched/shared_journal_test
endif

WATCHED_AS ?= shared
$(BUILD)/watched/$(WATCHED_AS)_%: $(BUILD)/tests/unit/%.o $(WATCHED_OBJECTS) $(BUILD)/libjvmscope.a
	@echo "link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $(WATCH_THREADS) $(WRAP_LOCKS) $^ $(LIBRARIES) $(shell pkg-config --libs cmocka) -o $@

# Depending on the plain object file is depending on every header that the source includes.
$(BUILD)/watched/%.o: %.c $(BUILD)/%.o
	@echo "compile $@"
	@mkdir -p $(@D)
	@$(CC) $(COMPILE) -O1 $(WATCH_THREADS) -c $< -o $@

lint: $(BUILD)/tests/races/glib_locks.tidy

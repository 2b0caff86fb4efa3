# make monkey   gives the window 100,000 random inputs under the sanitizers (others with SEED=2 INPUTS=5000)

SEED ?= 1
INPUTS ?= 100000
MONKEY_PROGRAMS := $(addprefix classes/,Frames.java Ageing.java Race.java Delegation.java FullCollection.java \
    Deadlock.java Unwinding.java WeakAndSoft.java) $(addprefix tests/scenes/,Crowded.java Echo.java Endless.java)

.PHONY: monkey

monkey:
	@$(MAKE) --no-print-directory -j$(JOBS) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' $(BUILD)/sanitized/tests/tools/monkey
	@rm -rf $(BUILD)/monkey && mkdir $(BUILD)/monkey
	cd $(BUILD)/monkey && XDG_CONFIG_HOME=/dev/null G_DEBUG=fatal-criticals G_SLICE=always-malloc \
	    ASAN_OPTIONS=handle_abort=1 \
	    ../sanitized/tests/tools/monkey $(SEED) $(INPUTS) $(abspath $(MONKEY_PROGRAMS))

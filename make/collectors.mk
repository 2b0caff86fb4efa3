# make test-collectors   runs all of tests/programs, and javac, under every collector (some with ONLY=word)

.PHONY: test-collectors

test-collectors:
	@$(MAKE) --no-print-directory -j$(JOBS) all test-tools sanitized
	@BUILD=$(BUILD) EVERY_PROGRAM=1 python3 -B tests/run.py $(or $(ONLY:%=test_collectors.%),test_collectors)

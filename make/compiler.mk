# make test-compiler   compares compiled code with both interpreters on programs of random methods (SEEDS=200)

SEEDS ?= 200

.PHONY: test-compiler

test-compiler:
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@BUILD=$(BUILD) SEEDS=$(SEEDS) python3 -B tests/run.py test_compiler.random

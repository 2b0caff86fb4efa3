# make test-visualvm   has VisualVM's reader open our heap dumps. VISUALVM is where it is installed.

VISUALVM ?= /usr/share/visualvm

.PHONY: test-visualvm

test-visualvm:
	@test -d $(VISUALVM) || scripts/install-packages visualvm
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@BUILD=$(BUILD) VISUALVM=$(VISUALVM) python3 -B tests/run.py test_heap_dumps.VisualVm

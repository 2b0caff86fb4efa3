# make test-class-files   compares the structure of every class of java.base with javap -v

.PHONY: test-class-files

test-class-files:
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@BUILD=$(BUILD) EVERY_CLASS=1 python3 -B tests/run.py test_class_files.java_base

# make test-32   builds all that needs no window for 32 bits, and compares some programs there with java

ROOT_32 := $(abspath $(BUILD))/32/root
LIBRARIES_32 := $(ROOT_32)/lib/i386-linux-gnu:$(ROOT_32)/usr/lib/i386-linux-gnu
SOURCES_32 := $(filter-out src/app/desktop/% src/app/cli/main.c,$(SOURCES))

# The x87's arithmetic is not Java's. Files and dates need 64 bits anywhere.
CC_32 := $(CC) -m32 -Wno-psabi -msse2 -mfpmath=sse -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 --sysroot=$(ROOT_32)
INCLUDE_32 := $(addprefix -isystem $(ROOT_32)/usr/,include/glib-2.0 lib/i386-linux-gnu/glib-2.0/include include/cjson)
LINK_32 := -B$(ROOT_32)/usr/lib/i386-linux-gnu -B$(ROOT_32)/usr/lib/gcc/i686-linux-gnu/$(shell gcc -dumpversion) \
    -Wl,--dynamic-linker=$(ROOT_32)/usr/lib/ld.so,--disable-new-dtags,-rpath=$(LIBRARIES_32)

.PHONY: test-32

test-32: $(ROOT_32)/usr/lib/ld.so
	@scripts/install-packages run test
	@$(MAKE) --no-print-directory -j$(JOBS) BUILD=$(BUILD)/32 CC='$(CC_32)' CFLAGS=-O2 PACKAGE_FLAGS='$(INCLUDE_32)' \
	    LDFLAGS='$(LINK_32)' LIBRARIES='-lglib-2.0 -lz -lzstd -lcjson -lpng16 -latomic -lm' \
	    $(BUILD)/32/run_alone $(BUILD)/32/check_events
	@BUILD=$(BUILD) PYTHONPATH=tests python3 -B -m unittest portable

$(ROOT_32)/usr/lib/ld.so:
	scripts/unpack-i386 $(ROOT_32)
	@ln -s "$$(find $(ROOT_32) -type f -name ld-linux.so.2)" $@

$(BUILD)/windowless.a: $(call objects_of,$(SOURCES_32) tests/support/comparison.c)
	@rm -f $@ && $(AR) qcs $@ $^

# The command line names the desktop's two entries, which these never reach.
$(BUILD)/run_alone $(BUILD)/check_events: $(BUILD)/%: $(BUILD)/tests/tools/%.o $(BUILD)/windowless.a
	@echo "link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -Wl,--defsym=window_run=0,--defsym=system_fonts_new=0 -o $@

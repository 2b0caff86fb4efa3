# Left to itself, the compiler packs a new frame's pointers into vector registers, which the return must wait for.
$(BUILD)/src/vm/interpreter/interpreter.o: COMPILE += -fno-tree-slp-vectorize

# With AddressSanitizer, GCC takes minutes over the pointers of so large a function unless it is spared this.
ifneq ($(findstring address,$(CFLAGS)),)
ifeq ($(findstring clang,$(shell $(CC) --version)),)
$(BUILD)/src/vm/interpreter/interpreter.o: COMPILE += -fno-tree-pta -fno-sanitize-address-use-after-scope
endif
endif

# Left to itself, the compiler packs a new frame's pointers into vector registers, which the return must wait for.
$(BUILD)/src/vm/interpreter/interpreter.o: COMPILE += -fno-tree-slp-vectorize

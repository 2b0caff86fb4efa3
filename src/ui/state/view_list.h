/* The views, in the order of their tabs. Each is a folder of ui/views/ that defines NAME_view. */
#pragma once

/* How a view shows the heap's objects. */
typedef enum { HEAP_NOT_SHOWN, HEAP_AS_CARDS, HEAP_AS_TILES } HeapLook;

/* Constant, name as --view spells it, key, how it shows the heap, title, help. */
/* clang-format off */
#define VIEWS(X) \
    X(OVERVIEW, overview, 1, HEAP_AS_CARDS,  N_("Overview"), N_("Show all the run-time data areas")) \
    X(BYTECODE, bytecode, 2, HEAP_NOT_SHOWN, N_("Bytecode"), N_("Show bytecode and the constant pool")) \
    X(HEAP,     heap,     3, HEAP_AS_TILES,  N_("Heap"),     N_("Show the heap and its collector")) \
    X(CLASSES,  classes,  4, HEAP_NOT_SHOWN, N_("Classes"),  N_("Show loaders, a class and an object")) \
    X(THREADS,  threads,  5, HEAP_NOT_SHOWN, N_("Threads"),  N_("Show the threads and their locks")) \
    X(OBJECTS,  objects,  6, HEAP_NOT_SHOWN, N_("Objects"),  N_("Show lists and trees, line by line")) \
    X(COMPILER, compiler, 7, HEAP_NOT_SHOWN, N_("Compiler"), N_("Show the JIT compiler's machine code"))
/* clang-format on */

#define AS_KIND(CONSTANT, ...) VIEW_##CONSTANT,
typedef enum { VIEWS(AS_KIND) VIEW_COUNT } ViewKind;
#undef AS_KIND

#include "base/arena.h"
#include "fuzz/fuzz.h"
#include "platform/files.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define TARGET_OPTION "--target="

typedef struct {
    const char *name;
    void (*run)(Bytes input);
    size_t (*mutate)(uint8_t *data, size_t size, size_t room, unsigned seed); /* NULL for libFuzzer's way */
} Target;

static const Target targets[] = {
    {"class_file", fuzz_class_file, NULL}, {"image", fuzz_image, NULL},
    {"recording", fuzz_recording, NULL},   {"events", fuzz_events, mutate_events},
    {"lesson", fuzz_lesson, NULL},         {"options", fuzz_options, NULL},
    {"point", fuzz_point, NULL},           {"heap_dump", fuzz_heap_dump, NULL},
};

/* libFuzzer passes no context. */
static const Target *target;
static int file;
static char path[32];

/* libFuzzer insists on some coverage, and the build that the tests use has no other. */
__attribute__((section("__libfuzzer_extra_counters"), used)) static uint8_t counters[64];

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    for (int i = 1; i < *count; i++) {
        const char *word = (*arguments)[i];
        for (size_t j = 0; j < G_N_ELEMENTS(targets) && g_str_has_prefix(word, TARGET_OPTION); j++) {
            if (g_str_equal(word + strlen(TARGET_OPTION), targets[j].name)) target = &targets[j];
        }
    }
    if (!target) {
        fputs("Name a target, as in " TARGET_OPTION "events.\n", stderr);
        exit(2);
    }
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    file = memfd_create("input", 0);
    g_snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    counters[0] = 1;
    target->run((Bytes){data, size});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return target->mutate ? target->mutate(data, size, room, seed) : LLVMFuzzerMutate(data, size, room);
}

const char *fuzz_file(Bytes content) {
    if (ftruncate(file, 0) != 0 || lseek(file, 0, SEEK_SET) != 0 || !write_fully(file, content)) abort();
    return path;
}

void fuzz_check_text(const char *text) {
    g_assert(text && *text && g_utf8_validate(text, -1, NULL));
}

/* The linker puts these two in place of the arena's own, whose large blocks would hide an overflow from
 * AddressSanitizer. */
/* NOLINTBEGIN(*-reserved-identifier) */
void *__real_arena_alloc(Arena *arena, size_t size);

void *__wrap_arena_alloc(Arena *arena, size_t size) {
    enum { GAP = 16 };
    uint8_t *memory = __real_arena_alloc(arena, size + GAP);
    bool is_from_malloc = arena->used < 256 * KB; /* mapped pages would stay poisoned for their next user */
    if (is_from_malloc) ASAN_POISON_MEMORY_REGION(memory + size, align_up(size, 8) - size + GAP);
    return memory;
}

void *__wrap_arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = __wrap_arena_alloc(arena, size + 1);
    return size ? memcpy(copy, data, size) : copy;
}
/* NOLINTEND(*-reserved-identifier) */

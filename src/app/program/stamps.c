#include "app/program/stamps.h"

#include "app/program/files.h"

#include <glib/gstdio.h>

typedef struct {
    uint64_t value;
    char path[];
} Stamp;

static uint64_t combine(uint64_t hash, uint64_t number) {
    return (hash ^ number) * 0x100000001b3U + 1;
}

/* 0 if there is no such file. */
static uint64_t stamp_of_file(const char *path) {
    GStatBuf status;
    if (g_stat(path, &status) != 0) return 0;
    uint64_t time = combine((uint64_t)status.st_mtim.tv_sec << 32, (uint64_t)status.st_mtim.tv_nsec);
    return combine(combine(time, status.st_ino), (uint64_t)status.st_size);
}

static uint64_t stamp_of(const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) return stamp_of_file(path);
    g_autoptr(GPtrArray) files = files_list(path);
    uint64_t value = 1;
    for (uint32_t i = 0; i < files->len; i++)
        if (g_str_has_suffix(files->pdata[i], ".java"))
            value = combine(value, stamp_of_file(files->pdata[i]));
    return value;
}

GPtrArray *stamps_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

void stamps_add(GPtrArray *stamps, const char *path) {
    size_t size = strlen(path) + 1;
    Stamp *stamp = g_malloc(sizeof *stamp + size);
    stamp->value = stamp_of(path);
    memcpy(stamp->path, path, size);
    g_ptr_array_add(stamps, stamp);
}

uint64_t stamps_change(const GPtrArray *stamps) {
    uint64_t change = 0;
    for (uint32_t i = 0; i < stamps->len; i++) {
        const Stamp *stamp = stamps->pdata[i];
        uint64_t value = stamp_of(stamp->path);
        if (value && value != stamp->value) change = combine(change, value);
    }
    return change;
}

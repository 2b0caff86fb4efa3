/* The module has one linear memory of 2 GB at most, which grows and never shrinks. Nothing can be mapped into
 * it, so a mapped file is a copy that is brought up to date as it is accessed. */
#include "platform/memory.h"

#include "platform/files.h"

#include <emscripten/heap.h>

#define PAGE_BYTES (4 * KB)

/* A heap or a stack can be refused with a message, and what g_malloc asks for cannot. So it has the top to
 * itself. */
#define KEPT_FOR_MALLOC (192 * MB)

/* Writing to a page would make the system provide it, even if nobody else ever has. */
static void clear_if_used(uint64_t *words, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i += 4) bits |= words[i] | words[i + 1] | words[i + 2] | words[i + 3];
    if (bits) memset(words, 0, count * sizeof *words);
}

void *pages_reserve(uint64_t size) {
    size_t end = memory_limit() - KEPT_FOR_MALLOC;
    if (size > end) return NULL;
    const uint8_t *fresh = sbrk(0); /* all is zero from here on */
    size_t whole = (size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    uint8_t *pages = aligned_alloc(PAGE_BYTES, whole);
    if (!pages || (uintptr_t)pages + whole > end) {
        free(pages);
        errno = ENOMEM;
        return NULL;
    }
    for (uint8_t *page = pages; page < MIN(pages + whole, fresh + PAGE_BYTES); page += PAGE_BYTES)
        clear_if_used((uint64_t *)page, PAGE_BYTES / sizeof(uint64_t));
    return pages;
}

void *pages_reserve_densely(uint64_t size) {
    return pages_reserve(size);
}

/* To try it would be to pay for it. */
bool pages_have_room(uint64_t size) {
    return size <= memory_limit() / 2;
}

void pages_release(void *pages, G_GNUC_UNUSED size_t size) {
    free(pages);
}

bool pages_write_code(G_GNUC_UNUSED void *address, G_GNUC_UNUSED Bytes code) {
    return false;
}

size_t page_size(void) {
    return PAGE_BYTES;
}

size_t memory_limit(void) {
    return emscripten_get_heap_max();
}

uint64_t physical_memory(G_GNUC_UNUSED bool in_container) {
    return memory_limit();
}

/* Going back in time takes a second VM, and a comparison two more. */
uint64_t memory_budget(uint64_t on_desktop) {
    return on_desktop / 4;
}

/* ---- Constant files. All who open one share a copy, which is kept. ---- */

#define BLOCK_BYTES (16 * KB)

struct ConstantFile {
    int descriptor;
    uint8_t *data;
    size_t size;
    bool has_block[];
};

ConstantFile *constant_file_open(const char *path) {
    static GHashTable *by_path;
    if (!by_path) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    ConstantFile *file = g_hash_table_lookup(by_path, path);
    struct stat status;
    if (file || stat(path, &status) != 0) return file;
    size_t size = (size_t)status.st_size;
    file = g_malloc0(sizeof *file + size / BLOCK_BYTES + 1);
    *file = (ConstantFile){open(path, O_RDONLY), g_malloc(size), size};
    g_hash_table_insert(by_path, g_strdup(path), file);
    return file;
}

void constant_file_close(G_GNUC_UNUSED ConstantFile *file) {}

Bytes constant_file_bytes(const ConstantFile *file) {
    return (Bytes){file->data, file->size};
}

void constant_file_load(ConstantFile *file, Bytes part) {
    size_t start = (size_t)(part.data - file->data);
    for (size_t block = start / BLOCK_BYTES; part.size && block * BLOCK_BYTES < start + part.size; block++) {
        if (file->has_block[block]) continue;
        size_t at = block * BLOCK_BYTES;
        file->has_block[block] =
            pread(file->descriptor, file->data + at, MIN(BLOCK_BYTES, file->size - at), at) > 0;
    }
}

/* ---- Mapped files ---- */

typedef struct {
    MappedPages pages;
    int descriptor; /* -1 if it is private */
    int64_t offset;
    bool is_writable;
} MappedCopy;

typedef struct {
    const MappedCopy *copy;
    size_t at, size;
} Access;

/* Those that may have written to a copy, oldest first. Two are under way at once when bytes are copied. */
static Access accesses[2];

static void write_back(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(accesses); i++) {
        const MappedCopy *copy = accesses[i].copy;
        size_t at = accesses[i].at;
        if (copy) pwrite(copy->descriptor, copy->pages.start + at, accesses[i].size, copy->offset + at);
    }
}

static void finish_accesses(void) {
    write_back();
    memset(accesses, 0, sizeof accesses);
}

MappedPages *pages_map(int descriptor, int64_t offset, size_t size, MappingMode mode) {
    uint8_t *start = pages_reserve(size);
    if (!start) return NULL;
    bool is_private = mode == MAPPING_PRIVATE;
    if (is_private) pread(descriptor, start, size, offset);
    MappedCopy copy = {{start, size}, is_private ? -1 : dup(descriptor), offset, mode == MAPPING_READ_WRITE};
    return g_memdup2(&copy, sizeof copy);
}

void pages_unmap(MappedPages *pages) {
    finish_accesses();
    host_close(((MappedCopy *)pages)->descriptor);
    pages_release(pages->start, pages->size);
    g_free(pages);
}

bool pages_sync(G_GNUC_UNUSED const MappedPages *pages, G_GNUC_UNUSED size_t at, G_GNUC_UNUSED size_t size) {
    finish_accesses();
    return true;
}

bool pages_are_backed(const MappedPages *pages, size_t at, size_t size) {
    const MappedCopy *copy = (const MappedCopy *)pages;
    if (copy->descriptor < 0) return true;
    write_back();
    ssize_t result = pread(copy->descriptor, pages->start + at, size, copy->offset + at);
    size_t count = (size_t)MAX(result, 0);
    memset(pages->start + at + count, 0, size - count);
    accesses[0] = accesses[1];
    accesses[1] = (Access){copy->is_writable ? copy : NULL, at, count};

    /* The file's last page is whole. */
    uint8_t first;
    size_t last_page = (at + size - 1) / PAGE_BYTES * PAGE_BYTES;
    return count == size || pread(copy->descriptor, &first, 1, copy->offset + last_page) == 1;
}

/* The linker puts this in the place of host_files, so that a call finds what has been written to a copy. */
FileSystem *__real_host_files(void);

static int64_t make_after_accesses(G_GNUC_UNUSED FileSystem *system, const SystemCall *call) {
    finish_accesses();
    return __real_host_files()->make(__real_host_files(), call);
}

FileSystem *__wrap_host_files(void) {
    static FileSystem system;
    system = (FileSystem){make_after_accesses, __real_host_files()->free};
    return &system;
}

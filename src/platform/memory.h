/* Address space: zeroed stretches that cost memory only where they are touched, and mapped files. */
#pragma once

#include "platform/basics.h"

/* NULL if the system has no room. */
MUST_CHECK void *pages_reserve(uint64_t size);

/* For memory that is filled from one end: the system may back it with huge pages, and so fault less often. */
MUST_CHECK void *pages_reserve_densely(uint64_t size);

bool pages_have_room(uint64_t size);
void pages_release(void *pages, size_t size);

size_t page_size(void);

/* Copies machine code into reserved pages, which are never writable and executable at once. False if the
 * system does not let a program run what it has written. */
MUST_CHECK bool pages_write_code(void *address, Bytes code);

/* The most that this process may have, by its limits and the width of an address. */
size_t memory_limit(void);

/* The machine's, or with `in_container` the container's share of it. */
uint64_t physical_memory(bool in_container);

/* What to allow by default for something, such as a heap, that is given `on_desktop` bytes there. */
uint64_t memory_budget(uint64_t on_desktop);

/* ---- A large file that never changes, and of which little is read ---- */

typedef struct ConstantFile ConstantFile;

/* NULL with errno. */
ConstantFile *constant_file_open(const char *path);
void constant_file_close(ConstantFile *file);

/* A part of them may be read only once it has been loaded. */
Bytes constant_file_bytes(const ConstantFile *file);
void constant_file_load(ConstantFile *file, Bytes part);

/* ---- Mapped files ---- */

typedef enum { MAPPING_READ_ONLY, MAPPING_READ_WRITE, MAPPING_PRIVATE } MappingMode;

typedef struct {
    uint8_t *start;
    size_t size;
    volatile bool has_lost_pages; /* the file was cut short in the middle of an access */
} MappedPages;

/* NULL with errno. */
MappedPages *pages_map(int descriptor, int64_t offset, size_t size, MappingMode mode);
void pages_unmap(MappedPages *pages);
bool pages_sync(const MappedPages *pages, size_t at, size_t size);

/* Every access asks this first. False if the file no longer reaches that far. */
bool pages_are_backed(const MappedPages *pages, size_t at, size_t size);

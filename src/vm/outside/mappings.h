/* Files that are mapped into memory.
 *
 * A real mapping would read and write past the journal. So with one, the program maps a copy of the file,
 * which all its mappings of that file share. What it writes there is stored before its next system call, byte
 * for byte, and what it writes to the file by other means goes into the copy too. */
#pragma once

#include "platform/files.h"
#include "platform/memory.h"
#include "vm/types.h"

typedef struct FileCopy FileCopy;

typedef struct {
    MappedPages *pages;
    int64_t offset; /* in the file */
    MappingMode mode;
    FileCopy *copy; /* NULL if it maps the file itself */
} Mapping;

typedef struct {
    GPtrArray *all, *copies;
    GPtrArray *dirty_pages;  /* of the copies, in the order of their first write */
    GPtrArray *recent_pages; /* those with writes that have not even been stored early */
    uint64_t write_count;
    uint64_t last_write_step;
} Mappings;

void mappings_init(Mappings *mappings);
void mappings_clear(Mappings *mappings);

/* NULL or false with errno. */
Mapping *mapping_open(Thread *thread, int file, int64_t offset, size_t size, MappingMode mode);
void mapping_close(Vm *vm, Mapping *mapping);
bool mapping_force(Vm *vm, const Mapping *mapping, size_t at, size_t size);

/* Before every write. It waits for its step, and gives false if the viewer has gone. */
MUST_CHECK bool mapping_announce_write(Vm *vm, const Mapping *mapping, size_t at, size_t size);

/* ---- Keeping copies and files in step ---- */

bool mappings_store(Vm *vm);
void mappings_follow_call(Vm *vm, const SystemCall *call, int64_t result);

/* Stores without a word in the journal, for a run that rests or is given up: see journal_begin_early. */
void mappings_store_early(Vm *vm);

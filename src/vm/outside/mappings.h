/* Files that are mapped into memory.
 *
 * A real mapping would read and write past the journal. So with one, the program gets a copy, and what it
 * changes there is stored when it forces or unmaps it, when it reads the file, and at the end. */
#pragma once

#include "vm/types.h"

typedef enum { MAPPING_READ_ONLY, MAPPING_READ_WRITE, MAPPING_PRIVATE } MappingMode;

/* NULL with errno. The pages are the caller's to release, after mapping_close. */
uint8_t *mapping_open(Vm *vm, int file, int64_t offset, size_t size, MappingMode mode);
void mapping_close(Vm *vm, const uint8_t *start);
bool mapping_force(Vm *vm, uint8_t *start, size_t size);

/* These keep the copies and their files in step. An offset of -1 means just before the file's position. */
void mappings_before_read(Vm *vm, int file);
void mappings_after_write(Vm *vm, int file, int64_t offset, Bytes bytes);
void mappings_store_all(Vm *vm);

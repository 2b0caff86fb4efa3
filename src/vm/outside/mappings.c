#include "vm/outside/mappings.h"

#include "vm/threads/thread.h"

#define LOAD_SIZE (64 * KB)
enum { PAGE_SIZE = 4096, MOST_DIRTY_PAGES = 4096 };

/* It is a temporary file, whose pages the system can write out, since it may be larger than the memory. Only
 * the parts that are mapped are filled in. */
struct FileCopy {
    struct stat status; /* of the original, for its identity and its size */
    int descriptor;
    int original; /* a duplicate, since the program may close its own; -1 while nothing can be written */
    unsigned mapping_count;
    GHashTable *dirty_pages;
};

typedef struct {
    int64_t offset; /* first, as it is the key */
    FileCopy *copy;
    size_t first, end; /* of the bytes that have been written, */
    size_t count;      /* which may have gaps between them */
    bool is_recent;
    bool is_written[PAGE_SIZE];
} DirtyPage;

/* ---- Storing what has been written to copies ---- */

typedef int64_t MakeCall(Vm *vm, SystemCall call);

/* The gaps get what the file has there by now, which may be someone else's edit. */
static bool store_page(Vm *vm, const DirtyPage *page, MakeCall *make) {
    const FileCopy *copy = page->copy;
    int64_t offset = page->offset + (int64_t)page->first;
    uint8_t ours[PAGE_SIZE], theirs[PAGE_SIZE];
    int64_t size = HOST_CALL(CALL_READ_AT, copy->descriptor, .offset = offset, .answer = ours,
                             .room = page->end - page->first);
    if (size <= 0) return size == 0;
    if (page->count < page->end - page->first) {
        int64_t count = make(vm, (SystemCall){CALL_READ_AT, copy->original, .offset = offset,
                                              .answer = theirs, .room = (size_t)size});
        for (int64_t i = 0; i < count; i++) {
            if (!page->is_written[page->first + (size_t)i]) ours[i] = theirs[i];
        }
    }
    return make(vm, (SystemCall){CALL_WRITE_AT, copy->original, .offset = offset,
                                 .data = {ours, (size_t)size}}) >= 0;
}

/* A VM that is cut off keeps its pages, to store them early. */
bool mappings_store(Vm *vm) {
    Mappings *mappings = &vm->outside.mappings;
    GPtrArray *pages = mappings->dirty_pages;
    if (pages->len == 0) return true;
    int error = 0;
    for (guint i = 0; i < pages->len; i++) {
        if (!store_page(vm, pages->pdata[i], outside_call)) error = errno;
    }
    if (!error || !(vm->outside.failure || tracer_has_lost_viewer(&vm->tracer))) {
        for (guint i = 0; i < mappings->copies->len; i++)
            g_hash_table_remove_all(((FileCopy *)mappings->copies->pdata[i])->dirty_pages);
        g_ptr_array_set_size(mappings->recent_pages, 0);
        g_ptr_array_set_size(pages, 0);
    }
    errno = error;
    return !error;
}

static int64_t make_early(Vm *vm, SystemCall call) {
    return journal_make_early(vm->options.journal, &call);
}

void mappings_store_early(Vm *vm) {
    Mappings *mappings = &vm->outside.mappings;
    if (mappings->recent_pages->len == 0) return;
    Journal *journal = vm->options.journal;
    RunPosition position = {vm->outside.cursor, mappings->last_write_step, mappings->write_count};
    bool has_branched;
    if (!journal_begin_early(journal, position, &has_branched)) return;
    const GPtrArray *pages = has_branched ? mappings->dirty_pages : mappings->recent_pages;
    for (guint i = 0; i < pages->len; i++) {
        DirtyPage *page = pages->pdata[i];
        store_page(vm, page, make_early);
        page->is_recent = false;
    }
    journal_end_early(journal);
    g_ptr_array_set_size(mappings->recent_pages, 0);
}

static void mark_written(Mappings *mappings, FileCopy *copy, int64_t offset, size_t size) {
    size_t first = (size_t)(offset % PAGE_SIZE);
    int64_t start = offset - (int64_t)first;
    DirtyPage *page = g_hash_table_lookup(copy->dirty_pages, &start);
    if (!page) {
        page = g_new(DirtyPage, 1);
        *page = (DirtyPage){start, copy, .first = first};
        g_hash_table_add(copy->dirty_pages, page);
        g_ptr_array_add(mappings->dirty_pages, page);
    }
    if (!page->is_recent) g_ptr_array_add(mappings->recent_pages, page);
    page->is_recent = true;
    page->first = MIN(page->first, first);
    page->end = MAX(page->end, first + size);
    for (size_t i = first; i < first + size; i++) {
        page->count += !page->is_written[i];
        page->is_written[i] = true;
    }
}

bool mapping_announce_write(Vm *vm, const Mapping *mapping, size_t at, size_t size) {
    Mappings *mappings = &vm->outside.mappings;
    if (mapping->mode != MAPPING_READ_WRITE) return true;
    if (mappings->dirty_pages->len >= MOST_DIRTY_PAGES) mappings_store(vm);
    RunPosition next = {vm->outside.cursor, vm->tracer.step_count, mappings->write_count + 1};
    bool must_wait =
        outside_is_ahead(vm) && (!mapping->copy || journal_is_furthest(vm->options.journal, next));
    if ((must_wait && !outside_await_viewer(vm)) || tracer_has_lost_viewer(&vm->tracer)) return false;
    mappings->write_count++;
    mappings->last_write_step = vm->tracer.step_count;
    for (size_t done = 0, part; mapping->copy && done < size; done += part) {
        int64_t offset = mapping->offset + (int64_t)(at + done);
        part = MIN(size - done, (size_t)(PAGE_SIZE - offset % PAGE_SIZE));
        mark_written(mappings, mapping->copy, offset, part);
    }
    return true;
}

/* ---- Copies ---- */

static struct stat status_of(Vm *vm, int file) {
    struct stat status = {0};
    outside_call(vm, (SystemCall){CALL_STATUS, file, .answer = &status, .room = sizeof status});
    return status;
}

/* The copy of that file, if there is one, brought to the size that the file has now. */
static FileCopy *find_copy(const Mappings *mappings, const struct stat *status) {
    for (guint i = 0; i < mappings->copies->len; i++) {
        FileCopy *copy = mappings->copies->pdata[i];
        if (copy->status.st_dev != status->st_dev || copy->status.st_ino != status->st_ino) continue;
        if (copy->status.st_size != status->st_size &&
            HOST_CALL(CALL_TRUNCATE, copy->descriptor, .length = status->st_size) == 0)
            copy->status = *status;
        return copy;
    }
    return NULL;
}

static bool write_to_copy(const FileCopy *copy, int64_t offset, Bytes bytes) {
    return HOST_CALL(CALL_SEEK, copy->descriptor, .offset = offset, .flags = SEEK_SET) >= 0 &&
           write_fully(copy->descriptor, bytes);
}

void mappings_follow_call(Vm *vm, const SystemCall *call, int64_t result) {
    const Mappings *mappings = &vm->outside.mappings;
    bool writes = call->kind == CALL_WRITE || call->kind == CALL_WRITE_AT,
         empties = call->kind == CALL_OPEN && call->flags & O_TRUNC;
    if (mappings->copies->len == 0 || !(writes || empties || call->kind == CALL_TRUNCATE)) return;
    struct stat status = status_of(vm, empties ? (int)result : call->file);
    const FileCopy *copy = find_copy(mappings, &status);
    if (!copy || !writes) return;
    bool appends = outside_call(vm, (SystemCall){CALL_OPEN_FLAGS, .file = call->file}) & O_APPEND;
    int64_t end = appends ? status.st_size
                  : call->kind == CALL_WRITE_AT
                      ? call->offset + result
                      : outside_call(vm, (SystemCall){CALL_SEEK, call->file, .flags = SEEK_CUR});
    write_to_copy(copy, end - result, (Bytes){call->data.data, (size_t)result});
}

static void copy_free(gpointer pointer) {
    FileCopy *copy = pointer;
    host_close(copy->descriptor);
    g_hash_table_unref(copy->dirty_pages);
    g_free(copy);
}

static FileCopy *acquire_copy(Thread *thread, int file) {
    Mappings *mappings = &thread->vm->outside.mappings;
    struct stat status;
    if (outside_call_for(thread, (SystemCall){CALL_STATUS, file, .answer = &status, .room = sizeof status}) <
        0)
        return NULL;
    if (!find_copy(mappings, &status)) {
        FileCopy fresh = {status, temporary_file_open(), .original = -1};
        if (fresh.descriptor < 0) return NULL;
        fresh.status.st_size = 0;
        fresh.dirty_pages = g_hash_table_new(g_int64_hash, g_int64_equal);
        g_ptr_array_add(mappings->copies, g_memdup2(&fresh, sizeof fresh));
    }
    FileCopy *copy = find_copy(mappings, &status);
    copy->mapping_count++;
    return copy;
}

static void release_copy(Vm *vm, FileCopy *copy) {
    if (--copy->mapping_count > 0) return;
    int error = errno;
    mappings_store(vm);
    if (vm->outside.mappings.dirty_pages->len == 0) {
        if (copy->original >= 0) outside_call(vm, (SystemCall){CALL_CLOSE, .file = copy->original});
        g_ptr_array_remove(vm->outside.mappings.copies, copy);
    }
    errno = error;
}

static bool load(Vm *vm, const Mapping *mapping, size_t size, int file) {
    FileCopy *copy = mapping->copy;
    g_autofree uint8_t *part = g_malloc(LOAD_SIZE);
    for (size_t at = 0; at < size; at += LOAD_SIZE) {
        int64_t offset = mapping->offset + (int64_t)at,
                count = outside_call(vm, (SystemCall){CALL_READ_AT, file, .offset = offset, .answer = part,
                                                      .room = MIN(LOAD_SIZE, size - at)});
        if (count < 0 || !write_to_copy(copy, offset, (Bytes){part, (size_t)count})) return false;
    }
    if (mapping->mode != MAPPING_READ_WRITE || copy->original >= 0) return true;
    copy->original = (int)outside_call(vm, (SystemCall){CALL_DUPLICATE, .file = file});
    return copy->original >= 0;
}

/* ---- Mappings ---- */

static void mapping_free(gpointer pointer) {
    Mapping *mapping = pointer;
    pages_unmap(mapping->pages);
    g_free(mapping);
}

void mappings_init(Mappings *mappings) {
    *mappings = (Mappings){.all = g_ptr_array_new_with_free_func(mapping_free),
                           .copies = g_ptr_array_new_with_free_func(copy_free),
                           .dirty_pages = g_ptr_array_new_with_free_func(g_free),
                           .recent_pages = g_ptr_array_new()};
}

void mappings_clear(Mappings *mappings) {
    g_ptr_array_unref(mappings->all);
    g_ptr_array_unref(mappings->copies);
    g_ptr_array_unref(mappings->dirty_pages);
    g_ptr_array_unref(mappings->recent_pages);
}

Mapping *mapping_open(Thread *thread, int file, int64_t offset, size_t size, MappingMode mode) {
    Vm *vm = thread->vm;
    Mapping mapping = {.offset = offset, .mode = mode};
    if (!vm->options.journal) {
        mapping.pages = pages_map(descriptors_get(&vm->outside.descriptors, file), offset, size, mode);
    } else if ((mapping.copy = acquire_copy(thread, file))) {
        if (load(vm, &mapping, align_up(size, PAGE_SIZE), file))
            mapping.pages = pages_map(mapping.copy->descriptor, offset, size, mode);
        if (!mapping.pages) release_copy(vm, mapping.copy);
    }
    if (!mapping.pages) return NULL;
    Mapping *kept = g_memdup2(&mapping, sizeof mapping);
    g_ptr_array_add(vm->outside.mappings.all, kept);
    return kept;
}

void mapping_close(Vm *vm, Mapping *mapping) {
    if (mapping->copy) release_copy(vm, mapping->copy);
    g_ptr_array_remove_fast(vm->outside.mappings.all, mapping);
}

bool mapping_force(Vm *vm, const Mapping *mapping, size_t at, size_t size) {
    return mapping->copy ? mappings_store(vm) : pages_sync(mapping->pages, at, size);
}

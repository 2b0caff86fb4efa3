#include "vm/outside/tape.h"

#include "base/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define MOST_IN_MEMORY (4 * MB)
#define MOST_IN_FILE (8 * GB)

int nameless_file_open(void) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "jvmscope-XXXXXX", NULL);
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0) unlink(path);
    return file;
}

void tape_init(Tape *tape) {
    *tape = (Tape){.latest = g_byte_array_new(), .file = -1};
}

void tape_clear(Tape *tape) {
    if (tape->file >= 0) close(tape->file);
    g_byte_array_unref(tape->latest);
}

static bool add_to_file(Tape *tape, Bytes bytes) {
    if (tape->file < 0) tape->file = nameless_file_open();
    if (lseek(tape->file, (off_t)tape->size_in_file, SEEK_SET) < 0 || !write_fully(tape->file, bytes))
        return false;
    tape->size_in_file += bytes.size;
    return true;
}

static bool spill(Tape *tape, Bytes more) {
    if (!add_to_file(tape, (Bytes){tape->latest->data, tape->latest->len})) return false;
    g_byte_array_set_size(tape->latest, 0);
    return add_to_file(tape, more);
}

void tape_add(Tape *tape, const void *data, size_t size) {
    if (!tape->is_full && tape->latest->len + size > MOST_IN_MEMORY) {
        bool has_spilled = spill(tape, (Bytes){data, size});
        tape->is_full = !has_spilled || tape->size_in_file > MOST_IN_FILE;
        if (has_spilled) return;
    }
    g_byte_array_append(tape->latest, data, (guint)size);
    if (tape->latest->len > tape->memory) tape->memory = tape->latest->len;
}

void tape_read(const Tape *tape, uint64_t offset, void *data, size_t size) {
    uint8_t *target = data;
    while (size > 0 && offset < tape->size_in_file) {
        ssize_t count = pread(tape->file, target, MIN(size, tape->size_in_file - offset), (off_t)offset);
        if (count <= 0) g_error("A temporary file can no longer be read: %s", g_strerror(errno));
        target += count;
        offset += (size_t)count;
        size -= (size_t)count;
    }
    if (size > 0) memcpy(target, tape->latest->data + (offset - tape->size_in_file), size);
}

void tape_cut(Tape *tape, uint64_t size) {
    tape->size_in_file = MIN(tape->size_in_file, size);
    g_byte_array_set_size(tape->latest, (guint)(size - tape->size_in_file));
}

#include "vm/outside/spill_buffer.h"

#include "platform/files.h"

#define MOST_IN_MEMORY (4 * MB)
#define MOST_IN_FILE (8 * GB)

void spill_init(SpillBuffer *buffer) {
    *buffer = (SpillBuffer){.latest = g_byte_array_new(), .file = -1};
}

void spill_clear(SpillBuffer *buffer) {
    host_close(buffer->file);
    g_byte_array_unref(buffer->latest);
}

static bool add_to_file(SpillBuffer *buffer, Bytes bytes) {
    if (buffer->file < 0) buffer->file = temporary_file_open();
    if (HOST_CALL(CALL_SEEK, buffer->file, .offset = (int64_t)buffer->size_in_file, .flags = SEEK_SET) < 0 ||
        !write_fully(buffer->file, bytes))
        return false;
    buffer->size_in_file += bytes.size;
    return true;
}

static bool spill(SpillBuffer *buffer, Bytes more) {
    if (!add_to_file(buffer, (Bytes){buffer->latest->data, buffer->latest->len})) return false;
    g_byte_array_set_size(buffer->latest, 0);
    return add_to_file(buffer, more);
}

void spill_add(SpillBuffer *buffer, const void *data, size_t size) {
    if (!buffer->is_full && buffer->latest->len + size > MOST_IN_MEMORY) {
        bool has_spilled = spill(buffer, (Bytes){data, size});
        buffer->is_full = !has_spilled || buffer->size_in_file > MOST_IN_FILE;
        if (has_spilled) return;
    }
    g_byte_array_append(buffer->latest, data, (guint)size);
    if (buffer->latest->len > buffer->memory) buffer->memory = buffer->latest->len;
}

void spill_read(const SpillBuffer *buffer, uint64_t offset, void *data, size_t size) {
    uint8_t *target = data;
    while (size > 0 && offset < buffer->size_in_file) {
        int64_t count = HOST_CALL(CALL_READ_AT, buffer->file, .offset = (int64_t)offset, .answer = target,
                                  .room = MIN(size, buffer->size_in_file - offset));
        if (count <= 0) g_error("A temporary file can no longer be read: %s", g_strerror(errno));
        target += count;
        offset += (size_t)count;
        size -= (size_t)count;
    }
    if (size > 0) memcpy(target, buffer->latest->data + (offset - buffer->size_in_file), size);
}

void spill_cut(SpillBuffer *buffer, uint64_t size) {
    buffer->size_in_file = MIN(buffer->size_in_file, size);
    g_byte_array_set_size(buffer->latest, (guint)(size - buffer->size_in_file));
}

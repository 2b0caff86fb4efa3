/* The format is PKWARE's APPNOTE.TXT, without its extension for more than 4 GB. */
#include "replay/program/archive.h"

#define ZLIB_CONST
#include <zlib.h>

enum { END_SIZE = 22, ENTRY_SIZE = 46, LOCAL_SIZE = 30, LONGEST_COMMENT = 65535, STORED = 0 };

struct Archive {
    GMappedFile *file;
    Bytes bytes;
    Bytes directory;
};

static uint32_t number_at(const uint8_t *at, size_t size) {
    uint32_t number = 0;
    while (size-- > 0) number = number << 8 | at[size];
    return number;
}

static bool lies_within(Bytes bytes, uint64_t offset, uint64_t size) {
    return offset + size <= bytes.size;
}

static bool find_directory(Archive *archive) {
    Bytes bytes = archive->bytes;
    for (size_t back = END_SIZE; back <= MIN(bytes.size, END_SIZE + LONGEST_COMMENT); back++) {
        const uint8_t *end = bytes.data + bytes.size - back;
        uint32_t size = number_at(end + 12, 4), offset = number_at(end + 16, 4);
        if (memcmp(end, "PK\5\6", 4) != 0 || !lies_within(bytes, offset, size)) continue;
        archive->directory = (Bytes){bytes.data + offset, size};
        return true;
    }
    return false;
}

Archive *archive_open(const char *path) {
    GMappedFile *file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    if (!file) return NULL;
    g_autoptr(Archive) archive = g_new(Archive, 1);
    *archive = (Archive){
        file, .bytes = {(uint8_t *)g_mapped_file_get_contents(file), g_mapped_file_get_length(file)}};
    return find_directory(archive) ? g_steal_pointer(&archive) : NULL;
}

void archive_free(void *archive) {
    if (archive) g_mapped_file_unref(((Archive *)archive)->file);
    g_free(archive);
}

static bool is_named(const uint8_t *entry, size_t length, const char *name) {
    size_t wanted = strlen(name);
    if (length < wanted || memcmp(entry + length - wanted, name, wanted) != 0) return false;
    return length == wanted || memchr(entry, '/', length) == entry + length - wanted - 1;
}

static size_t name_length(const uint8_t *entry) {
    return number_at(entry + 28, 2);
}

/* The record in the directory that follows `entry`, or with NULL the first. NULL after the last. */
static const uint8_t *next_entry(const Archive *archive, const uint8_t *entry) {
    Bytes directory = archive->directory;
    size_t at = entry ? (size_t)(entry - directory.data) + ENTRY_SIZE + name_length(entry) +
                            number_at(entry + 30, 2) + number_at(entry + 32, 2)
                      : 0;
    bool is_whole = lies_within(directory, at, ENTRY_SIZE) &&
                    lies_within(directory, at + ENTRY_SIZE, name_length(directory.data + at));
    return is_whole ? directory.data + at : NULL;
}

static const uint8_t *find_entry(const Archive *archive, const char *name) {
    const uint8_t *deeper = NULL;
    for (const uint8_t *entry = NULL; (entry = next_entry(archive, entry));) {
        if (!is_named(entry + ENTRY_SIZE, name_length(entry), name)) continue;
        if (name_length(entry) == strlen(name)) return entry;
        if (!deeper) deeper = entry;
    }
    return deeper;
}

char **archive_list(const Archive *archive) {
    GPtrArray *names = g_ptr_array_new();
    for (const uint8_t *entry = NULL; (entry = next_entry(archive, entry));)
        g_ptr_array_add(names, g_strndup((const char *)entry + ENTRY_SIZE, name_length(entry)));
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}

bool archive_has(const Archive *archive, const char *name) {
    return find_entry(archive, name) != NULL;
}

static GBytes *inflated(Bytes packed, uint32_t size) {
    g_autofree uint8_t *data = g_malloc(size + 1);
    z_stream stream = {
        .next_in = packed.data, .avail_in = (uInt)packed.size, .next_out = data, .avail_out = size};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return NULL;
    bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_out == size;
    inflateEnd(&stream);
    return is_whole ? g_bytes_new_take(g_steal_pointer(&data), size) : NULL;
}

GBytes *archive_read(const Archive *archive, const char *name, size_t limit) {
    const uint8_t *entry = find_entry(archive, name);
    if (!entry) return NULL;
    uint32_t packed_size = number_at(entry + 20, 4), size = number_at(entry + 24, 4);
    uint64_t offset = number_at(entry + 42, 4);
    if (MAX(size, packed_size) > limit || !lies_within(archive->bytes, offset, LOCAL_SIZE)) return NULL;
    const uint8_t *local = archive->bytes.data + offset;
    offset += LOCAL_SIZE + number_at(local + 26, 2) + number_at(local + 28, 2);
    if (!lies_within(archive->bytes, offset, packed_size)) return NULL;
    Bytes packed = {archive->bytes.data + offset, packed_size};
    return number_at(entry + 10, 2) == STORED ? g_bytes_new(packed.data, packed.size)
                                              : inflated(packed, size);
}

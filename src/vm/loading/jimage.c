/* The file is a header, a perfect hash table in two arrays, the entries' locations, the strings that their
 * names are made of, and then the entries. */
#include "vm/loading/jimage.h"

#include "classfile/reader.h"

#define MAGIC 0xCAFEDADAU
#define VERSION 0x00010000U
#define HASH_PRIME 0x01000193U

typedef struct {
    uint32_t magic, version, flags, entry_count, table_length, locations_size, strings_size;
} Header;

typedef enum {
    END,
    MODULE,
    PARENT,
    BASE,
    EXTENSION,
    OFFSET,
    COMPRESSED_SIZE,
    SIZE,
    ATTRIBUTE_COUNT
} Attribute;

struct Jimage {
    ConstantFile *file;
    uint32_t table_length;
    const int32_t *redirects;
    const uint32_t *offsets;
    Bytes locations, strings, entries;
};

ConstantFile *jimage_file(const Jimage *image) {
    return image->file;
}

static Bytes load_bytes(const Jimage *image, Reader *in, size_t size) {
    Bytes bytes = read_bytes(in, size);
    if (bytes.data) constant_file_load(image->file, bytes);
    return bytes;
}

static bool read_index(Jimage *image) {
    Reader in = {.rest = constant_file_bytes(image->file)};
    const Header *header = (const Header *)load_bytes(image, &in, sizeof(Header)).data;
    if (!header || header->magic != MAGIC || header->version != VERSION || header->table_length == 0)
        return false;
    image->table_length = header->table_length;
    image->redirects = (const int32_t *)load_bytes(image, &in, header->table_length * sizeof(int32_t)).data;
    image->offsets = (const uint32_t *)load_bytes(image, &in, header->table_length * sizeof(uint32_t)).data;
    image->locations = load_bytes(image, &in, header->locations_size);
    image->strings = load_bytes(image, &in, header->strings_size);
    image->entries = in.rest;
    return !in.is_overrun && image->strings.size > 0 && image->strings.data[image->strings.size - 1] == '\0';
}

Jimage *jimage_open(const char *path, Error *error) {
    Jimage *image = g_new0(Jimage, 1);
    image->file = constant_file_open(path);
    if (image->file && read_index(image) && jimage_find_class(image, "java.base", "java/lang/Object").data)
        return image;
    error_set(
        error,
        _("Cannot read the JDK's classes from %s (%s). Install the JDK again, or name another with --jdk."),
        path, !image->file ? g_strerror(errno) : _("it is damaged, compressed or of an unknown format"));
    jimage_close(image);
    return NULL;
}

void jimage_close(Jimage *image) {
    if (image && image->file) constant_file_close(image->file);
    g_free(image);
}

static uint32_t hash(const char *name, uint32_t seed) {
    for (; *name; name++) seed = (seed * HASH_PRIME) ^ (uint8_t)*name;
    return seed & INT32_MAX;
}

/* Each attribute is a byte with its kind and its length, and then its value, big-endian. */
static void read_location(const Jimage *image, uint32_t offset, uint64_t attributes[ATTRIBUTE_COUNT]) {
    Reader in = {.rest = image->locations};
    read_bytes(&in, offset);
    for (uint8_t lead = read_u1(&in); lead >> 3 != END && lead >> 3 < ATTRIBUTE_COUNT; lead = read_u1(&in)) {
        uint64_t value = 0;
        for (int i = 0; i <= (lead & 7); i++) value = value << 8 | read_u1(&in);
        attributes[lead >> 3] = value;
    }
}

static const char *string_at(const Jimage *image, uint64_t offset) {
    return offset < image->strings.size ? (const char *)image->strings.data + offset : "";
}

Bytes jimage_find_class(const Jimage *image, const char *module, const char *name) {
    g_autofree char *path = g_strconcat("/", module, "/", name, ".class", NULL);
    int32_t redirect = image->redirects[hash(path, HASH_PRIME) % image->table_length];
    uint32_t slot =
        redirect < 0 ? (uint32_t)(-1 - redirect) : hash(path, (uint32_t)redirect) % image->table_length;
    if (redirect == 0 || slot >= image->table_length) return (Bytes){0};

    uint64_t location[ATTRIBUTE_COUNT] = {0};
    read_location(image, image->offsets[slot], location);
    /* A name that is absent can land on the slot of another. */
    g_autofree char *found =
        g_strconcat("/", string_at(image, location[MODULE]), "/", string_at(image, location[PARENT]), "/",
                    string_at(image, location[BASE]), ".", string_at(image, location[EXTENSION]), NULL);
    if (!g_str_equal(found, path) || location[COMPRESSED_SIZE]) return (Bytes){0};
    Reader in = {.rest = image->entries};
    read_bytes(&in, location[OFFSET]);
    return load_bytes(image, &in, location[SIZE]);
}

#include "events/recording/file.h"

#include "base/arena.h"
#include "events/codec.h"
#include "events/events.h"
#include "events/recording/migration.h"
#include "events/recording/read_ahead.h"
#include "platform/files.h"

#include <zstd.h>

typedef struct {
    BlockHeader header;
    off_t position; /* of its packed bytes */
} Block;

/* Of each section, how many blocks lie before its end. */
typedef struct {
    uint64_t step;
    guint blocks[SECTION_COUNT];
} Keyframe;

struct RecordingFile {
    char *name;
    int descriptor;
    off_t size;
    uint32_t version;
    Description description;
    GHashTable *sources;           /* their lines, by path */
    Arena arena;                   /* owns those */
    GArray *blocks[SECTION_COUNT]; /* those of the run up to the last that has a whole part */
    GArray *keyframes;
    bool is_cut_off;
    uint64_t event_bytes[SECTION_COUNT]; /* for keyframes, those of the latest */
    size_t source_bytes, source_lines;
};

/* ---- Failures ---- */

bool recording_file_report_damage(const RecordingFile *file, const char *detail, Error *error) {
    if (!detail)
        return error_set(error, _("The recording %s is damaged. Copy it again, or record it anew."),
                         file->name);
    return error_set(error, _("The recording %s is damaged (%s). Copy it again, or record it anew."),
                     file->name, detail);
}

static bool report_unreadable(const RecordingFile *file, int number, Error *error) {
    return error_set(error, _("Cannot read %s: %s. Check its name and its permissions."), file->name,
                     g_strerror(number));
}

static bool report_foreign(const RecordingFile *file, Error *error) {
    return error_set(error, _("%s is not a recording. Make one with 'jvmscope record -o run.jvms PROGRAM'."),
                     file->name);
}

static bool report_too_large(const RecordingFile *file, Error *error) {
    return error_set(
        error,
        _("The recording %s unpacks to more than a recording may hold: %zu GB of events, %zu MB of "
          "sources, and %zu MB at once. Record a shorter part of the run."),
        file->name, (size_t)(MOST_EVENT_BYTES / GB), MOST_SOURCE_BYTES / MB, MOST_BLOCK_BYTES / MB);
}

static bool report_empty(const RecordingFile *file, Error *error) {
    return error_set(
        error, _("The recording %s is cut off before its first step. Copy it again, or record it anew."),
        file->name);
}

/* ---- Blocks ---- */

static bool read_at(const RecordingFile *file, off_t position, void *bytes, size_t size, Error *error) {
    int64_t count =
        HOST_CALL(CALL_READ_AT, file->descriptor, .offset = position, .answer = bytes, .room = size);
    if (count < 0) return report_unreadable(file, errno, error);
    return (size_t)count == size || recording_file_report_damage(file, NULL, error);
}

static uint8_t *make_room(const RecordingFile *file, size_t size, Error *error) {
    uint8_t *room = g_try_malloc(size + 1);
    if (!room)
        error_set(error, _("There is not enough memory to read %s. Close other programs."), file->name);
    return room;
}

static uint8_t *read_packed(const RecordingFile *file, const Block *block, Error *error) {
    size_t size = block->header.packed_size;
    g_autofree uint8_t *packed = make_room(file, size, error);
    bool is_sound = packed && read_at(file, block->position, packed, size, error) &&
                    (recording_checksum((Bytes){packed, size}) == block->header.checksum ||
                     recording_file_report_damage(file, NULL, error));
    return is_sound ? g_steal_pointer(&packed) : NULL;
}

static bool unpack(const Block *block, const uint8_t *packed, Bytes prefix, uint8_t *bytes) {
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context) return false;
    ZSTD_DCtx_refPrefix(context, prefix.data, prefix.size);
    size_t size = ZSTD_decompressDCtx(context, bytes, block->header.size, packed, block->header.packed_size);
    ZSTD_freeDCtx(context);
    return size == block->header.size;
}

static uint8_t *read_unpacked(const RecordingFile *file, const Block *block, Bytes prefix, Error *error) {
    size_t size = block->header.size;
    g_autofree uint8_t *packed = read_packed(file, block, error);
    g_autofree uint8_t *bytes = packed ? make_room(file, size, error) : NULL;
    bool is_sound =
        bytes && (unpack(block, packed, prefix, bytes) || recording_file_report_damage(file, NULL, error));
    return is_sound ? g_steal_pointer(&bytes) : NULL;
}

/* ---- Opening ---- */

static bool take_description(RecordingFile *file, const Block *block, Error *error) {
    if (block->header.size > MOST_DESCRIPTION_BYTES) return recording_file_report_damage(file, NULL, error);
    g_autofree uint8_t *json = read_unpacked(file, block, (Bytes){0}, error);
    return json && (description_from_json((Bytes){json, block->header.size}, &file->description) ||
                    recording_file_report_damage(file, NULL, error));
}

/* Its path and then its lines, each closed by NUL. */
static bool take_source(RecordingFile *file, const Block *block, Error *error) {
    size_t size = block->header.size, count = 0;
    if ((file->source_bytes += size) > MOST_SOURCE_BYTES) return report_too_large(file, error);
    g_autofree char *text = (char *)read_unpacked(file, block, (Bytes){0}, error);
    if (!text) return false;
    if (size == 0 || text[size - 1]) return recording_file_report_damage(file, NULL, error);
    for (const char *line = text; line < text + size; line += strlen(line) + 1, count++) {
        if (++file->source_lines > MOST_SOURCE_LINES) return report_too_large(file, error);
        if (!g_utf8_validate(line, -1, NULL)) return recording_file_report_damage(file, NULL, error);
    }
    char *path = arena_copy(&file->arena, text, size), **lines = ARENA_NEW(&file->arena, char *, count);
    for (size_t i = 0; i + 1 < count; i++) lines[i] = strchr(i ? lines[i - 1] : path, '\0') + 1;
    g_hash_table_insert(file->sources, path, lines);
    return true;
}

static bool list_block(RecordingFile *file, Section section, Block block, Error *error) {
    if ((file->event_bytes[section] += block.header.size) > MOST_EVENT_BYTES ||
        file->blocks[section]->len == MOST_KEYFRAME_BLOCKS)
        return report_too_large(file, error);
    g_array_append_val(file->blocks[section], block);
    return true;
}

static bool note_events(RecordingFile *file, Section section, const Block *block, Error *error) {
    if (!list_block(file, section, *block, error)) return false;
    if (block->header.whole_size > block->header.size || block->header.step > MOST_STEPS)
        return recording_file_report_damage(file, NULL, error);
    g_autofree uint8_t *packed = read_packed(file, block, error);
    return packed != NULL;
}

static const Block *block_at(const RecordingFile *file, Section section, size_t index) {
    return &g_array_index(file->blocks[section], Block, index);
}

static const Block *last_block(const RecordingFile *file) {
    guint count = file->blocks[SECTION_RUN]->len;
    return count ? block_at(file, SECTION_RUN, count - 1) : NULL;
}

static const Keyframe *keyframe_at(const RecordingFile *file, size_t index) {
    return &g_array_index(file->keyframes, Keyframe, index);
}

/* The run's events so far must lead up to its step. */
static bool note_keyframe(RecordingFile *file, const Block *block, Error *error) {
    if (!note_events(file, SECTION_KEYFRAME, block, error)) return false;
    if (!block->header.whole_size) return true;
    Keyframe keyframe = {.step = block->header.step};
    for (Section section = 0; section < SECTION_COUNT; section++)
        keyframe.blocks[section] = file->blocks[section]->len;
    const Block *last = last_block(file);
    guint count = file->keyframes->len;
    if (!last || !last->header.whole_size || last->header.step != keyframe.step ||
        (count && keyframe_at(file, count - 1)->step >= keyframe.step))
        return recording_file_report_damage(file, NULL, error);
    g_array_append_val(file->keyframes, keyframe);
    file->event_bytes[SECTION_KEYFRAME] = 0;
    return true;
}

static bool take_repeat(RecordingFile *file, const Block *block, Error *error) {
    if (block->header.size != sizeof(Repeat)) return recording_file_report_damage(file, NULL, error);
    g_autofree Repeat *repeat = (Repeat *)read_unpacked(file, block, (Bytes){0}, error);
    if (!repeat) return false;
    if ((uint64_t)repeat->first + repeat->count > file->blocks[SECTION_KEYFRAME]->len)
        return recording_file_report_damage(file, NULL, error);
    for (uint32_t i = repeat->first; i < repeat->first + repeat->count; i++)
        if (!list_block(file, SECTION_KEYFRAME, *block_at(file, SECTION_KEYFRAME, i), error)) return false;
    return true;
}

static bool take_block(RecordingFile *file, const Block *block, Error *error) {
    BlockKind kind = block->header.kind;
    bool is_first = !file->description.title;
    if (is_first != (kind == BLOCK_DESCRIPTION)) return recording_file_report_damage(file, NULL, error);
    switch (kind) {
    case BLOCK_DESCRIPTION: return take_description(file, block, error);
    case BLOCK_SOURCE: return take_source(file, block, error);
    case BLOCK_EVENTS: return note_events(file, SECTION_RUN, block, error);
    case BLOCK_PAST: return note_events(file, SECTION_PAST, block, error);
    case BLOCK_KEYFRAME: return note_keyframe(file, block, error);
    case BLOCK_REPEAT: return take_repeat(file, block, error);
    case BLOCK_CLOSING: file->is_cut_off = false; return true;
    default: return recording_file_report_damage(file, NULL, error);
    }
}

static bool take_blocks(RecordingFile *file, Error *error) {
    Block block = {.position = OPENING_SIZE};
    for (size_t count = 1; file->is_cut_off && block.position + BLOCK_HEADER_SIZE <= file->size; count++) {
        uint8_t bytes[BLOCK_HEADER_SIZE];
        if (!read_at(file, block.position, bytes, sizeof bytes, error)) return false;
        if (!block_header_read(bytes, &block.header) ||
            block.header.packed_size > ZSTD_compressBound(block.header.size))
            return recording_file_report_damage(file, NULL, error);
        if (block.header.size > MOST_BLOCK_BYTES || count > MOST_BLOCKS) return report_too_large(file, error);
        block.position += BLOCK_HEADER_SIZE;
        if (block.position + block.header.packed_size > file->size) break;
        if (!take_block(file, &block, error)) return false;
        block.position += block.header.packed_size;
    }
    return true;
}

static bool check_opening(RecordingFile *file, Error *error) {
    uint8_t opening[OPENING_SIZE];
    size_t size = MIN(sizeof opening, (size_t)file->size);
    if (!read_at(file, 0, opening, size, error)) return false;
    if (memcmp(opening, RECORDING_SIGNATURE, MIN(size, SIGNATURE_SIZE)) != 0)
        return report_foreign(file, error);
    if (size < sizeof opening) return report_empty(file, error);
    memcpy(&file->version, opening + SIGNATURE_SIZE, sizeof file->version);
    if (file->version == 0) return recording_file_report_damage(file, NULL, error);
    return file->version <= RECORDING_VERSION ||
           error_set(
               error,
               _("%s was recorded by a newer jvmscope: its format has version %u, and this one reads up to "
                 "%d. Install a newer jvmscope."),
               file->name, file->version, RECORDING_VERSION);
}

static bool read_outline(RecordingFile *file, Error *error) {
    struct stat status;
    if (file->descriptor < 0 || !host_status(file->descriptor, &status))
        return report_unreadable(file, errno, error);
    if (!S_ISREG(status.st_mode)) return report_foreign(file, error);
    file->size = status.st_size;
    if (!check_opening(file, error) || !take_blocks(file, error)) return false;
    GArray *blocks = file->blocks[SECTION_RUN], *keyframes = file->keyframes;
    while (blocks->len && !last_block(file)->header.whole_size) g_array_set_size(blocks, blocks->len - 1);
    while (keyframes->len && keyframe_at(file, keyframes->len - 1)->blocks[SECTION_RUN] >= blocks->len)
        g_array_set_size(keyframes, keyframes->len - 1);
    return blocks->len || report_empty(file, error);
}

RecordingFile *recording_file_open(const char *path, Error *error) {
    g_autoptr(RecordingFile) file = g_new(RecordingFile, 1);
    *file = (RecordingFile){.name = g_filename_display_name(path),
                            .sources = g_hash_table_new(g_str_hash, g_str_equal),
                            .keyframes = g_array_new(false, false, sizeof(Keyframe)),
                            .is_cut_off = true};
    for (Section section = 0; section < SECTION_COUNT; section++)
        file->blocks[section] = g_array_new(false, false, sizeof(Block));
    /* A named pipe would make it wait. */
    file->descriptor = (int)HOST_CALL(CALL_OPEN, .path = path, .flags = O_RDONLY | O_NONBLOCK);
    return read_outline(file, error) ? g_steal_pointer(&file) : NULL;
}

void recording_file_free(RecordingFile *file) {
    if (!file) return;
    host_close(file->descriptor);
    description_clear(&file->description);
    g_hash_table_unref(file->sources);
    arena_clear(&file->arena);
    for (Section section = 0; section < SECTION_COUNT; section++) g_array_unref(file->blocks[section]);
    g_array_unref(file->keyframes);
    g_free(file->name);
    g_free(file);
}

const Description *recording_file_description(const RecordingFile *file) {
    return &file->description;
}

const char *const *recording_file_source(const RecordingFile *file, const char *path) {
    return g_hash_table_lookup(file->sources, path);
}

bool recording_file_is_cut_off(const RecordingFile *file) {
    return file->is_cut_off;
}

char *recording_file_warning(const RecordingFile *file) {
    if (!file->is_cut_off) return NULL;
    g_autofree char *step = g_strdup_printf("%" PRIu64, last_block(file)->header.step);
    return g_strdup_printf(
        _("The recording %s is cut off, and opens only up to step %s. Copy it again for the rest."),
        file->name, step);
}

size_t recording_file_keyframe_count(const RecordingFile *file) {
    return file->keyframes->len;
}

uint64_t recording_file_keyframe_step(const RecordingFile *file, size_t keyframe) {
    return keyframe_at(file, keyframe)->step;
}

bool recording_file_has_keyframe_in(const RecordingFile *file, uint64_t first_step, uint64_t last_step) {
    size_t count = file->keyframes->len;
    while (count && keyframe_at(file, count - 1)->step > last_step) count--;
    return count && keyframe_at(file, count - 1)->step >= first_step;
}

/* ---- Events ---- */

enum { FEW_BLOCKS = 16 }; /* are not worth a thread */

struct RecordingReader {
    const RecordingFile *file;
    Section section;
    size_t next_block, end_block;
    uint8_t *bytes;
    size_t size;
    uint8_t *prefix;  /* the run's first block, once a keyframe has needed it */
    ReadAhead *ahead; /* in a keyframe, or NULL */
    Decoder *decoder;
    Migration migration;
    bool has_sequel; /* see migrate_event */
    Event sequel;
};

RecordingReader *recording_reader_new(const RecordingFile *file) {
    RecordingReader reader = {file, .end_block = file->blocks[SECTION_RUN]->len, .decoder = decoder_new()};
    return g_memdup2(&reader, sizeof reader);
}

void recording_reader_free(RecordingReader *reader) {
    read_ahead_free(reader->ahead);
    decoder_free(reader->decoder);
    g_free(reader->bytes);
    g_free(reader->prefix);
    g_free(reader);
}

void recording_reader_go_to(RecordingReader *reader, Section section, size_t keyframe) {
    const RecordingFile *file = reader->file;
    size_t before = keyframe ? keyframe_at(file, keyframe - 1)->blocks[section] : 0,
           own = keyframe_at(file, keyframe)->blocks[section];
    g_clear_pointer(&reader->ahead, read_ahead_free);
    reader->section = section;
    reader->next_block = section == SECTION_RUN ? own : before;
    reader->end_block = section == SECTION_RUN ? file->blocks[section]->len : own;
    reader->size = 0;
    reader->has_sequel = false;
}

static uint8_t *read_block(const RecordingReader *reader, size_t number, Error *error) {
    const RecordingFile *file = reader->file;
    Bytes prefix = {reader->prefix, block_at(file, SECTION_RUN, 0)->header.size};
    return read_unpacked(file, block_at(file, reader->section, number),
                         reader->section == SECTION_KEYFRAME ? prefix : (Bytes){0}, error);
}

/* A block that fails is read once more by the reader itself, which can then say why. */
static uint8_t *fetch_block(const void *context, size_t number, size_t *size) {
    const RecordingReader *reader = context;
    g_auto(Error) error = {0};
    *size = block_at(reader->file, reader->section, number)->header.size;
    return read_block(reader, number, &error);
}

static bool turn_to_next_block(RecordingReader *reader, Error *error) {
    const RecordingFile *file = reader->file;
    if (reader->next_block == reader->end_block) return false;
    size_t number = reader->next_block++;
    const Block *block = block_at(file, reader->section, number);
    if (reader->section == SECTION_KEYFRAME && !reader->prefix &&
        !(reader->prefix = read_unpacked(file, block_at(file, SECTION_RUN, 0), (Bytes){0}, error)))
        return false;
    g_free(reader->bytes);
    reader->bytes = reader->ahead ? read_ahead_take(reader->ahead) : NULL;
    if (reader->section == SECTION_KEYFRAME && !reader->ahead && reader->end_block - number > FEW_BLOCKS)
        reader->ahead = read_ahead_new(fetch_block, reader, number + 1, reader->end_block);
    if (!reader->bytes) reader->bytes = read_block(reader, number, error);
    bool is_last = reader->section == SECTION_RUN && number + 1 == reader->end_block;
    reader->size = !reader->bytes ? 0 : is_last ? block->header.whole_size : block->header.size;
    decoder_reset(reader->decoder);
    return reader->bytes != NULL;
}

bool recording_reader_next(RecordingReader *reader, Event *event, Error *error) {
    if (reader->has_sequel) {
        *event = reader->sequel;
        reader->has_sequel = false;
        return true;
    }
    Decoded decoded;
    while ((decoded = decoder_next(reader->decoder, (Bytes){reader->bytes, reader->size}, event)) ==
           DECODED_ALL) {
        if (!turn_to_next_block(reader, error)) return false;
    }
    if (decoded != DECODED_EVENT) return recording_file_report_damage(reader->file, NULL, error);
    reader->has_sequel = migrate_event(&reader->migration, reader->file->version, event, &reader->sequel);
    return true;
}

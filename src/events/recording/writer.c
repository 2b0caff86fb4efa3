#include "events/recording/writer.h"

#include "events/codec.h"
#include "events/recording/segments.h"
#include "platform/files.h"

#include <zstd.h>

/* A block holds an eighth of the steps before it, so a truncated file loses little more than its end. */
#define SMALLEST_BLOCK ((size_t)512)
#define USUAL_BLOCK (1 * MB)
enum { BLOCK_SHARE = 8 };

/* A jump reads one keyframe and the events after it, so keyframes stand as close as they can be afforded: the
 * events pay for each byte that the index takes in the file, and for the time of telling each keyframe. */
#define LEAST_BETWEEN_KEYFRAMES (768 * KB)
#define LARGE_OPENING (4 * MB)
enum { EVENT_BYTES_PER_INDEX_BYTE = 3, TOLD_BYTES_PER_EVENT_BYTE = 64 };

typedef struct {
    Encoder *past;
    Segmenter *keyframe;
    bool is_in_keyframe, is_given_up;
    GBytes *prefix;                    /* the first block of events, of which a keyframe repeats much */
    uint64_t past_bytes, packed_bytes; /* written so far */
    uint64_t due_bytes;                /* of all events, when the next keyframe is due */
} Index;

struct RecordingWriter {
    int descriptor, failure;
    ZSTD_CCtx *compressor;
    Encoder *encoder;
    BlockHeader block; /* that of the events in the encoder */
    Index index;
    bool has_steps, is_full;
    uint64_t event_bytes, step_bytes, source_bytes, source_lines, block_count, file_size; /* written so far */
};

static void write_bytes(RecordingWriter *writer, const void *data, size_t size) {
    writer->file_size += size;
    if (!writer->failure && !write_fully(writer->descriptor, (Bytes){data, size})) writer->failure = errno;
}

static void write_block(RecordingWriter *writer, BlockHeader header, const void *data, size_t size) {
    size_t room = ZSTD_compressBound(size);
    g_autofree uint8_t *block = g_malloc(BLOCK_HEADER_SIZE + room);
    uint8_t *packed = block + BLOCK_HEADER_SIZE;
    size_t packed_size = ZSTD_compress2(writer->compressor, packed, room, data, size);
    if (ZSTD_isError(packed_size)) {
        writer->failure = ENOMEM; /* since there is room enough */
        return;
    }
    header.size = (uint32_t)size;
    header.packed_size = (uint32_t)packed_size;
    header.checksum = recording_checksum((Bytes){packed, packed_size});
    block_header_write(&header, block);
    write_bytes(writer, block, BLOCK_HEADER_SIZE + packed_size);
    writer->block_count++;
}

RecordingWriter *recording_writer_new(int descriptor, const Description *description) {
    RecordingWriter *writer = g_new(RecordingWriter, 1);
    *writer = (RecordingWriter){descriptor, .compressor = ZSTD_createCCtx(), .encoder = encoder_new(),
                                .block = {.kind = BLOCK_EVENTS},
                                .index = {encoder_new(), .keyframe = segmenter_new()}};
    write_bytes(writer, RECORDING_SIGNATURE, SIGNATURE_SIZE);
    write_bytes(writer, &(uint32_t){RECORDING_VERSION}, sizeof(uint32_t));
    g_autofree char *json = description_to_json(description);
    write_block(writer, (BlockHeader){.kind = BLOCK_DESCRIPTION}, json, strlen(json));
    return writer;
}

void recording_writer_free(RecordingWriter *writer) {
    ZSTD_freeCCtx(writer->compressor);
    encoder_free(writer->encoder);
    encoder_free(writer->index.past);
    segmenter_free(writer->index.keyframe);
    g_bytes_unref(writer->index.prefix);
    g_free(writer);
}

void recording_writer_add_source(RecordingWriter *writer, const char *path, const char *const *lines) {
    g_autoptr(GString) text = g_string_new_len(path, (gssize)strlen(path) + 1);
    size_t count = 1;
    for (; *lines; lines++, count++) g_string_append_len(text, *lines, (gssize)strlen(*lines) + 1);
    if (writer->source_bytes + text->len > MOST_SOURCE_BYTES ||
        writer->source_lines + count > MOST_SOURCE_LINES || writer->block_count > MOST_BLOCKS / 2)
        return;
    writer->source_bytes += text->len;
    writer->source_lines += count;
    write_block(writer, (BlockHeader){.kind = BLOCK_SOURCE}, text->str, text->len);
}

static void write_events(RecordingWriter *writer, size_t size) {
    const uint8_t *events = encoder_bytes(writer->encoder).data;
    if (size) write_block(writer, writer->block, events, size);
    if (!writer->index.prefix) writer->index.prefix = g_bytes_new(events, size);
    writer->event_bytes += size;
    if (writer->has_steps) writer->step_bytes += size;
    writer->block.whole_size = 0;
    encoder_reset(writer->encoder);
}

static void mark_as_whole(RecordingWriter *writer, uint64_t step) {
    writer->block.whole_size = (uint32_t)encoder_bytes(writer->encoder).size;
    writer->block.step = step;
}

/* A block of this size ends at the next step. */
static uint64_t block_size(const RecordingWriter *writer) {
    return CLAMP(writer->step_bytes / BLOCK_SHARE, SMALLEST_BLOCK, USUAL_BLOCK);
}

void recording_writer_add(RecordingWriter *writer, const Event *event) {
    if (recording_writer_has_stopped(writer)) return;
    size_t size = encoder_bytes(writer->encoder).size;
    bool is_step = event_is_step(event->type);
    if (is_step) mark_as_whole(writer, event->step.number);
    if (size >= (is_step ? block_size(writer) : 2 * USUAL_BLOCK)) write_events(writer, size);
    /* A large opening is slow to read, since its objects are not packed. */
    if (is_step && !writer->has_steps && writer->event_bytes < LARGE_OPENING)
        writer->index.due_bytes = writer->event_bytes + LEAST_BETWEEN_KEYFRAMES;
    writer->has_steps |= is_step;

    encoder_add(writer->encoder, event);
    size = encoder_bytes(writer->encoder).size;
    writer->is_full = size > MOST_BLOCK_BYTES || writer->event_bytes + size > MOST_EVENT_BYTES;
    if (event->type == EVENT_END && !writer->is_full) mark_as_whole(writer, event->end.step_count);
}

uint64_t recording_writer_room_for_hops(const RecordingWriter *writer) {
    uint64_t written = writer->event_bytes + encoder_bytes(writer->encoder).size;
    uint64_t limit = MIN(writer->event_bytes + block_size(writer), MOST_EVENT_BYTES);
    if (!writer->index.is_given_up) limit = MIN(limit, writer->index.due_bytes);
    bool has_room =
        written < limit && !recording_writer_has_stopped(writer) && encoder_can_add_hops(writer->encoder);
    return has_room ? (limit - written) / LONGEST_HOP : 0;
}

/* The last step's event is one byte. */
void recording_writer_add_stride(RecordingWriter *writer, const Stride *stride) {
    encoder_add_hops(writer->encoder, stride->hops, stride->count);
    mark_as_whole(writer, stride->instruction.step.number);
    writer->block.whole_size--;
}

/* ---- The index. One that would pass the format's limits ends early. ---- */

static void write_index_block(RecordingWriter *writer, BlockHeader header, Bytes content, bool has_prefix) {
    Index *index = &writer->index;
    index->is_given_up |= content.size > MOST_BLOCK_BYTES || writer->block_count > MOST_BLOCKS / 2;
    if (index->is_given_up) return;
    if (has_prefix)
        ZSTD_CCtx_refPrefix(writer->compressor, g_bytes_get_data(index->prefix, NULL),
                            g_bytes_get_size(index->prefix));
    uint64_t start = writer->file_size;
    write_block(writer, header, content.data, content.size);
    index->packed_bytes += writer->file_size - start;
}

static void write_past(RecordingWriter *writer) {
    Index *index = &writer->index;
    Bytes events = encoder_bytes(index->past);
    index->is_given_up |= (index->past_bytes += events.size) > MOST_EVENT_BYTES;
    write_index_block(writer, (BlockHeader){.kind = BLOCK_PAST}, events, false);
    encoder_reset(index->past);
}

static void write_keyframe_block(RecordingWriter *writer, const KeyframeBlock *block, bool is_last) {
    BlockHeader header = {.kind = block->events ? BLOCK_KEYFRAME : BLOCK_REPEAT};
    Bytes content = {(const uint8_t *)&block->repeat, sizeof block->repeat};
    if (block->events)
        content = (Bytes){g_bytes_get_data(block->events, NULL), g_bytes_get_size(block->events)};
    if (is_last)
        header = (BlockHeader){BLOCK_KEYFRAME, .whole_size = (uint32_t)content.size, writer->block.step};
    write_index_block(writer, header, content, block->is_like_opening);
}

void recording_writer_add_to_index(RecordingWriter *writer, const Event *event) {
    if (recording_writer_has_stopped(writer)) return;
    if (writer->index.is_in_keyframe) {
        segmenter_add(writer->index.keyframe, event);
        return;
    }
    if (encoder_bytes(writer->index.past).size >= 2 * USUAL_BLOCK) write_past(writer);
    encoder_add(writer->index.past, event);
}

bool recording_writer_wants_keyframe(const RecordingWriter *writer) {
    return writer->has_steps &&
           writer->event_bytes + encoder_bytes(writer->encoder).size >= writer->index.due_bytes &&
           !writer->index.is_given_up && !recording_writer_has_stopped(writer);
}

void recording_writer_begin_keyframe(RecordingWriter *writer, SkippingEvent place) {
    mark_as_whole(writer, place.step);
    write_events(writer, writer->block.whole_size);
    recording_writer_add_to_index(writer, &(Event){EVENT_SKIPPING, .skipping = place});
    write_past(writer);
    writer->index.is_in_keyframe = true;
}

void recording_writer_end_keyframe(RecordingWriter *writer) {
    Index *index = &writer->index;
    index->is_in_keyframe = false;
    CutKeyframe keyframe = segmenter_finish(index->keyframe);
    g_autoptr(GArray) blocks = keyframe.blocks;
    index->is_given_up |= keyframe.size > MOST_EVENT_BYTES || keyframe.block_total > MOST_KEYFRAME_BLOCKS;
    for (guint i = 0; i < blocks->len; i++)
        write_keyframe_block(writer, &g_array_index(blocks, KeyframeBlock, i), i + 1 == blocks->len);
    uint64_t gap = MAX(LEAST_BETWEEN_KEYFRAMES, keyframe.size / TOLD_BYTES_PER_EVENT_BYTE);
    index->due_bytes = MAX(writer->event_bytes + gap, index->packed_bytes * EVENT_BYTES_PER_INDEX_BYTE);
}

/* ---- The end ---- */

bool recording_writer_is_full(const RecordingWriter *writer) {
    return writer->is_full;
}

bool recording_writer_has_stopped(const RecordingWriter *writer) {
    return writer->is_full || writer->failure;
}

uint64_t recording_writer_last_step(const RecordingWriter *writer) {
    return writer->block.step;
}

int recording_writer_close(RecordingWriter *writer) {
    write_events(writer, writer->block.whole_size);
    write_block(writer, (BlockHeader){.kind = BLOCK_CLOSING}, NULL, 0);
    return writer->failure;
}

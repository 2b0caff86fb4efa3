#include "events/recording/segments.h"

#include "events/codec.h"
#include "events/packed_objects.h"

#define SEGMENT_SIZE (256 * KB)
#define LARGEST_PIECE (2 * MB)

enum {
    RUNTIME_OBJECTS_PER_SEGMENT = 8192,

    /* A `write` is slower to read than a packed object, and each block takes its time too. */
    PATCHED_SHARE = 96,
    MOST_PATCHES = 128,
};

/* A part of a space, with the program's objects that start in it; or a range of the numbers of runtime
 * objects; or, with 0, all else. */
typedef uint32_t Segment;

/* The events of a segment. */
typedef struct {
    Segment segment;
    GBytes *events;
    bool is_repeated; /* this keyframe repeats its block, */
    uint32_t number;  /* which has had this number last */
    bool is_patched;  /* so that block has other events than these */
} Piece;

struct Segmenter {
    Encoder *encoder;
    Segment segment;      /* of the events in that */
    AllocateEvent object; /* the last one that was not packed */

    GArray *pieces, *earlier_pieces; /* of this keyframe, and of the last */
    GHashTable *earlier_by_segment;  /* those that none of this keyframe has been compared with yet */
    uint64_t size;

    Encoder *patch;
    Repeat patches; /* the earlier ones */
    uint64_t patch_bytes;
    Decoder *decoders[2];

    uint32_t block_count;
};

static void clear_piece(void *piece) {
    g_bytes_unref(((Piece *)piece)->events);
}

static GArray *pieces_new(void) {
    GArray *pieces = g_array_new(false, false, sizeof(Piece));
    g_array_set_clear_func(pieces, clear_piece);
    return pieces;
}

static Piece *piece_at(const GArray *pieces, uint32_t index) {
    return &g_array_index(pieces, Piece, index);
}

static bool is_programs(Segment segment) {
    return segment && !(segment & RUNTIME_OBJECT_BIT);
}

Segmenter *segmenter_new(void) {
    Segmenter *segmenter = g_new(Segmenter, 1);
    *segmenter = (Segmenter){encoder_new(),
                             .pieces = pieces_new(),
                             .earlier_pieces = pieces_new(),
                             .earlier_by_segment = g_hash_table_new(NULL, NULL),
                             .patch = encoder_new(),
                             .decoders = {decoder_new(), decoder_new()}};
    return segmenter;
}

void segmenter_free(Segmenter *segmenter) {
    encoder_free(segmenter->encoder);
    g_array_unref(segmenter->pieces);
    g_array_unref(segmenter->earlier_pieces);
    g_hash_table_unref(segmenter->earlier_by_segment);
    encoder_free(segmenter->patch);
    decoder_free(segmenter->decoders[0]);
    decoder_free(segmenter->decoders[1]);
    g_free(segmenter);
}

/* ---- Patching. Each of these is false if more has changed than fields. What it has added by then is still
 * true. ---- */

static void patch_bytes(Encoder *patch, WriteEvent place, const uint8_t *old, Bytes new) {
    enum { WORD = REFERENCE_SIZE };
    if (memcmp(old, new.data, new.size) == 0) return;
    for (size_t start = 0, end; start < new.size; start = end + WORD) {
        for (end = start; end < new.size &&memcmp(old + end, new.data + end, MIN(WORD, new.size - end)) != 0;)
            end += WORD;
        if (end > start)
            encoder_add(patch, &(Event){EVENT_WRITE,
                                        {new.data + start, MIN(end, new.size) - start},
                                        .write = {place.id, place.offset + start}});
    }
}

static bool patch_objects(Encoder *patch, const Event *old, const Event *new) {
    if (old->objects.offset != new->objects.offset) return false;
    if (memcmp(old->tail.data, new->tail.data, new->tail.size) == 0) return true;
    for (ObjectUnpacker each = unpacker_of(new); unpacker_next(&each);) {
        const uint8_t *old_contents = old->tail.data + (each.contents.data - new->tail.data);
        if (memcmp(old_contents - sizeof(PackedObject), each.contents.data - sizeof(PackedObject),
                   sizeof(PackedObject)) != 0)
            return false;
        patch_bytes(patch, (WriteEvent){each.object.id, OBJECT_HEADER_SIZE}, old_contents, each.contents);
    }
    return true;
}

#define AND_IS_SAME(field, highest) &&old->field == new->field

static bool is_same_object(const AllocateEvent *old, const AllocateEvent *new) {
    return true FIELDS_OF_ALLOCATE(AND_IS_SAME);
}

static bool patch_event(Encoder *patch, const Event *old, const Event *new) {
    if (old->type != new->type || old->tail.size != new->tail.size) return false;
    if (new->type == EVENT_OBJECTS) return patch_objects(patch, old, new);
    if (new->type == EVENT_ALLOCATE) return is_same_object(&old->allocate, &new->allocate);
    if (old->write.id != new->write.id || old->write.offset != new->write.offset) return false;
    patch_bytes(patch, new->write, old->tail.data, new->tail);
    return true;
}

static bool patch_piece(Segmenter *segmenter, Bytes old_events, Bytes new_events) {
    if (old_events.size != new_events.size) return false;
    decoder_reset(segmenter->decoders[0]);
    decoder_reset(segmenter->decoders[1]);
    for (Event old, new;;) {
        Decoded was = decoder_next(segmenter->decoders[0], old_events, &old),
                is = decoder_next(segmenter->decoders[1], new_events, &new);
        if (was != DECODED_EVENT || is != DECODED_EVENT) return was == is;
        if (!patch_event(segmenter->patch, &old, &new)) return false;
    }
}

/* ---- Cutting ---- */

static void cut_piece(Segmenter *segmenter) {
    Bytes events = encoder_bytes(segmenter->encoder);
    Piece piece = {segmenter->segment, .events = g_bytes_new(events.data, events.size)}, *earlier = NULL;
    g_hash_table_steal_extended(segmenter->earlier_by_segment, GUINT_TO_POINTER(piece.segment), NULL,
                                (void **)&earlier);
    if (earlier) {
        size_t patch_size = encoder_bytes(segmenter->patch).size;
        piece.is_repeated =
            g_bytes_equal(earlier->events, piece.events) ||
            (is_programs(piece.segment) &&
             patch_piece(segmenter,
                         (Bytes){g_bytes_get_data(earlier->events, NULL), g_bytes_get_size(earlier->events)},
                         events));
        piece.number = earlier->number;
        piece.is_patched = encoder_bytes(segmenter->patch).size > patch_size || earlier->is_patched;
        earlier->is_repeated = piece.is_repeated;
        g_clear_pointer(&earlier->events, g_bytes_unref);
    }
    g_array_append_val(segmenter->pieces, piece);
    segmenter->size += events.size;
    encoder_reset(segmenter->encoder);
}

static Segment segment_at(SpaceId space, uint64_t offset) {
    return (Segment)(offset / SEGMENT_SIZE) * SPACE_COUNT + space + 1;
}

/* A `write` follows the `allocate` of its object. */
static Segment segment_of(const AllocateEvent *object, const Event *event) {
    if (event->type == EVENT_OBJECTS) return segment_at(event->objects.space, event->objects.offset);
    if (event->type != EVENT_ALLOCATE && event->type != EVENT_WRITE) return 0;
    if (object->id & RUNTIME_OBJECT_BIT) return (Segment)align_down(object->id, RUNTIME_OBJECTS_PER_SEGMENT);
    return segment_at(object->space, object->offset + (event->type == EVENT_WRITE ? event->write.offset : 0));
}

void segmenter_add(Segmenter *segmenter, const Event *event) {
    if (event->type == EVENT_ALLOCATE) segmenter->object = event->allocate;
    Segment segment = segment_of(&segmenter->object, event);
    if (segment != segmenter->segment || encoder_bytes(segmenter->encoder).size >= LARGEST_PIECE)
        cut_piece(segmenter);
    segmenter->segment = segment;
    encoder_add(segmenter->encoder, event);
}

/* ---- Writing ---- */

/* An earlier patch would spoil a segment that is told anew, and would name objects of one that has gone. */
static bool can_keep_patches(const Segmenter *segmenter) {
    for (uint32_t i = 0; i < segmenter->earlier_pieces->len; i++) {
        const Piece *piece = piece_at(segmenter->earlier_pieces, i);
        if (piece->is_patched && !piece->is_repeated) return false;
    }
    return segmenter->patches.count < MOST_PATCHES &&
           segmenter->patch_bytes + encoder_bytes(segmenter->patch).size <=
               MIN(segmenter->size / PATCHED_SHARE, MOST_BLOCK_BYTES);
}

static void drop_patches(Segmenter *segmenter) {
    for (uint32_t i = 0; i < segmenter->pieces->len; i++) {
        Piece *piece = piece_at(segmenter->pieces, i);
        piece->is_repeated &= !piece->is_patched;
        piece->is_patched = false;
    }
    encoder_reset(segmenter->patch);
    segmenter->patches.count = segmenter->patch_bytes = 0;
}

/* Joins neighbouring repeats. */
static void list_block(Segmenter *segmenter, GArray *blocks, KeyframeBlock block) {
    Repeat *last = blocks->len ? &g_array_index(blocks, KeyframeBlock, blocks->len - 1).repeat : NULL;
    if (last && last->count && block.repeat.count && last->first + last->count == block.repeat.first)
        last->count += block.repeat.count;
    else
        g_array_append_val(blocks, block);
    segmenter->block_count += MAX(block.repeat.count, 1);
}

static void list_patches(Segmenter *segmenter, GArray *blocks) {
    uint32_t first = segmenter->block_count;
    Bytes patch = encoder_bytes(segmenter->patch);
    if (segmenter->patches.count)
        list_block(segmenter, blocks, (KeyframeBlock){.repeat = segmenter->patches});
    if (patch.size)
        list_block(segmenter, blocks, (KeyframeBlock){.events = g_bytes_new(patch.data, patch.size)});
    segmenter->patches = (Repeat){first, segmenter->block_count - first};
    segmenter->patch_bytes += patch.size;
}

static void list_piece(Segmenter *segmenter, GArray *blocks, Piece *piece) {
    KeyframeBlock block = {.repeat = {piece->number, 1}};
    if (!piece->is_repeated)
        block = (KeyframeBlock){.events = g_bytes_ref(piece->events),
                                .is_like_opening = !is_programs(piece->segment)};
    piece->number = segmenter->block_count;
    list_block(segmenter, blocks, block);
}

static void go_to_next_keyframe(Segmenter *segmenter) {
    g_hash_table_remove_all(segmenter->earlier_by_segment);
    g_array_unref(segmenter->earlier_pieces);
    segmenter->earlier_pieces = segmenter->pieces;
    segmenter->pieces = pieces_new();
    for (uint32_t i = segmenter->earlier_pieces->len; i-- > 0;) {
        Piece *piece = piece_at(segmenter->earlier_pieces, i);
        piece->is_repeated = false;
        if (piece->segment)
            g_hash_table_insert(segmenter->earlier_by_segment, GUINT_TO_POINTER(piece->segment), piece);
    }
    encoder_reset(segmenter->patch);
    segmenter->size = 0;
}

static void clear_block(void *block) {
    g_bytes_unref(((KeyframeBlock *)block)->events);
}

CutKeyframe segmenter_finish(Segmenter *segmenter) {
    assert(!segmenter->segment); /* threads come last, so the last piece is never repeated */
    cut_piece(segmenter);
    if (!can_keep_patches(segmenter)) drop_patches(segmenter);
    GArray *blocks = g_array_new(false, false, sizeof(KeyframeBlock));
    g_array_set_clear_func(blocks, clear_block);
    for (uint32_t i = 0; i + 1 < segmenter->pieces->len; i++)
        list_piece(segmenter, blocks, piece_at(segmenter->pieces, i));
    list_patches(segmenter, blocks);
    list_piece(segmenter, blocks, piece_at(segmenter->pieces, segmenter->pieces->len - 1));
    CutKeyframe keyframe = {blocks, segmenter->size + segmenter->patch_bytes, segmenter->block_count};
    go_to_next_keyframe(segmenter);
    return keyframe;
}

/* An object opens with a Form. A small one goes on with the words of its head that differ, and then the rest
 * of it. A large one is aligned and whole, so that it can be read where it lies. */
#include "model/folding/saved_page.h"

typedef struct {
    uint16_t differing : 12; /* a bit for each word */
    uint16_t neighbour : 3;
    uint16_t is_whole : 1;
} Form;
static_assert(HEAD_WORDS <= 12 && NEIGHBOUR_COUNT <= 1 << 3, "a Form has room for both");

#define HEAD_SIZE (HEAD_WORDS * sizeof(uint64_t))

static size_t padding_at(const uint8_t *at) {
    return -(uintptr_t)at % sizeof(uint64_t);
}

/* What an object is most likely to be: like its neighbour, and next after the last. Its id is saved as the
 * difference from that, since writing half a word here and then reading all of it would stall. */
static uint64_t *expect(Neighbours *neighbours, Form form) {
    static_assert(offsetof(ModelObject, id) == 0, "it lies in the first word");
    ((ModelObject *)neighbours->heads[form.neighbour])->offset = neighbours->next_offset;
    return neighbours->heads[form.neighbour];
}

static void copy_words(void *to, const void *from, size_t size) {
    for (size_t done = 0; done < size; done += sizeof(uint64_t))
        memcpy((uint8_t *)to + done, (const uint8_t *)from + done, sizeof(uint64_t));
}

static void pass(Neighbours *neighbours, const ModelObject *object) {
    neighbours->next_id = object->id + 1;
    neighbours->next_offset = object->offset + object->size;
}

static void copy_as_saved(void *to, const ModelObject *object, size_t size) {
    ModelObject *saved = memcpy(to, object, size);
    saved->class = GUINT_TO_POINTER(object->class->id);
    saved->node = 0;
}

size_t saved_page_room(const ObjectPage *page) {
    return page->bytes + OBJECTS_PER_PAGE * (sizeof(Form) + sizeof(uint64_t));
}

static uint8_t *put_whole(uint8_t *at, const ModelObject *object) {
    memcpy(at, &(Form){.is_whole = true}, sizeof(Form));
    at += sizeof(Form);
    at = (uint8_t *)memset(at, 0, padding_at(at)) + padding_at(at);
    copy_as_saved(at, object, object_footprint(object));
    return at + object_footprint(object);
}

static uint8_t *put_shortened(uint8_t *start, const ModelObject *object, Neighbours *neighbours) {
    Form form = {.neighbour = (object->class->id + object->site.pc) % NEIGHBOUR_COUNT};
    uint64_t head[HEAD_WORDS], *expected = expect(neighbours, form);
    copy_as_saved(head, object, HEAD_SIZE);
    head[0] -= neighbours->next_id;
    uint8_t *at = start + sizeof form;
    unsigned differing = 0;
#pragma GCC unroll 12
    for (unsigned i = 0; i < HEAD_WORDS; i++) {
        if (head[i] == expected[i]) continue;
        differing |= 1U << i;
        at = (uint8_t *)memcpy(at, &head[i], sizeof *head) + sizeof *head;
        expected[i] = head[i];
    }
    form.differing = differing;
    memcpy(start, &form, sizeof form);
    size_t rest = object_footprint(object) - HEAD_SIZE;
    copy_words(at, (const uint8_t *)object + HEAD_SIZE, rest);
    return at + rest;
}

size_t saved_page_write(const ObjectPage *page, uint8_t *room) {
    Neighbours neighbours = {0};
    uint8_t *at = room;
    for (uint32_t i = 0; i < OBJECTS_PER_PAGE; i++) {
        const ModelObject *object = page->objects[i];
        if (!object) continue;
        at = object_footprint(object) > LARGEST_SHORTENED ? put_whole(at, object)
                                                          : put_shortened(at, object, &neighbours);
        pass(&neighbours, object);
    }
    return (size_t)(at - room);
}

static const uint8_t *take_shortened(SavedPageReader *reader, const uint8_t *at, Form form) {
    uint64_t *head = expect(&reader->neighbours, form);
    for (unsigned left = form.differing; left; left &= left - 1, at += sizeof *head)
        memcpy(&head[__builtin_ctz(left)], at, sizeof *head);
    size_t rest = object_footprint(memcpy(reader->object, head, HEAD_SIZE)) - HEAD_SIZE;
    reader->object[0] += reader->neighbours.next_id;
    copy_words(reader->object + HEAD_WORDS, at, rest);
    return at + rest;
}

const ModelObject *saved_page_next(SavedPageReader *reader) {
    if (reader->rest.size == 0) return NULL;
    Form form;
    memcpy(&form, reader->rest.data, sizeof form);
    const uint8_t *at = reader->rest.data + sizeof form;
    const ModelObject *object =
        form.is_whole ? (const ModelObject *)(at + padding_at(at)) : (ModelObject *)reader->object;
    at =
        form.is_whole ? (const uint8_t *)object + object_footprint(object) : take_shortened(reader, at, form);
    reader->rest = (Bytes){at, reader->rest.size - (size_t)(at - reader->rest.data)};
    pass(&reader->neighbours, object);
    return object;
}

/* The objects of a space. There may be millions, which would take gigabytes as a tree of cJSON; so cJSON
 * prints what all objects of a class have in common once, and the numbers are filled in between. Two tasks
 * print slices of a large space side by side, and take turns at writing them. */
#include "model/explain/textbook.h"
#include "model/heap/colours.h"
#include "model/json/parts.h"
#include "model/state/library.h"
#include "platform/task.h"

enum { SUMMARY_LENGTH = 200, ELEMENT_LIMIT = 100, OBJECTS_PER_SLICE = 4096 };

#define MOST_BUFFERED (4 * MB)

/* ---- Text. Each of the put functions returns where it stopped, and may spoil a few bytes beyond. ---- */

enum {
    CHUNK = 32,
    LONGEST_VALUE = 32,
    LONGEST_HEAD = 256 + LONGEST_VALUE /* of an object, less its class, its summary and its contents */
};

/* It can be read in whole chunks. */
typedef struct {
    char *text;
    size_t size;
} Piece;

static Piece piece_take(char *text) {
    size_t size = strlen(text);
    return (Piece){g_realloc(text, size + CHUNK), size};
}

/* A call of memcpy for each of an object's many pieces would take most of the time. */
static ALWAYS_INLINE char *put_piece(char *at, Piece piece) {
    for (size_t done = 0; done < piece.size; done += CHUNK) memcpy(at + done, piece.text + done, CHUNK);
    return at + piece.size;
}

static ALWAYS_INLINE char *put_text(char *at, const char *text) {
    return (char *)memcpy(at, text, strlen(text) + 1) + strlen(text);
}

static char *put_name(char *at, const char *name) {
    return put_text(g_stpcpy(put_text(at, "\""), name), "\"");
}

/* So would printf, or a division for each digit. This halves the number three times over within one word, and
 * leaves a digit in each byte. */
static ALWAYS_INLINE uint64_t eight_digits(uint32_t number) {
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

#define EIGHT_ZEROS UINT64_C(0x3030303030303030)
enum { EIGHT_DIGITS_LIMIT = 100 * 1000 * 1000 };

static char *put_long_count(char *at, uint64_t count);

static ALWAYS_INLINE char *put_count(char *at, uint64_t count) {
    if (count >= EIGHT_DIGITS_LIMIT) return put_long_count(at, count);
    uint64_t digits = eight_digits((uint32_t)count);
    int zeros = __builtin_ctzll(digits | UINT64_C(1) << 56) / CHAR_BIT;
    memcpy(at, &(uint64_t){(digits | EIGHT_ZEROS) >> zeros * CHAR_BIT}, sizeof digits);
    return at + sizeof digits - zeros;
}

static char *put_long_count(char *at, uint64_t count) {
    at = put_count(at, count / EIGHT_DIGITS_LIMIT);
    uint64_t digits = eight_digits(count % EIGHT_DIGITS_LIMIT) | EIGHT_ZEROS;
    return (char *)memcpy(at, &digits, sizeof digits) + sizeof digits;
}

static ALWAYS_INLINE char *put_number(char *at, int64_t number) {
    *at = '-';
    return number < 0 ? put_count(at + 1, -(uint64_t)number) : put_count(at, (uint64_t)number);
}

static ALWAYS_INLINE char *put_reference(char *at, ObjectId id) {
    return id ? put_number(at, json_object_number(id)) : put_text(at, "null");
}

static char *put_value(char *at, Value value) {
    if (value.type == SLOT_INT) return put_number(at, value_int(value));
    if (value.type == SLOT_REF) return put_reference(at, value_object(value));
    if (value.type == SLOT_LONG) return put_text(put_number(put_text(at, "\""), value_integer(value)), "\"");
    g_autofree char *text = json_print(json_of_value(value));
    assert(strlen(text) <= LONGEST_VALUE);
    return put_text(at, text);
}

/* ---- What the objects of a class have in common ---- */

typedef struct {
    const ModelField *field;
    Piece opening;     /* from the value before it up to its own */
    bool is_reference; /* and lies within every instance */
} FieldPattern;

typedef struct {
    Piece name;    /* from the id up to the size */
    Piece closing; /* from the last field's value on */
    bool has_summaries;
    size_t room; /* for any instance, less its summary */
    uint32_t field_count;
    FieldPattern fields[];
} Pattern;

static Pattern *pattern_new(const ModelObject *object) {
    const ModelClass *class = object->class;
    uint32_t count = object->length < 0 ? class->fields->len : 0;
    Pattern *pattern = g_malloc(sizeof *pattern + count * sizeof *pattern->fields);
    g_autofree char *name = json_print(cJSON_CreateString(class->name));
    *pattern = (Pattern){piece_take(g_strdup_printf(",\"class\":%s,\"size\":", name)),
                         .has_summaries = library_may_have_summary(object), .field_count = count};
    pattern->room = LONGEST_HEAD + pattern->name.size + (size_t)ELEMENT_LIMIT * (LONGEST_VALUE + 1) + CHUNK;
    g_autoptr(GString) between = g_string_new(",\"fields\":[");
    for (uint32_t i = 0; i < count; i++) {
        const ModelField *field = class->fields->pdata[i];
        g_autofree char *slot = json_print(json_of_slot(model_field(object, field), field->name));
        strrchr(slot, ':')[1] = 0;
        pattern->fields[i] =
            (FieldPattern){field, piece_take(g_strconcat(between->str, i ? "," : "", slot, NULL)),
                           descriptor_is_reference(*field->descriptor) &&
                               (uint64_t)field->offset + REFERENCE_SIZE <= class->instance_size};
        pattern->room += pattern->fields[i].opening.size + LONGEST_VALUE;
        g_string_printf(between, ",\"offset\":%" PRIu32 "}", field->offset);
    }
    pattern->closing = piece_take(g_strconcat(between->str, "]}", NULL));
    return pattern;
}

static void pattern_free(void *item) {
    Pattern *pattern = item;
    if (!pattern) return;
    for (uint32_t i = 0; i < pattern->field_count; i++) g_free(pattern->fields[i].opening.text);
    g_free(pattern->name.text);
    g_free(pattern->closing.text);
    g_free(pattern);
}

/* ---- An object ---- */

typedef struct {
    FILE *file;
    const Model *model;
    const Reaches *reaches;
    SpaceId space;
    bool has_counts, has_colours, is_old;

    _Atomic uint32_t next_printed; /* slice */
    GMutex lock;
    GCond changed;
    uint32_t next_written;
    bool has_begun, has_failed; /* these belong to whoever has the next slice to be written */
} Listing;

static char *put_elements(char *at, const ModelObject *array) {
    at = put_text(put_count(put_text(at, ",\"length\":"), (uint64_t)array->length), ",\"elements\":[");
    for (int32_t i = 0; i < MIN(array->length, ELEMENT_LIMIT); i++)
        at = put_value(i ? put_text(at, ",") : at, model_element(array, i));
    return put_text(at, "]}");
}

static char *put_fields(char *at, const ModelObject *object, const Pattern *pattern) {
    for (const FieldPattern *each = pattern->fields; each < pattern->fields + pattern->field_count; each++) {
        at = put_piece(at, each->opening);
        ObjectId id;
        if (each->is_reference)
            at = put_reference(at, *(ObjectId *)memcpy(&id, object->bytes + each->field->offset, sizeof id));
        else
            at = put_value(at, model_field(object, each->field));
    }
    return put_piece(at, pattern->closing);
}

static char *put_reach(char *at, Reach reach, bool is_summarised) {
    at = put_text(at, ",\"reachable\":");
    if (reach == REACH_GARBAGE) return is_summarised ? put_text(at, "null") : put_text(at, "false");
    return reach == REACH_WEAK && !is_summarised ? put_text(at, "true,\"weakly\":true")
                                                 : put_text(at, "true");
}

/* It opens with a comma. `summary` is JSON, or NULL. */
static char *put_object(char *at, const Listing *listing, const ModelObject *object, const Pattern *pattern,
                        const char *summary) {
    static const char *const colours[] = {[COLOUR_WHITE] = "white",
                                          [COLOUR_GREY] = "grey",
                                          [COLOUR_BLACK] = "black",
                                          [COLOUR_EXEMPT] = "exempt"};
    at = put_count(put_text(at, ",{\"id\":"), object->id);
    at = put_count(put_piece(at, pattern->name), object->size);
    at = put_count(put_text(at, ",\"age\":"), object->age);
    if (listing->has_counts) at = put_count(put_text(at, ",\"count\":"), object->reference_count);
    at = put_reach(at, reaches_get(listing->reaches, object), listing->model->heap.is_summarised);
    if (listing->has_colours)
        at = put_name(put_text(at, ",\"colour\":"), colours[model_colour(listing->model, object)]);
    at = put_count(put_text(at, ",\"offset\":"), object->offset);
    if (listing->is_old) at = put_name(put_text(at, ",\"placed\":"), json_placement_name(object->placement));
    if (object->is_pooled) at = put_text(at, ",\"pooled\":true");
    if (object->hash) at = put_number(put_text(at, ",\"hash\":"), object->hash);
    if (summary) at = g_stpcpy(put_text(at, ",\"summary\":"), summary);
    return object->length >= 0 ? put_elements(at, object) : put_fields(at, object, pattern);
}

/* ---- Slices ---- */

typedef struct {
    Listing *listing;
    GPtrArray *patterns; /* by ClassId */
    char *buffer;
    size_t size, capacity;
    uint32_t slice;
} Printer;

static void print_object(Printer *printer, const ModelObject *object) {
    if (!id_list_get(printer->patterns, object->class->id))
        id_list_set(printer->patterns, object->class->id, pattern_new(object));
    const Pattern *pattern = printer->patterns->pdata[object->class->id];
    g_autofree char *summary = NULL;
    if (pattern->has_summaries) {
        g_autofree char *text = library_summary(printer->listing->model, object, SUMMARY_LENGTH);
        if (text) summary = json_print(cJSON_CreateString(text));
    }
    size_t needed = printer->size + pattern->room + (summary ? strlen(summary) : 0);
    if (needed > printer->capacity)
        printer->buffer = g_realloc(printer->buffer, printer->capacity = 2 * needed);
    char *end = put_object(printer->buffer + printer->size, printer->listing, object, pattern, summary);
    printer->size = (size_t)(end - printer->buffer);
}

/* Waits until all earlier slices have been written. False if the file takes no more. */
static bool write_buffer(Printer *printer) {
    Listing *listing = printer->listing;
    g_mutex_lock(&listing->lock);
    while (listing->next_written != printer->slice) task_wait(&listing->changed, &listing->lock, NO_DEADLINE);
    g_mutex_unlock(&listing->lock);
    if (printer->size && !listing->has_failed) {
        size_t comma = !listing->has_begun, size = printer->size - comma;
        listing->has_failed = fwrite(printer->buffer + comma, 1, size, listing->file) < size;
        listing->has_begun = true;
    }
    printer->size = 0;
    return !listing->has_failed;
}

static bool print_slice(Printer *printer, const GPtrArray *objects) {
    Listing *listing = printer->listing;
    size_t first = (size_t)printer->slice * OBJECTS_PER_SLICE;
    for (size_t i = first; i < MIN(first + OBJECTS_PER_SLICE, objects->len); i++) {
        const ModelObject *object = objects_read(objects, (uint32_t)i);
        if (object->space == listing->space) print_object(printer, object);
        if (printer->size > MOST_BUFFERED && !write_buffer(printer)) break;
    }
    bool goes_on = write_buffer(printer) && first + OBJECTS_PER_SLICE < objects->len;
    g_mutex_lock(&listing->lock);
    listing->next_written++;
    task_notify(&listing->changed);
    g_mutex_unlock(&listing->lock);
    return goes_on;
}

static void *print_slices(void *context) {
    Listing *listing = context;
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(pattern_free);
    Printer printer = {listing, patterns, g_malloc(KB), .capacity = KB};
    do printer.slice = listing->next_printed++;
    while (print_slice(&printer, listing->model->heap.spaces[listing->space].objects));
    g_free(printer.buffer);
    return NULL;
}

void json_write_objects(FILE *file, const Model *model, const Reaches *reaches, SpaceId space) {
    Listing listing = {file,
                       model,
                       reaches,
                       space,
                       collector_texts(model)->counts_references,
                       model_has_colours(model),
                       .is_old = model_space_role(&model->heap, space) == ROLE_OLD};
    g_mutex_init(&listing.lock);
    g_cond_init(&listing.changed);
    fputc('[', file);
    bool is_large = model->heap.spaces[space].objects->len > OBJECTS_PER_SLICE;
    Task *helper = is_large ? task_start("json", print_slices, &listing) : NULL;
    print_slices(&listing);
    if (helper) task_join(helper);
    fputc(']', file);
    g_cond_clear(&listing.changed);
    g_mutex_clear(&listing.lock);
}

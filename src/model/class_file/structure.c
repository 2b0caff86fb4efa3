#include "model/class_file/structure.h"

#include "classfile/bytecode.h"
#include "classfile/modified_utf8.h"

#define MAGIC 0xCAFEBABEU

enum {
    DEEPEST = 60, /* annotations can nest without end */
    SHORT_FRAMES = 64,
    LONG_FRAMES = 128,
};

/* ---- Looking up ---- */

const ClassItem *item_parent(const Structure *structure, const ClassItem *item) {
    return item->depth ? structure_item(structure, item->parent) : NULL;
}

const ClassItem *item_next_part(const Structure *structure, const ClassItem *item, const ClassItem *part) {
    uint32_t next = part ? part->end : structure_index(structure, item) + 1;
    return next < item->end ? structure_item(structure, next) : NULL;
}

const ClassItem *item_part(const Structure *structure, const ClassItem *item, const char *name) {
    const ClassItem *part = NULL;
    while (item && (part = item_next_part(structure, item, part)) && !g_str_equal(part->format->name, name)) {
    }
    return part;
}

const ClassItem *item_row(const Structure *structure, const ClassItem *table, uint64_t ordinal) {
    const ClassItem *row = NULL;
    while (table && (row = item_next_part(structure, table, row)) && row->ordinal != ordinal) {
    }
    return row;
}

const ClassItem *item_enclosing(const Structure *structure, const ClassItem *item, ItemForm form) {
    while (item && item->format->form != form) item = item_parent(structure, item);
    return item;
}

/* The last item that starts there or before has no part that does, and nothing empty can cover a byte. */
const ClassItem *structure_leaf_at(const Structure *structure, uint32_t offset) {
    if (offset >= structure->bytes.size) return NULL;
    uint32_t low = 0, high = structure->items->len;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(structure_item(structure, middle)->offset <= offset ? &low : &high) = middle;
    }
    return structure_item(structure, low);
}

const ClassItem *structure_constant(const Structure *structure, uint64_t index) {
    uint32_t found =
        index < structure->constants->len ? g_array_index(structure->constants, uint32_t, index) : 0;
    return found ? structure_item(structure, found) : NULL;
}

const ClassItem *item_code(const Structure *structure, const ClassItem *item) {
    const ClassItem *member = item_enclosing(structure, item, FORM_MEMBER);
    const ClassItem *attributes = item_part(structure, member, "attributes"), *code = NULL;
    for (const ClassItem *row = NULL;
         attributes && !code && (row = item_next_part(structure, attributes, row));)
        code = item_part(structure, row, "code");
    return code;
}

const ClassItem *code_instruction_at(const Structure *structure, const ClassItem *code, int64_t pc) {
    if (!code || pc < 0 || pc >= code->size) return NULL;
    const ClassItem *instruction = item_enclosing(
        structure, structure_leaf_at(structure, code->offset + (uint32_t)pc), FORM_INSTRUCTION);
    return instruction && instruction->ordinal == pc ? instruction : NULL;
}

uint64_t item_number(const Structure *structure, const ClassItem *item) {
    uint64_t number = 0;
    for (uint32_t i = 0; i < item->format->size; i++)
        number = number << 8 | structure->bytes.data[item->offset + i];
    return number;
}

int64_t item_signed(const Structure *structure, const ClassItem *item) {
    uint64_t sign = UINT64_C(1) << (8 * item->format->size - 1);
    return (int64_t)((item_number(structure, item) ^ sign) - sign);
}

int64_t item_target_pc(const Structure *structure, const ClassItem *item) {
    if (item->format->form == FORM_FRAME) return item->ordinal;
    if (item->format->form == FORM_PC) return (int64_t)item_number(structure, item);
    return item_enclosing(structure, item, FORM_INSTRUCTION)->ordinal + item_signed(structure, item);
}

const Variant *item_variant(const Structure *structure, const ClassItem *item) {
    const ClassItem *tag = item->format->form == FORM_TAG ? item : item_next_part(structure, item, NULL);
    return tag && tag->format->form == FORM_TAG ? variant_of(tag->format, item_number(structure, tag)) : NULL;
}

static const ClassItem *entry_named_by(const Structure *structure, const ClassItem *index) {
    const ClassItem *entry = structure_constant(structure, item_number(structure, index));
    const Variant *kind = entry ? item_variant(structure, entry) : NULL;
    return kind && index->format->tags & 1U << kind->first ? entry : NULL;
}

const ClassItem *item_link(const Structure *structure, const ClassItem *item) {
    switch (item->format->form) {
    case FORM_CONSTANT: return entry_named_by(structure, item);
    case FORM_BOOTSTRAP:
        return structure->bootstraps ? item_row(structure, structure_item(structure, structure->bootstraps),
                                                item_number(structure, item))
                                     : NULL;
    case FORM_PC:
    case FORM_BRANCH:
    case FORM_FRAME:
        return code_instruction_at(structure, item_code(structure, item), item_target_pc(structure, item));
    default: return NULL;
    }
}

static Bytes bytes_of(const Structure *structure, const ClassItem *item) {
    return (Bytes){structure->bytes.data + item->offset, item->size};
}

char *item_text(const Structure *structure, const ClassItem *item) {
    Bytes bytes = bytes_of(structure, item);
    if (!modified_utf8_is_valid(bytes))
        return g_utf8_make_valid((const char *)bytes.data, (gssize)bytes.size);
    g_autofree char *text = g_strndup((const char *)bytes.data, bytes.size);
    return modified_utf8_to_utf8(text);
}

char *attribute_name(const Structure *structure, const ClassItem *attribute) {
    const ClassItem *index = attribute + 1;
    bool has_index = structure_index(structure, index) < attribute->end;
    const ClassItem *text = has_index ? item_part(structure, item_link(structure, index), "bytes") : NULL;
    return text ? item_text(structure, text) : g_strdup("");
}

/* A range may end with the code. */
static bool is_end_of_code(const Structure *structure, const ClassItem *pc) {
    const ClassItem *code = item_code(structure, pc);
    return code && code->size == item_number(structure, pc);
}

bool item_is_wrong(const Structure *structure, const ClassItem *item) {
    switch (item->format->form) {
    case FORM_MAGIC: return item_number(structure, item) != MAGIC;
    case FORM_TAG: return !item_variant(structure, item);
    case FORM_TEXT: return !modified_utf8_is_valid(bytes_of(structure, item));
    case FORM_UNREADABLE: return true;
    case FORM_PC: return !item_link(structure, item) && !is_end_of_code(structure, item);
    case FORM_CONSTANT:
        return !item_link(structure, item) &&
               (item_number(structure, item) || !(item->format->tags & TAG_BIT(UNUSED)));
    case FORM_BOOTSTRAP:
    case FORM_BRANCH:
    case FORM_FRAME: return !item_link(structure, item);
    default: return false;
    }
}

/* ---- Reading ---- */

typedef struct {
    Structure *structure;
    uint32_t at, limit;
    uint32_t open;  /* the item whose parts are being read */
    uint64_t count; /* the last number */
    bool is_stuck;  /* until the end of the attribute */
} Walk;

static ClassItem *edit(const Walk *walk, uint32_t index) {
    return &g_array_index(walk->structure->items, ClassItem, index);
}

static uint32_t begin(Walk *walk, const ItemFormat *format, uint32_t ordinal) {
    GArray *items = walk->structure->items;
    ClassItem item = {format,
                      walk->at,
                      0,
                      walk->open,
                      UINT32_MAX,
                      ordinal,
                      items->len ? edit(walk, walk->open)->depth + 1 : 0};
    g_array_append_val(items, item);
    return walk->open = items->len - 1;
}

static void end(Walk *walk) {
    ClassItem *item = edit(walk, walk->open);
    item->size = walk->at - item->offset;
    item->end = walk->structure->items->len;
    walk->open = item->parent;
}

static void add_leaf(Walk *walk, const ItemFormat *format, uint32_t ordinal, uint32_t size) {
    begin(walk, format, ordinal);
    walk->at += size;
    end(walk);
}

static void give_up(Walk *walk) {
    add_leaf(walk, &unreadable_format, 0, walk->limit - walk->at);
    walk->is_stuck = true;
}

static void read_item(Walk *walk, const ItemFormat *format, uint32_t ordinal);

static void read_items(Walk *walk, const ItemFormat *formats) {
    for (const ItemFormat *format = formats; format && format->name && !walk->is_stuck; format++)
        read_item(walk, format, 0);
}

static void read_leaf(Walk *walk, const ItemFormat *format, uint32_t ordinal) {
    uint64_t size = format->size ? format->size : walk->count;
    if (size > walk->limit - walk->at) {
        give_up(walk);
        return;
    }
    add_leaf(walk, format, ordinal, (uint32_t)size);
    walk->count = item_number(walk->structure, edit(walk, walk->structure->items->len - 1));
    if (format->form != FORM_TAG) return;
    const Variant *variant = variant_of(format, walk->count);
    if (variant)
        read_items(walk, variant->items);
    else
        give_up(walk);
}

/* Reads what has a length of its own, so that a fault inside spoils nothing after it. */
static void read_within(Walk *walk, void (*read)(Walk *walk)) {
    uint32_t limit = walk->limit;
    if (walk->count > limit - walk->at) {
        give_up(walk);
        return;
    }
    walk->limit = walk->at + (uint32_t)walk->count;
    read(walk);
    if (walk->at < walk->limit) give_up(walk);
    walk->limit = limit;
    walk->is_stuck = false;
}

static void read_attribute_body(Walk *walk) {
    g_autofree char *name = attribute_name(walk->structure, edit(walk, walk->open));
    if (g_str_equal(name, "BootstrapMethods") && walk->limit - walk->at >= 2)
        walk->structure->bootstraps = walk->structure->items->len + 1; /* after the count */
    read_items(walk, attribute_format(name)->items);
}

static void read_instructions(Walk *walk) {
    Code code = {.bytes = {walk->structure->bytes.data + walk->at, walk->limit - walk->at}};
    Bytecode instruction;
    for (uint32_t pc = 0; !walk->is_stuck && bytecode_read(&code, pc, &instruction);
         pc += instruction.length) {
        begin(walk, &instruction_format, pc);
        for (int i = 0; i <= instruction.is_wide; i++) read_item(walk, &opcode_format, 0);
        const ItemFormat *format = operand_formats(instruction.opcode, instruction.is_wide);
        for (; format && format->name && !walk->is_stuck; format++) {
            walk->count = format->form == FORM_TABLE ? instruction.case_count : 3 - pc % 4;
            read_item(walk, format, 0);
        }
        end(walk);
    }
}

static void read_pool(Walk *walk, const ItemFormat *entry) {
    GArray *constants = walk->structure->constants;
    uint32_t count = (uint32_t)walk->count;
    g_array_set_size(constants, count);
    for (uint32_t i = 1; i < count && !walk->is_stuck; i++) {
        uint32_t index = walk->structure->items->len;
        read_item(walk, entry, i);
        if (walk->is_stuck) break;
        g_array_index(constants, uint32_t, i) = index;
        ConstantTag tag = item_variant(walk->structure, edit(walk, index))->first;
        i += tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE;
    }
}

/* A frame says only how far it lies from the one before. */
static uint32_t distance_of_frame(const Structure *structure, const ClassItem *frame) {
    uint64_t type = item_number(structure, frame + 1);
    return (uint32_t)(type < LONG_FRAMES ? type % SHORT_FRAMES : item_number(structure, frame + 2));
}

static void read_rows(Walk *walk, const ItemFormat *row) {
    uint32_t next_pc = 0;
    for (uint64_t i = 0, count = walk->count; i < count && !walk->is_stuck; i++) {
        uint32_t index = walk->structure->items->len;
        read_item(walk, row, (uint32_t)i);
        if (row->form != FORM_FRAME || walk->is_stuck) continue;
        ClassItem *frame = edit(walk, index);
        frame->ordinal = next_pc + distance_of_frame(walk->structure, frame);
        next_pc = frame->ordinal + 1;
    }
}

static void read_item(Walk *walk, const ItemFormat *format, uint32_t ordinal) {
    if (!form_has_parts(format->form)) {
        read_leaf(walk, format, ordinal);
        return;
    }
    if (edit(walk, begin(walk, format, ordinal))->depth >= DEEPEST)
        give_up(walk);
    else if (format->form == FORM_POOL)
        read_pool(walk, format->items);
    else if (format->form == FORM_TABLE)
        read_rows(walk, format->items);
    else if (format->form == FORM_CODE)
        read_within(walk, read_instructions);
    else
        read_items(walk, format->items);
    if (format->form == FORM_ATTRIBUTE && !walk->is_stuck) read_within(walk, read_attribute_body);
    end(walk);
}

Structure structure_read(Bytes bytes) {
    Structure structure = {bytes, g_array_new(false, false, sizeof(ClassItem)),
                           g_array_new(false, true, sizeof(uint32_t)), 0};
    Walk walk = {&structure, .limit = (uint32_t)bytes.size};
    begin(&walk, &class_file_format, 0);
    read_items(&walk, class_file_format.items);
    if (walk.at < walk.limit) give_up(&walk);
    end(&walk);
    return structure;
}

void structure_clear(Structure *structure) {
    g_clear_pointer(&structure->items, g_array_unref);
    g_clear_pointer(&structure->constants, g_array_unref);
}

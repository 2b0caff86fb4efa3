#include "model/class_file/meaning.h"

#include "classfile/descriptor.h"
#include "model/code/glossary.h"
#include "model/state/spelling.h"

enum {
    LONGEST_MEANING = 300, /* bytes */
    VERSION_OF_JAVA_0 = 44,
    FIRST_WITHOUT_DOT = 5, /* Java 5 followed Java 1.4 */
};

typedef struct {
    const Structure *structure;
    GString *text;
    size_t limit;
} Writer;

static Opcode opcode_of(const Structure *structure, const ClassItem *instruction) {
    Opcode first = (Opcode)item_number(structure, instruction + 1);
    return first == OP_wide ? (Opcode)item_number(structure, instruction + 2) : first;
}

static bool is_row(const Structure *structure, const ClassItem *item) {
    return item->depth && item_parent(structure, item)->format->form >= FORM_TABLE &&
           item->format != &unreadable_format;
}

char *item_title(const Structure *structure, const ClassItem *item) {
    const Variant *variant = item_variant(structure, item);
    switch (item->format->form) {
    case FORM_ENTRY: return g_strdup_printf("#%u %s", item->ordinal, variant ? variant->name : "?");
    case FORM_ATTRIBUTE: {
        g_autofree char *name = attribute_name(structure, item);
        return g_strdup(*name ? name : item->format->name);
    }
    case FORM_FRAME: return g_strdup_printf("pc %u", item->ordinal);
    case FORM_INSTRUCTION:
        return g_strdup_printf("%u: %s%s", item->ordinal,
                               item_number(structure, item + 1) == OP_wide ? "wide " : "",
                               opcode_info[opcode_of(structure, item)].name);
    default:
        return is_row(structure, item) ? g_strdup_printf("[%u]", item->ordinal)
                                       : g_strdup(item->format->name);
    }
}

char *item_value(const Structure *structure, const ClassItem *item) {
    uint64_t number = item_number(structure, item);
    switch (item->format->form) {
    case FORM_SIGNED: return g_strdup_printf("%" PRId64, item_signed(structure, item));
    case FORM_BRANCH: return g_strdup_printf("%+" PRId64, item_signed(structure, item));
    case FORM_CONSTANT: return g_strdup_printf("#%" PRIu64, number);
    case FORM_MAGIC:
    case FORM_FLAGS:
    case FORM_REAL:
    case FORM_OPCODE: return g_strdup_printf("0x%0*" PRIx64, 2 * item->format->size, number);
    default: return item->format->size ? g_strdup_printf("%" PRIu64, number) : g_strdup("");
    }
}

/* ---- Meanings ---- */

static void write_meaning(Writer *writer, const ClassItem *item);

static void write_and_free(Writer *writer, char *text) {
    g_string_append(writer->text, text);
    g_free(text);
}

static void write_flags(Writer *writer, const FlagName *names, uint64_t flags) {
    const char *joint = "";
    for (; names->name; names++) {
        if (!(flags & names->bit)) continue;
        g_string_append_printf(writer->text, "%s%s", joint, names->name);
        joint = ", ";
    }
}

static bool is_count(const Structure *structure, const ClassItem *part) {
    const ClassItem *next = item_next_part(structure, item_parent(structure, part), part);
    return next && part->format->form == FORM_NUMBER &&
           (next->format->form >= FORM_TABLE || next->format->form == FORM_TEXT ||
            next->format->form == FORM_BYTES);
}

/* In a summary, a bare number needs its name. */
static void write_part(Writer *writer, const ClassItem *part, bool names_numbers) {
    ItemForm form = part->format->form;
    if (form == FORM_NUMBER || form == FORM_SIGNED || form == FORM_PC || form == FORM_BOOTSTRAP) {
        if (names_numbers) g_string_append_printf(writer->text, "%s ", part->format->name);
        if (form == FORM_BOOTSTRAP) g_string_append_c(writer->text, '#');
        write_and_free(writer, item_value(writer->structure, part));
    } else {
        write_meaning(writer, part);
    }
}

/* All the parts that say something, but the first `skipped`. */
static void write_parts(Writer *writer, const ClassItem *item, size_t skipped, const char *joint) {
    GString *text = writer->text;
    ItemForm form = item->format->form;
    size_t start = text->len, index = 0;
    for (const ClassItem *part = NULL;
         text->len < writer->limit && (part = item_next_part(writer->structure, item, part));) {
        if (index++ < skipped || is_count(writer->structure, part) || g_str_equal(part->format->name, "0"))
            continue;
        size_t before = text->len;
        if (before > start) g_string_append(text, joint ? joint : ", ");
        size_t after_joint = text->len;
        write_part(writer, part, form != FORM_ENTRY && form != FORM_INSTRUCTION && form != FORM_TABLE);
        if (text->len == after_joint) g_string_truncate(text, before);
    }
}

static char *meaning_of_part(const Structure *structure, const ClassItem *item, const char *name) {
    const ClassItem *part = item_part(structure, item, name);
    return part ? item_meaning(structure, part, true) : g_strdup("");
}

/* As in the source: "main(String[])", "int count". */
static void write_member(Writer *writer, const ClassItem *member) {
    g_autofree char *name = meaning_of_part(writer->structure, member, "name_index");
    g_autofree char *descriptor = meaning_of_part(writer->structure, member, "descriptor_index");
    if (descriptor_is_field(descriptor)) {
        descriptor_append_type(writer->text, descriptor, false);
        g_string_append_c(writer->text, ' ');
    }
    g_string_append(writer->text, name);
    if (!descriptor_is_method(descriptor)) return;
    descriptor_append_parameters(g_string_append_c(writer->text, '('), descriptor, false);
    g_string_append_c(writer->text, ')');
}

static void write_table(Writer *writer, const ClassItem *table) {
    const Structure *structure = writer->structure;
    const ClassItem *row = item_next_part(structure, table, NULL);
    ItemForm form = row ? row->format->form : FORM_GROUP;
    if (form == FORM_ENTRY || form == FORM_INSTRUCTION || form == FORM_FRAME) return;
    if (form != FORM_ATTRIBUTE) write_parts(writer, table, 0, form == FORM_GROUP ? "; " : NULL);
    for (; row && form == FORM_ATTRIBUTE && writer->text->len < writer->limit;
         row = item_next_part(structure, table, row)) {
        if (row->ordinal) g_string_append(writer->text, ", ");
        write_and_free(writer, item_title(structure, row));
    }
}

static void write_version(Writer *writer, uint64_t major) {
    int java = (int)major - VERSION_OF_JAVA_0;
    if (java > 0)
        g_string_append_printf(writer->text, "Java %s%d", java < FIRST_WITHOUT_DOT ? "1." : "", java);
}

static void write_meaning(Writer *writer, const ClassItem *item) {
    const Structure *structure = writer->structure;
    const Variant *variant = item_variant(structure, item);
    uint64_t number = item_number(structure, item);
    ItemForm form = item->format->form;
    if (writer->text->len >= writer->limit) return;
    if (form != FORM_TEXT && form != FORM_FRAME && item_is_wrong(structure, item)) {
        g_string_append_c(writer->text, '?');
        return;
    }
    switch (form) {
    case FORM_REAL:
        write_and_free(writer, spell_value(value_of_constant(&(Constant){
                                   item->size == 4 ? CONSTANT_FLOAT : CONSTANT_DOUBLE, .bits = number})));
        break;
    case FORM_VERSION: write_version(writer, number); break;
    case FORM_FLAGS: write_flags(writer, item->format->flags, number); break;
    case FORM_TAG: g_string_append(writer->text, variant->name); break;
    case FORM_CONSTANT:
    case FORM_BOOTSTRAP:
        if (item_link(structure, item)) write_meaning(writer, item_link(structure, item));
        break;
    case FORM_BRANCH:
        g_string_append_printf(writer->text, "%" PRId64, item_target_pc(structure, item));
        break;
    case FORM_OPCODE: g_string_append(writer->text, opcode_info[number].name); break;
    case FORM_TEXT: write_and_free(writer, item_text(structure, item)); break;
    case FORM_ENTRY: write_parts(writer, item, 1, variant ? variant->joint : NULL); break;
    case FORM_ATTRIBUTE: write_parts(writer, item, 2, NULL); break;
    case FORM_INSTRUCTION:
        write_parts(writer, item, item_number(structure, item + 1) == OP_wide ? 2 : 1, NULL);
        break;
    case FORM_GROUP:
    case FORM_FRAME: write_parts(writer, item, 0, variant ? variant->joint : NULL); break;
    case FORM_MEMBER: write_member(writer, item); break;
    case FORM_TABLE: write_table(writer, item); break;
    default: break;
    }
}

char *item_meaning(const Structure *structure, const ClassItem *item, bool whole) {
    Writer writer = {structure, g_string_new(NULL), whole ? UINT16_MAX : LONGEST_MEANING};
    write_meaning(&writer, item);
    GString *text = writer.text;
    if (!whole && text->len >= LONGEST_MEANING) {
        g_string_truncate(
            text, (size_t)(g_utf8_find_prev_char(text->str, text->str + LONGEST_MEANING) - text->str));
        g_string_append(text, "…");
    }
    return g_string_free(text, false);
}

/* ---- Sentences ---- */

/* One that has none is explained by what it is a part of. */
static const char *help_for(const Structure *structure, const ClassItem *item) {
    const ItemFormat *format = item->format;
    if (format->help) return _(format->help);
    if (format->form == FORM_OPCODE) return glossary_opcode((Opcode)item_number(structure, item));
    if (format->form == FORM_INSTRUCTION) return glossary_opcode(opcode_of(structure, item));
    if (format->form == FORM_ENTRY && item_variant(structure, item))
        return glossary_constant(item_variant(structure, item)->first);
    if (format->form != FORM_ATTRIBUTE) return help_for(structure, item_parent(structure, item));
    g_autofree char *name = attribute_name(structure, item);
    return _(attribute_format(name)->help);
}

static char *tell_character(const Structure *structure, const ClassItem *text, uint32_t offset) {
    const uint8_t *bytes = structure->bytes.data;
    uint32_t start = offset;
    while (start > text->offset && (bytes[start] & 0xc0) == 0x80) start--;
    gunichar character =
        g_utf8_get_char_validated((const char *)bytes + start, text->offset + text->size - start);
    char letter[8] = {0};
    if (character > 0x10ffff || !g_unichar_isprint(character)) return g_strdup("");
    int size = g_unichar_to_utf8(character, letter);
    return size == 1 ? g_strdup_printf(_("This byte is the character “%s”."), letter)
                     : g_strdup_printf(_("This is byte %u of the %d of the character “%s”."),
                                       offset - start + 1, size, letter);
}

static char *tell_fault(const Structure *structure, const ClassItem *item) {
    g_autofree char *value = item_value(structure, item);
    switch (item->format->form) {
    case FORM_MAGIC: return g_strdup_printf(_("It is %s, and must be 0xcafebabe."), value);
    case FORM_TAG: return g_strdup_printf(_("%s stands for nothing here."), value);
    case FORM_TEXT: return g_strdup(_("These bytes are no valid text."));
    case FORM_UNREADABLE: return g_strdup(item->size ? "" : _("Something is missing here."));
    case FORM_BOOTSTRAP: return g_strdup_printf(_("There is no row %s."), value);
    case FORM_CONSTANT: {
        const ClassItem *entry = structure_constant(structure, item_number(structure, item));
        return entry ? g_strdup_printf(_("%s is an entry of the kind %s, which does not fit here."), value,
                                       item_variant(structure, entry)->name)
                     : g_strdup_printf(_("The constant pool has no entry %s."), value);
    }
    default:
        return g_strdup_printf(_("No instruction begins at pc %d."), (int)item_target_pc(structure, item));
    }
}

static char *tell_value(const Structure *structure, const ClassItem *item, uint32_t offset) {
    ItemForm form = item->format->form;
    if (item_is_wrong(structure, item)) return tell_fault(structure, item);
    if (form == FORM_TEXT && item_covers(item, offset)) return tell_character(structure, item, offset);
    g_autofree char *value = item_value(structure, item), *meaning = item_meaning(structure, item, false);
    if (!*value)
        return g_strdup_printf(ngettext("It takes %u byte.", "It takes %u bytes.", item->size), item->size);
    if (form == FORM_BRANCH)
        return g_strdup_printf(_("Here it is %s, which leads to pc %s."), value, meaning);
    return *meaning ? g_strdup_printf(_("Here it is %s: %s."), value, meaning)
                    : g_strdup_printf(_("Here it is %s."), value);
}

char *item_sentence(const Structure *structure, const ClassItem *item, uint32_t offset) {
    GString *text = g_string_new(help_for(structure, item));
    g_autofree char *value = tell_value(structure, item, offset);
    if (*value) spell_sentence(text, value);
    return g_string_free(text, false);
}

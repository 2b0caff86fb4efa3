/* Class files as the VM checks them and the window lists them, and the image that holds the JDK's. */
#include "classfile/flow.h"
#include "classfile/verify/format.h"
#include "classfile/verify/verifier.h"
#include "fuzz/fuzz.h"
#include "model/class_file/inspection.h"
#include "model/class_file/meaning.h"
#include "model/code/listing.h"
#include "vm/loading/jimage.h"

/* There are no other classes, so the names decide. Most answers let the verifier go on. */
static Answer is_assignable(G_GNUC_UNUSED void *context, const char *name, const char *target) {
    return (g_str_hash(name) ^ g_str_hash(target)) % 16 ? ANSWER_YES : ANSWER_NO;
}

static Answer is_foreign_protected(G_GNUC_UNUSED void *context, MemberRef member) {
    return g_str_hash(member.name) % 16 ? ANSWER_NO : ANSWER_YES;
}

/* A class is shown as soon as it is loaded, before it has been verified. */
static void list_code(const ClassFile *file, const Code *code) {
    g_autoptr(GArray) pcs = listing_pcs(code);
    for (uint32_t i = 0; i < pcs->len; i++) {
        ListingLine line = listing_line(file, code, g_array_index(pcs, uint32_t, i));
        fuzz_check_text(line.mnemonic);
        listing_line_clear(&line);
    }
}

static void verify(const ClassFile *file, const Member *method, Hierarchy *hierarchy) {
    g_auto(Arena) arena = {0};
    g_auto(Error) error = {0};
    bool is_sound = verify_code_tables(file, method, &error) && flow_analyse(file, method, &arena, &error) &&
                    verify_method(file, method, hierarchy, &arena, &error);
    g_assert(is_sound || error.message);
}

static const ClassFile *find_nothing(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *name) {
    return NULL;
}

/* The inspector shows any bytes. */
static void inspect(Bytes input) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(input.data, input.size);
    g_autoptr(Inspection) inspection = inspection_new(bytes, (ClassFinder){.find = find_nothing});
    const Structure *structure = &inspection->structure;
    for (uint32_t i = 1; i < structure->items->len; i += 1 + structure->items->len / 200) {
        const ClassItem *item = structure_item(structure, i);
        g_autofree char *title = item_title(structure, item),
                        *sentence = item_sentence(structure, item, item->offset);
        g_assert(g_utf8_validate(title, -1, NULL) && g_utf8_validate(sentence, -1, NULL));
    }
    int method = inspection_likely_method(inspection);
    if (method >= 0) inspection_verify(inspection, method, UINT32_MAX);
}

void fuzz_class_file(Bytes input) {
    if (input.size > 0 && input.size <= LARGEST_STRUCTURE) inspect(input);
    g_auto(Arena) arena = {0};
    g_auto(Error) error = {0};
    const ClassFile *file = classfile_parse(input, &arena, &error);
    if (!file || !verify_format(file, &error)) {
        g_assert(error.message);
        return;
    }
    for (uint16_t index = 0; index < file->constant_count; index++) {
        g_autofree char *text = listing_constant_text(file, index);
        g_assert(g_utf8_validate(text, -1, NULL));
    }
    Hierarchy hierarchy = {.is_assignable = is_assignable, .is_foreign_protected = is_foreign_protected};
    for (const Member *method = file->methods; method < file->methods + file->method_count; method++) {
        if (!method->code) continue;
        list_code(file, method->code);
        verify(file, method, &hierarchy);
    }
}

void fuzz_image(Bytes input) {
    static const char *const names[] = {"java/lang/Object", "java/lang/String", "java/lang/Missing", ""};
    g_auto(Error) error = {0};
    Jimage *image = jimage_open(fuzz_file(input), &error);
    if (!image) fuzz_check_text(error.message);
    for (size_t i = 0; image && i < G_N_ELEMENTS(names); i++) {
        Bytes found = jimage_find_class(image, "java.base", names[i]),
              whole = constant_file_bytes(jimage_file(image));
        g_assert(!found.data ||
                 (found.data >= whole.data && found.size <= (size_t)(whole.data + whole.size - found.data)));
    }
    jimage_close(image);
}

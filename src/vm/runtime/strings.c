#include "vm/runtime/strings.h"

#include "classfile/modified_utf8.h"
#include "vm/heap/allocate.h"

/* A String takes one byte a character if it can, unless -XX:-CompactStrings is given. */
enum { CODER_LATIN1, CODER_UTF16 };

static Ref string_from_units(Thread *thread, const uint16_t *units, size_t count) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    uint8_t *latin1 = scope_keep(thread, g_malloc(count));
    bool is_latin1 = vm->options.has_compact_strings;
    for (size_t i = 0; i < count; i++) {
        latin1[i] = (uint8_t)units[i];
        is_latin1 &= units[i] <= UINT8_MAX;
    }
    Handle string = handle_new(thread, instance_new(thread, vm->known.string));
    Ref value = *string ? byte_array_new(thread, is_latin1 ? (Bytes){latin1, count}
                                                           : (Bytes){(const uint8_t *)units, 2 * count})
                        : 0;
    if (!value) return 0;
    object_set_ref(vm, *string, vm->known.string_value, value);
    object_store(vm, *string, vm->known.string_coder, 'B', slot_int(is_latin1 ? CODER_LATIN1 : CODER_UTF16));
    return *string;
}

Ref string_new(Thread *thread, const char *text) {
    OPEN_SCOPE(thread);
    size_t count;
    const uint16_t *units = scope_keep(thread, modified_utf8_decode(text, &count));
    return string_from_units(thread, units, count);
}

Ref string_literal(Thread *thread, const char *text) {
    OPEN_SCOPE(thread);
    size_t count;
    const uint16_t *units = scope_keep(thread, modified_utf8_decode(text, &count));
    Ref string = string_pool_find(thread->vm, units, count);
    if (string) return string;
    string = string_from_units(thread, units, count);
    return string ? string_pool_intern(thread->vm, string) : 0;
}

Ref string_from_outside(Thread *thread, const char *text) {
    OPEN_SCOPE(thread);
    glong count;
    const char *valid = scope_keep(thread, g_utf8_make_valid(text, -1));
    const uint16_t *units = scope_keep(thread, g_utf8_to_utf16(valid, -1, NULL, &count, NULL));
    return string_from_units(thread, units, (size_t)count);
}

Ref string_array_from_outside(Thread *thread, const char *const *texts, size_t count) {
    OPEN_SCOPE(thread);
    Handle array = handle_new(thread, array_of_new(thread, thread->vm->known.string, (int32_t)count));
    for (size_t i = 0; *array && i < count; i++) {
        if (!texts[i]) continue;
        Ref string = string_from_outside(thread, texts[i]);
        if (!string) return 0;
        array_set_ref(thread->vm, *array, (int32_t)i, string);
    }
    return *array;
}

uint16_t *string_units(const Vm *vm, Ref string, size_t *count) {
    Ref value = object_get_ref(vm, string, vm->known.string_value);
    uint8_t coder = *(uint8_t *)object_address(vm, string, vm->known.string_coder);
    *count = (size_t)array_length(vm, value) >> coder;
    uint16_t *units = g_new(uint16_t, *count + 1);
    const void *data = array_data(vm, value);
    for (size_t i = 0; i < *count; i++)
        units[i] = coder == CODER_UTF16 ? ((const uint16_t *)data)[i] : ((const uint8_t *)data)[i];
    return units;
}

static char *encode(Thread *thread, Ref string, char *(*encoder)(const uint16_t *units, size_t count)) {
    if (!string) return NULL;
    size_t count;
    g_autofree uint16_t *units = string_units(thread->vm, string, &count);
    return scope_keep(thread, encoder(units, count));
}

char *string_text(Thread *thread, Ref string) {
    return encode(thread, string, modified_utf8_encode);
}

char *string_for_outside(Thread *thread, Ref string) {
    return encode(thread, string, utf16_to_utf8);
}

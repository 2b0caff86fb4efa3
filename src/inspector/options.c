/* Does to a fresh inspection what the options say. */
#include "inspector/inspector.h"

static bool read_offset(const Inspection *inspection, const char *text, uint32_t *offset, Error *error) {
    bool is_hex = g_str_has_prefix(text, "0x");
    size_t size = inspection->structure.bytes.size;
    uint64_t number = 0;
    bool is_read =
        g_ascii_string_to_unsigned(text + (is_hex ? 2 : 0), is_hex ? 16 : 10, 0, size - 1, &number, NULL);
    *offset = (uint32_t)number;
    return is_read ||
           error_set_usage(
               error,
               _("'%s' is no offset in this file. Give a number from 0 to %zu, or 0x%zx in hexadecimal."),
               text, size - 1, size - 1);
}

static bool make_change(Inspection *inspection, const char *change, Error *error) {
    g_auto(GStrv) sides = g_strsplit(change, "=", 2);
    const char *digits = sides[0] && sides[1] ? sides[1] : "";
    size_t count = strlen(digits) / 2;
    uint32_t offset;
    if (!count || strspn(digits, "0123456789abcdefABCDEF") != 2 * count || digits[2 * count])
        return error_set_usage(
            error, _("--set needs an offset and bytes in hexadecimal, such as 0x1a4=2a, not '%s'."), change);
    if (!read_offset(inspection, sides[0], &offset, error)) return false;
    if (count > inspection->structure.bytes.size - offset)
        return error_set_usage(error, _("--set %s goes past the end of the file."), change);
    for (size_t i = 0; i < count; i++) {
        inspection_select_byte(inspection, offset + (uint32_t)i);
        inspection_change(inspection, (uint8_t)(g_ascii_xdigit_value(digits[2 * i]) << 4 |
                                                g_ascii_xdigit_value(digits[2 * i + 1])));
    }
    return true;
}

static bool start_verifier(Inspection *inspection, const char *place, Error *error) {
    const ClassFile *file = inspection->verdict.file;
    if (!file) return error_set(error, _("The parser refuses it with %s"), inspection->verdict.error);
    g_auto(GStrv) sides = g_strsplit(place, "@", 2);
    for (int i = 0; *sides && i < file->method_count; i++) {
        const Member *method = &file->methods[i];
        g_autofree char *whole = g_strconcat(method->name, method->descriptor, NULL);
        if (!method->code ||
            !(strchr(*sides, '(') ? g_str_has_prefix(whole, *sides) : g_str_equal(method->name, *sides)))
            continue;
        uint64_t pc;
        inspection_verify(inspection, i, g_strcmp0(sides[1], "end") == 0 ? UINT32_MAX : 0);
        return !sides[1] || g_str_equal(sides[1], "end") ||
               (g_ascii_string_to_unsigned(sides[1], 10, 0, UINT16_MAX, &pc, NULL) &&
                inspection_verify_at(inspection, i, (uint32_t)pc)) ||
               error_set_usage(error, _("The verifier never comes to %s."), place);
    }
    return error_set_usage(error, _("This class has no method '%s' with code."), place);
}

static bool apply(Inspection *inspection, const InspectorOptions *options, Error *error) {
    for (char **change = options->changes; change && *change; change++)
        if (!make_change(inspection, *change, error)) return false;
    uint32_t offset = inspection->offset;
    if (options->byte && !read_offset(inspection, options->byte, &offset, error)) return false;
    inspection_select_byte(inspection, offset);
    return !options->method || start_verifier(inspection, options->method, error);
}

Inspection *inspection_open(ClassSet *classes, const InspectorOptions *options, Error *error) {
    g_autoptr(GBytes) bytes =
        class_set_read(classes, options->class_name ? options->class_name : class_set_first(classes), error);
    g_autoptr(Inspection) inspection = bytes ? inspection_new(bytes, class_set_finder(classes)) : NULL;
    return inspection && apply(inspection, options, error) ? g_steal_pointer(&inspection) : NULL;
}

#include "classfile/modified_utf8.h"

#define REPLACEMENT_CHARACTER 0xFFFD

/* How many bytes the character that starts with `lead` has; 0 if none can start so. */
static size_t encoded_length(uint8_t lead) {
    if (lead < 0x80) return lead != 0;
    if ((lead & 0xE0) == 0xC0) return 2;
    return (lead & 0xF0) == 0xE0 ? 3 : 0;
}

bool modified_utf8_is_valid(Bytes bytes) {
    for (size_t at = 0; at < bytes.size;) {
        size_t length = encoded_length(bytes.data[at]);
        if (length == 0 || length > bytes.size - at) return false;
        for (at++; --length > 0; at++) {
            if ((bytes.data[at] & 0xC0) != 0x80) return false;
        }
    }
    return true;
}

uint16_t *modified_utf8_decode(const char *text, size_t *unit_count) {
    uint16_t *units = g_new(uint16_t, strlen(text) + 1);
    size_t count = 0;
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        size_t length = encoded_length(*at);
        uint32_t unit = length == 1 ? *at : *at & (0xFFU >> (length + 1));
        for (at++; length > 1 && *at; length--) unit = unit << 6 | (*at++ & 0x3FU);
        units[count++] = (uint16_t)unit;
    }
    *unit_count = count;
    return units;
}

char *modified_utf8_encode(const uint16_t *units, size_t unit_count) {
    GString *text = g_string_sized_new(unit_count);
    for (size_t i = 0; i < unit_count; i++) {
        if (units[i] == 0) {
            g_string_append(text, "\xC0\x80");
        } else {
            g_string_append_unichar(text, units[i]);
        }
    }
    return g_string_free(text, FALSE);
}

char *modified_utf8_to_utf8(const char *text) {
    size_t count;
    g_autofree uint16_t *units = modified_utf8_decode(text, &count);
    return utf16_to_utf8(units, count);
}

/* Unlike g_utf16_to_utf8, this accepts every Java string. */
char *utf16_to_utf8(const uint16_t *units, size_t unit_count) {
    GString *text = g_string_sized_new(unit_count);
    for (size_t i = 0; i < unit_count; i++) {
        gunichar point = units[i];
        bool starts_pair =
            (point & 0xFC00) == 0xD800 && i + 1 < unit_count && (units[i + 1] & 0xFC00) == 0xDC00;
        if (starts_pair) point = 0x10000 + ((point & 0x3FF) << 10 | (units[++i] & 0x3FFU));
        g_string_append_unichar(text, point && g_unichar_validate(point) ? point : REPLACEMENT_CHARACTER);
    }
    return g_string_free(text, FALSE);
}

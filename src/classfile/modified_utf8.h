/* The JVM's encoding of text (JVMS 4.4.7): NUL takes two bytes, and each half of a surrogate pair three. */
#pragma once

#include "base/common.h"

bool modified_utf8_is_valid(Bytes bytes);

/* Each result is freed with g_free. */
uint16_t *modified_utf8_decode(const char *text, size_t *unit_count);
char *modified_utf8_encode(const uint16_t *units, size_t unit_count);

/* Standard UTF-8, for people to read. NUL and a lone surrogate become U+FFFD. */
char *modified_utf8_to_utf8(const char *text);
char *utf16_to_utf8(const uint16_t *units, size_t unit_count);

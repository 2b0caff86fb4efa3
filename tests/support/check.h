/* cmocka, with what it wants included before it, and a few conveniences. */
#pragma once

#include "base/common.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

/* Takes over `actual`. */
#define assert_text(actual, expected)         \
    do {                                      \
        g_autofree char *taken = (actual);    \
        assert_non_null(taken);               \
        assert_string_equal(taken, expected); \
    } while (0)

#define assert_contains(text, part)                                           \
    do {                                                                      \
        if (!strstr(text, part)) fail_msg("\"%s\" lacks \"%s\"", text, part); \
    } while (0)

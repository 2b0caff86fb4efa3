/* The C library's tables of encodings would be a tenth of the module, and the browser has its own. Nothing
 * here converts to anything but UTF-8, or in pieces. */
#include "platform/files.h"

#include <emscripten.h>
#include <iconv.h>

enum { UNKNOWN_ENCODING = -1, MALFORMED = -2 };

/* Gives the size of the result, which is written only if it fits. */
/* clang-format off */
EM_JS(int, decode_text, (const char *encoding, const char *text, size_t size, char *result, size_t room), {
    let decoder;
    try {
        decoder = new TextDecoder(UTF8ToString(encoding), {fatal: true, ignoreBOM: true});
        const bytes = new TextEncoder().encode(decoder.decode(HEAPU8.subarray(text, text + size)));
        if (bytes.length <= room) HEAPU8.set(bytes, result);
        return bytes.length;
    } catch {
        return decoder ? -2 : -1;
    }
})
/* clang-format on */

iconv_t iconv_open(const char *to, const char *from) {
    bool is_known = g_str_equal(to, "UTF-8") && decode_text(from, NULL, 0, NULL, 0) != UNKNOWN_ENCODING;
    return is_known ? g_strdup(from) : (iconv_t)(intptr_t)fail_with(EINVAL);
}

size_t iconv(iconv_t encoding, char **text, size_t *size, char **result, size_t *room) {
    if (!text || !*text) return 0;
    int written = decode_text(encoding, *text, *size, *result, *room);
    if (written == MALFORMED) return (size_t)fail_with(EILSEQ);
    if ((size_t)written > *room) return (size_t)fail_with(E2BIG);
    *text += *size;
    *size = 0;
    *result += written;
    *room -= (size_t)written;
    return 0;
}

int iconv_close(iconv_t encoding) {
    g_free(encoding);
    return 0;
}

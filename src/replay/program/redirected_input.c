#include "replay/program/redirected_input.h"

#include "platform/files.h"

#define PORTION (64 * KB)

struct RedirectedInput {
    int descriptor;
    bool is_file, is_drained;
    GString *text;
};

RedirectedInput *redirected_input_new(int descriptor) {
    struct stat status;
    if (!host_status(descriptor, &status) || !(S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode)))
        return NULL;
    RedirectedInput input = {descriptor, S_ISREG(status.st_mode), false, g_string_new(NULL)};
    return g_memdup2(&input, sizeof input);
}

void redirected_input_free(RedirectedInput *input) {
    g_string_free(input->text, true);
    g_free(input);
}

/* Launchers and editors start a program on a pipe that they close unused, which is no reason not to type. */
Bytes redirected_input_read(RedirectedInput *input, size_t offset, bool *has_ended) {
    GString *text = input->text;
    if (offset == text->len && !input->is_drained && can_read(input->descriptor, 0)) {
        g_string_set_size(text, offset + PORTION);
        int64_t count =
            HOST_CALL(CALL_READ, input->descriptor, .answer = text->str + offset, .room = PORTION);
        g_string_truncate(text, offset + (size_t)MAX(count, 0));
        input->is_drained = count <= 0;
    }
    *has_ended = offset == text->len && input->is_drained && (input->is_file || text->len > 0);
    return (Bytes){(const uint8_t *)text->str + offset, MIN(text->len - offset, PORTION)};
}

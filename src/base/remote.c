/* A call is its attachment, its arguments and a Trailer. An answer is the reply and the arguments. */
#include "base/remote.h"

/* ---- Messages ---- */

static const uint8_t *take(Message *message, size_t size) {
    assert(message->position + size <= message->bytes->len);
    message->position += size;
    return message->bytes->data + message->position - size;
}

void message_copy(Message *message, void *data, size_t size) {
    if (size == 0) return;
    if (message->is_read)
        memcpy(data, take(message, size), size);
    else
        g_byte_array_append(message->bytes, data, (guint)size);
}

guint message_copy_count(Message *message, guint count) {
    MESSAGE_COPY(message, count);
    return count;
}

void message_copy_bytes(Message *message, Bytes *bytes) {
    bytes->size = message_copy_count(message, (guint)bytes->size);
    if (message->is_read)
        bytes->data = take(message, bytes->size);
    else
        message_copy(message, (void *)bytes->data, bytes->size);
}

const char *message_copy_text(Message *message, const char *text) {
    Bytes bytes = {(const uint8_t *)text, text && !message->is_read ? strlen(text) + 1 : 0};
    message_copy_bytes(message, &bytes);
    return bytes.size ? (const char *)bytes.data : NULL;
}

static void take_from_end(Message *message, void *data, size_t size) {
    g_byte_array_set_size(message->bytes, message->bytes->len - (guint)size);
    if (size) memcpy(data, message->bytes->data + message->bytes->len, size);
}

static bool send_and_empty(ProcessLink link, Message *message) {
    bool is_sent = link_send(link, (Bytes){message->bytes->data, message->bytes->len});
    g_byte_array_set_size(message->bytes, 0);
    return is_sent;
}

static bool receive(ProcessLink link, Message *message) {
    message->position = 0;
    return link_receive(link, message->bytes);
}

/* ---- Calls ---- */

typedef struct {
    Procedure procedure;
    size_t size; /* of the arguments; 0 if it is only posted */
} Trailer;

void remote_init(Remote *remote, ProcessLink link) {
    *remote = (Remote){link, {.bytes = g_byte_array_new()}, {g_byte_array_new(), .is_read = true}};
}

static void send_call(Remote *remote, Trailer trailer, void *arguments) {
    message_copy(&remote->attachment, arguments, trailer.size);
    MESSAGE_COPY(&remote->attachment, trailer);
    if (!send_and_empty(remote->link, &remote->attachment)) process_exit_copy(remote->link);
}

void remote_call(Remote *remote, Procedure procedure, void *arguments, size_t size) {
    send_call(remote, (Trailer){procedure, size}, arguments);
    if (!receive(remote->link, &remote->reply)) process_exit_copy(remote->link);
    take_from_end(&remote->reply, arguments, size);
}

void remote_post(Remote *remote, Procedure procedure) {
    send_call(remote, (Trailer){procedure, 0}, NULL);
}

void remote_serve(ProcessLink link, void *context) {
    g_autoptr(GByteArray) incoming = g_byte_array_new(), outgoing = g_byte_array_new();
    Message call = {incoming, .is_read = true}, reply = {.bytes = outgoing};
    while (receive(link, &call)) {
        Trailer trailer;
        take_from_end(&call, &trailer, sizeof trailer);
        g_autofree void *arguments = g_malloc(trailer.size);
        take_from_end(&call, arguments, trailer.size);
        trailer.procedure(&(RemoteRequest){context, arguments, &call, &reply});
        message_copy(&reply, arguments, trailer.size);
        if (trailer.size) send_and_empty(link, &reply);
    }
}

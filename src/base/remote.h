/* Remote procedure calls, from a copy of this process to the original. Both have the same code at the same
 * addresses, and whatever existed before the fork: so a call names its procedure by a pointer, and its
 * arguments may point to such things. */
#pragma once

#include "base/common.h"
#include "platform/fork.h"

/* ---- Messages ---- */

/* One function serves both for writing a thing and for reading it, so the two cannot disagree. */
typedef struct Message {
    GByteArray *bytes;
    bool is_read;
    size_t position;
} Message;

void message_copy(Message *message, void *data, size_t size);
#define MESSAGE_COPY(message, value) message_copy(message, &(value), sizeof(value))

/* Gives the count as it was written. */
guint message_copy_count(Message *message, guint count);

/* What these two read points into the message. The text may be NULL. */
void message_copy_bytes(Message *message, Bytes *bytes);
const char *message_copy_text(Message *message, const char *text);

/* ---- Calls ---- */

typedef struct {
    void *context;   /* the server's */
    void *arguments; /* they go back to the caller as the procedure leaves them; NULL if it was only posted */
    Message *attachment, *reply;
} RemoteRequest;

/* Runs in the original. */
typedef void (*Procedure)(const RemoteRequest *request);

/* The caller's end. */
typedef struct Remote {
    ProcessLink link;
    Message attachment, reply;
} Remote;

void remote_init(Remote *remote, ProcessLink link);

/* Sends the attachment along, and empties it. Either ends this process if the original has gone. The second
 * does not wait for the procedure, and learns nothing from it. */
void remote_call(Remote *remote, Procedure procedure, void *arguments, size_t size);
void remote_post(Remote *remote, Procedure procedure);
#define REMOTE_CALL(remote, procedure, arguments) \
    remote_call(remote, procedure, &(arguments), sizeof(arguments))

/* Serves calls until the caller has gone. */
void remote_serve(ProcessLink link, void *context);

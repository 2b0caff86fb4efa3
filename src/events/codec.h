/* Events as few bytes, for the history and for recordings. An event is written as its difference from those
 * before it, so a run of events can be read only from its start. The bytes are the same on every machine. */
#pragma once

#include "events/hop.h"

typedef struct Encoder Encoder;
typedef struct Decoder Decoder;

Encoder *encoder_new(void);
void encoder_free(Encoder *encoder);
void encoder_add(Encoder *encoder, const Event *event);

enum { LONGEST_HOP = 50 }; /* in bytes, once it is encoded: five numbers */

/* The same as adding the two events of each hop. The frame and step before them must be in this run. Just
 * after that step, the first tells whether they are. */
bool encoder_can_add_hops(const Encoder *encoder);
void encoder_add_hops(Encoder *encoder, const Hop *hops, uint32_t count);

/* What has been added since the last reset. It lasts until the next call. */
Bytes encoder_bytes(const Encoder *encoder);

/* Starts a new run of events, which depends on nothing before it. */
void encoder_reset(Encoder *encoder);

typedef enum { DECODED_EVENT, DECODED_ALL, DECODED_DAMAGE } Decoded;

Decoder *decoder_new(void);
void decoder_free(Decoder *decoder);

/* Goes to the start of a run of events. */
void decoder_reset(Decoder *decoder);

/* `bytes` is the whole run each time; it may have moved and grown since the last call. The event's tail is
 * aligned to 8 bytes, and valid until the next call. */
Decoded decoder_next(Decoder *decoder, Bytes bytes, Event *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Encoder, encoder_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoder, decoder_free)

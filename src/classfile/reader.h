/* Reads big-endian numbers from bytes that may be cut short. Past the end it gives zeros and remembers that
 * it did, so a parser can check once, after a whole structure. */
#pragma once

#include "base/common.h"

typedef struct {
    Bytes rest;
    bool is_overrun;
} Reader;

static inline Bytes read_bytes(Reader *reader, size_t size) {
    if (size > reader->rest.size) {
        *reader = (Reader){.is_overrun = true};
        return (Bytes){0};
    }
    Bytes bytes = {reader->rest.data, size};
    if (size) reader->rest = (Bytes){bytes.data + size, reader->rest.size - size};
    return bytes;
}

static inline uint8_t read_u1(Reader *reader) {
    Bytes bytes = read_bytes(reader, 1);
    return bytes.size ? bytes.data[0] : 0;
}

static inline uint16_t read_u2(Reader *reader) {
    Bytes bytes = read_bytes(reader, 2);
    return bytes.size ? (uint16_t)(bytes.data[0] << 8 | bytes.data[1]) : 0;
}

static inline uint32_t read_u4(Reader *reader) {
    uint32_t high = read_u2(reader);
    return high << 16 | read_u2(reader);
}

#include "events/recording/format.h"

#include <zlib.h>

enum {
    WORD_COUNT = BLOCK_HEADER_SIZE / sizeof(uint32_t),
    CHECKED_SIZE = BLOCK_HEADER_SIZE - sizeof(uint32_t)
};

uint32_t recording_checksum(Bytes bytes) {
    return (uint32_t)crc32_z(0, bytes.data, bytes.size);
}

void block_header_write(const BlockHeader *header, uint8_t bytes[BLOCK_HEADER_SIZE]) {
    uint32_t words[WORD_COUNT] = {header->kind,       header->packed_size,    header->size,
                                  header->whole_size, (uint32_t)header->step, (uint32_t)(header->step >> 32),
                                  header->checksum};
    words[WORD_COUNT - 1] = recording_checksum((Bytes){(const uint8_t *)words, CHECKED_SIZE});
    memcpy(bytes, words, sizeof words);
}

bool block_header_read(const uint8_t bytes[BLOCK_HEADER_SIZE], BlockHeader *header) {
    uint32_t words[WORD_COUNT];
    memcpy(words, bytes, sizeof words);
    *header =
        (BlockHeader){words[0], words[1], words[2], words[3], (uint64_t)words[5] << 32 | words[4], words[6]};
    return words[WORD_COUNT - 1] == recording_checksum((Bytes){bytes, CHECKED_SIZE});
}

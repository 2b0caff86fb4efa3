#include "events/recording/format.h"

#include <cJSON.h>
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

/* ---- Description ---- */

void description_clear(Description *description) {
    g_free(description->title);
    g_free(description->flags);
    g_free(description->java_command);
}

Description description_copy(const Description *description) {
    Description copy = *description;
    copy.title = g_strdup(copy.title);
    copy.flags = g_strdup(copy.flags);
    copy.java_command = g_strdup(copy.java_command);
    return copy;
}

char *description_to_json(const Description *description) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "title", description->title);
    cJSON_AddStringToObject(json, "flags", description->flags);
    cJSON_AddStringToObject(json, "java_command", description->java_command);
    cJSON_AddBoolToObject(json, "scale_model", description->is_scale_model);
    cJSON_AddBoolToObject(json, "into_library", description->is_into_library);
    char *printed = cJSON_PrintUnformatted(json), *text = g_strdup(printed);
    cJSON_free(printed);
    cJSON_Delete(json);
    return text;
}

/* The command is meant to be pasted into a terminal, where a control character could run it unread. */
static char *one_line(const cJSON *json, const char *name) {
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, name));
    char *line = g_utf8_make_valid(value ? value : "", -1);
    for (char *letter = line; *letter; letter++) {
        if (g_ascii_iscntrl(*letter)) *letter = ' ';
    }
    return line;
}

bool description_from_json(Bytes text, Description *description) {
    cJSON *json = cJSON_ParseWithLength((const char *)text.data, text.size);
    bool is_object = cJSON_IsObject(json);
    if (is_object)
        *description =
            (Description){one_line(json, "title"), one_line(json, "flags"), one_line(json, "java_command"),
                          cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(json, "scale_model")),
                          cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(json, "into_library"))};
    cJSON_Delete(json);
    return is_object;
}

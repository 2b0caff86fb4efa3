/* A JSON file that a person has written, so every complaint about it names a line and a column. */
#pragma once

#include "base/error.h"

#include <cJSON.h>

typedef struct {
    char *path, *text;
    cJSON *root;
    GHashTable *places; /* by node, where it starts in the text; a member starts at its name */
} JsonFile;

MUST_CHECK JsonFile *json_file_read(const char *path, size_t most_bytes, Error *error);

/* The same for a text that is not in that file yet. */
MUST_CHECK JsonFile *json_file_parse(const char *path, const char *text, size_t most_bytes, Error *error);

void json_file_free(JsonFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonFile, json_file_free)

/* Puts "path:line:column: " before the error's message. Returns false. */
bool json_file_blame(const JsonFile *file, const cJSON *node, Error *error);

/* The same with a new message. */
bool json_file_refuse(const JsonFile *file, const cJSON *node, Error *error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Requires an object with no members but these, which end with NULL, and none of them twice. */
MUST_CHECK bool json_file_check_members(const JsonFile *file, const cJSON *node, const char *const *names,
                                        Error *error);

/* NULL if it is absent or null. */
const cJSON *json_member(const cJSON *object, const char *name);

/* Where one value may stand for a list of one, these go through either. */
const cJSON *json_first(const cJSON *list);
const cJSON *json_next(const cJSON *list, const cJSON *item);

/* What a page can show: a run, a class file, a heap dump, or a lesson. Each is a perspective, which can also
 * tell the page's document about itself. Requests, messages and states are JSON objects: docs/browser.md
 * lists them.
 */
#pragma once

#include "model/json/json.h"
#include "viewer/perspective.h"

typedef struct {
    const char *name;
    Perspective *(*open)(const cJSON *request, const PictureOptions *picture, Error *error);

    /* Adds what the document shows. A member that it leaves out stays as it was. */
    void (*describe)(Perspective *perspective, cJSON *state);

    /* For any message that the shell does not know. It may be NULL. */
    void (*receive)(Perspective *perspective, const char *type, const cJSON *message, double now);

    /* Whether it opens a request with its name, or leaves that to the next of the name. NULL for always. */
    bool (*claims)(const cJSON *request);
} ContentType;

extern const ContentType class_content, dump_content, run_content, lesson_content;

/* NULL if there is none of the name that the request gives. */
const ContentType *content_for(const cJSON *request);

/* For a content whose buttons are in its picture, so that the page has none of a run's. */
void describe_without_run(cJSON *state, const char *name, const char *badge, const char *sentence);

/* Sends the page a message with a "type", and takes it over. */
void page_post(cJSON *message);

/* Of a member that may be missing, or of another type: it is then "", 0 or false. */
const char *message_text(const cJSON *message, const char *name);
double message_number(const cJSON *message, const char *name);
bool message_flag(const cJSON *message, const char *name);

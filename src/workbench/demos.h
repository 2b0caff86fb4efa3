/* The programs in classes/, as the gallery presents them. */
#pragma once

#include "viewer/screen.h"

/* The text is not yet translated. */
typedef struct {
    const char *name; /* of its .java and .flags */
    ViewKind view;
    const char *panel; /* its thumbnail is this panel, */
    uint64_t step;     /* before this step */
    const char *summary;
} Demo;

size_t demo_count(void);
const Demo *demo_at(size_t index);

/* What it is about, in the current language. */
const char *demo_topic(const Demo *demo);

/* Free these with g_free and g_strfreev. */
char *demo_path(const Demo *demo);
char **demo_arguments(const Demo *demo);

/* Runs it. NULL if it cannot start. */
Picture *demo_thumbnail(const Demo *demo, const char *jdk, Screen *screen, Error *error);

/* What the JDK's diagnostic tools would print about the model's step. An object's number stands in place of
 * its address, and what only an operating system knows is left out. Like the tools, it is not translated. */
#pragma once

#include "model/state/model.h"

typedef enum { TOOL_NONE, TOOL_JSTACK, TOOL_JMAP, TOOL_JSTAT, TOOL_COUNT } JdkTool;

/* A line, and what it is about. */
typedef struct {
    char *text;
    ObjectId object;
    const ModelClass *class;
    const ModelThread *thread;
} ToolLine;

const char *tool_name(JdkTool tool);    /* "jmap" */
const char *tool_command(JdkTool tool); /* "jmap -histo" */
JdkTool tool_named(const char *name);   /* TOOL_NONE for any other, and for NULL */

/* Of ToolLine. Free it with g_array_unref. */
GArray *tool_output(const Model *model, JdkTool tool);

/* ---- For the tools themselves ---- */

/* The line is good until the next is added. */
ToolLine *tool_print(GArray *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "java.base@17.0.2"; NULL for a class of no module, and in a recording, which has stars for its name. Free
 * it. */
char *tool_module_of(const Model *model, const ModelClass *class);

void jstack_print(const Model *model, GArray *lines);

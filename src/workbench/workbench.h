/* All that the window does, without the window. It shows one thing at a time, leads from one to the next, and
 * remembers the user's theme, language and zoom. */
#pragma once

#include "inspector/inspector.h"
#include "lessons/presenter.h"

typedef struct Workbench Workbench;

/* Opens what the options name, or else the gallery. It borrows `run`. `inspector` is NULL unless the program
 * is to be looked into rather than run. */
MUST_CHECK Workbench *workbench_new(const RunOptions *run, const PictureOptions *picture,
                                    const LessonOptions *lesson, const InspectorOptions *inspector,
                                    Error *error);
void workbench_free(Workbench *workbench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workbench, workbench_free)

/* These are as for a Perspective. */
void workbench_resize(Workbench *workbench, int width, int height);
void workbench_handle(Workbench *workbench, Input input, double now);
bool workbench_update(Workbench *workbench, double now);
double workbench_next_update(const Workbench *workbench);
Front workbench_front(const Workbench *workbench);
char *workbench_title(const Workbench *workbench);

/* For a file or a folder that has been dropped on the window. */
void workbench_open(Workbench *workbench, const char *path);

/* For a window that is being closed. The user may first be asked about a lesson that has not been saved. */
void workbench_ask_to_quit(Workbench *workbench);
bool workbench_wants_to_quit(const Workbench *workbench);

/* The options of what is opened in a window that was started with `first`. It keeps the JDK, the encoding,
 * the seed and the sizes of the history and the picture, and java's flags if those came without a program. */
MUST_CHECK bool run_options_parse_after(RunOptions *options, char *const *words, const RunOptions *first,
                                        Error *error);

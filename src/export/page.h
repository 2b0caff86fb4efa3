/* A web page in one file, which needs nothing else. The player that `make web` builds goes into it, with the
 * files that it is to open. */
#pragma once

#include "export/record_run.h"
#include "platform/process.h"
#include "viewer/screen.h"

bool is_page_name(const char *name);

/* Escapes every argument. All text of a lesson or a program comes this way. */
void page_put(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Up to the title, in the current language. The head is left open. */
void page_put_start(GString *out, const char *title, const PictureOptions *picture);

bool page_has_player(void);

/* Both go at the end of the body, the player last. It knows a file by its name alone. */
MUST_CHECK bool page_put_file(GString *out, const char *path, Error *error);
MUST_CHECK bool page_put_player(GString *out, Error *error);

/* A temporary folder for those files, which is removed however the process ends. */
typedef struct {
    char *path; /* NULL if it could not be made */
    FolderCleaner cleaner;
} PageFolder;

PageFolder page_folder_new(Error *error);
void page_folder_clear(PageFolder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PageFolder, page_folder_clear)

/* As record_run, but into a page that plays the recording. */
MUST_CHECK bool page_of_run(const RunOptions *run, const PictureOptions *picture, const Point *from,
                            const Point *to, OutputFile *file, Progress *progress, Error *error);

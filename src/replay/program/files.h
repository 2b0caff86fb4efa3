/* Small things to do with files and paths. Free each `char *` with g_free. */
#pragma once

#include "base/error.h"

MUST_CHECK bool files_check_readable(const char *path, Error *error);
MUST_CHECK GBytes *files_read(const char *path, Error *error);

/* In UTF-8, without a byte-order mark. */
MUST_CHECK char *files_read_text(const char *path, const char *encoding, Error *error);

static inline bool files_is_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

/* Whether there is such a file, and it has more bytes than `limit`. */
bool files_is_larger(const char *path, size_t limit);

/* The paths of what is in a folder, sorted; none if it is no folder. */
GPtrArray *files_list(const char *folder);

/* Removes a file, or a folder with all that is in it. Links are not followed. */
void files_remove_tree(const char *path);

/* Whether it is that folder, or below it. Both are absolute, without dots. */
bool files_lies_in(const char *path, const char *folder);

/* In either case. */
bool files_has_ending(const char *path, const char *ending);

/* "Main" for src/Main.java. */
char *files_stem(const char *path);

/* The folder that `package` (a relative path) starts from if it ends in `folder`; NULL if it does not. */
char *files_package_root(const char *folder, const char *package);

/* ---- Stamps ---- */

/* Tells whether files have been saved since they were read. It goes by path, so it makes no difference
 * whether an editor writes into a file or replaces it. A folder stands for the Java sources in it. */

/* Of one file as it is now; 0 if there is none. */
uint64_t files_stamp(const char *path);

/* Free them with g_ptr_array_unref. */
GPtrArray *stamps_new(void);

/* Notes how the file is now. */
void stamps_add(GPtrArray *stamps, const char *path);

/* 0 if nothing has changed, and otherwise a number that differs with each further change. A file that is gone
 * counts as unchanged, since an editor may be about to put it back. */
uint64_t stamps_change(const GPtrArray *stamps);

/* ---- Class paths, as the `java` launcher reads them ---- */

/* What -cp gives or, if that is NULL, CLASSPATH; NULL if neither is set. An entry that is a star, alone or
 * after a folder, becomes the jars in that folder, by name. Free it with g_free. */
char *class_path_given(const char *option);

/* Either may be NULL. Free it with g_free. */
char *class_path_join(const char *first, const char *rest);

/* What the window remembers, in jvmscope/settings.json under XDG_CONFIG_HOME. Each change reads the file
 * afresh and keeps whatever else it holds, so that no second window or newer jvmscope loses anything. */
#pragma once

#include "lessons/course.h"

enum { MOST_RECENT_FILES = 5 };

typedef struct {
    char *path, *flags;
} RecentFile;

typedef struct {
    bool is_dark, knows_keys;
    double zoom;
    Course course;                        /* that the gallery shows */
    Language language;                    /* LANGUAGE_COUNT until the user has chosen one */
    RecentFile recent[MOST_RECENT_FILES]; /* the latest first; only those that are still there */
    size_t recent_count;
} Settings;

/* The defaults stand in for what is missing or wrong. A damaged file is set aside, as `notice` tells. */
Settings settings_read(Error *notice);
void settings_clear(Settings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Settings, settings_clear)

/* Where nothing can be written, nothing is remembered. */
void settings_remember_theme(bool is_dark);
void settings_remember_zoom(double zoom);
void settings_remember_language(Language language);
void settings_remember_course(Course course);
void settings_remember_knowing_keys(void);
void settings_remember_file(const char *path, const char *flags);

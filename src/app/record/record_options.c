#include "app/record/record_options.h"

#include "app/java_options.h"
#include "ui/views/tables.h"

/* Browsers slow a GIF down if its frames are less than two hundredths of a second apart. */
enum { MOST_FPS = 120, MOST_GIF_FPS = 50, GIF_WIDTH = 1280, GIF_HEIGHT = 720 };

bool record_options_read_fps(RecordOptions *record, const char *value, Error *error) {
    uint64_t fps = 0;
    if (!option_read_number("--fps", value, 1, MOST_FPS, &fps, error)) return false;
    record->fps = (int)fps;
    return true;
}

bool record_options_read_only(RecordOptions *record, const char *value, Error *error) {
    record->only_collections = g_str_equal(value, "gc");
    return record->only_collections || error_set_usage(error, _("--only can only be gc, not '%s'."), value);
}

bool record_options_read_panel(RecordOptions *record, const char *value, Error *error) {
    record->panel = lone_panel_named(value);
    g_autofree char *names = lone_panel_names();
    return record->panel ||
           error_set_usage(error, _("There is no panel '%s'. --panel takes one of: %s."), value, names);
}

int record_options_fps(const RecordOptions *record, FileFormat format) {
    if (!record->fps) return format_info(format)->usual_fps;
    return format == FORMAT_GIF ? MIN(record->fps, MOST_GIF_FPS) : record->fps;
}

static bool read_format(const char *output, FileFormat *format, Error *error) {
    if (!output)
        return error_set_usage(
            error, _("'jvmscope record' needs a file to write: add -o film.gif or -o picture.png."));
    const char *ending = strrchr(output, '.');
    for (*format = 0; ending && *format < FORMAT_COUNT; ++*format)
        if (g_ascii_strcasecmp(ending, format_info(*format)->ending) == 0) return true;
    return error_set_usage(
        error, _("The name %s does not tell a format. End it in .gif, .mp4, .webm, .png, .svg or .jvms."),
        output);
}

static bool check_still(const Options *options, Error *error) {
    const char *stray = options->from.kind != POINT_NONE   ? "--from"
                        : options->to.kind != POINT_NONE   ? "--to"
                        : options->record.only_collections ? "--only"
                        : options->record.fps              ? "--fps"
                                                           : NULL;
    return !stray ||
           error_set_usage(error,
                           _("%s is for a film, but %s is a still. Pick its moment with --at, or end the "
                             "name in .gif, .mp4 or .webm."),
                           stray, options->output);
}

static bool settle_film(Options *options, Error *error) {
    const RecordOptions *record = &options->record;
    if (options->at.kind != POINT_NONE)
        return error_set_usage(
            error,
            _("--at is for a still, but %s is a film. Use --from and --to, or end the name in "
              ".png or .svg."),
            options->output);
    if (record->fps > record_options_fps(record, record->format))
        return error_set_usage(error,
                               _("A GIF can have %d frames a second at most. Lower --fps, or record an MP4."),
                               MOST_GIF_FPS);
    if (record->format == FORMAT_GIF && !options->picture.has_size) {
        options->picture.width = GIF_WIDTH;
        options->picture.height = GIF_HEIGHT;
    }
    return true;
}

static bool check_run(const Options *options, Error *error) {
    const char *stray = options->at.kind != POINT_NONE     ? "--at"
                        : options->record.only_collections ? "--only"
                        : options->record.fps              ? "--fps"
                        : options->has_object              ? "--object"
                        : options->record.panel            ? "--panel"
                                                           : NULL;
    return !stray ||
           error_set_usage(error,
                           _("%s is for a picture or a film, but %s holds a run's steps. Choose those "
                             "with --from and --to, or end the name in .png or .mp4."),
                           stray, options->output);
}

bool record_options_settle(Options *options, Error *error) {
    if (!read_format(options->output, &options->record.format, error)) return false;
    switch (format_info(options->record.format)->content) {
    case CONTENT_FILM: return settle_film(options, error);
    case CONTENT_STILL: return check_still(options, error);
    default: return check_run(options, error);
    }
}

/* What holds for every use of the module: by the site, by an exported page, and with a command line. */
#include "app/desktop/desktop.h"
#include "platform/task.h"

__attribute__((constructor)) static void start(void) {
    tasks_set_cooperative(true);
}

/* The command line names the desktop's two entries. */

bool window_run(G_GNUC_UNUSED const RunOptions *run, G_GNUC_UNUSED const PictureOptions *picture,
                G_GNUC_UNUSED const LessonOptions *lesson, G_GNUC_UNUSED const InspectorOptions *inspector,
                Error *error) {
    return error_set_usage(error, _("This build has no window. Name a command, such as 'run'."));
}

__attribute__((weak)) Fonts *system_fonts_new(Error *error) {
    error_set(error, _("This build has no fonts."));
    return NULL;
}

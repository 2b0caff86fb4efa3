/* jvmscope record: the window's picture at one point of the run, as a file. It needs no display. */
#include "app/commands.h"
#include "app/screen.h"
#include "ui/render/png_file.h"

int command_record(const Options *options, Error *error) {
    g_autoptr(Screen) screen = screen_new(options, error);
    if (!screen) return 1;
    g_autoptr(Session) session = session_new(options, (SessionSetup){0});
    if (!session_run_to(session, &options->at, error)) return 1;
    g_autoptr(Picture) picture = screen_picture(screen, session);
    screen_paint(screen, picture);
    return png_file_write(screen->canvas, options->output, error) ? 0 : 1;
}
